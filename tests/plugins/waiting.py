"""Waiting for something that another process does."""

import time

import pytest


@pytest.fixture(scope="session")
def eventually():
    """`eventually(condition)` returns the condition's first true value, or fails the test."""

    def wait(condition, seconds=30):
        deadline = time.monotonic() + seconds
        while not (value := condition()):
            assert time.monotonic() < deadline, f"Still not true after {seconds} s"
            time.sleep(0.05)
        return value

    return wait
