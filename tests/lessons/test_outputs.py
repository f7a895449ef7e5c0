"""`workshop outputs` changes a notebook only where something really changed."""

import nbformat
import pytest

from workshop import outputs
from workshop.errors import WorkshopError

NOISY = """
import os, random, uuid
print(f"http://127.0.0.1:{random.randint(30000, 60000)}", uuid.uuid4(), "drew", random.random())
print(os.environ["WORD"])
"""


def write(path, source):
    cell = nbformat.v4.new_code_cell(source, metadata={"varies": [r"drew \S+"]})
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), path)
    return path


def test_noise_is_no_change_and_a_new_word_is(tmp_path, monkeypatch):
    path = write(tmp_path / "noisy.ipynb", NOISY)
    monkeypatch.setenv("WORD", "one")
    assert outputs.regenerate(path)
    first = path.read_bytes()
    assert b"127.0.0.1:50001 " in first

    assert not outputs.regenerate(path) and path.read_bytes() == first

    monkeypatch.setenv("WORD", "two")
    assert outputs.regenerate(path) and b'"two\\n"' in path.read_bytes()


def test_a_failing_notebook_is_left_as_it_was(tmp_path):
    path = write(tmp_path / "failing.ipynb", "assert 1 == 2")
    before = path.read_bytes()
    with pytest.raises(WorkshopError, match="left as it was"):
        outputs.regenerate(path)
    assert path.read_bytes() == before
