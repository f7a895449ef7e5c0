"""The Python SDK's ceiling: remembered tokens, JSON, our garbage.py, and no cancellation."""

import os
from functools import lru_cache

import jwt
from collector import tune_collector
from features import add
from mcp.server import MCPServer
from mcp.server.auth.provider import AccessToken
from mcp.server.auth.settings import AuthSettings

ISSUER, URL = os.environ["OAUTH_ISSUER"], os.environ["MCP_PUBLIC_URL"]
keys = jwt.PyJWKClient(os.environ["OAUTH_JWKS_URL"])


@lru_cache
def accept(token: str) -> AccessToken:
    key = keys.get_signing_key_from_jwt(token)
    claims = jwt.decode(token, key, ["RS256"], issuer=ISSUER, audience=URL)
    who = {"client_id": claims["client_id"], "scopes": claims["scope"].split()}
    return AccessToken(token=token, expires_at=claims["exp"], resource=URL, **who)


class Verifier:
    async def verify_token(self, token: str) -> AccessToken | None:
        try:
            return accept(token)
        except jwt.PyJWTError:
            return None


auth = AuthSettings(
    issuer_url=ISSUER,
    resource_server_url=URL,
    required_scopes=["mcp:use"],
    validate_token_resource=True,
)
mcp = MCPServer("peer", auth=auth, token_verifier=Verifier(), log_level=None)
mcp.tool()(add)
app = mcp.streamable_http_app(stateless_http=True, json_response=True)
tune_collector()
