"""Code, differences, JSON and tokens, each in a frame."""

from typing import Any

from pygments.lexers import find_lexer_class_for_filename

from workshop.display import compact, tokens
from workshop.display.highlight import highlight
from workshop.display.view import GREY, PURPLE, View, card, join, note, pane, span

MOST_LINES = 60
WHOLE_WIDTH = 96


def code(source: str, filename: str, title: str = "") -> View:
    lexer = find_lexer_class_for_filename(filename)
    return card(title or filename, pane(highlight(source, lexer.aliases[0] if lexer else "text")))


def diff(text: str, title: str = "") -> View:
    return card(title, pane(highlight(text, "diff")))


def data(value: Any, title: str = "", lines: int = MOST_LINES) -> View:
    return card(title, pane(highlight(compact.dumps(value, width=WHOLE_WIDTH), "json", lines)))


def token(value: str, title: str = "") -> View:
    """A JWT's header and claims."""
    title = f"{title or 'token'} {tokens.short(value)}"
    panes = token_panes(value)
    return card(title, *panes, colour=PURPLE) if panes else note("Not a readable JWT.", title)


def token_panes(value: str) -> list[View]:
    return [
        pane(join("\n", span(name, GREY), highlight(compact.dumps(part), "json", MOST_LINES)))
        for name, part in zip(
            ("token header", "token claims"), tokens.decode(value) or (), strict=False
        )
    ]
