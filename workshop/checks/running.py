"""Running the checks that apply at a step."""

import re
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import astuple, replace
from pathlib import Path

from workshop import course, runner
from workshop.checks import definition
from workshop.checks.definition import Check
from workshop.checks.probe import Probe
from workshop.checks.quoting import quote
from workshop.checks.report import Failure, Report, Result
from workshop.checks.target import Target
from workshop.course import Step
from workshop.errors import WorkshopError
from workshop.launcher import Server, StartError, environment
from workshop.workspace import Workspace


def run(step: Step | str, folder: Path, server: Server | None = None) -> Report:
    """Check the code in a folder as the given step. `server` is that code, if it runs already."""
    step = course.find(step)
    if server is not None:
        return _run(step, step, server)
    return _start_and_run(step, step, lambda: runner.start(step, folder))


def learner(folder: Path | None = None, step: Step | str | None = None) -> Report:
    """Check the learner's server, by default as the step that it is at."""
    workspace = Workspace(folder).ensure()
    at = workspace.step
    step = at if step is None else course.find(step)
    if step.number > at.number:
        moves = f"`workshop next` moves on, and `workshop reset {step.number}` goes straight there"
        return replace(run(step, workspace.folder), advice=f"Your server is at {at}. {moves}.")
    _require_applicable(step, at)
    # A policy or a limit that the learner has exported would refuse the checks' own requests.
    if environment.learners_own():
        return _start_and_run(step, at, lambda: runner.start(at, workspace.folder))
    return _start_and_run(step, at, lambda: runner.learner(folder))


def not_started(step: Step, error: StartError) -> Report:
    """The report for a server that does not start."""
    failure = _start_failure(error)
    place = (error.file, error.line) if error.file and error.line else None
    return Report(step, [Result(step, "The server starts", "FAIL", failure, place=place)])


def _start_failure(error: StartError) -> Failure:
    mistakes = {
        "SyntaxError": "Look for a missing bracket, quote, comma or colon there, or just above.",
        "IndentationError": "Indent each block by four spaces more than the line that opens it.",
        "TabError": "Indent with spaces only.",
        "NameError": "A name is misspelt, or a text has no quotes around it.",
        "ImportError": "A name in the import is misspelt. The imports that you need are given.",
        "ModuleNotFoundError": "No such module. The imports that you need are given.",
    }
    got = "\n".join(quote(line) for line in str(error).splitlines())
    return Failure("", "a server that starts", got, mistakes.get(error.reason.split(":")[0], ""))


def _require_applicable(step: Step, at: Step) -> None:
    left = [each for _, each in definition.applicable(step, at)]
    if any(each.gap and each not in left for each in definition.checks_of(step)):
        raise WorkshopError(
            f"Your server is at {at}, where the checks of {step} do not apply. "
            "`workshop check` runs those that do."
        )


def _start_and_run(step: Step, at: Step, start: Callable[[], Server]) -> Report:
    try:
        server = start()
    except StartError as error:
        return not_started(step, error)
    try:
        return _run(step, at, server)
    finally:
        server.kill()  # A tool that is stuck would hold up a polite stop. A borrowed server stays.


def _run(step: Step, at: Step, server: Server) -> Report:
    results: list[Result] = []
    with ExitStack() as held:
        target = Target(at, server, held)
        for origin, each in definition.applicable(step, at):
            if results and results[-1].status != "ok":
                results.append(Result(origin, each.title, "wait"))
            elif failure := _attempt(each, target):
                results.append(Result(origin, each.title, "FAIL", failure, each.gap))
            else:
                results.append(Result(origin, each.title, "ok"))
    return Report(step, results)


def _attempt(each: Check, target: Target) -> Failure | None:
    try:
        for era in each.eras:
            probe = Probe(target, era)
            signed_in = "auth" in target.step.services and not each.public
            each.test(probe.as_user("ada") if signed_in else probe)
    except Failure as failure:
        return Failure(*(_steady(text, target) for text in astuple(failure)))
    except StartError as error:  # Of a second copy, with other settings.
        return _start_failure(error)
    except (LookupError, TypeError, AttributeError) as error:
        # Hand-written methods can return anything, and a check reads only what the protocol has.
        if target.latest is None:
            raise
        likely = f"The check could not read it: {quote(repr(error))}."
        sent, got = target.latest.sent, target.latest.summary
        return Failure(sent, "a reply in the shape that MCP gives it", got, likely)
    return None


def _steady(text: str, target: Target) -> str:
    """The same words at every run, whatever the ports and the random names were."""
    for address, name in target.addresses().items():
        text = re.sub(rf"{re.escape(address)}(?!\d)", name, text)
    text = re.sub(r" at 0x[0-9a-fA-F]+>", ">", text)
    return re.sub(r"check-[0-9a-f]{12}", "check-<random>", text)
