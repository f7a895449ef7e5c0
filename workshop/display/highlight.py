"""Syntax colours, as inline styles."""

import itertools

from pygments.lexers import get_lexer_by_name
from pygments.token import Token

from workshop.display.view import BLUE, GREEN, GREY, ORANGE, PURPLE, RED, View, join, span, visible

COLOURS = {
    Token.Name.Tag: BLUE,
    Token.Name.Function: BLUE,
    Token.Name.Class: BLUE,
    Token.Name.Decorator: PURPLE,
    Token.Keyword.Constant: ORANGE,
    Token.Keyword: PURPLE,
    Token.Operator.Word: PURPLE,
    Token.String: GREEN,
    Token.Number: ORANGE,
    Token.Comment: GREY,
    Token.Generic.Inserted: GREEN,
    Token.Generic.Deleted: RED,
    Token.Generic.Subheading: GREY,
}


def highlight(source: str, language: str, lines: int | None = None) -> View:
    """The source in colour, cut off after so many lines."""
    every = visible(source).strip("\n").split("\n")
    kept = every[:lines]
    *lexed, (kind, last) = get_lexer_by_name(language).get_tokens("\n".join(kept))
    lexed.append((kind, last.removesuffix("\n")))  # Lexers need a final newline, and add one.
    runs = itertools.groupby(lexed, key=lambda item: _colour(item[0]))
    body = join("", *(span("".join(text for _, text in run), colour) for colour, run in runs))
    left = len(every) - len(kept)
    return join("\n", body, span(f"… and {left:,} more lines" if left else "", GREY))


def _colour(kind: tuple[str, ...]) -> str | None:
    return next((colour for family, colour in COLOURS.items() if kind in family), None)
