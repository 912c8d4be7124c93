"""Builds an area from the tools of an MCP server, instead of an OpenAPI document."""
