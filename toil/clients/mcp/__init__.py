"""The MCP transport, for a service that is itself an MCP server."""
