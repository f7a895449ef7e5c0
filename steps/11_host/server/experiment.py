"""Do descriptions matter? `python experiment.py` counts a model's right picks. It calls no tool.

Names give the game away, so in the first two rounds each tool has a blank one, and only the
descriptions differ. The third has the precise descriptions and the real names.
"""

from mcp.types import Tool

import terminal
from ask import connect, run
from chat import Json, Model
from host import all_tools, as_function
from model import configured_model

VAGUE = {
    "add": "Processes the input.",
    "get-weather": "Gets the data.",
    "random-number": "Returns a value.",
    "whoami": "Gives information.",
}
QUESTIONS = {
    "che tempo fa a Napoli?": "get-weather",
    "Do I need an umbrella in Torino?": "get-weather",
    "How warm is it in Palermo?": "get-weather",
    "What is 17 plus 25?": "add",
    "Quanto fa 8 più 13?": "add",
    "I spent 12 euros, then 30 more. What is the total?": "add",
    "Roll a die.": "random-number",
    "Give me a lucky number up to 90.": "random-number",
    "Scegli un numero a caso da 1 a 10.": "random-number",
    "Which account am I using?": "whoami",
    "Who am I signed in as?": "whoami",
    "What permissions do I have?": "whoami",
}
ROUNDS = ("vague", "precise", "named")
BLANK = {name: f"tool_{letter}" for name, letter in zip(VAGUE, "abcd", strict=True)}


def menu(tools: dict[str, Tool], kind: str) -> list[Json]:
    """The four tools as a model sees them. A schema's titles would repeat the name, so they go."""
    functions, precise = [], kind != "vague"
    for name, vague in VAGUE.items():
        schema = tools[name].input_schema
        kept = ("type", "description") if precise else ("type",)
        arguments = {
            argument: {key: about[key] for key in kept if key in about}
            for argument, about in schema.get("properties", {}).items()
        }
        bare = {"type": "object", "properties": arguments, "required": schema.get("required", [])}
        description = tools[name].description if precise else vague
        shown = name if kind == "named" else BLANK[name]
        functions.append(as_function(Tool(name=shown, description=description, input_schema=bare)))
    return functions


async def picks(model: Model, functions: list[Json]) -> list[str]:
    """For each question, the real name of the first tool that the model wanted."""
    offered = [entry["function"]["name"] for entry in functions]
    real, found = dict(zip(offered, VAGUE, strict=True)), []
    for question in QUESTIONS:
        calls = (await model([{"role": "user", "content": question}], functions)).get("tool_calls")
        found.append(real.get(calls[0]["function"]["name"], "no such tool") if calls else "no call")
    return found


def score(found: list[str]) -> int:
    return sum(pick == right for pick, right in zip(found, QUESTIONS.values(), strict=True))


async def main() -> None:
    model = configured_model() or terminal.you_as_the_model
    async with connect() as client:
        tools = await all_tools(client)
    for kind in ROUNDS:
        found = await picks(model, menu(tools, kind))
        terminal.say(f"{kind}: {score(found)} of {len(found)} right")
        for (question, right), pick in zip(QUESTIONS.items(), found, strict=True):
            terminal.say(f"  {'ok   ' if pick == right else 'wrong'} {question} -> {pick}")


if __name__ == "__main__":
    run(main())
