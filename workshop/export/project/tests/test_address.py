def test_a_request_for_another_host_is_refused(http):
    assert http.post("/mcp", json={}, headers={"Host": "other.example"}).status_code == 421


def test_a_request_from_a_foreign_web_page_is_refused(http):
    headers = {"Origin": "https://other.example"}
    assert http.post("/mcp", json={}, headers=headers).status_code == 403
