"""The whole server. Run it with `uvicorn app:app`."""

from fastapi import FastAPI

# Importing a module is what adds its tools, resources or prompts to the MCP server.
# ruff: noqa: F401
import backend
import delete
import greet
import listing
import notes
import progress
import prompts
import resources
import strict
import tools
import whoami
from discovery import publish_metadata
from garbage import tune_collector
from gate import add_gates
from mount import lifespan, mount
from policy import add_policy
from streams import add_streams
from transport import mcp_app, sdk_app

app = FastAPI(title="Weather", lifespan=lifespan)
app.include_router(backend.router)
mount(app)
publish_metadata(app, mcp_app)
add_policy(sdk_app)  # First, so that a client we refuse never asks its user for more scopes.
add_gates(sdk_app)
add_streams(app)
tune_collector()
