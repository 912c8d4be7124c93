"""Detects kasl's watcher process, which determines where an open pause ends."""

import csv
import subprocess
import sys
from datetime import datetime
from pathlib import Path, PurePath

from toil.extension import ToilError

_PID_FILE = "kasl-watch.pid"
_EXECUTABLE_NAMES = ("kasl", "ka")
_TIMEOUT_SECONDS = 10


def get_watcher_start(data_directory: Path) -> datetime | None:
    """Return the start time of the watcher of `data_directory`, or None if it is not running."""
    pid_file = data_directory / _PID_FILE
    try:
        pid, modified_at = int(pid_file.read_bytes()), pid_file.stat().st_mtime
    except (OSError, ValueError):
        return None
    # The file remains after a crash, and another process may then have its PID.
    if pid > 0 and PurePath(_get_process_name(pid)).stem.lower() in _EXECUTABLE_NAMES:
        return datetime.fromtimestamp(modified_at)
    return None


def _get_process_name(pid: int) -> str:
    if sys.platform == "win32":
        output = _run_command(["tasklist", "/FI", f"PID eq {pid}", "/FO", "CSV", "/NH"])
        return next((row[0] for row in csv.reader(output.splitlines()) if row), "")
    return _run_command(["ps", "-p", str(pid), "-o", "comm="]).strip()


def _run_command(command: list[str]) -> str:
    try:
        return subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=_TIMEOUT_SECONDS,
            check=False,
        ).stdout
    except (OSError, subprocess.TimeoutExpired) as error:
        message = f"Cannot check whether kasl's watcher is running, to end an open pause: {error}."
        raise ToilError("UNSUPPORTED", message, f"Check that {command[0]} is on PATH.") from None
