"""The `workshop` command. Each module here has a Typer `app` with a few of its subcommands.

The modules import what they need inside each command, so that `workshop reset` does not wait
for the libraries that `workshop serve` loads.
"""

import importlib
import io
import pkgutil
import sys

import typer

from workshop.errors import WorkshopError


def build() -> typer.Typer:
    modules = [
        importlib.import_module(f"{__name__}.{found.name}")
        for found in pkgutil.iter_modules(__path__)
    ]
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    for module in modules:
        if hasattr(module, "app"):
            app.add_typer(module.app)
        if hasattr(module, "main_job"):
            app.callback(invoke_without_command=True)(module.main_job)
    return app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A Windows pipe cannot carry every character.
            stream.reconfigure(errors="backslashreplace")
    try:
        build()(prog_name="workshop")
    except WorkshopError as error:
        sys.exit(str(error))
