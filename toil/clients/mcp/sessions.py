"""Runs sessions of the SDK's async client on one background thread, for synchronous callers."""

import asyncio
import atexit
import logging
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

import anyio
from anyio.from_thread import BlockingPortal
from mcp import Client
from mcp.shared.dispatcher import ProgressFnT
from mcp_types import Implementation
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS

from toil import __version__
from toil._internal.call_state import CallState, Progress
from toil.clients.mcp.http_server import HttpServer
from toil.clients.mcp.stdio_server import StdioServer
from toil.errors import CancellationError, ToilError

T = TypeVar("T")
SessionTask = Callable[[Client, ProgressFnT], Awaitable[T]]

_THREAD_NAME = "toil-mcp-client"
_MAX_STDIO_SESSIONS = 16
_CANCEL_TIMEOUT_SECONDS = 2.0
_SHUTDOWN_TIMEOUT_SECONDS = 1.0

_lock = threading.RLock()
_portals: list[BlockingPortal] = []
_sessions: list["ServerSession"] = []


@dataclass(eq=False)
class PendingRequest:
    """The state of one request, shared between the caller's thread and the session's.

    Each item in `events` restarts the inactivity timeout, and is reported unless it is None.
    `was_sent` is whether the request may have reached the server. `finished` is set when its task
    has ended.
    """

    was_sent: bool = False
    events: SimpleQueue[Progress | None] = field(default_factory=SimpleQueue)
    finished: threading.Event = field(default_factory=threading.Event)


class ServerSession:
    """An MCP session with `server`. It connects in the background, and stays open until closed."""

    def __init__(self, server: HttpServer | StdioServer) -> None:
        self.server = server
        self.pending_requests: set[PendingRequest] = set()
        self.closed = threading.Event()
        self._client: Client | None = None
        self._connect_error: BaseException = ConnectionError("the session was closed")
        self._connect_finished = asyncio.Event()
        self._connection_future = _get_portal().start_task_soon(self._run_connection)

    @property
    def is_usable(self) -> bool:
        """Whether the session can accept another request."""
        has_exited = isinstance(self.server, StdioServer) and self.server.exited.is_set()
        return not (self._connection_future.done() or has_exited)

    def close(self) -> None:
        """Start closing the session. `closed` is set when that is complete."""
        self._connection_future.cancel()

    def run_task(
        self, task: SessionTask[T], request: PendingRequest, call_state: CallState, timeout: float
    ) -> T:
        """Run `task` in the session, track it in `request`, and return its result.

        `call_state` receives the progress, and can cancel the task. Raises `TIMEOUT` if the server
        sends no message for `timeout` seconds.
        """
        self.pending_requests.add(request)
        future = _get_portal().start_task_soon(self._execute_task, task, request)
        future.add_done_callback(lambda _: request.events.put(None))
        try:
            with call_state.cancellation.register_callback(lambda: request.events.put(None)):
                while not future.done():
                    if progress := request.events.get(timeout=timeout):
                        call_state.report_progress(progress)
                    call_state.cancellation.raise_if_cancelled()
            return future.result()
        except Empty:
            if self._client is None:
                self.close()
            raise ToilError(
                "TIMEOUT",
                f"The MCP server sent no message for {timeout:g}s.",
                "Try again, or increase TOIL_TIMEOUT.",
                transient=True,
            ) from None
        except KeyboardInterrupt:
            call_state.cancellation.cancel()
            raise CancellationError() from None
        finally:
            if future.cancel():
                request.finished.wait(_CANCEL_TIMEOUT_SECONDS)
            self.pending_requests.discard(request)

    async def _run_connection(self) -> None:
        async def on_log(params: Any) -> None:
            for request in list(self.pending_requests):
                request.events.put(None)

        client = Client(
            self.server.open_streams(),
            client_info=Implementation(name="toil", version=__version__),
            logging_callback=on_log,
            log_level="debug",
            cache=None,
            validate_tool_results=False,
        )
        try:
            async with client:
                self._client = client
                self._connect_finished.set()
                await anyio.sleep_forever()
        except Exception as error:
            self._connect_error = error
        finally:
            self._connect_finished.set()
            self.closed.set()

    async def _execute_task(self, task: SessionTask[T], request: PendingRequest) -> T:
        async def on_progress(progress: float, total: float | None, message: str | None) -> None:
            total_suffix = f" of {total:g}" if total else ""
            request.events.put(Progress("waiting", message or f"Step {progress:g}{total_suffix}."))

        try:
            await self._connect_finished.wait()
            if self._client is None:
                raise self._connect_error
            request.was_sent = True
            return await task(self._client, on_progress)
        except asyncio.CancelledError:
            await self._flush_cancellation()
            raise
        finally:
            request.finished.set()

    async def _flush_cancellation(self) -> None:
        """Wait for a ping, which proves that the SDK's queued cancellation was delivered."""
        with anyio.move_on_after(_CANCEL_TIMEOUT_SECONDS, shield=True), suppress(Exception):
            if self._client and self._client.protocol_version in HANDSHAKE_PROTOCOL_VERSIONS:
                await self._client.session.send_ping()


def acquire_session(server: HttpServer | StdioServer) -> ServerSession:
    """Return a session with `server`. Only a stdio server's session is reused by later calls.

    `_sessions` is ordered by last use. Beyond the limit, the oldest idle sessions are closed.
    """
    with _lock:
        _sessions[:] = [session for session in _sessions if not session.closed.is_set()]
        if isinstance(server, StdioServer):
            for session in _sessions:
                if not session.is_usable:
                    session.close()
                elif (
                    isinstance(session.server, StdioServer)
                    and session.server.process_key == server.process_key
                ):
                    _sessions.remove(session)
                    _sessions.append(session)
                    return session
            stdio_sessions = [
                session for session in _sessions if isinstance(session.server, StdioServer)
            ]
            for session in stdio_sessions[: -_MAX_STDIO_SESSIONS + 1]:
                if not session.pending_requests:
                    session.close()
        _sessions.append(ServerSession(server))
        return _sessions[-1]


def close_sessions() -> None:
    """Close all sessions, and wait briefly for their processes to exit."""
    sessions = list(_sessions)
    for session in sessions:
        session.close()
    for session in sessions:
        session.closed.wait(_SHUTDOWN_TIMEOUT_SECONDS / len(sessions))


def _get_portal() -> BlockingPortal:
    """Return the portal to the background event loop, which is started on first use.

    anyio's `start_blocking_portal` is not used, because this loop must run until the process exits.
    """
    portal_queue: SimpleQueue[BlockingPortal] = SimpleQueue()

    async def run_portal() -> None:
        async with BlockingPortal() as portal:
            portal_queue.put(portal)
            await portal.sleep_until_stopped()

    with _lock:
        if not _portals:
            threading.Thread(
                target=anyio.run, args=[run_portal], name=_THREAD_NAME, daemon=True
            ).start()
            _portals.append(portal_queue.get())
            atexit.register(close_sessions)
            _suppress_sdk_logs()
        return _portals[0]


def _suppress_sdk_logs() -> None:
    """Drop the SDK's log records from the background thread, since they may contain the token."""
    for name in list(logging.root.manager.loggerDict):
        if name.partition(".")[0] in ("mcp", "client"):
            logging.getLogger(name).addFilter(lambda record: record.threadName != _THREAD_NAME)
