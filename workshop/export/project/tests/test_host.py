import asyncio

from mcp import Client
from mcp.server import MCPServer

from host import answer


def test_the_model_is_offered_a_tool_and_gets_its_result():
    server = MCPServer("tests")
    server.add_tool(lambda: "sunny", name="sky", description="The sky now.")

    async def model(messages, functions):
        assert functions[0]["function"]["description"] == "The sky now."
        if messages[-1]["role"] == "tool":
            return {"role": "assistant", "content": f"It is {messages[-1]['content']}."}
        call = {"id": "1", "function": {"name": "sky", "arguments": "{}"}}
        return {"role": "assistant", "tool_calls": [call]}

    async def conversation():
        async with Client(server) as client:
            return await answer("How is the sky?", client, model, approve=lambda *call: True)

    assert asyncio.run(conversation())[-1]["content"] == "It is sunny."
