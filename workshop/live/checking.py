"""Running the checks after each reload, on a thread of their own."""

import queue
import threading
from collections.abc import Callable

from workshop.course import Step
from workshop.errors import WorkshopError
from workshop.launcher import Server, environment
from workshop.live.view import View


class Checker:
    def __init__(self, view: View) -> None:
        self._view = view
        self._jobs: queue.SimpleQueue[tuple[Step, Server, Callable[[], bool]]] = queue.SimpleQueue()
        threading.Thread(target=self._work, daemon=True).start()

    def check(self, step: Step, server: Server, current: Callable[[], bool]) -> None:
        """A report is shown only if `current` says that its code is still the one running."""
        self._jobs.put((step, server, current))

    def _work(self) -> None:
        while True:
            step, server, current = self._jobs.get()
            if current():
                self._run(step, server, current)

    def _run(self, step: Step, server: Server, current: Callable[[], bool]) -> None:
        from workshop import checks

        # A policy or a limit that the learner has exported would refuse the checks' requests.
        target = None if environment.learners_own() else server
        try:
            report = checks.run(step, server.folder, target)
        except Exception as error:  # Whatever went wrong, the next save is checked again.
            reason = str(error) if isinstance(error, WorkshopError) else repr(error)
            if current():
                self._view.say(f"The checks could not run: {reason}", "red")
        else:
            if current():
                self._view.show(report)
