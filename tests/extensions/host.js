// The least of a host: the official bridge, and a sandboxed frame that may load nothing.
import { AppBridge, PostMessageTransport, getToolUiResourceUri }
  from "@modelcontextprotocol/ext-apps/app-bridge";

const POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'";

// window.server(method, params) is the test's own connection to the MCP server.
window.showTool = async (name, args) => {
  const { tools } = await server("tools/list", {});
  const uri = getToolUiResourceUri(tools.find((tool) => tool.name === name));
  const { contents } = await server("resources/read", { uri });

  const frame = document.createElement("iframe");
  frame.sandbox = "allow-scripts";
  frame.csp = POLICY;
  frame.width = 460;
  document.body.append(frame);

  const bridge = new AppBridge(null, { name: "test-host", version: "1.0.0" }, { serverTools: {} });
  window.bridge = bridge;
  bridge.onerror = (error) => console.error(String(error));
  bridge.oncalltool = (params) => server("tools/call", params);
  bridge.onsizechange = ({ height }) => (frame.height = height);
  bridge.oninitialized = async () => {
    await bridge.sendToolInput({ arguments: args });
    await bridge.sendToolResult(await server("tools/call", { name, arguments: args }));
  };
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = contents[0].text;
};
