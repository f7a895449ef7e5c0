"""`workshop` and `workshop serve`, from start to Ctrl-C."""

import os
import signal
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from workshop import course, paths, services, workspace
from workshop.launcher import ports
from workshop.launcher.server import endpoint
from workshop.live import claim, lab
from workshop.live.reloader import Reloader
from workshop.live.view import View


def serve(step: course.Step | None, folder: Path | None, port: int | None) -> None:
    view = View()
    with _until_stopped(view) as held:
        reloader = _reloader(held, view, step, folder, port)
        view.say("Requests show below. Ctrl-C stops the server.")
        reloader.run()


def everything(folder: Path | None, port: int | None, browser: bool) -> None:
    view = View()
    with _until_stopped(view) as held:
        reloader = _reloader(held, view, None, folder, port)
        lesson = workspace.ensure_notebooks() / workspace.Workspace(folder).step.notebook.name
        held.enter_context(lab.running(lesson, reloader.folder, browser, view))
        connected = reloader.services()
        view.link("Sign-in", connected.issuer)
        view.link("Users", f"{' and '.join(services.USERS)}, password {services.PASSWORD}")
        view.link("Storage", connected.s3_url)
        if not reloader.folder.is_relative_to(paths.home()):
            view.say("Your code is outside JupyterLab's folder, so open it in your own editor.")
        if "UV_RUN_RECURSION_DEPTH" in os.environ:  # uv has put `workshop` on this PATH alone.
            view.say("In another terminal, type `uv run` before each `workshop` command.")
        view.say("Save a file to reload and check your server. Ctrl-C stops everything.")
        reloader.run()


def _reloader(
    held: ExitStack, view: View, step: course.Step | None, folder: Path | None, port: int | None
) -> Reloader:
    folder = step.server if step else workspace.Workspace(folder).ensure().folder
    if step is None:
        held.enter_context(claim.folder(folder))
    listener = held.enter_context(claim.port(port))
    reloader = held.enter_context(closing(Reloader(folder, listener, view, step)))
    if "auth" in (step or workspace.Workspace(folder).step).services:
        ports.require(reloader.port, reloader.services().ports)
    if port is None and reloader.port != ports.DEFAULT:
        view.say(f"Port {ports.DEFAULT} is taken, so this server is on {reloader.port}.", "yellow")
    view.link("MCP server", endpoint(reloader.port))
    view.link("Solution" if step else "Your code", str(folder))
    return reloader


@contextmanager
def _until_stopped(view: View) -> Iterator[ExitStack]:
    """SIGTERM and a closed terminal end the block as Ctrl-C does."""
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        number = getattr(signal, name, None)
        if number and not (name == "SIGHUP" and signal.getsignal(number) == signal.SIG_IGN):
            signal.signal(number, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as held:
        try:
            yield held
        except KeyboardInterrupt:
            with suppress(OSError):  # The terminal may be what has gone.
                view.say("\nStopping.")
