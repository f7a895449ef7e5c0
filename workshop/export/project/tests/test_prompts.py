PROMPT = "workshop-demo"


def test_the_prompt_uses_its_arguments(mcp):
    result = mcp.result("prompts/get", name=PROMPT, arguments={"maxNumber": "4711"})
    assert "4711" in str(result["messages"])


def test_the_language_is_completed(mcp):
    ref, argument = {"type": "ref/prompt", "name": PROMPT}, {"name": "language", "value": "e"}
    result = mcp.result("completion/complete", ref=ref, argument=argument)
    assert sorted(result["completion"]["values"]) == ["en", "es"]
