"""From a save to the new answer: `workshop serve` beside `uvicorn --reload`.

Run `python benchmarks/reload.py`. Both serve the same solved step. A save changes the server's
version, and the clock stops when `server/discover` reports the new one.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import httpx

from workshop import services, wire
from workshop.launcher import environment, ports
from workshop.launcher.server import endpoint, settings
from workshop.workspace import Workspace

COMMANDS = {
    "uvicorn --reload": ["uvicorn", "app:app", "--reload"],
    "workshop serve": ["workshop", "serve", "--dir", "."],
}
GOAL = 8


def wait_for(version: str, server: wire.Endpoint) -> None:
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if f'"{version}"' in server.send("server/discover").text:
                return
        time.sleep(0.01)
    raise SystemExit(f"Version {version} never answered.")


def save(folder: Path, version: str) -> None:
    file = folder / "server.py"
    code = re.sub(r'version="[^"]*"', f'version="{version}"', file.read_text(encoding="utf-8"))
    file.write_text(code, encoding="utf-8")


def measure(command: list[str], step: str, saves: int, pause: float) -> list[float]:
    with ports.listen(ports.ANY) as listener:
        port = ports.number(listener)
    with tempfile.TemporaryDirectory() as scratch, services.embedded() as embedded:
        folder = Path(scratch, "server")
        Workspace(folder).reset(step, solved=True)
        save(folder, "first")
        env = environment.base() | settings(port, embedded, {})
        process = subprocess.Popen(
            [sys.executable, "-m", *command, "--port", str(port)],
            cwd=folder,
            env=env,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            server = wire.Endpoint(endpoint(port), embedded.token(endpoint(port)))
            wait_for("first", server)
            time.sleep(10)  # A learner reads the task before the first save.
            return [timed_save(folder, f"save-{n}", server, pause) for n in range(saves)]
        finally:
            process.terminate()
            process.wait()


def timed_save(folder: Path, version: str, server: wire.Endpoint, pause: float) -> float:
    start = time.perf_counter()
    save(folder, version)
    wait_for(version, server)
    took = time.perf_counter() - start
    time.sleep(pause)
    return took


def compare(step: str, saves: int, pause: float) -> None:
    print(f"Step {step}, {saves} saves, each {pause:g} s after the last answer")
    medians = []
    for name, command in COMMANDS.items():
        times = measure(command, step, saves, pause)
        medians.append(statistics.median(times))
        print(f"  {name:18} median {medians[-1]:.3f} s, slowest {max(times):.3f} s")
    print(f"  {medians[0] / medians[1]:.1f} times faster (the goal is {GOAL})", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", nargs="+", default=["02", "07"])
    parser.add_argument("--saves", type=int, default=9)
    parser.add_argument("--pauses", nargs="+", type=float, default=[2, 6])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ.update(WORKSHOP_HOME=home, WORKSHOP_SERVICES="embedded")
        for step in options.steps:
            for pause in options.pauses:
                compare(step, options.saves, pause)


if __name__ == "__main__":
    main()
