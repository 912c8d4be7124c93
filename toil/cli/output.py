"""Writes text and envelopes to the standard streams, in UTF-8 regardless of the locale."""

import errno
import json
import os
import sys
from contextlib import suppress
from typing import TextIO

from toil._internal import json_codec
from toil._internal.terminal import escape_control_characters
from toil.errors import to_toil_error
from toil.results.envelope import Envelope, build_error_envelope, get_exit_status


def print_text(text: str, stream: TextIO | None = None) -> None:
    """Write `text` to `stream` (stdout by default), with its control characters escaped.

    They are escaped in a pipe too, because a pager or a CI log ends up on a terminal.
    """
    write_unescaped(escape_control_characters(text), stream)


def write_unescaped(text: str, stream: TextIO | None = None) -> None:
    """Write all of `text` to `stream` (stdout by default) and flush it. Ignores a closed pipe."""
    buffer = (stream or sys.stdout).buffer
    # Node.js leaves the pipes that it shares non-blocking, and those accept only 64 KiB.
    with suppress(OSError, AttributeError):
        os.set_blocking(buffer.fileno(), True)
    remaining = memoryview(text.encode(errors="replace"))
    try:
        # With PYTHONUNBUFFERED, a write can be partial without raising an error.
        while remaining:
            remaining = remaining[buffer.write(remaining) :]
        buffer.flush()
    except OSError as error:
        # A reader such as `head` closes the pipe early. Windows reports that as EINVAL.
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            raise


def print_envelope(envelope: Envelope, stream: TextIO | None = None) -> None:
    """Write `envelope` to `stream` as JSON, indented on a terminal. Exit if writing fails."""
    if (stream or sys.stdout).isatty():
        text = json.dumps(envelope, ensure_ascii=False, indent=2)
    else:
        text = json_codec.dump_json(envelope)
    try:
        print_text(text + "\n", stream)
    except OSError as error:
        # Without this note, the caller might repeat a write that succeeded.
        note = " The command itself succeeded." if envelope["ok"] else ""
        with suppress(OSError):
            print_text(f"toil: cannot write the result: {error.strerror}.{note}\n", sys.stderr)
        raise SystemExit(1) from None


def report_error(error: BaseException, stream: TextIO | None = None) -> int:
    """Write the envelope of `error` to `stream`, and return its exit status."""
    envelope = build_error_envelope(to_toil_error(error))
    print_envelope(envelope, stream)
    return get_exit_status(envelope)
