"""Other people's text on its way to a terminal."""


def printable(text: str) -> str:
    """Spell out control characters, which a terminal would obey. Lines and tabs stay."""
    return "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text)
