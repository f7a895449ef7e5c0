"""Rows of values under their headings."""

from collections.abc import Iterable, Sequence
from typing import Any

from workshop.display import compact
from workshop.display.view import RULE, View, span


def table(headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> View:
    """A string is shown as it is, None as nothing, a `View` as itself, and the rest as JSON."""
    head = [span(heading) for heading in headings]
    body = [[_cell(value) for value in row] for row in rows]
    if any(len(row) != len(head) for row in body):
        raise ValueError(f"Every row needs {len(head)} values, one for each heading.")
    # Unpadded, so that a value of another length changes only its own line of the text.
    text = "\n".join(" | ".join(cell.text for cell in row).rstrip() for row in [head, *body])
    markup = "".join(_row("td", row) for row in body)
    return View(
        text,
        '<table class="tex2jax_ignore mathjax_ignore" '
        'style="font-size:1em;margin:0.2em 0;table-layout:auto;border-collapse:collapse">'
        f"<thead>{_row('th', head)}</thead><tbody>{markup}</tbody></table>",
    )


def _cell(value: Any) -> View:
    if isinstance(value, View):
        return value
    if value is None or isinstance(value, str):
        return span(value or "")
    return span(compact.dumps(value, width=120))


def _row(tag: str, cells: list[View]) -> str:
    style = (
        "text-align:left;vertical-align:top;white-space:pre-wrap;"
        f"padding:0.3em 0.8em;border-bottom:{RULE}"
    )
    return "<tr>" + "".join(f'<{tag} style="{style}">{c.html}</{tag}>' for c in cells) + "</tr>"
