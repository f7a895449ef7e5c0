def test_the_server_is_ready(http):
    assert http.get("/ready").status_code == 200
