"""A step's app, with a token added to every request: the conformance suite cannot send one."""

import os

from step_app import app as step_app

AUTHORIZATION = (b"authorization", f"Bearer {os.environ['CONFORMANCE_TOKEN']}".encode())


async def app(scope, receive, send):
    if scope["type"] == "http":
        scope = {**scope, "headers": [*scope["headers"], AUTHORIZATION]}
    await step_app(scope, receive, send)
