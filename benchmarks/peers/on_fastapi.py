"""The ceiling: a FastAPI route that reads the call and adds, with no token and no MCP library."""

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from features import add

app = FastAPI()


@app.post("/mcp")
async def call(request: Request) -> JSONResponse:
    message = await request.json()
    total = await add(**message["params"]["arguments"])
    text = {"type": "text", "text": str(total)}
    result = {"content": [text], "structuredContent": {"result": total}}
    return JSONResponse({"jsonrpc": "2.0", "id": message["id"], "result": result})
