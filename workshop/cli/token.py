"""`workshop token`."""

from typing import Annotated

import typer

from workshop.cli.options import Dir, Port
from workshop.embedded.accounts import DEFAULT_SCOPE

app = typer.Typer()


@app.command()
def token(
    user: Annotated[str, typer.Option(help="ada or grace.")] = "ada",
    scope: Annotated[
        list[str] | None,
        typer.Option(help='As in "mcp:use notes:write".', show_default=DEFAULT_SCOPE),
    ] = None,
    port: Port = None,
    folder: Dir = None,
) -> None:
    """Print an access token for your running server, to use with curl or the Inspector."""
    from workshop import paths, runner, services
    from workshop.launcher import ports
    from workshop.launcher.server import endpoint
    from workshop.live import record

    url = endpoint(port) if port else runner.running_url(folder) or endpoint(ports.DEFAULT)
    # The server's own issuer: this terminal may lack the WORKSHOP_SERVICES that it started with.
    running = [record.read(record.location(paths.learner_server(folder))), *record.solutions()]
    kinds = (each.services for each in running if each and endpoint(each.port) == url)
    with services.connect(next(kinds, None)) as connected:
        if port:
            ports.require(port, connected.ports)
        access_token = connected.token(url, user, " ".join(scope or [DEFAULT_SCOPE]))
    # As bytes, or on Windows a carriage return would follow it into $(workshop token).
    typer.echo(access_token.encode())
