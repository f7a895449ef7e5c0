"""The commands that a learner types most stay quick because of what they do not import."""

import re
import sys
from importlib.util import find_spec

import pytest

from workshop import checks

LIGHT = {"click", "filelock", "workshop"}


@pytest.fixture
def libraries(run_workshop):
    """The packages outside Python itself that a command imports."""

    def imported(*command):
        result = run_workshop(*command, PYTHONPROFILEIMPORTTIME="1")
        assert result.returncode == 0, result.stderr
        after_python_started = result.stderr.partition("| site\n")[2]
        names = set(re.findall(r"\| +(\w+)", after_python_started))
        # The report also lists what was looked for and not found.
        return {name for name in names - sys.stdlib_module_names if find_spec(name)}

    return imported


@pytest.mark.parametrize("command", ["--help", "steps", "reset 0", "reset 11", "diff"])
def test_a_quick_command_imports_no_heavy_library(libraries, own_workspace, command):
    own_workspace.ensure(7)
    assert {"click"} <= libraries(*command.split()) <= LIGHT


def test_hint_imports_no_heavy_library_once_the_files_have_a_verdict(libraries, own_workspace):
    checks.hint(own_workspace.ensure(7).folder)
    assert {"click"} <= libraries("hint") <= LIGHT
