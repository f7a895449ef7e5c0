"""Commands that move the learner's folder through the course, and bring back earlier versions."""

from typing import Annotated

import typer

from workshop.cli.options import STEP_HELP, Dir, OptionalStep
from workshop.errors import WorkshopError

app = typer.Typer()


@app.command()
def steps(folder: Dir = None) -> None:
    """List the steps, their minutes, and where you are."""
    from workshop import course
    from workshop.workspace import Workspace

    workspace = Workspace(folder)
    try:
        current, left = workspace.step, len(workspace.open_gaps())
        footer = f"You are at {current}, with {left or 'no'} TODO{'s' * (left != 1)} open."
    except WorkshopError as error:
        current, footer = None, str(error)
    for step in course.steps():
        time = "self-paced" if step.minutes is None else f"{step.minutes} min"
        print(f"{'>' if step == current else ' '} {step.name:<14} {time:>10}  {step.title}")
    print(f"\n{footer}")


@app.command()
def reset(
    step: Annotated[str, typer.Argument(help=STEP_HELP)],
    solved: Annotated[bool, typer.Option("--solved", help="At its end, not its start.")] = False,
    folder: Dir = None,
) -> None:
    """Put your server at the start of a step. Your files are saved first."""
    from workshop.workspace import Workspace

    print(Workspace(folder).reset(step, solved))


@app.command("next")
def next_step(folder: Dir = None) -> None:
    """Move on one step, and keep your own code."""
    from workshop.workspace import Workspace

    print(Workspace(folder).next())


@app.command()
def undo(folder: Dir = None) -> None:
    """Take back the last reset, next or restore. Repeat it to go further back."""
    from workshop.workspace import Workspace

    print(Workspace(folder).undo())


@app.command()
def diff(step: OptionalStep = None, folder: Dir = None) -> None:
    """Show your code against the solution, or what a step changes."""
    from workshop.workspace import Workspace

    colours = {"+": "green", "-": "red", "@": "cyan"}
    same = "Your code is the same as the solution." if step is None else "It changes no file."
    for line in (Workspace(folder).diff(step) or same).removesuffix("\n").split("\n"):
        typer.secho(line, fg=colours.get(line[:1]))


@app.command("snapshots")
def list_snapshots() -> None:
    """List every saved version of your server and your notebooks."""
    from workshop.workspace import snapshots

    for path in snapshots.files():
        try:
            print(snapshots.load(path))
        except WorkshopError as error:
            print(error)
    nothing = "Nothing is saved yet. Each reset, next, undo, restore and clean saves a version."
    print("\n`workshop restore NUMBER` brings one back." if snapshots.files() else nothing)


@app.command()
def restore(
    number: Annotated[int, typer.Argument(help="A number from `workshop snapshots`.")],
    folder: Dir = None,
) -> None:
    """Bring back a saved version. What it replaces is saved first."""
    from workshop.workspace import Workspace

    print(Workspace(folder).restore(number))


@app.command()
def clean() -> None:
    """After a rehearsal: forget consents, tokens and notes, and renew my_notebooks."""
    from workshop import services
    from workshop.checks import hints
    from workshop.workspace import renew_notebooks

    print(renew_notebooks())
    hints.forget()
    with services.embedded() as embedded:
        embedded.forget()
    print("The embedded services have forgotten all consents, tokens and notes.")
    if services.kind() == "external":
        from workshop import external

        with external.connect() as keycloak:
            keycloak.forget()
        print("Keycloak has forgotten all sign-ins and consents. The notes in MinIO stay.")
