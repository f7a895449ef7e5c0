"""The parent's side of a server process: orders go down one pipe, output comes up another."""

import contextlib
import json
import secrets
import socket
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from workshop.launcher import environment, tether
from workshop.launcher.failure import StartError

Event = dict[str, Any]
LOG_LINES = 5000
LONGEST_LINE = 65536


class Process:
    """It imports the libraries named in `warm`, then waits to be told which folder to serve.

    `observer` is called, on another thread, with each event: log, exchange, wrote, started, ended.
    """

    def __init__(
        self,
        listener: socket.socket,
        warm: Sequence[str] = (),
        observer: Callable[["Process", Event], None] | None = None,
    ) -> None:
        self._listener = listener
        self._observer = observer
        # Events share a pipe with what the server prints, so that the two stay in order.
        self._mark = secrets.token_hex(8)
        self._lines: deque[str] = deque(maxlen=LOG_LINES)
        self._greeted = threading.Event()
        self.settled = threading.Event()
        self.failure: StartError | None = None
        self._popen = tether.spawn(
            "workshop.launcher.child", [self._mark, *warm], environment.base(), [listener.fileno()]
        )
        self.pid = self._popen.pid
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def serve(self, folder: Path, env: Mapping[str, str]) -> None:
        """Start serving. `settled` is set when that has worked, or `failure` says why not."""
        handle: int | str = self._listener.fileno()
        if sys.platform == "win32":
            self._greeted.wait()  # A venv's python.exe is a stub: the real process has another id.
            with contextlib.suppress(OSError):
                handle = self._listener.share(self.pid).hex()
        watched = self._observer is not None
        self._tell({"folder": str(folder), "env": dict(env), "socket": handle, "watched": watched})

    @property
    def running(self) -> bool:
        return self._popen.poll() is None

    def log(self) -> str:
        return "".join(f"{line}\n" for line in self._lines.copy())

    def wait(self, timeout: float | None = None) -> int:
        status = self._popen.wait(timeout)
        self._reader.join(1)
        return status

    def ask_to_stop(self) -> None:
        """What SIGTERM does, on Windows too."""
        self._tell("stop")

    def stop(self, patience: float) -> None:
        self.ask_to_stop()
        try:
            self.wait(patience)
        except subprocess.TimeoutExpired:
            self.kill()

    def kill(self) -> None:
        self._popen.kill()
        self.wait()

    def _tell(self, order: object) -> None:
        assert self._popen.stdin
        with contextlib.suppress(OSError, ValueError):  # It has ended, which `_read` reports.
            self._popen.stdin.write(json.dumps(order).encode() + b"\n")
            self._popen.stdin.flush()

    def _read(self) -> None:
        assert self._popen.stdout
        with contextlib.suppress(BrokenPipeError), self._popen:
            while line := self._popen.stdout.readline(LONGEST_LINE):
                text, mark, event = line.decode(errors="replace").partition(self._mark)
                if text:
                    self._handle({"kind": "log", "text": text.rstrip("\r\n")})
                if mark:
                    with contextlib.suppress(json.JSONDecodeError):  # Killed halfway through.
                        self._handle(json.loads(event))
        status = self._popen.wait()
        self.failure = self.failure or StartError(f"The server's process ended (status {status}).")
        self._greeted.set()
        self._handle({"kind": "ended"})

    def _handle(self, event: Event) -> None:
        match event["kind"]:
            case "log":
                self._lines.append(event["text"])
            case "hello":
                self.pid = event["pid"]
                self._greeted.set()
            case "failed":
                self.failure = StartError(**event["error"])
            case "started" | "ended":
                self.settled.set()
        if self._observer:
            self._observer(self, event)
