"""Notes, private to the user who saved them."""

import hashlib
import unicodedata
import uuid
from typing import Annotated
from urllib.parse import quote

from mcp.server.auth.middleware.auth_context import get_access_token
from mcp.server.mcpserver.exceptions import ResourceNotFoundError, ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

import storage
from gate import TOOL_SCOPES
from server import mcp

MAX_NAME_BYTES = 200
MAX_NOTE_BYTES = 256 * 1024

TOOL_SCOPES["save-note"] = ["notes:write"]


def key_of(name: str) -> str:
    """The folder comes from the token, never from an argument, so nobody can name another's."""
    token = get_access_token()
    if token is None or not token.subject:
        raise ResourceNotFoundError("Notes belong to a signed-in user, and there is none.")
    name = unicodedata.normalize("NFC", name)  # There are two ways to type é.
    usable = name.isprintable() and name.strip(" .") and set(name).isdisjoint("/\\%:")
    if not usable or name.startswith(".") or len(name.encode()) > MAX_NAME_BYTES:
        raise ResourceNotFoundError(
            f"A note's name is one line of 1 to {MAX_NAME_BYTES} bytes, "
            "with no / \\ % or : and no dot in front."
        )
    # A sub can be any string, slashes included. Its hash is always one safe folder name.
    return f"{hashlib.sha256(token.subject.encode()).hexdigest()}/{name}"


@mcp.tool(
    name="save-note",
    title="Save a note",
    annotations=ToolAnnotations(destructive_hint=True, idempotent_hint=True, open_world_hint=False),
)
async def save_note(
    name: Annotated[str, Field(description="A short name, such as shopping-list.")],
    text: Annotated[str, Field(description="The whole text of the note.")],
) -> str:
    """Save a private note for the user, replacing any of the same name. Returns its URI."""
    key, body = key_of(name), text.encode()
    if len(body) > MAX_NOTE_BYTES:
        raise ToolError(f"A note may have {MAX_NOTE_BYTES} bytes at most. Split this one.")
    note = {"Bucket": "notes", "Key": key, "Body": body, "ContentType": "text/plain; charset=utf-8"}
    revision = {"revision": uuid.uuid4().hex}  # An ETag cannot tell two saves of one text apart.
    await storage.run(lambda: storage.s3.put_object(**note, Metadata=revision))
    return f"notes://{quote(name)}"


@mcp.resource("notes://{name}", title="Your note", mime_type="text/plain")
async def note(name: str) -> str:
    """A note that you saved. No other user can read it."""
    data, _ = await storage.read("notes", key_of(name))
    return data.decode()
