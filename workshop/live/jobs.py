"""`workshop` and `workshop serve`, from start to Ctrl-C.

This imports little, so that JupyterLab is on its way while the rest of the workshop loads.
"""

import signal
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from workshop import paths
from workshop.live.lab import Lab

if TYPE_CHECKING:
    from workshop.course import Step


def serve(step: "Step | None", folder: Path | None, port: int | None) -> None:
    with _until_stopped() as held:
        from workshop.live import running

        running.serve(held, step, folder, port)


def everything(folder: Path | None, port: int | None, browser: bool) -> None:
    with _until_stopped() as held:
        lab = held.enter_context(closing(Lab(paths.learner_server(folder))))
        from workshop.live import running

        running.with_lab(held, lab, folder, port, browser)


@contextmanager
def _until_stopped() -> Iterator[ExitStack]:
    """SIGTERM and a closed terminal end the block as Ctrl-C does."""
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        number = getattr(signal, name, None)
        if number and not (name == "SIGHUP" and signal.getsignal(number) == signal.SIG_IGN):
            signal.signal(number, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as held:
        try:
            yield held
        except KeyboardInterrupt:
            with suppress(OSError):  # The terminal may be what has gone.
                print("\nStopping.", flush=True)
