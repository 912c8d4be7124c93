"""The client for a service that is an MCP server.

A tool is the operation `/<name>`, whose body is its arguments. `GET /` lists the tools.
"""

from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote

from toil._internal.json_codec import to_text
from toil.clients.base import BaseClient
from toil.errors import InvalidInputError, ToilError
from toil.runtime import Request

LIST_TOOLS: Request[Any] = Request("GET", "/", "read")


class McpClient(BaseClient):
    """Sends requests as MCP tool calls. The parameters are those of `BaseClient`."""

    def text(self, request: Request[str]) -> str:
        """Call the tool of `request`, and return its result as text."""
        return to_text(self.json(request) or "")

    def _fetch_body(self, request: Request[Any]) -> Any:
        return self._dispatch_request(request, self._send_request)

    def _resolve_path(self, request: Request[Any]) -> str:
        if not _is_tool_listing(request):
            if not isinstance(request.body or {}, Mapping) or request.query:
                message = f"The arguments of {_get_tool_name(request)} must be one JSON object."
                raise InvalidInputError(message, "Pass them all in the body.")
            self._validate_tool_effect(request)
        return request.path

    def _describe_request(self, request: Request[Any]) -> dict[str, Any]:
        return {
            "method": f"tools/call {_get_tool_name(request)}",
            "url": self._get_server_url(),
            "body": request.body or {},
        }

    def _send_request(self, request: Request[Any]) -> Any:
        try:
            from toil.clients.mcp.sender import McpRequestSender
        except ImportError as error:
            message = f"The MCP SDK cannot be loaded: {error}."
            raise ToilError("UNSUPPORTED", message, "Install toil with pip.") from None
        sender = McpRequestSender(
            self.connection, self._get_server_url(), self.call_state, self.timeout
        )
        if _is_tool_listing(request):
            return sender.list_tools()
        arguments = dict(request.body or {})
        return sender.call_tool(
            _get_tool_name(request), arguments, is_write=request.effect != "read"
        )

    def _validate_tool_effect(self, request: Request[Any]) -> None:
        """Raise unless `request` has the recorded method of its tool.

        The server never sees the method, so without this check a GET could call a delete tool.
        """
        name = _get_tool_name(request)
        operations = self.connection.area.get_catalogue(self.connection.deployment)
        tool = next((operation for operation in operations if operation.path == request.path), None)
        if tool and tool.method != request.method:
            raise InvalidInputError(
                f"The tool {name} is a {tool.effect}.",
                f"Use `api {tool.effect}`, with the method {tool.method}.",
            )
        if tool is None and request.effect != "delete":
            raise InvalidInputError(
                f"The tool {name} is not recorded, so its effect is unknown.",
                f"If the server has it, run `toil-gen update {self.connection.area.name}`.",
            )

    def _get_server_url(self) -> str:
        """Return the URL of an HTTP server, or a label for a stdio server."""
        connection = self.connection
        if connection.service.mcp and connection.service.is_stdio_server:
            return f"stdio:{connection.service.mcp.command[0]}"
        # Restore a trailing slash, because some servers distinguish `/mcp/` from `/mcp`.
        configured_url = connection.get_string("baseUrl") or connection.service.base_url or ""
        has_slash = configured_url.endswith("/") and connection.api_url == connection.base_url
        return f"{connection.api_url}/" if has_slash else connection.api_url


def _is_tool_listing(request: Request[Any]) -> bool:
    return request.path == LIST_TOOLS.path and request.effect == "read"


def _get_tool_name(request: Request[Any]) -> str:
    return unquote(request.path[1:])
