// Calls `wait` through the TypeScript SDK's client, whose timeout is shorter than the wait.
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

async function main(command, ...args) {
  const client = new Client({ name: "wait-test", version: "1" });
  await client.connect(new StdioClientTransport({ command, args, env: process.env }));
  await client.listTools();
  const buildWaitCall = (id) => ({
    name: "wait",
    arguments: { tool: "dock_boat_get", input: { id }, until: "title == 'done'", interval: "1s" },
  });
  const progress = [];
  const onprogress = (notification) => progress.push(notification.message);
  const [result, errorWithoutProgress] = await Promise.all([
    client.callTool(buildWaitCall("a"), undefined, { timeout: 3000, resetTimeoutOnProgress: true, onprogress }),
    client.callTool(buildWaitCall("b"), undefined, { timeout: 3000 }).catch((error) => error.message),
  ]);
  await client.close();
  console.log(JSON.stringify({ envelope: result.structuredContent, progress, errorWithoutProgress }));
}

main(...process.argv.slice(2));
