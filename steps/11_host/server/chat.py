"""The messages of a chat API, in the form that OpenAI began and most others accept."""

import uuid
from collections.abc import Awaitable, Callable
from typing import Any

from pydantic import BaseModel, Field

Json = dict[str, Any]
# It gets the messages so far and the functions on offer, and returns the next message.
Model = Callable[[list[Json], list[Json]], Awaitable[Json]]


class Function(BaseModel):
    name: str
    arguments: str | None = None


class Call(BaseModel, extra="allow"):
    id: str
    type: str = "function"
    function: Function


class Message(BaseModel, extra="allow"):  # Some endpoints want their own fields sent back.
    role: str = "assistant"
    content: str | None = None
    tool_calls: list[Call] | None = None


class Choice(BaseModel):
    message: Message


class Completion(BaseModel):
    choices: list[Choice] = Field(min_length=1)


def calling(name: str, arguments: str) -> Json:
    """A message that asks for one call. The arguments are JSON, as text."""
    call = Call(id=uuid.uuid4().hex, function=Function(name=name, arguments=arguments))
    return Message(tool_calls=[call]).model_dump(exclude_none=True)
