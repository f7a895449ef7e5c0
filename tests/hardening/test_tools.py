import json

import pytest

from tests.hardening.replies import error, result, text

FIRST_STEP = "02_tools"


@pytest.mark.parametrize(
    ("tool", "arguments", "advice"),
    [
        ("random-number", {"min": 9, "max": 1}, "min (9) is above max (1)"),
        ("random-number", {"min": 500}, "above max (100)"),
        ("random-number", {"minimum": 500}, "no argument 'minimum'. It takes ['min', 'max']"),
        ("random-number", {"max": 2.5}, "integer"),
        ("add", {"a": float("nan"), "b": 1}, "finite"),
        ("add", {"a": float("inf"), "b": 1}, "finite"),
        ("add", {"a": "NaN", "b": 1}, "number"),
        ("add", {"a": 10**400, "b": 1}, "number"),
        ("add", {"a": True, "b": 1}, "number"),
        ("add", {"a": 1e308, "b": 1e308}, "too large"),
        ("add", {"a": 1}, "required"),
        ("get-weather", {"city": "Atlantis"}, "Roma, Napoli"),
    ],
)
def test_bad_arguments_say_what_to_change(mcp, tool, arguments, advice):
    request = mcp.build("tools/call", {"name": tool, "arguments": "ARGUMENTS"})
    del request.headers["Content-Length"]
    body = request.content.replace(b'"ARGUMENTS"', json.dumps(arguments).encode())
    response = mcp.http.post(mcp.url, content=body, headers=request.headers)
    assert advice in text(response, is_error=True)


def test_a_range_includes_both_ends(mcp):
    assert text(mcp.call("random-number", {"min": -7, "max": -7})) == "-7"


def test_a_city_may_be_typed_loosely(mcp):
    weather = result(mcp.call("get-weather", {"city": " napoli "}))["structuredContent"]
    assert weather["city"] == "Napoli"


def test_an_unknown_tool_is_a_protocol_error(mcp):
    assert "nope" in error(mcp.call("nope"))


@pytest.mark.parametrize("params", [{}, {"name": "add", "arguments": [1, 2]}])
def test_a_malformed_call_is_the_callers_error(mcp, params):
    assert error(mcp.send("tools/call", params))


def test_a_cursor_that_we_never_gave_out(mcp):
    assert "cursor" in error(mcp.send("tools/list", {"cursor": "junk"}))


def test_size_and_nesting_are_limited(mcp):
    assert mcp.call("get-weather", {"city": "x" * 4 * 2**20}).status_code == 413
    headers = mcp.build("tools/list").headers
    del headers["Content-Length"]
    assert error(mcp.http.post(mcp.url, content=b"[" * 100_000, headers=headers), -32700)
