"""The mutable state of a running call: cancellation, progress, warnings and sent requests."""

import threading
import time
from collections.abc import Callable, Iterator, MutableSequence
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple

from toil._internal.timers import Timer
from toil.errors import CancellationError

HEARTBEAT_INTERVAL_SECONDS = 10.0


class Cancellation:
    """A cancellation token. Any thread can set it, which aborts the call's requests and sleeps."""

    def __init__(self) -> None:
        self._event = threading.Event()
        self._callbacks: list[Callable[[], None]] = []

    @property
    def is_set(self) -> bool:
        """Whether `cancel` has been called."""
        return self._event.is_set()

    def cancel(self) -> None:
        """Set the token and run the registered callbacks."""
        self._event.set()
        for callback in list(self._callbacks):
            callback()

    def raise_if_cancelled(self) -> None:
        """Raise `CancellationError` if the token is set."""
        if self.is_set:
            raise CancellationError()

    def sleep(self, seconds: float) -> None:
        """Sleep for `seconds`, or raise `CancellationError` as soon as the token is set."""
        self._event.wait(seconds)
        self.raise_if_cancelled()

    @contextmanager
    def register_callback(self, callback: Callable[[], None]) -> Iterator[None]:
        """Call `callback` if the token is set during the `with` block."""
        self._callbacks.append(callback)
        try:
            self.raise_if_cancelled()
            yield
        finally:
            self._callbacks.remove(callback)


class Progress(NamedTuple):
    """A progress report. The `kind` of a heartbeat is "alive". `done` and `total` count rows."""

    kind: Literal["page", "waiting", "alive"]
    message: str
    done: int | None = None
    total: int | None = None


class SentRequest:
    """A record of a request. `url` contains no credential. `status` is None without a response."""

    def __init__(self, method: str, url: str) -> None:
        self.method = method
        self.url = url
        self.status: int | None = None
        self.duration_ms = 0


class WriteStep(NamedTuple):
    """A handler's `description` of its next writes, and a `retry_hint` for sending only those."""

    description: str
    retry_hint: str = ""


class WriteRecord:
    """A record of the write `request`, in `step`. `identifiers` has the ids in its response."""

    def __init__(self, request: str, step: WriteStep | None) -> None:
        self.request = request
        self.step = step
        self.is_completed = False
        self.identifiers: dict[str, Any] = {}


class CallState:
    """What a call accumulates while it runs. It reports to `on_progress` until `cancellation`.

    meta: the envelope's `meta`, without the warnings and requests.
    connection_name: the selected connection, for the audit log.
    dry_run_requests: the writes that were not sent, with `dry_run`. Otherwise None.
    has_more_writes: a handler may still send another write, so a failure is a partial write.
    is_pending: the service accepted a request and has not finished it.
    on_warning: if set, receives each warning's code and message instead of `warnings`.
    """

    def __init__(
        self,
        cancellation: Cancellation | None = None,
        on_progress: Callable[[Progress], None] | None = None,
        *,
        dry_run: bool = False,
    ) -> None:
        self.cancellation = cancellation or Cancellation()
        self.on_progress = on_progress
        self.meta: dict[str, Any] = {}
        self.connection_name: str | None = None
        self.dry_run_requests: list[dict[str, Any]] | None = [] if dry_run else None
        self.requests: MutableSequence[SentRequest] = []
        self.warnings: list[dict[str, str]] = []
        self.writes: MutableSequence[WriteRecord] = []
        self.write_step: WriteStep | None = None
        self.has_more_writes = False
        self.is_pending = False
        self.on_warning: Callable[[str, str], None] | None = None
        self._heartbeat_timer: Timer | None = None

    def warn(self, code: str, message: str) -> None:
        """Record a warning with `code` and `message`, unless it is a duplicate."""
        warning = {"code": code, "message": message}
        if self.on_warning:
            self.on_warning(code, message)
        elif warning not in self.warnings:
            self.warnings.append(warning)

    def start_write(self, request: str) -> WriteRecord:
        """Record that the write `request`, such as `POST /issues`, is about to be sent."""
        record = WriteRecord(request, self.write_step)
        self.writes.append(record)
        return record

    def report_progress(self, progress: Progress) -> None:
        """Pass `progress` to the caller, and postpone the next heartbeat."""
        if self._heartbeat_timer:
            self._heartbeat_timer.restart()
        if self.on_progress and not self.cancellation.is_set:
            self.on_progress(progress)

    def start_heartbeat(self) -> Timer:
        """Return a context manager that reports progress whenever the call has been silent."""
        start_time = time.monotonic()

        def send_heartbeat() -> None:
            self.report_progress(
                Progress("alive", f"Still working ({time.monotonic() - start_time:.0f}s).")
            )

        self._heartbeat_timer = Timer(HEARTBEAT_INTERVAL_SECONDS, send_heartbeat)
        return self._heartbeat_timer
