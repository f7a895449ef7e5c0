"""The SDK asks this about every token."""

import logging

from mcp.server.auth.provider import AccessToken

log = logging.getLogger(__name__)


class Verifier:
    async def verify_token(self, token: str) -> AccessToken | None:
        """None means 401. It is the only safe answer from a server that cannot verify a token."""
        log.warning("Refused a token: this server cannot verify tokens yet")
        return None
