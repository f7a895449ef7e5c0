"""The fixtures of tests/hardening, for the step that a module names as its STEP."""

import uuid

import pytest

from tests.hardening.conftest import caller, era, issuer, mcp, relay, server, start  # noqa: F401
from workshop import course
from workshop.lesson.archive import archive


@pytest.fixture(scope="module")
def step(request):
    return course.find(request.module.STEP)


@pytest.fixture(scope="module")
def prefix(services):
    """Where 300 reports are."""
    with archive(services, f"{uuid.uuid4().hex}/") as prefix:
        yield prefix
