"""What the figures were measured on."""

import platform
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import psutil

from benchmarks import report

PACKAGES = ("mcp", "fastapi", "uvicorn", "jupyterlab")


def describe() -> str:
    return report.paragraph(f"""
        Measured on {platform.system()} {platform.machine()} with {psutil.cpu_count()} cores
        ({processor()}) and {psutil.virtual_memory().total / 2**30:.0f} GiB, of which other work
        took {psutil.cpu_percent(0.5):.0f}% of the processor at the start.
        Python {platform.python_version()}, {versions(*PACKAGES)}.
        A figure is the median of its rounds, and ± is half of their range.
    """)


def versions(*packages: str) -> str:
    return ", ".join(f"{name} {version(name)}" for name in packages)


def processor() -> str:
    with suppress(OSError):
        for line in Path("/proc/cpuinfo").read_text(encoding="utf-8").splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor()
