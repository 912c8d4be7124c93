"""Runs the server on the SDK's stdio transport, and exits when the client disconnects."""

import asyncio
import logging
import os
import signal
import sys
import threading
from contextlib import suppress
from typing import Any, NoReturn, TextIO, cast

import anyio
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from toil._internal.process_exit import exit_immediately
from toil.mcp.workers import cancel_all_calls

_TICK_SECONDS = 0.005
# At EOF the SDK cancels every handler, even one for the line before, which needs no waiting.
_EOF_DELAY_TICKS = 10
_SHUTDOWN_TIMEOUT_TICKS = 200


def serve_stdio(server: Server[Any]) -> None:
    """Run `server` until the client disconnects or the process receives a signal, then exit."""
    logging.basicConfig(stream=sys.stderr, format="toil: %(message)s", level=logging.WARNING)
    for signal_number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(signal_number, lambda number, frame: _exit_process(128 + number))
    anyio.run(_run_server, server)


async def _run_server(server: Server[Any]) -> None:
    stdin = _StdinLines()
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(_exit_after_eof, stdin)
        try:
            async with stdio_server(cast(anyio.AsyncFile[str], stdin)) as (reader, writer):
                await server.run(reader, writer, server.create_initialization_options())
        except* (OSError, anyio.BrokenResourceError):
            pass  # The client closed stdout.
        _exit_process(0)


class _StdinLines:
    """The lines of stdin, read ahead on a thread.

    The SDK's reader replaces invalid UTF-8, which would alter the text of a write, and does
    not reach EOF while it waits to send an error to a client that is not reading.
    """

    def __init__(self) -> None:
        self.queue: asyncio.Queue[str | None] = asyncio.Queue()
        self.eof = asyncio.Event()
        stream = os.fdopen(os.dup(0), encoding="utf-8-sig", errors="surrogateescape")
        # Handlers and child processes must not consume protocol messages.
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        arguments = [stream, asyncio.get_running_loop()]
        threading.Thread(target=self._read_lines, args=arguments, daemon=True).start()

    def _read_lines(self, stream: TextIO, loop: asyncio.AbstractEventLoop) -> None:
        with suppress(OSError):
            for line in stream:
                loop.call_soon_threadsafe(self.queue.put_nowait, line)
        loop.call_soon_threadsafe(self.queue.put_nowait, None)
        loop.call_soon_threadsafe(self.eof.set)

    def __aiter__(self) -> "_StdinLines":
        return self

    async def __anext__(self) -> str:
        if (line := await self.queue.get()) is None:
            await _sleep_ticks(_EOF_DELAY_TICKS)
            raise StopAsyncIteration
        return line


async def _exit_after_eof(stdin: _StdinLines) -> None:
    """The transport never closes while its write to an unread stdout is blocked."""
    await stdin.eof.wait()
    previous_line_count = None
    while stdin.queue.qsize() != previous_line_count:  # The server is still consuming lines.
        previous_line_count = stdin.queue.qsize()
        await _sleep_ticks(_SHUTDOWN_TIMEOUT_TICKS)
    _exit_process(0)


async def _sleep_ticks(tick_count: int) -> None:
    """Unlike one long sleep, this is not used up by a handler that blocks the event loop."""
    for _ in range(tick_count):
        await anyio.sleep(_TICK_SECONDS)


def _exit_process(status: int) -> NoReturn:
    cancel_all_calls()
    exit_immediately(status)
