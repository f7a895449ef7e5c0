def test_the_client_comes_from_the_token(sign_in):
    client = "https://app.example/client.json"
    assert client in sign_in(client_id=client).text("whoami")
