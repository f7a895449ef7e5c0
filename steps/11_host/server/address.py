"""Where this server lives, and which requests are really meant for it."""

import re

import httpx
from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from pydantic import field_validator
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from settings import CommaSeparated, Settings, Url


class AddressSettings(Settings):
    mcp_public_url: Url = "http://127.0.0.1:8000/mcp"
    mcp_allowed_origins: CommaSeparated = []

    @field_validator("mcp_allowed_origins")
    @classmethod
    def as_browsers_write_them(cls, origins: list[str]) -> list[str]:
        if not all(re.fullmatch(r"[\w+.-]+://[^/*\s]+/?", origin) for origin in origins):
            raise ValueError("an origin looks like https://app.example.com, with no path or *")
        return [str(httpx.URL(origin.lower())).rstrip("/") for origin in origins]


settings = AddressSettings.load()
url = httpx.URL(settings.mcp_public_url)
PUBLIC_URL = str(url)

host = url.netloc.decode()
SECURITY = TransportSecuritySettings(
    allowed_hosts=[host] if url.port else [host, f"{host}:*"],
    allowed_origins=[f"{url.scheme}://{host}", *settings.mcp_allowed_origins],
)


def check_address(app: ASGIApp) -> ASGIApp:
    """Run the SDK's Host and Origin checks before all else, and say what did not match.

    Without them, any web page could reach a server on your laptop through your browser.
    """
    checks = TransportSecurityMiddleware(SECURITY)

    async def checked(scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        refusal = await checks.validate_request(request)
        if refusal is None:
            return await app(scope, receive, send)
        if refusal.status_code == 421:
            reason = f"MCP_PUBLIC_URL is {PUBLIC_URL}, but Host is {request.headers.get('host')}."
        else:
            reason = f"The Origin {request.headers.get('origin')} is not in MCP_ALLOWED_ORIGINS."
        await PlainTextResponse(reason, refusal.status_code)(scope, receive, send)

    return checked
