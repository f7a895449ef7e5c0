"""Checks: what must hold over HTTP after each step, and hints for when it does not.

A step's checks.py holds functions marked with `@check`, and one `Hints` for each gap. A check
takes a `Probe`, sends requests with it, and states what it expects of each `Reply`.

Each name is imported at its first use, since `workshop hint` can mostly do without an HTTP client.
"""

import importlib
from typing import TYPE_CHECKING

_MODULES = {
    "USER_AGENT": "target",
    "Failure": "report",
    "Hints": "definition",
    "Probe": "probe",
    "Reply": "reply",
    "Report": "report",
    "check": "definition",
    "hint": "hints",
    "learner": "running",
    "not_started": "running",
    "quote": "quoting",
    "run": "running",
}

if TYPE_CHECKING:
    from workshop.checks.definition import Hints as Hints
    from workshop.checks.definition import check as check
    from workshop.checks.hints import hint as hint
    from workshop.checks.probe import Probe as Probe
    from workshop.checks.quoting import quote as quote
    from workshop.checks.reply import Reply as Reply
    from workshop.checks.report import Failure as Failure
    from workshop.checks.report import Report as Report
    from workshop.checks.running import learner as learner
    from workshop.checks.running import not_started as not_started
    from workshop.checks.running import run as run
    from workshop.checks.target import USER_AGENT as USER_AGENT
else:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
