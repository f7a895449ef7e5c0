"""MCP requests as plain HTTP, so that a test can look at the status and the headers too."""

import json
from dataclasses import dataclass

import httpx

VERSION = "2026-07-28"
META = {
    "io.modelcontextprotocol/protocolVersion": VERSION,
    "io.modelcontextprotocol/clientCapabilities": {"elicitation": {"form": {}}},
}


@dataclass
class Caller:
    http: httpx.Client
    token: str | None = None

    def post(self, method, **params):
        headers = {
            "Accept": "application/json, text/event-stream",
            "MCP-Protocol-Version": VERSION,
            "Mcp-Method": method,
        }
        if name := params.get("name") or params.get("uri"):
            headers["Mcp-Name"] = name
        if self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        body = {"jsonrpc": "2.0", "id": 7, "method": method, "params": params | {"_meta": META}}
        return self.http.post("/mcp", json=body, headers=headers)

    def reply(self, method, **params):
        """The JSON-RPC response: the body, or the last event if the body is a stream."""
        response = self.post(method, **params)
        events = [line[5:] for line in response.text.split("\n") if line.startswith("data:")]
        return json.loads(events[-1]) if events else response.json()

    def result(self, method, **params):
        reply = self.reply(method, **params)
        assert "result" in reply, reply
        return reply["result"]

    def call(self, tool, /, **arguments):
        return self.result("tools/call", name=tool, arguments=arguments)

    def text(self, tool, /, **arguments):
        """What a tool says when it succeeds."""
        result = self.call(tool, **arguments)
        assert not result.get("isError"), result
        return result["content"][0]["text"]

    def read(self, uri):
        return self.result("resources/read", uri=uri)["contents"][0]
