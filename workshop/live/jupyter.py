"""The JupyterLab process. It takes its folder and the workshop's state folder as arguments."""

import os
import sys
import threading
import time
from pathlib import Path
from typing import Any, BinaryIO

from workshop.launcher import tether
from workshop.live.lab import READY, STOP_SECONDS


def options(root: str) -> list[str]:
    settings = {
        "ServerApp.ip": "127.0.0.1",
        "ServerApp.root_dir": root,
        "ServerApp.open_browser": False,
        "ServerApp.allow_root": True,
        "LabApp.open_browser": False,
        "LabApp.news_url": None,
        "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        "LabApp.extension_manager": "readonly",
        "ServerApp.kernel_spec_manager_class": "workshop.live.kernel.OnlyThisPython",
    }
    return [f"--{name}={value}" for name, value in settings.items()]


def stop_with_parent(pipe: BinaryIO, started: list[Any]) -> None:
    pipe.read()
    for server in started:
        server.io_loop.add_callback(server.stop)  # This shuts the kernels down too.
        time.sleep(STOP_SECONDS - 3)
    os._exit(0)


def main() -> None:
    root, state = sys.argv[1:]
    started: list[Any] = []
    threading.Thread(target=stop_with_parent, args=(tether.take(), started), daemon=True).start()
    # The user's own Jupyter settings could open the server up, or hide the lesson.
    for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR"):
        os.environ[name] = str(Path(state, "jupyter", name.split("_")[1].lower()))
    os.chdir(root)

    from jupyterlab.labapp import LabApp

    server = LabApp.initialize_server(argv=options(root))  # type: ignore[no-untyped-call]

    def announce() -> None:
        started.append(server)
        print(f"\n{READY}{server.port}")

    server.io_loop.add_callback(announce)
    server.start()


if __name__ == "__main__":
    main()
