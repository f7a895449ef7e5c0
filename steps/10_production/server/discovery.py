"""How a client with no token finds out where to get one."""

from typing import Any

from fastapi import FastAPI
from mcp.server.auth.routes import build_resource_metadata_url
from mcp.server.auth.settings import AuthSettings
from pydantic import AnyHttpUrl

from address import PUBLIC_URL
from settings import Settings, Url


class IssuerSettings(Settings):
    oauth_issuer: Url


ISSUER = IssuerSettings.load().oauth_issuer

# The Protected Resource Metadata of /mcp is at /.well-known/oauth-protected-resource/mcp.
METADATA_URL = build_resource_metadata_url(AnyHttpUrl(PUBLIC_URL))
METADATA_PATH = METADATA_URL.path or ""

# Plain strings, because AnyHttpUrl would add a slash, and then the issuer no longer matches.
AUTH = AuthSettings(
    issuer_url=ISSUER,
    # BEGIN SOLUTION
    # Task: Give PUBLIC_URL as resource_server_url, turn on validate_token_resource, and list
    #   mcp:use in both required_scopes and scopes_supported.
    # Starter: resource_server_url=None,
    resource_server_url=PUBLIC_URL,
    validate_token_resource=True,
    required_scopes=["mcp:use"],
    scopes_supported=["mcp:use"],
    # END SOLUTION
)


def publish_metadata(app: FastAPI, mcp_app: Any) -> None:
    """The SDK writes the metadata, but it only sees the paths that we hand to it."""
    # BEGIN SOLUTION
    # Task: Hand METADATA_PATH to mcp_app, as mount.py does with /mcp.
    app.add_route(METADATA_PATH, mcp_app)
    # END SOLUTION
