"""FastMCP with its own JWT verifier, stateless and replying in JSON, which is its fastest."""

import os

from fastmcp import FastMCP
from fastmcp.server.auth.providers.jwt import JWTVerifier
from features import add, document

verifier = JWTVerifier(
    jwks_uri=os.environ["OAUTH_JWKS_URL"],
    issuer=os.environ["OAUTH_ISSUER"],
    audience=os.environ["MCP_PUBLIC_URL"],
    required_scopes=["mcp:use"],
)
mcp = FastMCP("peer", auth=verifier)
mcp.tool(add)
mcp.resource("minio://docs/{key}")(document)
app = mcp.http_app(stateless_http=True, json_response=True)
