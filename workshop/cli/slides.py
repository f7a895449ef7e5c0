"""The command that puts the core on a projector."""

import click

app = click.Group()


@app.command()
@click.option("--no-browser", is_flag=True, help="Only print where the file is.")
def slides(no_browser: bool) -> None:
    """Build the slides from the lessons, as one file that works offline, and open it."""
    import webbrowser

    from workshop.slides import write_deck

    path = write_deck()
    print(f"The slides are in {path}")
    print("Arrow keys move, a digit goes to that step, F is full screen and N opens your notes.")
    if not no_browser and not webbrowser.open(path.as_uri()):
        print("No browser opened. Open that file in one.")
