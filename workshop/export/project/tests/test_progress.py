def test_a_search_finds_the_document_that_holds_the_words(mcp):
    assert "cities/napoli.txt" in mcp.text("search-docs", words="vesuvio")
    assert "cities/napoli.txt" not in mcp.text("search-docs", words="etna")
