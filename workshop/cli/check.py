"""Commands that test the learner's server, and help when it fails."""

import typer

from workshop.cli.options import Dir, OptionalStep

app = typer.Typer()


@app.command()
def check(step: OptionalStep = None, folder: Dir = None) -> None:
    """Test your server over HTTP. The exit status is 0 only if every check passes."""
    from rich.console import Console

    from workshop import checks
    from workshop.workspace.contents import MARKER

    # Checking writes nothing, so with a step named it can take any server, such as an export.
    if step and folder and (folder / "app.py").is_file() and not (folder / MARKER).exists():
        report = checks.run(step, folder)
    else:
        report = checks.learner(folder, step)
    Console().print(report, soft_wrap=True)
    raise typer.Exit(0 if report.ok else 1)


@app.command()
def hint(folder: Dir = None) -> None:
    """Get a hint for the first check that fails. Ask again for more, up to the answer."""
    from workshop import checks

    print(checks.hint(folder))
