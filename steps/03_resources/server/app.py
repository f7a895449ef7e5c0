"""The whole server. Run it with `uvicorn app:app`."""

from fastapi import FastAPI

# Importing a module is what adds its tools, resources or prompts to the MCP server.
# ruff: noqa: F401
import backend
import listing
import resources
import strict
import tools
from garbage import tune_collector
from mount import lifespan, mount

app = FastAPI(title="Weather", lifespan=lifespan)
app.include_router(backend.router)
mount(app)
tune_collector()
