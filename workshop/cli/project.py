"""Commands that write a new folder: the course material, or the learner's own project."""

from pathlib import Path
from typing import Annotated

import typer

from workshop.cli.options import Dir

app = typer.Typer()

Target = Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")]


@app.command()
def export(target: Target, folder: Dir = None) -> None:
    """Write your server as a standalone project, with tests and a Dockerfile."""
    import workshop.export
    from workshop.workspace import Workspace

    print(workshop.export.export(Workspace(folder), target.expanduser()))


@app.command()
def init(target: Target) -> None:
    """Write the course material, for an install outside a checkout."""
    from workshop import bundled

    target = target.expanduser().resolve()
    bundled.init(target)
    print(f"The course is in {target}\nGo to that folder and run `workshop`.")
