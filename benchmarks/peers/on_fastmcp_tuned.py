"""FastMCP beyond its own settings, to show how much of our lead any Python server could take."""

from collector import tune_collector
from on_fastmcp import app  # noqa: F401

tune_collector()
