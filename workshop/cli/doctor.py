"""`workshop doctor`."""

import textwrap

import typer

from workshop.cli.options import Dir, Port
from workshop.printable import printable

app = typer.Typer()
COLOURS = {"ok": "green", "note": "yellow", "FAIL": "red"}


@app.command()
def doctor(port: Port = None, folder: Dir = None) -> None:
    """Say what on this laptop would spoil the workshop, and the cure."""
    from workshop.doctor import examine

    failures = 0
    for finding in examine(folder, port):
        failures += finding.level == "FAIL"
        lines = textwrap.wrap(printable(finding.text), 73, break_on_hyphens=False)
        typer.secho(f"{finding.level:6}", fg=COLOURS[finding.level], nl=False)
        typer.echo("\n      ".join(lines))
    typer.echo(f"\n{failures} to put right." if failures else "\nThis laptop is ready.")
    raise typer.Exit(1 if failures else 0)
