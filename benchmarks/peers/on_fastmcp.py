"""Step 07's features on FastMCP and FastAPI: its own JWT verifier, stateless, replying in JSON."""

import os
import random
from typing import Annotated, Literal
from urllib.parse import quote

import anyio
import boto3
from botocore.config import Config
from fastapi import FastAPI
from fastmcp import FastMCP
from fastmcp.resources import Resource, ResourceContent, ResourceResult
from fastmcp.server.auth import require_scopes
from fastmcp.server.auth.providers.jwt import JWTVerifier
from fastmcp.server.dependencies import get_access_token
from fastmcp.server.providers import Provider
from features import add
from pydantic import BaseModel, Field

READ_ONLY = {"readOnlyHint": True, "openWorldHint": False}
LANGUAGES = {"en": "English", "it": "Italian", "es": "Spanish", "fr": "French"}
GREETINGS = {"en": "Hello", "it": "Ciao", "es": "Hola", "fr": "Bonjour"}
Language = Annotated[Literal["en", "it", "es", "fr"], Field(description="en, it, es or fr.")]

s3 = boto3.client(
    "s3", endpoint_url=os.environ["S3_ENDPOINT_URL"], config=Config(max_pool_connections=16)
)


class Bucket(Provider):
    """A provider never sees the cursor. With `list_page_size`, FastMCP would list the whole bucket
    again for every page, so it is faster without: everything comes in one reply.
    """

    async def _list_resources(self) -> list[Resource]:
        pages = s3.get_paginator("list_objects_v2").paginate(Bucket="docs")
        keys = await anyio.to_thread.run_sync(lambda: list(pages.search("Contents[].Key || `[]`")))
        return [Resource(uri=f"minio://docs/{quote(key)}", name=key) for key in keys]

    async def _get_resource(self, uri: str, version: object = None) -> None:
        """Leave reads to the template. The default would list the bucket to find one."""


verifier = JWTVerifier(
    jwks_uri=os.environ["OAUTH_JWKS_URL"],
    issuer=os.environ["OAUTH_ISSUER"],
    audience=os.environ["MCP_PUBLIC_URL"],
    required_scopes=["mcp:use"],
)
mcp = FastMCP("peer", auth=verifier, providers=[Bucket()], dereference_schemas=False)
mcp.tool(add, title="Add two numbers", annotations=READ_ONLY)


class Weather(BaseModel):
    city: str
    celsius: int
    sky: str
    source: str = "sample data"


class Identity(BaseModel):
    user: str | None
    client: str
    scopes: list[str]


@mcp.tool(name="get-weather", title="Current weather", annotations=READ_ONLY)
async def weather(city: Annotated[str, Field(description="The city's Italian name.")]) -> Weather:
    """Get the current temperature and sky in an Italian city. The figures are sample data."""
    return Weather(city=city, celsius=24, sky="sunny")


@mcp.tool(name="random-number", title="Random number", annotations=READ_ONLY)
async def draw(
    min: Annotated[int, Field(description="The lowest result.")] = 1,
    max: Annotated[int, Field(description="The highest result.")] = 100,
) -> int:
    """Draw a random whole number from min to max, both included."""
    return random.randint(min, max)


@mcp.tool(title="Greet the user", annotations=READ_ONLY)
async def greet(language: Language = "en") -> str:
    """Greet the signed-in user by name, in English, Italian, Spanish or French."""
    return f"{GREETINGS[language]}, {get_access_token().claims['name']}!"


@mcp.tool(title="Who am I?", annotations=READ_ONLY)
async def whoami() -> Identity:
    """Say which user is signed in, through which client, and with which scopes."""
    token = get_access_token()
    return Identity(user=token.claims["name"], client=token.client_id, scopes=token.scopes)


@mcp.tool(name="save-note", title="Save a note", auth=require_scopes("notes:write"))
def save_note(
    name: Annotated[str, Field(description="A short name.")],
    text: Annotated[str, Field(description="The note's text.")],
) -> str:
    """Save a private note for the user, replacing any of the same name. Returns its URI."""
    key = "/".join(quote(part, safe="") for part in (get_access_token().claims["sub"], name))
    s3.put_object(Bucket="notes", Key=key, Body=text.encode())
    return f"notes://{quote(name)}"


@mcp.prompt(name="workshop-demo", title="Greeting and lucky number")
async def demo(language: Language = "it", maxNumber: Annotated[int, Field(ge=1)] = 100) -> str:
    """Greet the user, then draw a lucky number."""
    return (
        f"Greet me by my name, {get_access_token().claims['name']}, in {LANGUAGES[language]}. "
        f"Then draw my lucky number, from 1 to {maxNumber}, with the tool random-number."
    )


@mcp.resource("minio://docs/{key*}", title="Shared document")
def document(key: str) -> ResourceResult:
    """Any object in the shared docs bucket, by its key."""
    found = s3.get_object(Bucket="docs", Key=key)
    text = found["Body"].read().decode()
    return ResourceResult([ResourceContent(text, mime_type=found["ContentType"])])


mcp_app = mcp.http_app(stateless_http=True, json_response=True)
app = FastAPI(lifespan=mcp_app.lifespan)
app.mount("/", mcp_app)
