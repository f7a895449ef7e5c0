def test_the_endpoint_says_that_it_does_not_speak_mcp_yet(http):
    assert http.post("/mcp").status_code == 501
