// Reports the protocol errors and schemas that the TypeScript SDK's client receives.
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

async function main(command, ...args) {
  const client = new Client({ name: "protocol-test", version: "1" });
  await client.connect(new StdioClientTransport({ command, args, env: process.env }));
  const getErrorCode = (request) => request.then(() => null).catch((error) => error.code);
  const { tools } = await client.listTools();
  const arrayBody = { path: "/boats", body: [1], allowWrite: true };
  const report = {
    unknownTool: await getErrorCode(client.callTool({ name: "missing", arguments: {} })),
    missingResource: await getErrorCode(client.readResource({ uri: "toil://missing" })),
    templates: await getErrorCode(client.listResourceTemplates()),
    bodyType: tools.find((tool) => tool.name === "dock_api_write").inputSchema.properties.body.type,
    isArrayBodyError: (await client.callTool({ name: "dock_api_write", arguments: arrayBody })).isError,
  };
  await client.close();
  console.log(JSON.stringify(report));
}

main(...process.argv.slice(2));
