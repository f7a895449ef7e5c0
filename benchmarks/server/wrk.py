"""Load from wrk, in which every reply must equal, byte for byte, one that is known to be right."""

import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import httpx

from benchmarks import processes
from benchmarks.options import Failure

SCRIPT = Path(__file__).with_suffix(".lua")
SUMMARY = re.compile(
    r"right=(\d+) wrong=(\d+) broken=(\d+) microseconds=(\d+) p99=(\d+) example=(.*)"
)


@dataclass(frozen=True)
class Result:
    replies: int
    seconds: float
    p99_ms: float


def program() -> str:
    if found := shutil.which("wrk"):
        return found
    raise Failure("The server part needs `wrk` on PATH: `apt install wrk` or `brew install wrk`.")


def load(
    requests: Sequence[httpx.Request], expected: bytes, seconds: int, connections: int
) -> Result:
    with processes.scratch() as folder:
        (folder / "requests").write_bytes(b"\0".join(map(raw, requests)))
        (folder / "expected").write_bytes(expected)
        flags = ["-t1", f"-c{connections}", f"-d{seconds}s", "--timeout=60s", f"--script={SCRIPT}"]
        command = [program(), *flags, requests[0].url, "--", "requests", "expected"]
        return parse(processes.output_of(command, cwd=folder))


def raw(request: httpx.Request) -> bytes:
    head = "".join(f"{name}: {value}\r\n" for name, value in request.headers.items())
    return f"{request.method} {request.url.path} HTTP/1.1\r\n{head}\r\n".encode() + request.content


def parse(output: str) -> Result:
    if not (summary := SUMMARY.search(output)):
        raise Failure(f"wrk printed no summary:\n{output}")
    right, wrong, broken, microseconds, p99 = map(int, summary.groups()[:5])
    if wrong:
        raise Failure(f"{wrong} of {right + wrong} replies were wrong, such as: {summary[6]}")
    if broken:
        raise Failure(f"{broken} requests timed out or lost their connection.")
    if not right:
        raise Failure("No reply came within the round. Give it more --seconds.")
    return Result(right, microseconds / 1e6, p99 / 1e3)
