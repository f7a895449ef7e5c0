"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

STEP_HELP = "A step, as 6, 06, jwt or 06_jwt."

Dir = Annotated[
    Path | None, typer.Option("--dir", help="Your server's folder.", show_default="my_server")
]
Port = Annotated[
    int | None,
    typer.Option("--port", min=1, max=65535, help="The MCP server's port.", show_default="8000"),
]
OptionalStep = Annotated[str | None, typer.Argument(help=STEP_HELP, show_default=False)]
