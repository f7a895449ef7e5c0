"""Importing a server's folder from its source text, every time.

Python trusts cached bytecode if the file has the same size and second, so two quick saves can
run the first one's code. Libraries keep their caches.
"""

import importlib
import os
import sys
from importlib.machinery import FileFinder, SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Any

from workshop.launcher.failure import StartError


class Uncached(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)


def load_app(folder: Path) -> Any:
    def finder(path: str) -> FileFinder:
        if not Path(path).is_relative_to(folder):
            raise ImportError
        return FileFinder(path, (Uncached, [".py"]))

    if not (folder / "app.py").is_file():
        raise StartError(f"There is no app.py in {folder}.")
    os.chdir(folder)
    sys.path_hooks.insert(0, finder)
    sys.path_importer_cache.pop(str(folder), None)
    sys.path.insert(0, str(folder))
    app = getattr(importlib.import_module("app"), "app", None)
    if not callable(app):
        raise StartError("app.py must define `app`, the FastAPI application.", "app.py")
    return app
