// Makes one call with the official TypeScript SDK. Prints the page that it is asked to open, then the result.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { createTaskSessionFromClient, resultFromTaskOutcome } from "@modelcontextprotocol/ext-tasks/client";

const [url, token, way, name, args, patience] = JSON.parse(process.argv[1]);
setTimeout(() => process.exit(1), patience * 1000);
const protocolVersion = "2026-07-28";
const clientInfo = { name: "host", version: "1" };
const headers = { Authorization: `Bearer ${token}` };
const capabilities = { elicitation: { url: {} } };
if (way === "task") capabilities.extensions = { "io.modelcontextprotocol/tasks": {} };

function openPage({ params }) {
  console.log(params.url);
  return { action: "accept" };
}

// The tasks package leaves sending its requests to the host.
async function rawDispatch({ method, params }) {
  const routing = { "Mcp-Protocol-Version": protocolVersion, "Mcp-Method": method, "Mcp-Name": params.name ?? params.taskId };
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
  const reply = await fetch(url, { method: "POST", headers: { ...headers, ...routing, "Content-Type": "application/json" }, body });
  const { result, error } = await reply.json();
  return error ? { kind: "error", error } : { kind: "result", result };
}

async function byTask(client) {
  const v2RequestFraming = { protocolVersion, clientInfo, clientCapabilities: capabilities };
  const session = createTaskSessionFromClient(client, { endpointId: url, rawDispatch, v2RequestFraming, onInputRequest: async (request) => openPage(request) });
  const execution = await session.callTool(name, args);
  if (execution.kind !== "task") throw new Error("The call did not become a task.");
  return resultFromTaskOutcome((await execution.settle()).outcome);
}

const client = new Client(clientInfo, { capabilities, versionNegotiation: { mode: { pin: protocolVersion } } });
client.setRequestHandler("elicitation/create", openPage);
await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
const result = await (way === "task" ? byTask(client) : client.callTool({ name, arguments: args }));
console.log(JSON.stringify(result.structuredContent));
process.exit();
