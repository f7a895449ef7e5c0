"""From `uv run workshop` until the lesson and the server both answer."""

import shutil
from collections.abc import Iterator
from contextlib import closing

from benchmarks import processes, report
from benchmarks.options import Options, progress
from benchmarks.processes import Program
from benchmarks.report import Comparison, Figure, Target
from benchmarks.waits import learner
from workshop import course
from workshop.live.jupyter import without_node


def run(options: Options) -> Iterator[str]:
    yield "## Starting the workshop"
    yield report.paragraph("""
        From the command until JupyterLab serves the lesson's page and its notebook, at the link
        that was printed, and for `workshop` until the server answers too. Each start has a new
        home, with no services running. Neither opens a browser. The peer has no Node on its PATH,
        which it would otherwise wait for.
    """)
    steps = [course.find(step) for step in options.steps or ("00", "07")]
    ours(steps[-1]), bare(steps[-1])  # The first start after an install also compiles bytecode.
    yield report.comparisons("`uv run workshop`", [compare(step, options) for step in steps])


def compare(step: course.Step, options: Options) -> Comparison:
    progress(f"start: step {step.number:02}")
    rounds = [(ours(step), bare(step)) for _ in range(options.rounds or 7)]
    mine, peer = (Figure(times, "s") for times in zip(*rounds, strict=True))
    subject = f"At step {step.number:02}"
    return Comparison(subject, mine, "`uv run jupyter lab`", peer, Target("at most", 1.5))


def ours(step: course.Step) -> float:
    port = processes.free_port()
    with learner.home():
        if step.number:  # At step 00 it is the very first start, with no folder yet.
            learner.command(f"reset {step.number} --solved")
        with learner.workshop(port) as program:
            until_lesson(program, f"my_notebooks/{step.notebook.name}")
            took = learner.until_healthy(program, port) - program.started
            learner.rest(program)  # Or its services would go on loading in the peer's turn.
            return took


def bare(step: course.Step) -> float:
    with processes.scratch() as folder:
        shutil.copy(step.notebook, folder)
        flags = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--notebook-dir={folder}"]
        own = dict.fromkeys(("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR"), str(folder / "jupyter"))
        line = processes.uv("run", "jupyter", "lab", *flags)
        with without_node():
            env = learner.env() | own
        with processes.running(line, env, processes.ROOT) as program:
            return until_lesson(program, step.notebook.name) - program.started


def until_lesson(program: Program, path: str) -> float:
    with closing(learner.lab(program)) as lab:
        pages = (f"/lab/tree/{path}", f"/api/contents/{path}")
        return program.until(lambda: all(lab.get(page).is_success for page in pages), path)
