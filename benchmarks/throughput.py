"""Authenticated requests a second: step 07 beside two peers, under the same uvicorn.

uv run --group benchmark python -m benchmarks.throughput
"""

import asyncio
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx

from tests.hardening.faults import Issuer
from workshop import course, services, wire
from workshop.launcher import environment, ports
from workshop.launcher.server import settings

CONNECTIONS, SECONDS, ROUNDS = 8, 0.7, 7
PEERS = Path(__file__).with_name("peers")
SERVERS = {
    "step 07": (course.find("07").server, "app:app"),
    "FastMCP": (PEERS, "on_fastmcp:app"),
    "bare SDK": (PEERS, "on_sdk:app"),
}
CASES = {
    "call add": ("tools/call", {"name": "add", "arguments": {"a": 2, "b": 3}}),
    "read 1 kB": ("resources/read", {"uri": "minio://docs/1000.txt"}),
    "read 1 MB": ("resources/read", {"uri": "minio://docs/1000000.txt"}),
}


@contextmanager
def serving(folder, target, issuer, backing):
    with ports.choose(None, None) as probe:
        port = ports.number(probe)
    env = settings(port, backing, {"OAUTH_ISSUER": issuer.url})
    env |= {"OAUTH_JWKS_URL": f"{issuer.base}/keys", "FASTMCP_CHECK_FOR_UPDATES": "off"}
    command = [sys.executable, "-B", "-m", "uvicorn", target, f"--port={port}", "--log-level=error"]
    with subprocess.Popen(command, cwd=folder, env=environment.base() | env) as process:
        try:
            transport = httpx.HTTPTransport(retries=8)  # Retries the connection while it starts.
            wire.http_client(transport=transport).get(env["MCP_PUBLIC_URL"])
            yield env["MCP_PUBLIC_URL"]
        finally:
            process.terminate()


async def rate(request):
    """Replay the request over bare sockets: httpx would cost more than the server does."""
    head = "".join(f"{name}: {value}\r\n" for name, value in request.headers.items())
    raw = f"POST /mcp HTTP/1.1\r\n{head}\r\n".encode() + request.content
    began = time.perf_counter()

    async def connection():
        reader, writer = await asyncio.open_connection(request.url.host, request.url.port)
        count = 0
        while time.perf_counter() - began < SECONDS:
            writer.write(raw)
            head = (await reader.readuntil(b"\r\n\r\n")).lower()
            body = await reader.readexactly(int(head.split(b"content-length:")[1].split()[0]))
            assert b'"result"' in body[:80] and b'"isError":true' not in body[:300], body[:300]
            count += 1
        writer.close()
        return count

    counts = await asyncio.gather(*(connection() for _ in range(CONNECTIONS)))
    return sum(counts) / (time.perf_counter() - began)


def main():
    with ExitStack() as stack:
        os.environ["WORKSHOP_HOME"] = stack.enter_context(tempfile.TemporaryDirectory())
        backing, issuer = stack.enter_context(services.embedded()), stack.enter_context(Issuer())
        for size in (1000, 1_000_000):
            backing.s3().put_object(Bucket="docs", Key=f"{size}.txt", Body=b"x" * size)
        urls = [stack.enter_context(serving(*run, issuer, backing)) for run in SERVERS.values()]
        print(f"{'':24}" + "".join(f"{name:>10}" for name in [*SERVERS, "ratio"]))
        for case, call in CASES.items():
            for era in wire.ERAS:
                requests = [wire.Endpoint(url, issuer.mint(url), era).build(*call) for url in urls]
                rounds = [[asyncio.run(rate(each)) for each in requests] for _ in range(ROUNDS)]
                ours, *peers = map(statistics.median, zip(*rounds, strict=True))
                figures = "".join(f"{figure:10.0f}" for figure in (ours, *peers))
                print(f"{f'{case}, {era}':24}{figures}{ours / max(peers):10.2f}")


if __name__ == "__main__":
    main()
