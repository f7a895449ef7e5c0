// Fastify, jose and the TypeScript SDK: a server for each request, replying in JSON in both eras.

const { createMcpFastifyApp } = require("@modelcontextprotocol/fastify");
const { NodeStreamableHTTPServerTransport, toNodeHandler } = require("@modelcontextprotocol/node");
const { createMcpHandler } = require("@modelcontextprotocol/server");
const { createRemoteJWKSet, jwtVerify } = require("jose");
const { createServer } = require("./typescript_features.cjs");

const { MCP_PUBLIC_URL, OAUTH_ISSUER, OAUTH_JWKS_URL } = process.env;
const keys = createRemoteJWKSet(new URL(OAUTH_JWKS_URL));
const expected = { issuer: OAUTH_ISSUER, audience: MCP_PUBLIC_URL, algorithms: ["RS256"] };

async function authenticate(request, reply) {
  const token = request.headers.authorization?.replace(/^Bearer /i, "");
  const verified = await jwtVerify(token, keys, expected).catch(() => null);
  if (!verified) return reply.code(401).send({ error: "invalid_token" });
  const claims = verified.payload;
  const scopes = claims.scope.split(" ");
  if (!scopes.includes("mcp:use")) return reply.code(403).send({ error: "insufficient_scope" });
  request.raw.auth = { token, scopes, clientId: claims.client_id, expiresAt: claims.exp, extra: claims };
}

const modern = toNodeHandler(createMcpHandler(createServer, { legacy: "reject", responseMode: "json" }));

// The handler's own fallback for older clients always streams, which is slower than JSON.
async function legacy(request, response, body) {
  const server = createServer();
  const transport = new NodeStreamableHTTPServerTransport({
    sessionIdGenerator: undefined,
    enableJsonResponse: true,
  });
  response.on("close", () => server.close());
  await server.connect(transport);
  await transport.handleRequest(request, response, body);
}

const app = createMcpFastifyApp();
app.post("/mcp", { onRequest: authenticate }, (request, reply) => {
  const serve = request.headers["mcp-protocol-version"] >= "2026-07-28" ? modern : legacy;
  reply.hijack();
  return serve(request.raw, reply.raw, request.body);
});
app.listen({ host: "127.0.0.1", port: Number(new URL(MCP_PUBLIC_URL).port) });
