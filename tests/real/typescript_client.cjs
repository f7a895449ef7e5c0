// The official TypeScript client, from the 401 through a sign-in to a tool call.
// Usage: node typescript_client.cjs SERVER_URL MODE [DOCUMENT_URL]
const { once } = require("node:events");
const { createServer } = require("node:http");
const sdk = require("@modelcontextprotocol/client");

const [serverUrl, mode, documentUrl] = process.argv.slice(2);

function inMemoryProvider(redirectUrl) {
  const saved = {};
  return {
    redirectUrl,
    clientMetadataUrl: documentUrl,
    clientMetadata: {
      client_name: "TypeScript client",
      redirect_uris: [redirectUrl],
      grant_types: ["authorization_code", "refresh_token"],
      token_endpoint_auth_method: "none",
    },
    clientInformation: () => saved.client,
    saveClientInformation: (client) => void (saved.client = client),
    discoveryState: () => saved.discovery,
    saveDiscoveryState: (discovery) => void (saved.discovery = discovery),
    tokens: () => saved.tokens,
    saveTokens: (tokens) => void (saved.tokens = tokens),
    codeVerifier: () => saved.verifier,
    saveCodeVerifier: (verifier) => void (saved.verifier = verifier),
    redirectToAuthorization: (url) => console.log(`Sign in at ${url}`),
  };
}

async function main() {
  const listener = createServer((_, response) => response.end()).listen(0, "127.0.0.1");
  await once(listener, "listening");
  const callback = once(listener, "request");
  const redirectUrl = `http://127.0.0.1:${listener.address().port}/cimd/callback`;
  const authProvider = inMemoryProvider(redirectUrl);

  const statuses = [];
  async function recordingFetch(url, options) {
    const response = await fetch(url, options);
    if (String(url) === serverUrl) statuses.push(response.status);
    return response;
  }
  const newTransport = () =>
    new sdk.StreamableHTTPClientTransport(new URL(serverUrl), { authProvider, fetch: recordingFetch });
  const newClient = () =>
    new sdk.Client({ name: "typescript-client", version: "1.0.0" }, { versionNegotiation: { mode } });

  const refused = newTransport();
  try {
    await newClient().connect(refused);
  } catch (error) {
    if (!(error instanceof sdk.UnauthorizedError)) throw error;
    const [request] = await callback;
    await refused.finishAuth(new URL(request.url, redirectUrl).searchParams);
  }

  const client = newClient();
  await client.connect(newTransport());
  const { structuredContent } = await client.callTool({ name: "whoami", arguments: {} });
  const era = client.getNegotiatedProtocolVersion();
  console.log(JSON.stringify({ firstStatus: statuses[0], era, ...structuredContent }));
  await client.close();
  listener.close();
}

main();
