"""Sends one request to an MCP server. It is never retried."""

import time
from dataclasses import dataclass
from typing import Any

from mcp import Client
from mcp.shared.dispatcher import ProgressFnT
from mcp.shared.exceptions import ConnectionClosedError, MCPError
from mcp_types import PARSE_ERROR
from pydantic import BaseModel

from toil._internal.call_state import CallState, SentRequest
from toil.clients.auth import build_credentials
from toil.clients.error_mapping import build_unknown_outcome_error
from toil.clients.mcp import tool_results
from toil.clients.mcp.http_server import HttpServer
from toil.clients.mcp.sessions import PendingRequest, ServerSession, SessionTask, acquire_session
from toil.clients.mcp.stdio_server import StdioServer
from toil.clients.pagination import MAX_PAGES
from toil.config.connection import Connection
from toil.config.credential_store import get_token
from toil.errors import ToilError


@dataclass
class McpRequestSender:
    """Sends requests to the MCP server of `connection`, and records them in `call_state`.

    `url` is only a label for a stdio server. `timeout` is an inactivity timeout, in seconds.
    """

    connection: Connection
    url: str
    call_state: CallState
    timeout: float

    def __post_init__(self) -> None:
        self._token = get_token(self.connection)
        self._credentials = build_credentials(self.connection, self._token, self._token)

    def list_tools(self) -> Any:
        """Return all pages of `tools/list` as a single result."""

        async def fetch_tools(client: Client, on_progress: ProgressFnT) -> Any:
            tools: list[Any] = []
            cursor = None
            for _ in range(MAX_PAGES):
                page = await client.list_tools(cursor=cursor)
                tools += map(_dump_model, page.tools)
                if not (cursor := page.next_cursor):
                    return {"tools": tools}
            message = f"The server's tool list is over the limit of {MAX_PAGES:,} pages."
            raise ToilError("HTTP", message, "Report it to the server's maintainers.")

        return self._send_request("tools/list", fetch_tools, is_write=False)

    def call_tool(self, name: str, arguments: dict[str, Any], *, is_write: bool) -> Any:
        """Call the tool `name` with `arguments`, and return its data. `is_write` is its effect."""

        async def run_tool(client: Client, on_progress: ProgressFnT) -> Any:
            async def relay_progress(
                progress: float, total: float | None, message: str | None
            ) -> None:
                await on_progress(progress, total, message and self._sanitize_message(message))

            return _dump_model(
                await client.call_tool(name, arguments, progress_callback=relay_progress)
            )

        write_record = self.call_state.start_write(name) if is_write else None
        result = self._send_request(f"tools/call {name}", run_tool, is_write=is_write)
        if result.get("isError"):
            error = tool_results.build_result_error(self.connection, name, result)
            if is_write and _is_server_error(error):
                raise build_unknown_outcome_error(error)
            raise error
        if write_record:
            write_record.is_completed = True
        return tool_results.extract_result_data(result)

    def _sanitize_message(self, message: str) -> str:
        """Remove secrets and control characters from `message`, which goes to a terminal."""
        redacted_message = self._credentials.redact_text(message)
        return "".join(char if char.isprintable() else " " for char in redacted_message)

    def _send_request(self, request_label: str, task: SessionTask[Any], *, is_write: bool) -> Any:
        self.call_state.cancellation.raise_if_cancelled()
        if self.connection.service.is_stdio_server:
            session = acquire_session(StdioServer(self.connection, self._token, self._credentials))
        else:
            session = acquire_session(HttpServer(self.connection, self.url, self._credentials))
        request, record = PendingRequest(), SentRequest(request_label, self.url)
        start_time = time.monotonic()
        self.call_state.requests.append(record)
        try:
            result = session.run_task(task, request, self.call_state, self.timeout)
            record.status = 200
            return self._credentials.redactor.redact_value(result)
        except Exception as exception:
            error, is_from_server = self._translate_error(
                exception, session, request, request_label
            )
            error.message = self._credentials.redact_text(error.message)
            record.status = error.details.get("status")
            if is_write and request.was_sent and (not is_from_server or _is_server_error(error)):
                raise build_unknown_outcome_error(error) from None
            raise error from None
        finally:
            record.duration_ms = round((time.monotonic() - start_time) * 1000)
            if isinstance(session.server, HttpServer):
                session.close()

    def _translate_error(
        self, error: Exception, session: ServerSession, request: PendingRequest, request_label: str
    ) -> tuple[ToilError, bool]:
        """Return `error` as a `ToilError`, and whether it is an error response from the server."""
        while isinstance(error, ExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, ToilError):
            return error, False
        if isinstance(session.server, HttpServer) and session.server.size_error:
            return session.server.size_error, False
        if isinstance(session.server, HttpServer) and session.server.response_error:
            return session.server.response_error, True
        if isinstance(error, MCPError) and not isinstance(error, ConnectionClosedError):
            error_text = self._credentials.redact_text(error.error.message)
            tool_error = tool_results.build_tool_error(self.connection, request_label, error_text)
            return tool_error, error.code != PARSE_ERROR
        if request.was_sent and not isinstance(error, ConnectionClosedError):
            message = f"The response to {request_label} is invalid: {type(error).__name__}."
            return ToilError("HTTP", message, "Report it to the server's maintainers."), False
        session.close()
        return session.server.build_connection_error(error), False


def _dump_model(model: BaseModel) -> Any:
    """Return `model` as it was received, including nulls, which matter in a schema or result."""
    return model.model_dump(by_alias=True, exclude_unset=True, mode="json")


def _is_server_error(error: ToilError) -> bool:
    return bool(error.details.get("status", 0) >= 500)
