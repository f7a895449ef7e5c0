"""Prompts: ready-made messages that the user picks, as a slash command for instance."""

from typing import Annotated, Literal

from mcp.types import Completion, CompletionArgument, PromptReference
from pydantic import Field

from caller import caller_name
from server import mcp

LANGUAGES = {"en": "English", "it": "Italian", "es": "Spanish", "fr": "French"}

# Arguments arrive as strings. These types check them, and turn "100" into 100.
Language = Annotated[Literal["en", "it", "es", "fr"], Field(description="en, it, es or fr.")]
MaxNumber = Annotated[int, Field(ge=1, description="The highest lucky number.")]


def who() -> str:
    """The user, in words that fit after "Greet"."""
    name = caller_name()
    return f"me by my name, {name}," if name else "me"


# BEGIN SOLUTION
# Task: Add the prompt workshop-demo(language: Language = "it", maxNumber: MaxNumber = 100), with
#   a docstring. Its text asks the model to greet who() in LANGUAGES[language], then to draw a
#   lucky number up to maxNumber with the tool random-number.
@mcp.prompt(name="workshop-demo", title="Greeting and lucky number")
async def workshop_demo(language: Language = "it", maxNumber: MaxNumber = 100) -> str:
    """Greet the user, then draw a lucky number."""
    return (
        f"Greet {who()} in {LANGUAGES[language]}. "
        f"Then draw my lucky number, from 1 to {maxNumber}, with the tool random-number."
    )
    # END SOLUTION


@mcp.completion()  # type: ignore[no-untyped-call, untyped-decorator]
async def complete(ref: object, argument: CompletionArgument, context: object) -> Completion:
    """Suggest values while the user types an argument."""
    values: list[str] = []
    if isinstance(ref, PromptReference) and argument.name == "language":
        # BEGIN SOLUTION
        # Task: Set values to the codes in LANGUAGES that start with argument.value.
        # Starter: values = []
        values = [code for code in LANGUAGES if code.startswith(argument.value)]
        # END SOLUTION
    return Completion(values=values)
