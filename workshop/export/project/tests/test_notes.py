def test_saving_needs_its_own_scope(mcp):
    refusal = mcp.post("tools/call", name="save-note", arguments={"name": "a", "text": "b"})
    assert refusal.status_code == 403
    assert "notes:write" in refusal.headers["WWW-Authenticate"]


def test_a_note_is_private_to_its_user(sign_in):
    ada = sign_in(scope="mcp:use notes:write")
    uri = ada.text("save-note", name="shopping", text="basil")
    assert ada.read(uri)["text"] == "basil"
    assert "error" in sign_in(sub="grace").reply("resources/read", uri=uri)
