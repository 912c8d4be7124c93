"""Runs each tool call on a worker thread, because the core is synchronous."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from itertools import count
from typing import Any

import pydantic_core
from mcp.server.context import ServerRequestContext

from toil._internal import json_codec
from toil._internal.call_state import Cancellation, Progress
from toil.results.envelope import Envelope

ToolResult = dict[str, Any]
ToolTask = Callable[[Cancellation, Callable[[Progress], None]], Envelope]

MAX_CONCURRENT_CALLS = 512
_SHUTDOWN_GRACE_SECONDS = 0.5
# A client that is not reading, or an event loop that has stopped, must not block a worker forever.
_NOTIFICATION_TIMEOUT_SECONDS = 5

_executor = ThreadPoolExecutor(MAX_CONCURRENT_CALLS, "toil-call")
_active_calls: set[Cancellation] = set()


def cancel_all_calls() -> None:
    """Cancel every call, and wait briefly while each logs itself and removes its partial file."""
    for cancellation in list(_active_calls):
        cancellation.cancel()
    deadline = time.monotonic() + _SHUTDOWN_GRACE_SECONDS
    while _active_calls and time.monotonic() < deadline:
        time.sleep(0.005)


async def run_in_worker(
    task: ToolTask, context: ServerRequestContext[Any], is_debug_logging: bool
) -> ToolResult:
    """Run `task` on a worker thread, and forward progress and cancellation for request `context`.

    With `is_debug_logging`, a request without a progress token gets heartbeats as log messages.
    """
    cancellation = Cancellation()
    loop = asyncio.get_running_loop()
    has_progress_token = "progress_token" in (context.meta or {})
    sequence_numbers = count(1)

    async def send_progress(progress: Progress) -> None:
        # The protocol requires a strictly increasing number, which the row count is not.
        await context.session.report_progress(next(sequence_numbers), message=progress.message)
        if progress.kind == "alive" and is_debug_logging and not has_progress_token:
            await context.session.send_log_message(
                "debug", progress.message, "toil", context.request_id
            )

    def on_progress(progress: Progress) -> None:
        # If the client has disconnected, the SDK cancels the call.
        with suppress(Exception):
            asyncio.run_coroutine_threadsafe(send_progress(progress), loop).result(
                _NOTIFICATION_TIMEOUT_SECONDS
            )

    def run_registered_task() -> ToolResult:
        _active_calls.add(cancellation)
        try:
            return build_tool_result(task(cancellation, on_progress))
        finally:
            _active_calls.discard(cancellation)

    try:
        return await loop.run_in_executor(_executor, copy_context().run, run_registered_task)
    except asyncio.CancelledError:
        cancellation.cancel()
        raise


def build_tool_result(envelope: Envelope) -> ToolResult:
    """Return `envelope` as a tool result, which the SDK validates and adapts to the revision."""
    encoded = json_codec.encode_json(envelope)
    try:
        # The SDK's JSON codec has a depth limit. The brackets stand for the levels of the message
        # around the envelope. String caching would retain thousands of strings from past results.
        nested = pydantic_core.from_json(b"[[[[[%b]]]]]" % encoded, cache_strings=False)
        pydantic_core.to_json(nested)
        [[[[[structured]]]]] = nested
    except ValueError:
        structured = None
    return {
        "resultType": "complete",
        "content": [{"type": "text", "text": encoded.decode()}],
        "structuredContent": structured,
        "isError": not envelope["ok"],
    }
