def test_the_guide_is_markdown(mcp):
    guide = mcp.read("local://local-guide")
    assert guide["mimeType"] == "text/markdown"
    assert guide["text"].strip()


def test_a_stored_document_is_listed_and_can_be_read(mcp):
    uri = "minio://docs/cities/napoli.txt"
    assert uri in [resource["uri"] for resource in mcp.result("resources/list")["resources"]]
    assert mcp.read(uri)["text"] == "Vesuvio"


def test_a_missing_document_is_an_error(mcp):
    assert mcp.reply("resources/read", uri="minio://docs/missing")["error"]["code"] == -32602
