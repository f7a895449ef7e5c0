"""The tool that is timed, for the Python peers."""

from typing import Annotated

from pydantic import Field, FiniteFloat


async def add(
    a: Annotated[FiniteFloat, Field(description="The first number.", strict=True)],
    b: Annotated[FiniteFloat, Field(description="The second number.", strict=True)],
) -> float:
    """Add two numbers and return their sum, to about 15 significant digits."""
    return a + b
