"""Any model behind an OpenAI-compatible endpoint: Ollama, llama.cpp, or a hosted one."""

from collections.abc import Awaitable, Callable
from typing import Any, Literal

import httpx
from pydantic import BaseModel, Field, ValidationError

from settings import Settings, Url, is_loopback

ANSWER_SECONDS = 300  # A laptop with no GPU needs minutes.

Json = dict[str, Any]
# It gets the messages so far and the functions on offer, and returns the next message.
Model = Callable[[list[Json], list[Json]], Awaitable[Json]]


class ModelError(Exception):
    """The endpoint did not give us a message."""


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


class ModelSettings(Settings):
    model_url: Url | None = None
    model_name: str = "default"
    model_api_key: str = Field("", repr=False, pattern=r"^[!-~]*$")
    model_tool_choice: Literal["auto", "required"] = "auto"


def configured_model() -> Model | None:
    """The model at MODEL_URL. There is no default: your questions go only where you send them."""
    settings = ModelSettings.load()
    url, key = settings.model_url, settings.model_api_key
    if url is None:
        return None

    async def model(messages: list[Json], functions: list[Json]) -> Json:
        body = {"model": settings.model_name, "messages": messages, "tools": functions}
        if settings.model_tool_choice == "required":  # For a model too small to decide by itself.
            body["tool_choice"] = "required" if messages[-1]["role"] == "user" else "none"
        return await complete(url, body, {"Authorization": f"Bearer {key}"} if key else {})

    return model


async def complete(url: str, body: Json, headers: dict[str, str]) -> Json:
    timeout = httpx.Timeout(ANSWER_SECONDS, connect=10)
    try:
        async with httpx.AsyncClient(base_url=url, trust_env=not is_loopback(url)) as http:
            reply = await http.post("chat/completions", json=body, headers=headers, timeout=timeout)
        completion = Completion.model_validate_json(reply.content)
    except httpx.HTTPError as error:
        raise ModelError(f"No answer from MODEL_URL, {url}: {error!r}") from None
    except ValidationError:
        said = f"{reply.status_code} {reply.text[:300]}"
        raise ModelError(f"MODEL_URL, {url}, sent no chat completion. It said: {said}") from None
    return completion.choices[0].message.model_dump(exclude_none=True)
