"""A client of the Tasks extension."""

from dataclasses import replace

from tests.hardening.replies import result

TASKS = "io.modelcontextprotocol/tasks"


def opted_in(mcp):
    return replace(mcp, capabilities={"extensions": {TASKS: {}}})


def begin(mcp, prefix):
    task = result(mcp.call("search-docs", {"words": "hail", "prefix": prefix}))
    assert (task["resultType"], task["status"]) == ("task", "working"), task
    return task["taskId"]


def about(mcp, task_id, method="tasks/get"):
    answers = {"inputResponses": {}} if method == "tasks/update" else {}
    return mcp.send(method, {"taskId": task_id} | answers)


def ended(mcp, task_id):
    task = result(about(mcp, task_id))
    return task if task["status"] != "working" else None


def under_way(mcp, task_id):
    return "statusMessage" in result(about(mcp, task_id))
