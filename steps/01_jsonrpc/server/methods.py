"""The methods. Each takes a request's params and returns its result."""

import math
from collections.abc import Callable

from pydantic import BaseModel, FiniteFloat, ValidationError

from backend import weather_in
from envelope import VERSION
from jsonrpc import INVALID_PARAMS, Json, RpcError, explain

# A finished result, which is the same for every caller and may be kept for a minute.
CACHEABLE = {"resultType": "complete", "ttlMs": 60_000, "cacheScope": "public"}

ADD_SCHEMA = {
    "type": "object",
    "properties": {"a": {"type": "number"}, "b": {"type": "number"}},
    "required": ["a", "b"],
    "additionalProperties": False,
}


class AddArguments(BaseModel, strict=True, extra="forbid"):
    a: FiniteFloat
    b: FiniteFloat


def get_weather(params: Json) -> Json:
    """Plain JSON-RPC. It works, but only for a caller who has been told about it."""
    if not isinstance(params.get("city"), str):
        raise RpcError(INVALID_PARAMS, "getWeather needs a city, as a string.")
    try:
        return weather_in(params["city"]).model_dump()
    except LookupError as error:
        raise RpcError(INVALID_PARAMS, str(error)) from None


def discover(params: Json) -> Json:
    return {
        **CACHEABLE,
        "supportedVersions": [VERSION],
        "capabilities": {"tools": {}},
        "_meta": {"io.modelcontextprotocol/serverInfo": {"name": "weather", "version": "1.0.0"}},
    }


def list_tools(params: Json) -> Json:
    # BEGIN SOLUTION
    # Task: Describe the tool add: its name, a description, and ADD_SCHEMA as its inputSchema.
    # Starter: add: Json = {}
    add: Json = {
        "name": "add",
        "description": "Add two numbers and return their sum.",
        "inputSchema": ADD_SCHEMA,
    }
    # END SOLUTION
    return {**CACHEABLE, "tools": [add]}


def call_tool(params: Json) -> Json:
    if params.get("name") != "add":
        raise RpcError(INVALID_PARAMS, f"There is no tool {params.get('name')!r}.")
    try:
        numbers = AddArguments.model_validate(params.get("arguments", {}))
    except ValidationError as error:
        return tool_result(explain(error), is_error=True)
    total = numbers.a + numbers.b
    if math.isinf(total):
        return tool_result("The sum is too large. Use smaller numbers.", is_error=True)
    return tool_result(str(total))


def tool_result(text: str, is_error: bool = False) -> Json:
    """Even a failure is a result here, so that the model reads it and can try again."""
    content = [{"type": "text", "text": text}]
    return {"resultType": "complete", "content": content, "isError": is_error}


METHODS: dict[str, Callable[[Json], Json]] = {
    "getWeather": get_weather,
    # BEGIN SOLUTION
    # Task: Add the three methods that make this MCP: server/discover, tools/list and tools/call.
    "server/discover": discover,
    "tools/list": list_tools,
    "tools/call": call_tool,
    # END SOLUTION
}
