"""Listening sockets that keep their port from one run to the next, where it is still free."""

import socket
from contextlib import suppress
from pathlib import Path

from workshop.embedded import files

HOST = "127.0.0.1"


def listen(folder: Path, service: str, usual: int) -> socket.socket:
    """Listen on the service's last port, or else on its usual one, or else on any."""
    record = folder / "ports.json"
    last = files.recall(record)
    listener = listen_on_first_free(last.get(service), usual)
    files.write_json(record, last | {service: listener.getsockname()[1]})
    return listener


def listen_on_first_free(*ports: int | None) -> socket.socket:
    for port in filter(None, ports):
        with suppress(OSError):
            return socket.create_server((HOST, port))
    return socket.create_server((HOST, 0))


def authority(listener: socket.socket) -> str:
    """The listener as a URL or a Host header names it."""
    return f"{HOST}:{listener.getsockname()[1]}"
