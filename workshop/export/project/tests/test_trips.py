def test_a_handle_leads_to_its_trip_for_its_own_user_only(sign_in):
    ada, grace = sign_in(), sign_in(sub="grace")
    trip = ada.text("start-trip")
    ada.text("add-stop", trip=trip, city="Roma")
    assert "Roma" in ada.text("add-stop", trip=trip, city="Napoli")
    assert grace.call("add-stop", trip=trip, city="Milano")["isError"]
