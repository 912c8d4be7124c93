"""Runs toil's CLI and MCP server in this process."""

import io
import json
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from typing import Any
from unittest import mock

from anyio.from_thread import BlockingPortal, start_blocking_portal
from mcp import Client

from toil.cli.dispatch import dispatch_command_line
from toil.config.connection import format_env_var_name
from toil.mcp import create_server

TOKEN = "a-token-for-tests"
_CALL_TIMEOUT_SECONDS = 60


@dataclass
class CliResult:
    """The exit `status` and the output of one command line."""

    status: int
    stdout: str
    stderr: str

    @property
    def envelope(self) -> Any:
        """The envelope, which must be the only line of `stdout`."""
        assert self.stdout.count("\n") == 1, self
        return json.loads(self.stdout)


def run_cli(*arguments: object, stdin: bytes = b"") -> CliResult:
    """Run the CLI in this process with `arguments`, and with `stdin` as its standard input."""
    stdout_bytes, stderr_bytes = io.BytesIO(), io.BytesIO()
    stdout, stderr, stdin_stream = (
        io.TextIOWrapper(buffer, "utf-8", write_through=True)
        for buffer in (stdout_bytes, stderr_bytes, io.BytesIO(stdin))
    )
    with redirect_stdout(stdout), redirect_stderr(stderr), mock.patch("sys.stdin", stdin_stream):
        status = dispatch_command_line([str(argument) for argument in arguments])
    return CliResult(status, stdout_bytes.getvalue().decode(), stderr_bytes.getvalue().decode())


def build_connection_variables(area: str, url: str, **keys: Any) -> dict[str, str]:
    """Return the environment variables that connect `area` to `url`, with the settings `keys`."""
    keys = {"baseUrl": url, "token": TOKEN, "writes": "true"} | keys
    return {format_env_var_name(area, key): str(value) for key, value in keys.items()}


class McpSession:
    """A synchronous wrapper of the MCP SDK's `client`, which runs in `portal`."""

    def __init__(self, portal: BlockingPortal, client: Client) -> None:
        self.portal = portal
        self.client = client

    def list_tools(self) -> dict[str, dict[str, Any]]:
        """Return the definition of each tool by name."""
        tools = self.portal.call(self.client.list_tools).tools
        return {
            tool.name: tool.model_dump(by_alias=True, exclude_none=True, mode="json")
            for tool in tools
        }

    def start_call(self, tool: str, arguments: dict[str, Any], **options: Any) -> Future[Any]:
        """Start a call of `tool` with `arguments` and the SDK's `options`. Return its future."""
        return self.portal.start_task_soon(
            lambda: self.client.call_tool(tool, arguments, **options)
        )

    def call_tool(self, tool: str, /, **arguments: Any) -> Any:
        """Call `tool` with `arguments`, and return its envelope."""
        result = self.start_call(tool, arguments).result(_CALL_TIMEOUT_SECONDS)
        [content] = result.content
        assert json.loads(content.text) == result.structured_content
        assert result.is_error is not result.structured_content["ok"]
        return result.structured_content

    def list_resources(self) -> list[str]:
        """Return the URI of each resource."""
        return [resource.uri for resource in self.portal.call(self.client.list_resources).resources]

    def read_resource(self, uri: str) -> Any:
        """Return the text of the resource at `uri`."""
        content: Any = self.portal.call(self.client.read_resource, uri).contents[0]
        return content.text


@contextmanager
def open_mcp_session(server: Any, **options: Any) -> Iterator[McpSession]:
    """Open a session with `server`, through an SDK client that has `options`."""
    client = Client(server, cache=None, **options)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield McpSession(portal, client)


@contextmanager
def serve_mcp(**flags: Any) -> Iterator[McpSession]:
    """Open a session with an in-process server with `flags`, by default in this directory."""
    server_flags: dict[str, Any] = {"workspace": ".", **flags}
    with open_mcp_session(create_server(**server_flags)) as session:
        yield session
