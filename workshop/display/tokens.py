"""Secrets on a projector: shortened so that nobody can use them, decoded so that all can read."""

import re
from typing import Any

JWT = re.compile(r"eyJ[\w-]{8,}(?:\.[\w-]*){2,4}", re.ASCII)

# Fields of JSON, forms and queries whose values are secret, or random and too long to read.
OPAQUE = frozenset(
    {
        "access_token",
        "client_secret",
        "code",
        "code_challenge",
        "code_verifier",
        "id_token",
        "refresh_token",
        "registration_access_token",
        "requestState",
        "state",
        "token",
    }
)


def short(value: str) -> str:
    """Both ends of a long value, which is enough to recognise it in a later request."""
    return f"{value[:8]}…{value[-4:]}" if len(value) > 20 else value


def shorten(text: str) -> str:
    return JWT.sub(lambda found: short(found[0]), text)


def field(name: str, value: str) -> str:
    return short(value) if name in OPAQUE else value


def decode(token: str) -> tuple[dict[str, Any], dict[str, Any]] | None:
    """A JWT's header and claims, with nothing verified. None if it is not a JWT."""
    import jwt

    try:
        parts = jwt.decode_complete(token, options={"verify_signature": False})
    except (jwt.PyJWTError, UnicodeError):
        return None
    return parts["header"], parts["payload"]
