"""Which gaps are still open. The code decides that, not the TODO comment above it.

This only asks whether something was typed. Whether it is right is for the checks to say.
"""

import difflib
import json
import re
from pathlib import Path

from workshop import tree
from workshop.course import Step
from workshop.gaps import Gap


def open_gaps(step: Step, folder: Path) -> list[Gap]:
    starters, gaps = step.files(solved=False), step.gaps
    still_open = []
    for name in dict.fromkeys(gap.file for gap in gaps):
        own = [gap for gap in gaps if gap.file == name]
        if not (folder / name).is_file():
            still_open += own
            continue
        text = tree.text((folder / name).read_bytes())
        if own[0].key:
            still_open += [gap for gap in own if _key_is_open(gap, text)]
        else:
            still_open += _open_in_code(own, tree.text(starters[name]), text)
    return still_open


def _key_is_open(gap: Gap, text: str) -> bool:
    try:
        value = json.loads(text)[gap.key]
    except (LookupError, TypeError):
        return True
    except ValueError:
        return gap.starter.strip() in text
    return not value or '"TODO: ' in json.dumps(value)


def _open_in_code(gaps: list[Gap], starter: str, text: str) -> list[Gap]:
    edits = _edits(_code(starter.split("\n")), _code(text.split("\n")))
    spans = {}
    for gap in gaps:
        start = len(_code(starter.split("\n")[: gap.line - 1]))
        spans[gap] = range(start, start + len(_code(gap.starter.split("\n"))) + 1)
    # A new function is as good at the end of the file as under its TODO.
    elsewhere = sum(
        is_addition and not any(places.intersection(span) for span in spans.values())
        for places, is_addition in edits
    )
    untouched = [gap for gap in gaps if not any(at.intersection(spans[gap]) for at, _ in edits)]
    filled_elsewhere = [gap for gap in untouched if not gap.starter][:elsewhere]
    return [gap for gap in untouched if gap not in filled_elsewhere]


def _code(lines: list[str]) -> list[str]:
    bare = (re.sub(r"(^|\s)#.*", "", line).strip() for line in lines)
    return [line for line in bare if line and not re.match(r"(from \S+ )?import ", line)]


def _edits(old: list[str], new: list[str]) -> list[tuple[set[int], bool]]:
    """For each run of new lines: the places between old lines that it touches, and whether it
    only adds."""
    edits = []
    matcher = difflib.SequenceMatcher(a=old, b=new, autojunk=False)
    for tag, start, end, first, last in matcher.get_opcodes():
        if tag == "insert":
            # Lines that begin or end like their neighbours fit at several places.
            up = _alike(old[:start][::-1], new[:last][::-1])
            down = _alike(old[start:], new[first:])
            edits.append((set(range(start - up, start + down + 1)), True))
        elif tag == "replace":
            edits.append((set(range(start, end + 1)), False))
    return edits


def _alike(one: list[str], other: list[str]) -> int:
    pairs = list(zip(one, other, strict=False))
    return next((count for count, (a, b) in enumerate(pairs) if a != b), len(pairs))
