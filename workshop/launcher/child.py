"""The server process. `workshop.launcher.process` is the other end of its pipes."""

import asyncio
import contextlib
import faulthandler
import json
import logging
import os
import queue
import socket
import sys
import threading
import time
import traceback
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

import uvicorn

from workshop.launcher import failure, source, tap, tether, warm
from workshop.launcher.server import SHUTDOWN_SECONDS

# Code that imports nothing new for this long is stuck. A slow laptop is still importing.
STUCK_CPU_SECONDS = 3
STUCK_SECONDS = 15

MARK = sys.argv[1]
orders: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()


def emit(kind: str, **fields: Any) -> None:
    with contextlib.suppress(OSError):  # The parent has gone, which `obey` deals with.
        os.write(1, f"{MARK}{json.dumps({'kind': kind, **fields})}\n".encode())


def fail(error: failure.StartError) -> NoReturn:
    emit("failed", error=error.fields())
    os._exit(1)


class Server(uvicorn.Server):
    """Says when it is serving, and stops on the parent's word without waiting for a tick."""

    stop_ordered = threading.Event()

    async def main_loop(self) -> None:
        loop, ticking = asyncio.get_running_loop(), asyncio.create_task(super().main_loop())

        def interrupt() -> None:
            self.stop_ordered.wait()
            loop.call_soon_threadsafe(ticking.cancel)

        threading.Thread(target=interrupt, daemon=True).start()
        emit("started")
        await asyncio.wait([ticking])


def obey(pipe: BinaryIO) -> None:
    for line in pipe:
        order = json.loads(line)
        if order == "stop":
            Server.stop_ordered.set()
        else:
            orders.put(order)
    os._exit(0)


def report_if_stuck(server: Server, folder: Path) -> None:
    modules, since, cpu_since = 0, 0.0, 0.0
    while not server.started:
        if len(sys.modules) != modules:
            modules, since, cpu_since = len(sys.modules), time.monotonic(), time.process_time()
        spinning = time.process_time() - cpu_since > STUCK_CPU_SECONDS
        if spinning or time.monotonic() - since > STUCK_SECONDS:
            frame = sys._current_frames()[threading.main_thread().ident or 0]
            places = [(place.filename, place.lineno) for place in traceback.extract_stack(frame)]
            reason = "The server never finishes starting. Is this an endless loop, or a long wait?"
            fail(failure.locate(reason, places, folder))
        time.sleep(0.25)


def reporting_failed_startup(app: tap.App, folder: Path) -> tap.App:
    """uvicorn keeps only the text of an exception in the lifespan, and the line is needed."""

    async def wrapped(scope: tap.Message, receive: tap.Receive, send: tap.Send) -> None:
        async def watch(message: tap.Message) -> None:
            if message["type"] == "lifespan.startup.failed":
                error = sys.exception() or failure.StartError(message.get("message", "")[-500:])
                fail(failure.explain(error, folder))
            await send(message)

        await app(scope, receive, watch if scope["type"] == "lifespan" else send)

    return wrapped


def adopt(handle: Any) -> socket.socket:
    if sys.platform == "win32":
        return socket.fromshare(bytes.fromhex(handle))
    os.set_inheritable(handle, False)
    return socket.socket(fileno=handle)


def serve(folder: Path, listener: socket.socket, watched: bool) -> None:
    if watched:
        tap.report_output(emit)
        tap.report_writes(folder, emit)
    config = uvicorn.Config(
        "app:app",
        # Windows ties a socket to the first proactor loop that uses it, and reloads share one.
        loop="asyncio:SelectorEventLoop" if sys.platform == "win32" else "auto",
        ws="none",
        workers=1,
        log_level=logging.WARNING,
        access_log=False,
        use_colors=False,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    server = Server(config)
    threading.Thread(target=report_if_stuck, args=(server, folder), daemon=True).start()
    app = reporting_failed_startup(source.load_app(folder), folder)
    config.app = tap.report_traffic(app, emit) if watched else app
    server.run([listener])


def main() -> None:
    faulthandler.enable()
    threading.Thread(target=obey, args=(tether.take(),), daemon=True).start()
    emit("hello", pid=os.getpid())
    warm.up(sys.argv[2:], until=lambda: not orders.empty())
    order = orders.get()
    os.environ.update(order["env"])
    folder = Path(order["folder"])
    try:
        serve(folder, adopt(order["socket"]), order["watched"])
    except BaseException as error:
        fail(failure.explain(error, folder))


if __name__ == "__main__":
    main()
