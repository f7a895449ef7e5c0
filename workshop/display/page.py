"""A web page inside a cell's output: its own words and structure, and nothing that acts.

The page is rebuilt from its text. None of its tags, attributes or styles is copied, so whatever
a client calls itself, nothing here can run, load, link or be submitted.
"""

import re

from bs4 import BeautifulSoup
from bs4.element import NavigableString, PageElement, Tag

from workshop.display.view import BLUE, GREY, RULE, TINT, View, escape, visible

UNSEEN = "script, style, template, noscript, svg, iframe, object, [hidden], input[type=hidden]"
BOX = f"padding:0.3em 0.8em;border:{RULE};border-radius:6px"
BUTTON = f"display:inline-block;width:34%;margin:0.4em 0.5em 0 0;text-align:center;{BOX}"

# The first selector that an element matches gives its style.
BLOCKS = {
    "header": f"color:{BLUE};font-size:0.85em;font-weight:bold",
    "h1": "font-size:1.3em;font-weight:bold;line-height:1.25;margin:0.2em 0",
    "h2, h3, label": "font-weight:bold;margin:0.3em 0",
    ".note": "margin:0.5em 0;padding:0.4em 0.8em;background-color:rgba(240,180,40,0.22)",
    "p": "margin:0.2em 0",
    "ul": f"margin:0.4em 0;border-top:{RULE}",
    "li": f"padding:0.25em 0;border-bottom:{RULE}",
    "dt": f"float:left;width:6em;color:{GREY}",
    "dd": "margin:0 0 0.15em 6em",
    "input": f"height:1.2em;{BOX}",
    "div, form, br": "margin:0",
}
INLINE = {
    "button.main, button[name=accept], button[name=login]": (
        f"{BUTTON};font-weight:bold;color:#fff;background-color:{BLUE}"
    ),
    "button": f"{BUTTON};font-weight:bold",
    "strong, b": "font-weight:bold",
    "code": "font-family:monospace;font-size:0.9em",
}


def pages(*visited: tuple[str, str]) -> View:
    """Windows side by side, one for each address and its HTML."""
    windows = [_window(address, markup) for address, markup in visited]
    return View(
        "\n\n".join(window.text for window in windows),
        '<div class="tex2jax_ignore mathjax_ignore" style="display:flex;flex-wrap:wrap">'
        f"{''.join(window.html for window in windows)}</div>",
    )


def words(markup: str) -> str:
    """What a page says, a line for each block."""
    lines = (" ".join(line.split()) for line in _rebuilt(markup).text.split("\n"))
    return "\n".join(filter(None, lines))


def _window(address: str, markup: str) -> View:
    frame = f"flex:1 1 22em;max-width:36em;margin:0.2em 1em 0.2em 0;border:{RULE};border-radius:8px"
    bar = f"padding:0.3em 1.2em;font-family:monospace;font-size:0.9em;background-color:{TINT}"
    body = "padding:0.7em 1.2em 1em;line-height:1.35;overflow:hidden;overflow-wrap:break-word"
    return View(
        f"[{visible(address)}]\n{words(markup)}",
        f'<div style="{frame}"><div style="{bar}">{escape(address)}</div>'
        f'<div style="{body}">{_rebuilt(markup).html}</div></div>',
    )


def _rebuilt(markup: str) -> View:
    page = BeautifulSoup(markup, "html.parser")
    for element in page.select(UNSEEN):
        element.extract()
    return _element(page.body or page)


def _element(node: PageElement) -> View:
    if not isinstance(node, Tag):
        # Comments and declarations are subclasses of NavigableString.
        text = re.sub(r"\s+", " ", node.text) if type(node) is NavigableString else ""
        return View(visible(text), escape(text))
    children = [_element(child) for child in node.children]
    text, inner = "".join(c.text for c in children), "".join(c.html for c in children)
    if style := _style(node, BLOCKS):
        end = ":" if node.name == "dt" else "\n"
        start = " " if node.name == "dd" else "\n"
        return View(start + text + end, f'<div style="{style}">{inner}</div>')
    if (style := _style(node, INLINE)) and text.strip():
        text = f"[{text.strip()}]" if node.name == "button" else text
        return View(text, f'<span style="{style}">{inner}</span>')
    return View(text, inner)


def _style(element: Tag, styles: dict[str, str]) -> str | None:
    return next((style for selector, style in styles.items() if element.css.match(selector)), None)
