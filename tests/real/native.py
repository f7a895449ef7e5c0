"""The services of docker-compose.yml, run without Docker.

`python -m tests.real.native` keeps them up until Ctrl-C, which spares each test run the wait.
"""

import contextlib
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import psutil

from tests.real import compose

PATIENCE = 600


@contextlib.contextmanager
def stack():
    """Every service, healthy, on empty volumes. Gives the folder that holds their logs."""
    for port in compose.published_ports():
        _require_free(port)
    with contextlib.ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="services-")))
        for name, service in compose.services().items():
            cleanup.enter_context(running(compose.program(name, service, folder), folder))
        yield folder


@contextlib.contextmanager
def running(program, folder):
    """One program, from when it passes its health check or, if it has none, has succeeded."""
    log = folder / f"{program.name}.log"
    with log.open("ab") as output:
        process = psutil.Popen(
            program.command,
            env=program.env,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        if not _comes_up(program, process):
            raise RuntimeError(f"{program.name} did not start:\n{log.read_text('utf-8')[-4000:]}")
        yield
    finally:
        _stop(process)


def healthy(program):
    try:
        check = subprocess.run(program.health, env=program.env, capture_output=True, timeout=10)
    except subprocess.TimeoutExpired:
        return False
    return check.returncode == 0


def _comes_up(program, process):
    if program.health is None:
        return process.wait(PATIENCE) == 0
    deadline = time.monotonic() + PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        time.sleep(0.5)
        if healthy(program):
            return process.poll() is None
    return False


def _stop(process):
    if process.poll() is not None:
        return
    family = [process, *process.children(recursive=True)]
    for member in family:
        with contextlib.suppress(psutil.NoSuchProcess):
            member.terminate()
    for survivor in psutil.wait_procs(family, timeout=30)[1]:
        survivor.kill()


def _require_free(port):
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        raise RuntimeError(
            f"The real services need port {port}, which is taken. Stop the program that holds "
            "it: a running `workshop`, perhaps, or a part of the compose stack."
        ) from None


def main():
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt), stack() as folder:
        print(f"The services are up, with their logs in {folder}. Ctrl-C stops them.", flush=True)
        signal.pause()


if __name__ == "__main__":
    main()
