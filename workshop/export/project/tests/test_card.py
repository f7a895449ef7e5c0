def test_the_tool_links_to_a_page_that_can_be_read(mcp):
    tools = {tool["name"]: tool for tool in mcp.result("tools/list")["tools"]}
    page = mcp.read(tools["show-weather"]["_meta"]["ui"]["resourceUri"])
    assert page["mimeType"].startswith("text/html")
