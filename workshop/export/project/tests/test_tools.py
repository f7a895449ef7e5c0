def test_every_tool_tells_the_model_what_it_does(mcp):
    tools = {tool["name"]: tool for tool in mcp.result("tools/list")["tools"]}
    assert {"add", "get-weather", "random-number"} <= tools.keys()
    assert [name for name, tool in tools.items() if not tool.get("description")] == []


def test_add(mcp):
    assert float(mcp.text("add", a=2, b=40)) == 42


def test_get_weather(mcp):
    assert "Napoli" in mcp.text("get-weather", city="napoli")
    assert mcp.call("get-weather", city="Atlantis")["isError"]


def test_random_number_includes_both_ends_and_refuses_an_empty_range(mcp):
    assert mcp.text("random-number", min=5, max=5) == "5"
    assert mcp.call("random-number", min=6, max=5)["isError"]
