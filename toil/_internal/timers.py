"""Timers that share one thread, because starting a thread for each request is too slow."""

import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress


class Timer:
    """A context manager that calls `callback` if it is still active after `seconds`."""

    def __init__(self, seconds: float, callback: Callable[[], None]) -> None:
        self.callback = callback
        self._seconds = seconds
        self.restart()

    def restart(self) -> None:
        """Move the deadline to `seconds` from now."""
        self.deadline = time.monotonic() + self._seconds

    def __enter__(self) -> "Timer":
        _scheduler.add_timer(self)
        return self

    def __exit__(self, *error: object) -> None:
        _scheduler.remove_timer(self)


class _Scheduler:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._timers: set[Timer] = set()
        self._next_wakeup = math.inf
        self._thread: threading.Thread | None = None

    def add_timer(self, timer: Timer) -> None:
        with self._changed:
            self._timers.add(timer)
            if self._thread is None or not self._thread.is_alive():
                self._thread = threading.Thread(
                    target=self._run_callbacks, name="toil-timers", daemon=True
                )
                self._thread.start()
            elif timer.deadline < self._next_wakeup:
                self._changed.notify()

    def remove_timer(self, timer: Timer) -> None:
        with self._changed:
            self._timers.discard(timer)

    def _run_callbacks(self) -> None:
        while True:
            for timer in self._wait_for_expired():
                # An exception in one callback must not stop the other timers.
                with suppress(Exception):
                    timer.callback()

    def _wait_for_expired(self) -> list[Timer]:
        with self._changed:
            now = time.monotonic()
            expired = [timer for timer in self._timers if timer.deadline <= now]
            for timer in expired:
                timer.deadline = math.inf
            if not expired:
                self._next_wakeup = min([now + 60, *(timer.deadline for timer in self._timers)])
                self._changed.wait(self._next_wakeup - now)
            return expired


_scheduler = _Scheduler()
