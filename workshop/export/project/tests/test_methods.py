def test_a_client_can_discover_the_tool(mcp):
    assert "tools" in mcp.result("server/discover")["capabilities"]
    assert "add" in [tool["name"] for tool in mcp.result("tools/list")["tools"]]


def test_add(mcp):
    assert float(mcp.text("add", a=2, b=40)) == 42


def test_an_unknown_method_is_an_error_under_the_same_id(mcp):
    reply = mcp.reply("tools/nope")
    assert (reply["id"], reply["error"]["code"]) == (7, -32601)
