"""A host: the program between a user, a model and an MCP server. The model never speaks MCP."""

import json
from collections.abc import Callable

from mcp import Client, MCPError
from mcp.types import TextContent, Tool

from chat import Json, Model

MAX_ROUNDS = 8
MAX_CALLS = 16  # In one round.
MAX_RESULT_CHARACTERS = 20_000

Approve = Callable[[str, Json], bool]


class NoAnswer(Exception):
    """The host had to stop before the model answered."""


async def answer(question: str, client: Client, model: Model, approve: Approve) -> list[Json]:
    """The whole conversation. Its last message is the model's answer."""
    tools = await all_tools(client)
    functions = [as_function(tool) for tool in tools.values()]
    messages: list[Json] = [{"role": "user", "content": question}]
    for _ in range(MAX_ROUNDS):
        message = await model(messages, functions)
        messages.append(message)
        calls = message.get("tool_calls")
        if not calls:
            return messages
        if len(calls) > MAX_CALLS:
            raise NoAnswer(f"The model asked for more than {MAX_CALLS} calls at once.")
        for call in calls:
            text = await run(call["function"], tools, client, approve)
            # BEGIN SOLUTION
            # Task: Append a message with the role "tool", call["id"] as its tool_call_id, and the
            #   text as its content.
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": text})
            # END SOLUTION
    raise NoAnswer(f"The model was still calling tools after {MAX_ROUNDS} rounds.")


def as_function(tool: Tool) -> Json:
    """A tool as chat APIs want it. This is all that the model will ever know about it."""
    # BEGIN SOLUTION
    # Task: Set function to a dict of the tool's name, its description (or ""), and its
    #   input_schema under the key "parameters".
    # Starter: function = {"name": tool.name}
    function = {
        "name": tool.name,
        "description": tool.description or "",
        "parameters": tool.input_schema,
    }
    # END SOLUTION
    return {"type": "function", "function": function}


async def all_tools(client: Client) -> dict[str, Tool]:
    page = await client.list_tools()
    tools = list(page.tools)
    while page.next_cursor:
        page = await client.list_tools(cursor=page.next_cursor)
        tools += page.tools
    return {tool.name: tool for tool in tools}


async def run(wanted: Json, tools: dict[str, Tool], client: Client, approve: Approve) -> str:
    """Make one call. A mistake goes back as text, so that the model can put it right."""
    tool = tools.get(wanted["name"])
    if tool is None:
        return f"Error: there is no such tool. The tools are {', '.join(tools)}."
    try:
        arguments = json.loads(wanted["arguments"] or "{}")
    except (ValueError, RecursionError):
        arguments = None
    if not isinstance(arguments, dict):
        return "Error: the arguments must be one JSON object."
    # Any text that a model reads can steer it, so the user approves whatever changes something.
    # The hint is the server's own word: believe it only of a server that you trust.
    harmless = tool.annotations and tool.annotations.read_only_hint
    if not harmless and not approve(tool.name, arguments):
        return "Error: the user did not allow this call."
    try:
        result = await client.call_tool(tool.name, arguments)
    except MCPError as error:
        return f"Error: {error.message}"
    text = "\n".join(
        p.text if isinstance(p, TextContent) else f"[{p.type}]" for p in result.content
    )
    if len(text) > MAX_RESULT_CHARACTERS:
        text = f"{text[:MAX_RESULT_CHARACTERS]}\n[The rest was cut off.]"
    return f"Error: {text}" if result.is_error else text
