"""A learner's folder in a home of its own, and the command line to work on it."""

import os
import subprocess
import sys

import pytest


@pytest.fixture
def own_workspace(tmp_path, monkeypatch):
    """The default folder, not made yet, in a home that no other test shares."""
    from workshop.workspace import Workspace

    monkeypatch.setenv("WORKSHOP_HOME", str(tmp_path / "my cóurse"))
    return Workspace()


@pytest.fixture
def run_workshop(own_workspace):
    """`run_workshop("reset", "2")` runs the command to its end, as a process, in that home."""

    def run(*arguments, **env):
        return subprocess.run(
            [sys.executable, "-m", "workshop", *map(str, arguments)],
            env=os.environ | {"PYTHONIOENCODING": "utf-8"} | env,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=120,
        )

    return run
