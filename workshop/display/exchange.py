"""An HTTP request and its response, as they were on the wire."""

from collections.abc import Iterable
from typing import Any

import httpx

from workshop.display import bodies, compact, tokens
from workshop.display.highlight import highlight
from workshop.display.listings import MOST_LINES, token_panes
from workshop.display.view import BLUE, GREEN, GREY, RED, View, card, join, pane, span

# The starts of the names of the headers that matter. The rest is the same in every exchange.
HEADERS = (
    "access-control-",
    "allow",
    "authorization",
    "content-type",
    "location",
    "mcp-",
    "origin",
    "retry-after",
    "www-authenticate",
)
NEW_ROW = View("", '<div style="width:100%"></div>')


def exchange(
    response: httpx.Response,
    title: str = "",
    *,
    request: bool = True,
    meta: bool = False,
    claims: bool = False,
    headers: Iterable[str] = (),
    lines: int = MOST_LINES,
) -> View:
    """Show a response of httpx, or of the SDK's httpx2, beside its request.

    `request=False` leaves the request out, `meta=True` unfolds `_meta`, `claims=True` decodes all
    of the token, `headers` names more headers to show, and `lines` cuts the bodies off.
    """
    wanted = (*HEADERS, *(name.lower() for name in headers))

    def side(head: View, message: httpx.Request | httpx.Response) -> View:
        body = bodies.body(_content(message), _media_type(message), meta=meta, lines=lines)
        return pane(join("\n\n", head, body))

    panes = [side(_request_head(response.request, wanted), response.request)] if request else []
    panes.append(side(_response_head(response, wanted), response))
    bearer = response.request.headers.get("authorization", "").partition(" ")[2]
    token = bearer or _issued(_content(response))
    if claims:
        panes += [NEW_ROW, *token_panes(token)]
    return card(
        title or response.request.url.netloc.decode(),
        *panes,
        colour=_colour(response),
        footer=None if claims else _summary(token),
    )


def event(message: Any, seconds: float) -> View:
    """One message of an event stream, with the time at which it arrived."""
    text = compact.dumps(message, meta=False, width=110)
    return card("", pane(join(" ", span(f"+{seconds:.1f} s", GREY), highlight(text, "json"))))


def _content(message: httpx.Request | httpx.Response) -> bytes:
    try:
        return message.content
    except RuntimeError:  # httpx and httpx2 each have their own error for a stream not yet read.
        return b""


def _media_type(message: httpx.Request | httpx.Response) -> str:
    return str(message.headers.get("content-type", "")).lower()


def _colour(response: httpx.Response) -> str:
    return GREEN if response.is_success else RED if response.is_error else BLUE


def _request_head(request: httpx.Request, wanted: tuple[str, ...]) -> View:
    if request.headers.get("host") != request.url.netloc.decode():
        wanted += ("host",)
    target = _address(f"{request.method} {request.url.raw_path.decode()}", bold=True)
    return join("\n", target, *_headers(request.headers, wanted))


def _response_head(response: httpx.Response, wanted: tuple[str, ...]) -> View:
    status = span(f"{response.status_code} {response.reason_phrase}", _colour(response), bold=True)
    return join("\n", status, *_headers(response.headers, wanted))


def _headers(headers: httpx.Headers, wanted: tuple[str, ...]) -> list[View]:
    pairs = [(name.decode("latin-1"), value.decode("latin-1")) for name, value in headers.raw]
    return [
        join(" ", span(f"{name}:", GREY), _header_value(name.lower(), value))
        for name, value in pairs
        # What httpx can decompress differs from one Python to the next.
        if name.lower().startswith(wanted) and name.lower() != "accept-encoding"
    ]


def _header_value(name: str, value: str) -> View:
    if name == "authorization":
        scheme, space, secret = value.rpartition(" ")
        return span(scheme + space + tokens.short(secret))
    if name == "www-authenticate":
        return span(value.replace('", ', '",\n    '))
    return _address(value) if name == "location" else span(value)


def _address(text: str, *, bold: bool = False) -> View:
    path, _, query = text.partition("?")
    return join("\n", span(path, bold=bold), bodies.parameters(query, "    ?", "    &"))


def _issued(content: bytes) -> str:
    """The access token in a token endpoint's answer."""
    answer = bodies.parse(content)
    return str(answer.get("access_token", "")) if isinstance(answer, dict) else ""


def _summary(bearer: str) -> View | None:
    decoded = tokens.decode(bearer) if bearer else None
    if decoded is None:
        return None
    claims = decoded[1]
    names = ("name" if "name" in claims else "sub", "scope", "aud")
    said = ", ".join(f"{name} {compact.dumps(claims[name])}" for name in names if name in claims)
    return join(" ", span("The token says:", GREY), span(said or "nothing about its user"))
