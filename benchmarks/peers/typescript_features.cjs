// Step 07's features on the TypeScript SDK. All that can be is built once, and not per request.

const { randomInt } = require("node:crypto");
const { GetObjectCommand, ListObjectsV2Command, PutObjectCommand, S3Client } = require("@aws-sdk/client-s3");
const { McpServer, ResourceTemplate, fromJsonSchema } = require("@modelcontextprotocol/server");
const { z } = require("zod");

const PAGE_SIZE = 500;
const LANGUAGES = { en: "English", it: "Italian", es: "Spanish", fr: "French" };
const GREETINGS = { en: "Hello", it: "Ciao", es: "Hola", fr: "Bonjour" };

const s3 = new S3Client({
  endpoint: process.env.S3_ENDPOINT_URL,
  region: process.env.AWS_DEFAULT_REGION,
  credentials: {
    accessKeyId: process.env.AWS_ACCESS_KEY_ID,
    secretAccessKey: process.env.AWS_SECRET_ACCESS_KEY,
  },
  forcePathStyle: true,
  defaultsMode: "standard",
});

const language = z.enum(Object.keys(LANGUAGES)).describe("en, it, es or fr.");
const user = (context) => context.http.authInfo.extra;
const answer = (text, structuredContent) => ({ content: [{ type: "text", text }], structuredContent });
const value = (result) => answer(String(result), { result });
const record = (fields) => answer(JSON.stringify(fields), fields);

// Given a zod schema, each request's new server would convert it to JSON Schema again.
const compiled = (shape) => fromJsonSchema(z.toJSONSchema(z.object(shape), { io: "input" }));

function tool(name, title, description, input, output, handler, readOnlyHint = true) {
  const schemas = { inputSchema: compiled(input), outputSchema: compiled(output) };
  const annotations = { readOnlyHint, openWorldHint: false };
  return [name, { title, description, annotations, ...schemas }, handler];
}

const TOOLS = [
  tool(
    "add",
    "Add two numbers",
    "Add two numbers and return their sum, to about 15 significant digits.",
    { a: z.number().describe("The first number."), b: z.number().describe("The second number.") },
    { result: z.number() },
    ({ a, b }) => value(a + b),
  ),
  tool(
    "get-weather",
    "Current weather",
    "Get the current temperature and sky in an Italian city. The figures are sample data.",
    { city: z.string().describe("The city's Italian name.") },
    { city: z.string(), celsius: z.int(), sky: z.string(), source: z.string() },
    ({ city }) => record({ city, celsius: 24, sky: "sunny", source: "sample data" }),
  ),
  tool(
    "random-number",
    "Random number",
    "Draw a random whole number from min to max, both included.",
    {
      min: z.int().default(1).describe("The lowest result."),
      max: z.int().default(100).describe("The highest result."),
    },
    { result: z.int() },
    ({ min = 1, max = 100 }) => value(randomInt(min, max + 1)),
  ),
  tool(
    "greet",
    "Greet the user",
    "Greet the signed-in user by name, in English, Italian, Spanish or French.",
    { language: language.default("en") },
    { result: z.string() },
    ({ language = "en" }, context) => value(`${GREETINGS[language]}, ${user(context).name}!`),
  ),
  tool(
    "whoami",
    "Who am I?",
    "Say which user is signed in, through which client, and with which scopes.",
    {},
    { user: z.string().nullable(), client: z.string(), scopes: z.array(z.string()) },
    (_, { http: { authInfo } }) =>
      record({ user: authInfo.extra.name, client: authInfo.clientId, scopes: authInfo.scopes }),
  ),
  tool(
    "save-note",
    "Save a note",
    "Save a private note for the user, replacing any of the same name. Returns its URI.",
    { name: z.string().describe("A short name."), text: z.string().describe("The note's text.") },
    { result: z.string() },
    async ({ name, text }, context) => {
      const Key = [user(context).sub, name].map(encodeURIComponent).join("/");
      await s3.send(new PutObjectCommand({ Bucket: "notes", Key, Body: text }));
      return value(`notes://${encodeURIComponent(name)}`);
    },
    false,
  ),
];

const PROMPT = [
  "workshop-demo",
  {
    title: "Greeting and lucky number",
    description: "Greet the user, then draw a lucky number.",
    argsSchema: z.object({
      language: language.default("it"),
      maxNumber: z.coerce.number().int().min(1).default(100),
    }),
  },
  ({ language, maxNumber }, context) => {
    const text =
      `Greet me by my name, ${user(context).name}, in ${LANGUAGES[language]}. ` +
      `Then draw my lucky number, from 1 to ${maxNumber}, with the tool random-number.`;
    return { messages: [{ role: "user", content: { type: "text", text } }] };
  },
];

const DOCUMENT = [
  "document",
  new ResourceTemplate("minio://docs/{+key}", { list: undefined }),
  { title: "Shared document", description: "Any object in the shared docs bucket, by its key." },
  async (uri, { key }) => {
    const found = await s3.send(new GetObjectCommand({ Bucket: "docs", Key: decodeURIComponent(key) }));
    const text = await found.Body.transformToString();
    return { contents: [{ uri: uri.href, mimeType: found.ContentType, text }] };
  },
];

// A template's `list` cannot page, so this replaces the handler. The cursor is S3's own.
async function listDocuments({ params }) {
  const query = { Bucket: "docs", MaxKeys: PAGE_SIZE, ContinuationToken: params?.cursor };
  const page = await s3.send(new ListObjectsV2Command(query));
  const resources = (page.Contents ?? []).map(({ Key, Size }) => ({
    uri: `minio://docs/${encodeURI(Key)}`,
    name: Key,
    size: Size,
  }));
  return { resources, nextCursor: page.NextContinuationToken };
}

exports.createServer = () => {
  const server = new McpServer({ name: "peer", version: "1.0.0" });
  for (const each of TOOLS) server.registerTool(...each);
  server.registerPrompt(...PROMPT);
  server.registerResource(...DOCUMENT);
  server.server.setRequestHandler("resources/list", listDocuments);
  return server;
};
