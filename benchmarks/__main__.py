"""Measure the server and the learner's waits beside their peers, and print Markdown tables."""

import argparse
import importlib
import os
import signal
import sys

from benchmarks import machine, processes
from benchmarks.options import Failure, Options
from benchmarks.server.cases import CASES
from benchmarks.server.contenders import CONTENDERS
from workshop import wire

PARTS = {
    "server": "benchmarks.server.part",
}


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("give a whole number above zero")
    return int(text)


def parse() -> tuple[list[str], Options]:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}. The default is all")
    add("--rounds", type=positive, help="how many times each figure is measured")
    add("--seconds", type=positive, help="server: the length of a round")
    add("--cases", nargs="+", choices=CASES, help="server: only these requests")
    add("--servers", nargs="+", choices=CONTENDERS, help="server: only these servers")
    add("--eras", nargs="+", choices=wire.ERAS, help="server: only these protocol versions")
    chosen = vars(parser.parse_args())
    parts = chosen.pop("parts") or list(PARTS)
    if unknown := [part for part in parts if part not in PARTS]:
        parser.error(f"there is no part {unknown[0]!r}. Choose from {', '.join(PARTS)}")
    return parts, Options(**chosen)


def main() -> None:
    parts, options = parse()
    sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)  # type: ignore[union-attr]
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that our servers are stopped.
    print(machine.describe())
    with processes.scratch() as home:
        os.environ.update(WORKSHOP_HOME=str(home), WORKSHOP_SERVICES="embedded", WORKSHOP_DIR="")
        for part in parts:
            for block in importlib.import_module(PARTS[part]).run(options):
                print(f"\n{block}")


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(str(failure))
