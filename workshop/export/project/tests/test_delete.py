def test_a_note_is_not_deleted_before_the_user_is_asked(sign_in):
    ada = sign_in(scope="mcp:use notes:write")
    uri = ada.text("save-note", name="diary", text="sunny")
    assert ada.call("delete-note", name="diary")["resultType"] == "input_required"
    assert ada.read(uri)["text"] == "sunny"
