"""The one URL that MCP needs. It speaks no protocol yet."""

from fastapi import APIRouter, HTTPException

router = APIRouter()


# BEGIN SOLUTION
# Task: Add a route for POST /mcp that raises HTTPException with status 501 and one sentence.
@router.post("/mcp")
async def mcp() -> None:
    raise HTTPException(501, "This server does not speak MCP yet.")
    # END SOLUTION
