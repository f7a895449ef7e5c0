"""File names and file contents on their way to a terminal."""

import re


def printable(text: str) -> str:
    """Spell out control characters, which a terminal would obey."""
    return re.sub(r"[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", lambda c: ascii(c[0])[1:-1], text)
