"""The official SDK with PyJWKClient and nothing else, stateless and replying in JSON."""

import os

import jwt
from features import add, document
from mcp.server import MCPServer
from mcp.server.auth.provider import AccessToken
from mcp.server.auth.settings import AuthSettings

ISSUER, URL = os.environ["OAUTH_ISSUER"], os.environ["MCP_PUBLIC_URL"]
keys = jwt.PyJWKClient(os.environ["OAUTH_JWKS_URL"])


class Verifier:
    async def verify_token(self, token):
        key = keys.get_signing_key_from_jwt(token)
        claims = jwt.decode(token, key, ["RS256"], issuer=ISSUER, audience=URL)
        scopes = claims["scope"].split()
        return AccessToken(token=token, client_id=claims["client_id"], scopes=scopes, resource=URL)


auth = AuthSettings(issuer_url=ISSUER, resource_server_url=URL, validate_token_resource=True)
mcp = MCPServer("peer", auth=auth, token_verifier=Verifier(), log_level=None)
mcp.tool()(add)
mcp.resource("minio://docs/{key}")(document)
app = mcp.streamable_http_app(stateless_http=True, json_response=True)
