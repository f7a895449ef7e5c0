"""Opening a link that holds a secret in the user's browser."""

import secrets
import threading
import webbrowser
from http.server import BaseHTTPRequestHandler
from socketserver import TCPServer
from typing import Any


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
