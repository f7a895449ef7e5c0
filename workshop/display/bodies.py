"""The body of a request or a response, by its media type."""

import json
from typing import Any
from urllib.parse import parse_qsl

from workshop.display import compact, tokens
from workshop.display.highlight import highlight
from workshop.display.view import BLUE, GREY, View, join, span

LONGEST_TEXT = 2000
MOST_EVENTS = 50


def body(content: bytes, media_type: str, *, meta: bool, lines: int) -> View:
    text = content.decode("utf-8-sig", errors="replace")
    if not text:
        return span("")
    if media_type.startswith("text/event-stream"):
        return _events(text, meta=meta, lines=lines)
    if media_type.startswith("application/x-www-form-urlencoded"):
        return parameters(text)
    if media_type.startswith("text/html"):
        return span("(an HTML page)", GREY)
    if media_type.startswith(("image/", "audio/", "application/octet-stream")):
        return span(f"({len(content):,} bytes)", GREY)
    return _json_or_text(text, meta=meta, lines=lines)


def parse(text: str | bytes) -> Any:
    """The JSON value in the text, or None if there is none."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def parameters(encoded: str, first: str = "", rest: str = "&") -> View:
    """A form or a query, decoded, one parameter to a line."""
    pairs = parse_qsl(encoded, keep_blank_values=True)
    return join(
        "\n",
        *(
            join(
                "",
                span((rest if position else first) + name + "=", BLUE),
                span(tokens.field(name, value)),
            )
            for position, (name, value) in enumerate(pairs)
        ),
    )


def _json_or_text(text: str, *, meta: bool, lines: int) -> View:
    if (value := parse(text)) is not None:
        return highlight(compact.dumps(value, meta=meta), "json", lines)
    text = tokens.shorten(text)
    return highlight(text[:LONGEST_TEXT] + "…" * (len(text) > LONGEST_TEXT), "text", lines)


def _events(text: str, *, meta: bool, lines: int) -> View:
    def line(text: str) -> View:
        name, colon, value = text.partition(":")
        shown = _json_or_text(value.strip(), meta=meta, lines=lines)
        return join(" ", span(name + colon, GREY), shown)

    blocks = text.replace("\r\n", "\n").strip("\n").split("\n\n")
    shown = [join("\n", *map(line, block.split("\n"))) for block in blocks[:MOST_EVENTS]]
    left = len(blocks) - len(shown)
    return join("\n\n", *shown, span(f"… and {left:,} more events" if left else "", GREY))
