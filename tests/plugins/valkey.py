"""A real Valkey, for tests marked `real`."""

import socket
import subprocess
from dataclasses import dataclass

import pytest


@dataclass
class Valkey:
    url: str
    process: subprocess.Popen


@pytest.fixture
def valkey(tmp_path, eventually):
    """An empty one for this test alone. Give `valkey.url` to a server as REDIS_URL."""
    from tests.real.programs import conda_program

    program = conda_program("valkey-server", "valkey-server")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    log = tmp_path / "valkey.log"
    log.touch()
    options = ["--bind", "127.0.0.1", "--port", str(port), "--save", "", "--logfile", log]
    with subprocess.Popen([program, *options], cwd=tmp_path) as process:
        try:
            eventually(lambda: b"Ready to accept connections" in log.read_bytes())
            yield Valkey(f"redis://127.0.0.1:{port}/0", process)
        finally:
            process.kill()
