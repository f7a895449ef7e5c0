"""The authorization server's routes and its metadata."""

from collections.abc import Awaitable, Callable

from mcp.server.auth.handlers.register import RegistrationHandler
from mcp.server.auth.handlers.revoke import RevocationHandler
from mcp.server.auth.middleware.client_auth import ClientAuthenticator
from mcp.server.auth.settings import ClientRegistrationOptions
from mcp.server.transport_security import RequestBodyLimitMiddleware
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from workshop.embedded.accounts import SCOPES
from workshop.embedded.oauth.cimd import GRANT_TYPES
from workshop.embedded.oauth.endpoints import Endpoints
from workshop.embedded.oauth.login import Login
from workshop.embedded.oauth.provider import Provider

MAX_BODY_BYTES = 16 * 1024
AUTH_METHODS = ["client_secret_post", "client_secret_basic", "none"]

Handler = Callable[[Request], Awaitable[Response]]
LIMIT = Middleware(RequestBodyLimitMiddleware, MAX_BODY_BYTES)
CORS = Middleware(CORSMiddleware, allow_origins=["*"], allow_methods=["*"], allow_headers=["*"])


def build(provider: Provider) -> Starlette:
    endpoints, login = Endpoints(provider), Login(provider)
    registration = RegistrationHandler(provider, ClientRegistrationOptions(enabled=True))
    revocation = RevocationHandler(provider, ClientAuthenticator(provider))

    async def describe(request: Request) -> Response:
        return JSONResponse(_metadata(provider.issuer.url))

    async def jwks(request: Request) -> Response:
        return JSONResponse(provider.issuer.keys.jwks())

    return Starlette(
        routes=[
            _for_clients("GET", "/.well-known/oauth-authorization-server", describe),
            _for_clients("GET", "/jwks", jwks),
            _for_clients("POST", "/token", endpoints.token),
            _for_clients("POST", "/register", registration.handle),
            _for_clients("POST", "/revoke", revocation.handle),
            Route("/authorize", endpoints.authorize, middleware=[LIMIT]),
            Route("/login", login.login, methods=["GET", "POST"], middleware=[LIMIT]),
            Route("/consent", login.consent, methods=["GET", "POST"], middleware=[LIMIT]),
        ]
    )


def _for_clients(method: str, path: str, handler: Handler) -> Route:
    """A route that a client in a web page may call too. The user's pages are not among them."""
    return Route(path, handler, methods=[method, "OPTIONS"], middleware=[CORS, LIMIT])


def _metadata(issuer: str) -> dict[str, object]:
    return {
        "issuer": issuer,
        "authorization_endpoint": f"{issuer}/authorize",
        "token_endpoint": f"{issuer}/token",
        "jwks_uri": f"{issuer}/jwks",
        "registration_endpoint": f"{issuer}/register",
        "revocation_endpoint": f"{issuer}/revoke",
        "scopes_supported": list(SCOPES),
        "response_types_supported": ["code"],
        "grant_types_supported": GRANT_TYPES,
        "code_challenge_methods_supported": ["S256"],
        "token_endpoint_auth_methods_supported": AUTH_METHODS,
        "revocation_endpoint_auth_methods_supported": AUTH_METHODS,
        "client_id_metadata_document_supported": True,
        "authorization_response_iss_parameter_supported": True,
    }
