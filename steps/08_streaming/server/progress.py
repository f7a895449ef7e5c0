"""A slow tool that says how far it has got."""

from typing import Annotated

from mcp.server.mcpserver import Context
from pydantic import Field

from search import Findings, search
from server import mcp
from tools import READ_ONLY

CALL_SECONDS = 9  # A shutdown waits for the calls in progress, so each one needs an end.

Words = Annotated[str, Field(description="The exact words to find.", min_length=1, max_length=200)]
Prefix = Annotated[str, Field(description="Only keys that start with this.", max_length=200)]


@mcp.tool(name="search-docs", title="Search the documents", annotations=READ_ONLY)
async def search_docs(ctx: Context, words: Words, prefix: Prefix = "") -> Findings:
    """Find the shared documents that hold some words, in any case. It reads each, so it is slow."""

    async def report(done: int, total: int) -> None:
        # BEGIN SOLUTION
        # Task: Await ctx.report_progress with done, total and a message for the user to read.
        # Starter: pass
        await ctx.report_progress(done, total, f"Read {done} of {total} documents")
        # END SOLUTION

    return await search(words, prefix, report, CALL_SECONDS)
