def test_the_name_comes_from_the_token(sign_in):
    assert "Grace Hopper" in sign_in(sub="grace", name="Grace Hopper").text("greet")
