"""The audit log: one JSON line for each call, in one file for each month."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from toil._internal import json_codec

FORMAT_VERSION = 1
RETENTION_MONTHS = 6

_APPEND_FLAGS = os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0)


def _list_log_files(directory: Path) -> list[Path]:
    return sorted(directory.glob("[0-9][0-9][0-9][0-9]-[0-9][0-9].jsonl"))


def append_entry(directory: Path, entry: dict[str, Any]) -> None:
    """Append `entry`, with the format version and the time, to this month's file in `directory`."""
    now = time.gmtime()
    timestamp = time.strftime("%Y-%m-%dT%H:%M:%SZ", now)
    path = f"{directory}/{timestamp[:7]}.jsonl"
    try:
        descriptor = os.open(path, _APPEND_FLAGS)
    except FileNotFoundError:
        _rotate_logs(directory, now)
        descriptor = os.open(path, _APPEND_FLAGS | os.O_CREAT, 0o600)
    try:
        line = (
            json_codec.encode_json({"version": FORMAT_VERSION, "time": timestamp, **entry}) + b"\n"
        )
        # One write in append mode, so that lines of concurrent processes do not interleave.
        if os.write(descriptor, line) < len(line):
            raise OSError("the disk is full")
    finally:
        os.close(descriptor)


def _rotate_logs(directory: Path, now: time.struct_time) -> None:
    """Create `directory`, and delete the files that are past the retention period at `now`."""
    directory.parent.mkdir(mode=0o700, exist_ok=True)
    directory.mkdir(mode=0o700, exist_ok=True)
    year, month = divmod(now.tm_year * 12 + now.tm_mon - 1 - RETENTION_MONTHS, 12)
    for path in _list_log_files(directory):
        if path.stem < f"{year}-{month + 1:02}":
            path.unlink(missing_ok=True)


def list_months(directory: Path) -> list[str]:
    """Return the months that have a file in `directory`, as YYYY-MM, oldest first."""
    return [path.stem for path in _list_log_files(directory)]


def read_entries(directory: Path, month: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield the line index and the entry of each line for `month` in `directory`, newest first."""
    lines = (directory / f"{month}.jsonl").read_bytes().splitlines()
    for index, line in reversed(list(enumerate(lines))):
        # A full disk can truncate an entry, and the next entry then continues on the same line.
        with suppress(ValueError):
            entry = json.loads(line[max(0, line.rfind(b'{"version":')) :])
            if isinstance(entry, dict) and isinstance(entry.get("command"), str):
                yield index, entry
