"""The command that keeps the notebooks' stored outputs true."""

import os

import typer

from workshop.cli.options import OptionalStep

app = typer.Typer()


@app.command(hidden=True)
def outputs(step: OptionalStep = None) -> None:
    """Run one step's notebook, or every notebook, and store the outputs."""
    from workshop import course
    from workshop.outputs import regenerate

    os.environ.pop("WORKSHOP_SERVICES", None)  # What is stored is what a learner sees by default.
    for each in [course.find(step)] if step else course.steps():
        print(f"{each.notebook.name}: {'updated' if regenerate(each.notebook) else 'unchanged'}")
