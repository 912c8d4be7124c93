"""The MCP server."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from toil.mcp.server import create_server

__all__ = ["create_server"]


def __getattr__(name: str) -> Any:
    # Importing the SDK costs almost a second, and counting tokens does not need it.
    if name == "create_server":
        from toil.mcp import server

        return server.create_server
    raise AttributeError(f"module 'toil.mcp' has no attribute {name!r}")
