"""How long the commands that change a learner's folder take, from process start to exit.

Run it with `uv run python benchmarks/commands.py`.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict

ROUNDS = 10
COMMANDS = ("reset 0", "reset 11", "reset 6 --solved", "next", "diff", "undo", "steps")


def main() -> None:
    seconds = defaultdict(list)
    with tempfile.TemporaryDirectory() as home:
        env = os.environ | {"WORKSHOP_HOME": home, "WORKSHOP_DIR": ""}
        for command in COMMANDS * ROUNDS:
            arguments = [sys.executable, "-m", "workshop", *command.split()]
            start = time.perf_counter()
            subprocess.run(arguments, env=env, check=True, stdout=subprocess.DEVNULL)
            seconds[command].append(time.perf_counter() - start)
    for command, times in seconds.items():
        print(f"{command:<18} median {statistics.median(times):.2f} s, worst {max(times):.2f} s")


if __name__ == "__main__":
    main()
