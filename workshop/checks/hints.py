"""Hints for the gap that the learner is stuck on, each one giving away more than the last."""

import json
import textwrap
from dataclasses import replace
from pathlib import Path

from workshop import paths
from workshop.checks import definition, running
from workshop.checks.definition import Hints
from workshop.checks.report import MEND, Result, wrap
from workshop.course import Step
from workshop.gaps import Gap
from workshop.workspace import Workspace


def hint(folder: Path | None = None) -> str:
    """The next hint for the first check that fails. The last one is the answer."""
    report = running.learner(folder)
    if report.failed is None:
        return "All checks pass, so there is nothing to hint at. `workshop next` moves on."
    workspace, failed = Workspace(folder), report.failed
    hints = failed.gap or _for_broken_file(failed)
    if hints is None:
        return str(replace(report, advice=MEND))
    level = _advance(f"{workspace.folder} {failed.step} {hints.file} {hints.number}")
    text = _text(gap_of(failed.step, hints), hints, level)
    return text if failed.gap else f"The server does not start. {_got(failed)}\n\n{text}"


def gap_of(step: Step, hints: Hints) -> Gap:
    return [gap for gap in step.gaps if gap.file == hints.file][hints.number - 1]


def forget() -> None:
    """Start every gap's hints from the nudge again."""
    _memory().unlink(missing_ok=True)


def _for_broken_file(failed: Result) -> Hints | None:
    """For a server that does not start: the hints of the last gap above the line at fault."""
    if failed.place is None:
        return None
    file, line = failed.place
    in_file = [hints for hints in definition.hints_of(failed.step) if hints.file == file]
    in_file.sort(key=lambda hints: hints.number)
    above = [hints for hints in in_file if gap_of(failed.step, hints).line <= line]
    return above[-1] if above else None


def _got(failed: Result) -> str:
    return failed.failure.got if failed.failure else ""


def _text(gap: Gap, hints: Hints, level: int) -> str:
    task = "\n".join(wrap(f"{gap.file}: {gap.task}"))
    count = len(hints.texts)
    if level >= count:
        answer = textwrap.indent(textwrap.dedent(gap.solution), "    ").rstrip()
        return f"{task}\n\nThe answer:\n\n{answer}"
    text = f"Hint {level + 1} of {count}: {hints.texts[level]}"
    following = "the answer" if level + 1 == count else "the next hint"
    text = "\n".join(wrap(text))
    return f"{task}\n\n{text}\n\nAsk again for {following}."


def _memory() -> Path:
    return paths.state() / "hints.json"


def _advance(gap: str) -> int:
    """How many hints this gap has had before the one that is now asked for."""
    try:
        given = {key: int(count) for key, count in json.loads(_memory().read_bytes()).items()}
    except (OSError, ValueError, TypeError, AttributeError):
        given = {}  # Losing the count costs only a repeated hint.
    level = given.get(gap, 0)
    _memory().parent.mkdir(parents=True, exist_ok=True)
    _memory().write_text(json.dumps(given | {gap: level + 1}, indent=2), encoding="utf-8")
    return level
