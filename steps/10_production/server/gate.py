"""Two answers that only HTTP can give: 403 to ask for a scope, 503 when we cannot check."""

from mcp.server.auth.middleware.auth_context import get_access_token
from mcp.server.transport_security import RequestBodyLimitMiddleware
from pydantic_core import from_json
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from discovery import METADATA_URL
from keys import RETRY_SECONDS, KeysUnavailable
from transport import MAX_REQUEST_BYTES

# The scopes that a tool needs on top of mcp:use. The module that adds the tool fills this in.
TOOL_SCOPES: dict[str, list[str]] = {}


def add_gates(sdk_app: Starlette) -> None:
    sdk_app.add_middleware(answer_outage)  # Before the SDK's token check,
    sdk_app.user_middleware.append(Middleware(require_scopes))  # and after it.


def answer_outage(app: ASGIApp) -> ASGIApp:
    """A 401 would make every client throw away a good token. A 503 makes them wait."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await app(scope, receive, send)
        except KeysUnavailable:
            body = {"error": "temporarily_unavailable"}
            await JSONResponse(body, 503, {"Retry-After": str(RETRY_SECONDS)})(scope, receive, send)

    return guarded


def require_scopes(app: ASGIApp) -> ASGIApp:
    """Read the body, not Mcp-Name: older clients do not send it, and it may be in base64."""

    async def inspected(scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        try:
            body = request.state.body = await request.body()  # For later layers to look at.
        except ClientDisconnect:
            return
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        needed = ["mcp:use", *TOOL_SCOPES.get(tool_called_by(body), [])]
        granted = set(needed) <= set(scope["auth"].scopes)
        await (app if granted else ask_for(needed))(scope, replay, send)

    limited = RequestBodyLimitMiddleware(inspected, MAX_REQUEST_BYTES)

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        # With no valid token, the SDK answers 401 and nobody reads the body.
        gated = scope["method"] == "POST" and get_access_token()
        await (limited if gated else app)(scope, receive, send)

    return guarded


def tool_called_by(body: bytes) -> str:
    try:
        message = from_json(body)  # The SDK's own parser, so that we both see the same request.
        return str(message["params"]["name"]) if message["method"] == "tools/call" else ""
    except (ValueError, LookupError, TypeError):
        return ""  # The SDK will say what is wrong with it.


def ask_for(scopes: list[str]) -> Response:
    """Name every scope that the call needs, so that one more sign-in is enough."""
    wanted = " ".join(scopes)
    details = f'error="insufficient_scope", scope="{wanted}", resource_metadata="{METADATA_URL}"'
    body = {"error": "insufficient_scope", "error_description": f"This call needs {wanted}."}
    return JSONResponse(body, 403, {"WWW-Authenticate": f"Bearer {details}"})
