"""JupyterLab, open at a lesson, for as long as the workshop runs."""

import os
import secrets
import subprocess
import threading
import webbrowser
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import TCPServer
from typing import Any
from urllib.parse import quote

from workshop import paths
from workshop.launcher import environment, tether
from workshop.live.view import View

READY = "JupyterLab is ready on port "
STOP_SECONDS = 15


@contextmanager
def running(lesson: Path, folder: Path, browser: bool, view: View) -> Iterator[None]:
    token = secrets.token_hex(24)
    env = {
        **os.environ,
        **environment.without_proxy_for_loopback(),
        "JUPYTER_TOKEN": token,
        "WORKSHOP_DIR": str(folder),
        "WORKSHOP_HOME": str(paths.home()),
    }
    process = tether.spawn("workshop.live.jupyter", [str(paths.home()), str(paths.state())], env)
    page = f"/lab/tree/{quote(lesson.relative_to(paths.home()).as_posix())}?token={token}"
    threading.Thread(target=_follow, args=(process, page, browser, view), daemon=True).start()
    try:
        yield
    finally:
        assert process.stdin
        process.stdin.close()
        try:
            process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()


def _follow(process: "subprocess.Popen[bytes]", page: str, browser: bool, view: View) -> None:
    """Jupyter's log would bury the traffic, so it is shown only if Jupyter ends by itself."""
    assert process.stdin and process.stdout
    latest: deque[str] = deque(maxlen=10)
    for output in process.stdout:
        line = output.decode(errors="replace").rstrip()
        latest.append(line)
        if line.startswith(READY):
            url = f"http://127.0.0.1:{line.removeprefix(READY)}{page}"
            view.link("JupyterLab", url)
            if browser:
                threading.Thread(target=open_privately, args=(url,), daemon=True).start()
    if not process.stdin.closed:
        view.heading("JupyterLab has stopped", "red")
        for line in latest if process.wait() else ():
            view.log(line)
        view.say("Your server still runs. For the lessons, press Ctrl-C and run `workshop` again.")


def open_privately(url: str) -> None:
    """Other users can read a browser's command line, so it gets a link that works only once."""
    tickets = {f"/{secrets.token_hex(16)}": url}

    class Redirect(BaseHTTPRequestHandler):
        timeout = 2  # Browsers open connections that they never use.

        def do_GET(self) -> None:
            target = tickets.pop(self.path, "")
            self.send_response(302 if target else 404)
            self.send_header("Location", target)
            self.end_headers()

        def log_message(self, *arguments: Any) -> None:
            """The terminal is for the learner's server."""

    with TCPServer(("127.0.0.1", 0), Redirect) as server:
        link = f"http://127.0.0.1:{server.server_address[1]}{next(iter(tickets))}"
        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
        while tickets:
            server.handle_request()
