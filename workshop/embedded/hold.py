"""A holder's end: find the background process or start it, and keep it alive until `close`."""

import json
import os
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from workshop import paths
from workshop.embedded import files
from workshop.embedded.ports import HOST
from workshop.errors import WorkshopError

PATIENCE_SECONDS = 60

# A hold ends with `close` or with its process, never because the garbage collector came by.
_open: set["Hold"] = set()


class Hold:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        folder = paths.state() / "services"
        self._log = folder / "host.log"
        try:
            with FileLock(files.private_folder(folder) / "start.lock", timeout=PATIENCE_SECONDS):
                self._socket = _join(folder) or _start(folder, self._log)
        except OSError as error:
            raise WorkshopError(f"The embedded services could not start: {error}") from error
        _open.add(self)

    def call(self, name: str, *arguments: object) -> Any:
        request = json.dumps([name, arguments]).encode()
        with self._lock:
            if self not in _open:
                raise WorkshopError("These services have been closed. Connect to them again.")
            try:
                answer = json.loads(_exchange(self._socket, request))
            except (OSError, ValueError) as error:
                self.close()
                raise WorkshopError(
                    "The embedded services have stopped. Start the command, or the notebook's "
                    f"kernel, again. Their log is {self._log}"
                ) from error
        if "error" in answer:
            raise WorkshopError(answer["error"])
        return answer["result"]

    def close(self) -> None:
        _open.discard(self)
        self._socket.close()


def _exchange(connection: socket.socket, line: bytes) -> bytes:
    connection.sendall(line + b"\n")
    with connection.makefile("rb") as lines:
        return lines.readline()


def _connect(address: dict[str, Any]) -> socket.socket | None:
    connection = socket.socket()
    connection.settimeout(PATIENCE_SECONDS)
    with suppress(OSError):
        connection.connect((HOST, address["port"]))
        if _exchange(connection, address["secret"].encode()) == b"held\n":
            return connection
    connection.close()
    return None


def _join(folder: Path) -> socket.socket | None:
    # A killed host leaves its address behind, and the port may be another program's by now.
    with suppress(Timeout), FileLock(folder / "host.lock", timeout=0):
        return None
    address = files.recall(folder / "address.json")
    return _connect(address) if address else None


def _start(folder: Path, log: Path) -> socket.socket:
    python = [sys.executable, "-X", "utf8", "-m"]
    host = [*python, "workshop.embedded.host", str(folder), str(paths.root() / "minio")]
    with (
        log.open("wb") as errors,
        subprocess.Popen(
            [*python, "workshop.embedded.detach", *host],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            # Not the learner's folder, whose modules could hide the ones that the host imports.
            cwd=Path(paths.__file__).parent.parent,
            env=_environment(),
        ) as starter,
    ):
        assert starter.stdout is not None
        address = starter.stdout.readline()
        connection = _connect(json.loads(address)) if address else None
    if connection is None:
        last_words = log.read_text(encoding="utf-8", errors="replace").strip().rpartition("\n")[2]
        raise WorkshopError(f"The embedded services did not start: {last_words}\nSee {log}")
    return connection


def _environment() -> dict[str, str]:
    """Ours, without what would point moto at the learner's AWS account or change its ways."""
    theirs = ("AWS_", "MOTO_", "S3_")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(theirs)}
    return kept | {"AWS_EC2_METADATA_DISABLED": "true", "MOTO_DISABLE_GLOBAL_CORS": "true"}
