"""The whole server. Run it with `uvicorn app:app`."""

from fastapi import FastAPI

import backend
import route

app = FastAPI(title="Weather")
app.include_router(backend.router)
app.include_router(route.router)
