"""The checks that decide whether a token gets in."""

from typing import Any

import jwt

from address import PUBLIC_URL
from discovery import ISSUER
from keys import ALGORITHMS

LEEWAY_SECONDS = 30  # The issuer's clock and ours never quite agree.


def decode(token: str, key: jwt.PyJWK) -> dict[str, Any]:
    """The token's claims, if `key` signed it for this server. Anything else raises."""
    # BEGIN SOLUTION
    # Task: Return jwt.decode(token, key, ...), checking algorithms, issuer and audience against
    #   the three names imported above, with the leeway, and requiring the claims exp and sub.
    # Starter: raise jwt.InvalidTokenError("tokens.py does not check tokens yet")
    return jwt.decode(
        token,
        key,
        algorithms=ALGORITHMS,
        issuer=ISSUER,
        audience=PUBLIC_URL,
        leeway=LEEWAY_SECONDS,
        options={"require": ["exp", "sub"]},
    )
    # END SOLUTION
