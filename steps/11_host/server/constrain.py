"""For a model too small to call tools: make it pick exactly one, and then read out the result.

The endpoint lets it write only JSON that fits a tool's schema. Which tool is still up to the model.
"""

import json

from chat import Json, calling


def choosing(question: str, functions: list[Json]) -> Json:
    """The part of a request that asks for one call, as JSON in the message's text."""
    tools = [entry["function"] for entry in functions]
    menu = "\n".join(f"- {tool['name']}: {tool['description']}" for tool in tools)
    calls = [
        {
            "type": "object",
            "properties": {"tool": {"const": tool["name"]}, "arguments": tool["parameters"]},
            "required": ["tool", "arguments"],
        }
        for tool in tools
    ]
    text = f"Tools:\n{menu}\n\nRequest: {question}\n\nWhich tool fits the request? Reply in JSON."
    schema = {"name": "call", "schema": {"anyOf": calls}}
    return {
        "messages": [{"role": "user", "content": text}],
        "response_format": {"type": "json_schema", "json_schema": schema},
    }


def as_call(message: Json) -> Json:
    """That JSON as the message that a larger model would have sent."""
    try:
        choice = json.loads(message["content"])
        return calling(str(choice["tool"]), json.dumps(choice["arguments"]))
    except (ValueError, LookupError, TypeError):
        return message  # It ran out of room, or the endpoint ignores response_format.


def answering(question: str, result: str) -> Json:
    text = f"A tool returned this: {result}\n\nUse it to answer in one sentence: {question}"
    return {"messages": [{"role": "user", "content": text}]}
