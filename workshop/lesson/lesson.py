"""One step, as its notebook sees it."""

from collections.abc import Iterator
from contextlib import contextmanager

from workshop import course, display
from workshop.lesson import kernel, servers, source
from workshop.lesson.loop import Loop
from workshop.lesson.remote import Remote
from workshop.lesson.showing import show
from workshop.services import Services


class Lesson(Loop):
    """The step's solution and its code. What touches the learner's folder comes from `Loop`."""

    def __init__(self, step: str | int) -> None:
        kernel.prepare()
        self.step = course.find(step)

    def __repr__(self) -> str:
        return f"Lesson({self.step.name!r})"

    @property
    def services(self) -> Services:
        """The issuer and the storage that the solution uses."""
        return servers.connected()

    def start(
        self,
        name: str = "solution",
        *,
        env: dict[str, str] | None = None,
        services: Services | None = None,
    ) -> Remote:
        """Start the solution in a process of its own, in place of an earlier one of that name."""
        return servers.solution(self.step, name, env, services)

    def code(self, file: str, *names: str, solved: bool = False) -> None:
        """Show a file of this step, or some definitions in it. Its gaps stay open by default."""
        text = source.read(self.step.files(solved), file)
        if names:
            text = "\n\n".join(source.excerpt(text, name) for name in names)
        show(display.code(text, file))

    @contextmanager
    def edited(
        self,
        file: str,
        old: str,
        new: str,
        *,
        env: dict[str, str] | None = None,
        services: Services | None = None,
    ) -> Iterator[Remote]:
        """Show one edit to the solution, and run a scratch copy that has it."""
        files = self.step.files(solved=True)
        before = source.read(files, file)
        after = source.edit(before, old, new)
        show(display.diff(source.changed_lines(before, after), f"{file}, in a scratch copy"))
        with servers.scratch(self.step, files | {file: after.encode()}, env, services) as server:
            yield server
