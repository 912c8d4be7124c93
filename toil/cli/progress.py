"""Prints a call's progress on stderr."""

import sys
from contextlib import suppress

from toil._internal.call_state import Progress
from toil._internal.terminal import escape_control_characters
from toil.cli.output import write_unescaped

_BAR_WIDTH = 30


def _write_stderr(text: str) -> None:
    # A failure to print progress must not fail the call.
    with suppress(OSError):
        write_unescaped(text, sys.stderr)


class ProgressPrinter:
    """A progress callback. Page progress appears only on a terminal, on one line that it rewrites.

    As a context manager, it erases that line on exit.
    """

    def __init__(self) -> None:
        self._is_terminal = sys.stderr.isatty()
        self._line_width = 0

    def __enter__(self) -> "ProgressPrinter":
        return self

    def __exit__(self, *error: object) -> None:
        self._rewrite_line("")

    def __call__(self, progress: Progress) -> None:
        """Print `progress`, with a bar if it has a total."""
        message = escape_control_characters(progress.message)
        if progress.kind != "page":
            self._rewrite_line("")
            _write_stderr(message + "\n")
        elif self._is_terminal and progress.total and progress.done is not None:
            filled_width = min(_BAR_WIDTH, _BAR_WIDTH * progress.done // progress.total)
            self._rewrite_line(f"[{'#' * filled_width:-<{_BAR_WIDTH}}] {message}")
        elif self._is_terminal:
            self._rewrite_line(message)

    def _rewrite_line(self, line: str) -> None:
        if line or self._line_width:
            _write_stderr(f"\r{line:<{self._line_width}}\r")
        self._line_width = len(line)
