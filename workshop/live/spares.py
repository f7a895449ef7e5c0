"""Processes that have imported the libraries and wait for the next save."""

import socket
import threading
from collections import deque
from collections.abc import Callable, Sequence

from workshop.launcher.process import Event, Process

RETIRE_SECONDS = 2


class Spares:
    def __init__(
        self, listener: socket.socket, observer: Callable[[Process, Event], None], size: int
    ) -> None:
        self._listener, self._observer, self._size = listener, observer, size
        self._waiting: deque[Process] = deque()
        self._all: list[Process] = []

    def take(self) -> Process:
        """The one that has had longest to get ready."""
        while self._waiting:
            if (process := self._waiting.popleft()).running:
                return process
        return self._start(())

    def refill(self, libraries: Sequence[str]) -> None:
        while len(self._waiting) < self._size:
            self._waiting.append(self._start(libraries))

    def retire(self, process: Process) -> None:
        """It takes no new request, and those in progress get a moment to finish."""
        process.ask_to_stop()
        threading.Thread(target=process.stop, args=(RETIRE_SECONDS,), daemon=True).start()

    def close(self) -> None:
        for process in self._all:
            process.kill()

    def _start(self, libraries: Sequence[str]) -> Process:
        process = Process(self._listener, libraries, self._observer)
        self._all = [*(other for other in self._all if other.running), process]
        return process
