"""Where MCP joins the FastAPI application that we already had."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI

from server import mcp
from transport import mcp_app


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    """FastAPI runs this up to the yield at start, and the rest at shutdown."""
    # BEGIN SOLUTION
    # Task: Put the yield inside an `async with` block for mcp.session_manager.run().
    # Starter: yield
    async with mcp.session_manager.run():
        yield
    # END SOLUTION


def mount(app: FastAPI) -> None:
    """Serve MCP beside the REST routes."""
    # BEGIN SOLUTION
    # Task: With app.add_route, hand exactly the path /mcp to mcp_app.
    app.add_route("/mcp", mcp_app)
    # END SOLUTION
