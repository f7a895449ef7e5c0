"""The MCP server as a web application, speaking Streamable HTTP."""

from typing import Any

from starlette.middleware.cors import CORSMiddleware

from address import SECURITY, check_address
from hangup import stop_on_hangup
from server import mcp

MAX_REQUEST_BYTES = 4 * 1024 * 1024

mcp.middleware.insert(0, stop_on_hangup)

sdk_app = mcp.streamable_http_app(
    stateless_http=True,  # No sessions for older clients either, so any replica can answer.
    json_response=True,  # Plain JSON is faster than a stream, which only progress needs.
    max_request_body_size=MAX_REQUEST_BYTES,
    transport_security=SECURITY,
)

# Outermost, because a browser's preflight request carries no credentials.
mcp_app: Any = CORSMiddleware(
    check_address(sdk_app),
    allow_origins=SECURITY.allowed_origins,
    allow_methods=["GET", "POST"],
    allow_headers=["*"],
    expose_headers=["WWW-Authenticate", "Retry-After"],
)
