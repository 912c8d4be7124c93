"""Starts a local MCP server, and connects to it over stdio."""

import os
import shutil
import sys
import threading
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

from mcp.client.stdio import StdioServerParameters, stdio_client

from toil.clients.auth import Credentials
from toil.clients.error_mapping import extract_error_text
from toil.config.connection import Connection
from toil.errors import ToilError

_MAX_STDERR_LINES = 40
_MAX_STDERR_LINE_CHARS = 1 << 16


class StdioServer:
    """The local MCP server of `connection`, which receives `token` in its environment.

    `credentials` redacts its stderr. Servers with an equal `process_key` may share a process.
    """

    def __init__(self, connection: Connection, token: str | None, credentials: Credentials) -> None:
        server = connection.service.mcp
        assert server
        self._name, *arguments = server.command
        path = shutil.which(self._name)
        if path is None:
            message = f"{connection.area.name} runs {self._name}, which was not found."
            raise ToilError("NOT_CONFIGURED", message, "Install it, or put it on PATH.")
        self._command = [str(Path(path).absolute()), *arguments]
        self._environment = _build_environment(connection, token)
        self._credentials = credentials
        self._stderr_lines: deque[str] = deque(maxlen=_MAX_STDERR_LINES)
        self.exited = threading.Event()
        self.process_key = (*self._command, *self._environment.items())

    @asynccontextmanager
    async def open_streams(self) -> AsyncIterator[Any]:
        """Start the process, and yield the read and write streams for the SDK's client."""
        command = self._command
        if sys.platform != "win32":  # on Windows, the SDK's job object ends the process
            source = (files("toil.clients.mcp") / "supervisor.py").read_text(encoding="utf-8")
            command = [sys.executable, "-I", "-S", "-c", source, str(os.getpid()), *command]
        # The working directory's .env or node_modules could send the token elsewhere.
        parameters = StdioServerParameters(
            command=command[0], args=command[1:], env=self._environment, cwd=Path.home()
        )
        read_descriptor, write_descriptor = os.pipe()
        threading.Thread(target=self._read_stderr, args=[read_descriptor], daemon=True).start()
        with os.fdopen(write_descriptor, "w") as stderr:
            async with stdio_client(parameters, stderr) as streams:
                stderr.close()  # the child has a copy, so the pipe closes when it exits
                yield streams

    def _read_stderr(self, descriptor: int) -> None:
        with os.fdopen(descriptor, encoding="utf-8", errors="replace") as pipe:
            while line := pipe.readline(_MAX_STDERR_LINE_CHARS):
                self._stderr_lines.append(line.strip())
        self.exited.set()

    def build_connection_error(self, error: Exception) -> ToilError:
        """Return the error for a session that `error` ended, with the reason from stderr."""
        self.exited.wait(1)
        lines = [line for line in list(self._stderr_lines) if line]
        error_lines = [line for line in lines if "Error:" in line] or lines
        message = f"{self._name} exited without a response."
        if error_lines:
            reason = extract_error_text(self._credentials.redact_text(error_lines[-1]))
            message = f"{self._name} exited without a response: {reason}"
        return ToilError(
            "NETWORK",
            message,
            "Check the command and the environment variables under `mcp` in the overlay.",
        )


def _build_environment(connection: Connection, token: str | None) -> dict[str, str]:
    """Return the server's environment. The SDK adds only basic variables such as PATH and HOME."""
    server = connection.service.mcp
    assert server
    unsupported_keys = ["proxy", "caFile", "clientCert"]
    if not server.base_url_variable:
        unsupported_keys.append("baseUrl")
    key = next(filter(connection.get_string, unsupported_keys), None)
    if key or connection.headers:
        raise ToilError(
            "CONFIG_INVALID",
            f"Connection {connection.name} has {key or 'headers'}, which toil cannot pass to a "
            "local MCP server.",
            "Remove it, and set the server's environment variable under `mcp` in the overlay.",
        )
    environment = dict(server.env)
    if token and server.token_variable:
        environment[server.token_variable] = token
    if connection.has_base_url and server.base_url_variable:
        environment[server.base_url_variable] = connection.base_url
    return environment
