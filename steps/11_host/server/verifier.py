"""The SDK asks this about every token."""

import logging
import time
from typing import Any, NamedTuple

import jwt
from cachetools import LRUCache
from mcp.server.auth.provider import AccessToken

from address import PUBLIC_URL
from keys import KeyCache
from tokens import decode

MAX_TOKEN_LENGTH = 32 * 1024
REMEMBERED_LENGTH = 4 * 1024 * 1024  # In all, which is some 4,000 tokens of the usual length.
ACCESS_TYPES = ("jwt", "at+jwt", "application/at+jwt", "bearer", "access")

log = logging.getLogger(__name__)


class Accepted(NamedTuple):
    access: AccessToken
    kid: str | None
    key: jwt.PyJWK


class Verifier:
    def __init__(self) -> None:
        self.keys = KeyCache()
        self.accepted = LRUCache[str, Accepted](REMEMBERED_LENGTH, lambda it: len(it.access.token))

    async def verify_token(self, token: str) -> AccessToken | None:
        """None means 401. The reason goes to our log, and the token goes nowhere."""
        try:
            if len(token) > MAX_TOKEN_LENGTH:
                raise jwt.InvalidTokenError(f"Longer than {MAX_TOKEN_LENGTH} characters")
            access = await self.accept(token)
            if access.expires_at is not None and access.expires_at < time.time():
                raise jwt.ExpiredSignatureError("Signature has expired")
            return access
        except (jwt.PyJWTError, ValueError, TypeError, OverflowError, RecursionError) as error:
            # Only PyJWT's messages are known not to quote the token.
            reason = str(error) if isinstance(error, jwt.PyJWTError) else type(error).__name__
            log.warning("Refused a token: %.200r", reason)
            return None

    async def accept(self, token: str) -> AccessToken:
        """Remembering is safe: on every request we look up the key and check the expiry again."""
        known = self.accepted.get(token)
        if known and known.key is await self.keys.get(known.kid):
            return known.access
        header = jwt.get_unverified_header(token)
        key = await self.keys.get(header.get("kid"))
        claims = decode(token, key)
        check_purpose(header, claims)
        access = describe(token, claims)
        self.accepted[token] = Accepted(access, header.get("kid"), key)
        return access


def check_purpose(header: dict[str, Any], claims: dict[str, Any]) -> None:
    """The issuer signs ID, refresh and logout tokens with the same key. They grant nothing."""
    kinds = (header.get("typ"), claims.get("typ"), claims.get("token_use"))
    if any(kind and str(kind).lower() not in ACCESS_TYPES for kind in kinds):
        raise jwt.InvalidTokenError("Not an access token")
    if claims.keys() & {"at_hash", "c_hash", "events"}:
        raise jwt.InvalidTokenError("Not an access token")
    if "cnf" in claims:
        raise jwt.InvalidTokenError("Bound to a key, which a bearer token cannot prove")
    if "sub" in claims and not claims["sub"].encode().strip():
        raise jwt.InvalidTokenError("The subject is empty")


def describe(token: str, claims: dict[str, Any]) -> AccessToken:
    """Issuers disagree on what to call the client and the scopes."""
    client = next((claims[n] for n in ("client_id", "azp", "appid", "cid") if claims.get(n)), "")
    scopes = claims.get("scope") or claims.get("scp") or []
    return AccessToken(
        token=token,
        client_id=client,
        scopes=scopes.split() if isinstance(scopes, str) else scopes,
        expires_at=int(claims["exp"]) if "exp" in claims else None,
        resource=PUBLIC_URL,  # decode() has found it in the audience.
        subject=claims.get("sub"),
        claims=claims,
    )
