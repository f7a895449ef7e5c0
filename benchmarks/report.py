"""Figures, targets and the Markdown that shows them."""

import operator
import statistics
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

COLUMNS = ("Ours", "Peer", "Peer's figure", "Ratio", "Target", "Verdict")
RELATIONS = {
    "at least": operator.ge,
    "at most": operator.le,
    "under": operator.lt,
}


@dataclass(frozen=True)
class Figure:
    """One quantity, measured once a round."""

    rounds: Sequence[float]
    unit: str = ""

    @property
    def median(self) -> float:
        return statistics.median(self.rounds)

    @property
    def spread(self) -> float:
        """Half of the range, as a share of the median."""
        return (max(self.rounds) - min(self.rounds)) / 2 / self.median

    @property
    def brief(self) -> str:
        return f"{number(self.median)} {self.unit}".strip()

    def __str__(self) -> str:
        return f"{self.brief} ±{self.spread:.0%}" if len(self.rounds) > 1 else self.brief


@dataclass(frozen=True)
class Target:
    relation: Literal["at least", "at most", "under"]
    bound: float

    def verdict(self, value: float) -> str:
        return "met" if RELATIONS[self.relation](value, self.bound) else "missed"

    def __str__(self) -> str:
        return f"{self.relation} {self.bound:.3g}"


@dataclass(frozen=True)
class Comparison:
    """The ratio is our median over the peer's, or the reverse for a target of "times faster"."""

    subject: str
    ours: Figure
    peer_name: str
    peer: Figure
    target: Target | None = None
    times_faster: bool = False

    @property
    def ratio(self) -> float:
        ratio = self.ours.median / self.peer.median
        return 1 / ratio if self.times_faster else ratio

    def row(self) -> list[object]:
        ratio = number(self.ratio) + (" times faster" if self.times_faster else "")
        judged = [self.target, self.target.verdict(self.ratio)] if self.target else ["", ""]
        return [self.subject, self.ours, self.peer_name, self.peer, ratio, *judged]


def number(value: float) -> str:
    """Three significant digits, but every digit before the point."""
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = ["| " + " | ".join(map(str, cells)) + " |" for cells in (header, *rows)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def comparisons(subject: str, found: Iterable[Comparison]) -> str:
    return table([subject, *COLUMNS], [each.row() for each in found])


def paragraph(text: str) -> str:
    return textwrap.fill(" ".join(text.split()), 100, break_on_hyphens=False)
