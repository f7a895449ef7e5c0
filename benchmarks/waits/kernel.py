"""A notebook opened in a running JupyterLab, through the API that its page uses."""

import json
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx
from jupyter_client.session import Session
from websockets.sync.client import ClientConnection, connect

from benchmarks import processes
from benchmarks.options import Failure


class Kernel:
    def __init__(self, socket: ClientConnection) -> None:
        self.socket, self.session = socket, Session()

    def execute(self, code: str) -> None:
        content = self.ask("execute_request", {"code": code, "silent": False})
        if content["status"] != "ok":
            raise Failure(f"The cell raised {content.get('ename')}: {content.get('evalue')}")

    def ask(self, kind: str, content: dict[str, Any]) -> dict[str, Any]:
        request = self.session.msg(kind, content) | {"channel": "shell"}
        self.socket.send(json.dumps(request, default=str))
        while True:
            message = json.loads(self.socket.recv(processes.PATIENCE))
            ours = message["parent_header"].get("msg_id") == request["msg_id"]
            if ours and message["channel"] == "shell":
                return dict(message["content"])


@contextmanager
def opened(lab: httpx.Client, path: str) -> Iterator[Kernel]:
    """A new kernel for the notebook, from the moment at which it first answers."""
    wanted = {"path": path, "name": path, "type": "notebook", "kernel": {"name": "python3"}}
    session = lab.post("/api/sessions", json=wanted).raise_for_status().json()
    channels = f"/api/kernels/{session['kernel']['id']}/channels?session_id={uuid.uuid4()}"
    url = str(lab.base_url.join(channels).copy_with(scheme="ws"))
    token = {"Authorization": lab.headers["Authorization"]}
    try:
        with connect(url, additional_headers=token, proxy=None, open_timeout=60) as socket:
            kernel = Kernel(socket)
            kernel.ask("kernel_info_request", {})
            yield kernel
    finally:
        lab.delete(f"/api/sessions/{session['id']}")
