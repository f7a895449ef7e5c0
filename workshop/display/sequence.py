"""A sequence diagram: who asked whom, in order, and what came back."""

from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import shorten

from workshop.display.view import View, escape, picture

WIDTH, TOP, ROW = 1000, 62, 34
FIRST_LANE, LAST_LANE, ANSWERS = 96, 668, 752
INK, LINE, PAPER, BAND = "#1f2630", "#b4bac2", "#f7f8fa", "#eceef2"
# Darker than the accents of other views, because a picture brings its own light background.
BLUE, ORANGE, GREEN, PURPLE, SLATE, RED = (
    "#1c64b0",
    "#a8550a",
    "#187a41",
    "#7a3fc8",
    "#59616b",
    "#c42f2f",
)
LANE_COLOURS = (BLUE, ORANGE, GREEN, PURPLE, SLATE)


@dataclass(frozen=True)
class Arrow:
    """One request and its response."""

    sender: str
    receiver: str
    request: str
    status: int
    answer: str


def sequence(parties: Sequence[str], arrows: Sequence[Arrow]) -> View:
    """Each party keeps its colour by its place in `parties`, and has a lane if it took part."""
    active = [p for p in parties if any(p in (arrow.sender, arrow.receiver) for arrow in arrows)]
    gap = (LAST_LANE - FIRST_LANE) // max(1, len(active) - 1)
    lanes = {party: FIRST_LANE + gap * place for place, party in enumerate(active)}
    colours = dict(zip(parties, LANE_COLOURS, strict=False))
    height = TOP + ROW * len(arrows) + 10
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-family="Segoe UI, Helvetica, Arial, sans-serif" '
        f'font-size="17" fill="{INK}">',
        f'<rect width="{WIDTH}" height="{height}" rx="10" fill="{PAPER}"/>',
        *(_band(number) for number in range(0, len(arrows), 2)),
        *(_lane(party, x, colours[party], height) for party, x in lanes.items()),
        f'<text x="{ANSWERS}" y="38" font-weight="bold">The answer</text>',
        *(_row(n, arrow, lanes, colours[arrow.sender]) for n, arrow in enumerate(arrows)),
        "</svg>",
    ]
    lines = (
        f"{number}. {a.sender} -> {a.receiver}: {a.request} => {a.status} {a.answer}".rstrip()
        for number, a in enumerate(arrows, 1)
    )
    return picture("".join(parts), "\n".join(lines))


def _band(number: int) -> str:
    return f'<rect y="{TOP + ROW * number}" width="{WIDTH}" height="{ROW}" fill="{BAND}"/>'


def _lane(party: str, x: int, colour: str, height: int) -> str:
    words = party.split(" ", 1)
    name = "".join(
        f'<text x="{x}" y="{47 - 9 * len(words) + 18 * line}" text-anchor="middle" fill="#fff" '
        f'font-weight="bold">{escape(word)}</text>'
        for line, word in enumerate(words)
    )
    return (
        f'<path d="M{x} 54V{height - 10}" stroke="{LINE}" stroke-width="2"/>'
        f'<rect x="{x - 66}" y="9" width="132" height="46" rx="8" fill="{colour}"/>{name}'
    )


def _row(number: int, arrow: Arrow, lanes: dict[str, int], colour: str) -> str:
    start, end, y = lanes[arrow.sender], lanes[arrow.receiver], TOP + ROW * number + 26
    back = -11 if end > start else 11
    verdict = RED if arrow.status >= 400 else BLUE if arrow.status >= 300 else GREEN
    label = f'x="{min(start, end) + 14}" y="{y - 7}">{escape(shorten(arrow.request, 56))}'
    return (
        f'<text x="46" y="{y - 3}" text-anchor="end" fill="{SLATE}">{number + 1}</text>'
        # First in the background's colour, so that no lane runs through the words.
        f'<text stroke="{PAPER if number % 2 else BAND}" stroke-width="7" {label}</text>'
        f"<text {label}</text>"
        f'<g fill="{colour}"><circle cx="{start}" cy="{y}" r="4"/>'
        f'<path d="M{start} {y}H{end + back}" stroke="{colour}" stroke-width="2"/>'
        f'<path d="M{end} {y}l{back} -6v12z"/></g>'
        f'<text x="{ANSWERS}" y="{y - 3}"><tspan fill="{verdict}" font-weight="bold">'
        f"{arrow.status}</tspan> {escape(arrow.answer)}</text>"
    )
