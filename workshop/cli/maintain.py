"""Commands for those who write the course."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command(hidden=True)
def carry(
    steps: Annotated[Path, typer.Argument(exists=True, file_okay=False)] = Path("steps"),
    check: Annotated[bool, typer.Option("--check", help="Write nothing; fail on drift.")] = False,
) -> None:
    """Copy each step's unchanged files forward from the step before."""
    import workshop.carry

    report = workshop.carry.carry(steps.resolve(), write=not check)
    print(report)
    if report.problems or (check and report.done):
        raise typer.Exit(1)
