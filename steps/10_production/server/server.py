"""The MCP server. Other modules add their tools, resources and prompts to it."""

from mcp.server import MCPServer
from mcp.server.apps import Apps

from discovery import AUTH
from state import STATE_SECURITY
from tasks import Tasks
from verifier import Verifier

mcp = MCPServer(
    "weather",
    version="1.0.0",
    auth=AUTH,
    token_verifier=Verifier(),
    request_state_security=STATE_SECURITY,
    extensions=[Tasks(), Apps()],
    log_level=None,  # Logging is the application's business.
    subscriptions=False,  # We announce no changes, and an idle stream would hold up a shutdown.
)
