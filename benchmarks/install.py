"""What `uv run workshop` downloads and installs on a laptop."""

import importlib.metadata
import os
import shutil
import sys
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from packaging.utils import canonicalize_name, parse_wheel_filename

from benchmarks import processes, report
from benchmarks.options import Failure, Options, progress
from benchmarks.report import Target

UNWANTED = {"ruff", "mypy", "playwright", "fastmcp", "fastmcp-slim"}
LARGEST = 10


@dataclass(frozen=True)
class Package:
    name: str
    installed: int
    downloaded: int


def run(options: Options) -> Iterator[str]:
    progress("install")
    packages = sorted(fresh_install(), key=lambda package: -package.installed)
    unwanted = sorted(UNWANTED & {package.name for package in packages})
    yield "## The install"
    yield report.paragraph(f"""
        A default `uv sync` of the dependencies into a new environment, with
        {processes.output_of(processes.uv("--version")).split(" (")[0]}. The download is the size of
        the wheels that it chose. Python compiles bytecode later, which takes more of the disk.
    """)
    rows = [sizes(f"All {len(packages)}", packages)]
    rows += [sizes(package.name, [package]) for package in packages[:LARGEST]]
    yield report.table(["Packages", "On disk", "Download"], rows)
    verdict = Target("at most", 0).verdict(len(unwanted))
    names = ", ".join(unwanted) or "none"
    yield f"Linters, browsers and benchmark peers in it: {names}. The target, none, is {verdict}."


def sizes(name: str, packages: list[Package]) -> list[str]:
    totals = sum(each.installed for each in packages), sum(each.downloaded for each in packages)
    return [name, *(f"{report.number(total / 1e6)} MB" for total in totals)]


def fresh_install() -> list[Package]:
    with processes.scratch() as folder:
        shutil.copy(processes.ROOT / "pyproject.toml", folder)
        env = os.environ | {"UV_PROJECT_ENVIRONMENT": str(folder / ".venv")}
        sync = processes.uv("sync", "--no-install-project", "--python", sys.executable)
        processes.output_of(sync, env, folder)
        lock = tomllib.loads((folder / "uv.lock").read_text(encoding="utf-8"))
        wheels = [wheel for package in lock["package"] for wheel in package.get("wheels", [])]
        site = str(next(folder.rglob("site-packages")))
        return [measure(each, wheels) for each in importlib.metadata.distributions(path=[site])]


def measure(found: importlib.metadata.Distribution, wheels: list[dict[str, Any]]) -> Package:
    """An installed package names the tags of its wheel, and the lock has each wheel's size."""
    name = canonicalize_name(found.name)
    installed = sum(Path(file.locate()).stat().st_size for file in found.files or [])
    about = found.read_text("WHEEL") or ""
    for wheel in wheels:
        project, version, _, tags = parse_wheel_filename(wheel["url"].rpartition("/")[2])
        same = (project, str(version)) == (name, found.version)
        if same and "size" in wheel and any(str(tag) in about.split() for tag in tags):
            return Package(name, installed, wheel["size"])
    raise Failure(f"The package index gives no size for a wheel of {name} {found.version}.")
