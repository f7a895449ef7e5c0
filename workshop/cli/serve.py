"""`workshop` and `workshop serve`."""

from typing import Annotated

import typer

from workshop.cli.options import Dir, OptionalStep, Port
from workshop.errors import WorkshopError

app = typer.Typer()


def main_job(
    context: typer.Context,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the URLs.")] = False,
    port: Port = None,
    folder: Dir = None,
) -> None:
    """Learn to build a remote MCP server.

    With no command: start the services, your server and JupyterLab. Ctrl-C stops them all.
    """
    if command := context.invoked_subcommand:
        if no_browser or port or folder:
            raise WorkshopError(f"Options go after the command, as in `workshop {command} --help`.")
        return
    from workshop.live import jobs

    jobs.everything(folder, port, browser=not no_browser)


@app.command()
def serve(step: OptionalStep = None, port: Port = None, folder: Dir = None) -> None:
    """Run your server and reload it at each save, or run a step's solution. Shows the traffic."""
    from workshop import course
    from workshop.live import jobs

    if step is not None and folder is not None:
        raise WorkshopError("Give a step to run its solution, or --dir to run your code, not both.")
    jobs.serve(None if step is None else course.find(step), folder, port)
