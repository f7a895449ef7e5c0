"""The person at the keyboard: they approve calls, answer the server, and can play the model."""

import json

from mcp.types import ElicitRequestFormParams, ElicitRequestParams, ElicitResult

from chat import Json, calling


def say(text: str) -> None:
    """Models and servers choose this text, so a control code is spelled out instead of obeyed."""
    print("".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text))


def confirm(question: str) -> bool:
    say(question)
    try:
        return input("[y/N] ").strip().lower() in ("y", "yes")
    except EOFError:  # Nobody is there.
        return False


def approve(name: str, arguments: Json) -> bool:
    return confirm(f"Allow {name} with {json.dumps(arguments, ensure_ascii=False)}?")


async def elicit(context: object, params: ElicitRequestParams) -> ElicitResult:
    """The server's questions are for the user, never the model. We can show a single yes or no."""
    schema = params.requested_schema if isinstance(params, ElicitRequestFormParams) else {}
    fields = schema.get("properties", {})
    if [field.get("type") for field in fields.values()] != ["boolean"]:
        return ElicitResult(action="decline")
    agreed = confirm(f"The server asks: {params.message}")
    return ElicitResult(action="accept", content=dict.fromkeys(fields, agreed))


async def you_as_the_model(messages: list[Json], functions: list[Json]) -> Json:
    """You see what a model would see, and type what it would send."""
    if len(messages) == 1:
        say("\nNo MODEL_URL is set, so you are the model. Your tools:")
        for function in (entry["function"] for entry in functions):
            arguments = ", ".join(function.get("parameters", {}).get("properties", {}))
            say(f"  {function['name']}({arguments}): {function.get('description', '')}")
    say(f"\n{messages[-1]['role']}: {messages[-1].get('content')}")
    return typed(input('Call a tool, as in /add {"a": 1, "b": 2}, or answer: '))  # noqa: ASYNC250


def typed(line: str) -> Json:
    """A line as a model's message: a call if it starts with a slash, and otherwise an answer."""
    if not line.strip().startswith("/"):
        return {"role": "assistant", "content": line}
    name, _, arguments = line.strip().removeprefix("/").partition(" ")
    return calling(name, arguments)
