"""Which clients may call this server, by id or by the domain that publishes their document."""

import logging
import re

from mcp.server.auth.middleware.auth_context import get_access_token
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from settings import CommaSeparated, Settings

log = logging.getLogger(__name__)


class PolicySettings(Settings):
    mcp_allowed_clients: CommaSeparated = []

    def allowed(self) -> list[str]:
        """Case matters in a client's id, but not in a domain."""
        listed = self.mcp_allowed_clients
        return listed + [entry.lower() for entry in listed if "." in entry and "/" not in entry]


def domain_of(client_id: str) -> str | None:
    """The host, if the id is a plain https URL. https://good.example@evil.example/ is not one."""
    url = re.fullmatch(r"https://([A-Za-z0-9.-]+)(:[0-9]+)?/[^\s\\#]*", client_id)
    return url[1].lower() if url else None


def is_allowed(client_id: str, allowed: list[str]) -> bool:
    # BEGIN SOLUTION
    # Task: Return True if `allowed` is empty, or holds client_id, or holds domain_of(client_id).
    # Starter: return True
    if not allowed:
        return True
    return client_id in allowed or domain_of(client_id) in allowed
    # END SOLUTION


def add_policy(sdk_app: Starlette) -> None:
    allowed = PolicySettings.load().allowed()
    sdk_app.user_middleware.append(Middleware(refuse_other_clients, allowed))


def refuse_other_clients(app: ASGIApp, allowed: list[str]) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        token = get_access_token()
        if token is None or is_allowed(token.client_id, allowed):
            return await app(scope, receive, send)
        log.warning("Refused the client %.200r: not in MCP_ALLOWED_CLIENTS", token.client_id)
        # No challenge, because signing in again with the same client would not help.
        body = {"error": "access_denied", "error_description": "This client is not allowed here."}
        await JSONResponse(body, 403)(scope, receive, send)

    return guarded
