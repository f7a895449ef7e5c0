"""The one way a server folder is run: `app:app` under uvicorn, in a child process."""

from workshop.launcher.failure import StartError
from workshop.launcher.server import SHUTDOWN_SECONDS, Server, launch

__all__ = ["SHUTDOWN_SECONDS", "Server", "StartError", "launch"]
