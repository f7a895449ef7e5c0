"""What the command line can narrow, and how a part says where it is."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass


class Failure(Exception):
    """The run cannot give a figure that is worth trusting."""


@dataclass(frozen=True)
class Options:
    """None leaves the choice to each part."""

    rounds: int | None = None
    seconds: int | None = None
    cases: Sequence[str] | None = None
    servers: Sequence[str] | None = None
    eras: Sequence[str] | None = None
    steps: Sequence[str] | None = None


def progress(text: str) -> None:
    """Standard output holds only the Markdown."""
    print(f"... {text}", file=sys.stderr, flush=True)
