"""Finds the lines that match a caller's regular expression.

A pattern with repetition can take exponential time, during which `re` holds the GIL and cannot be
cancelled. Such a pattern therefore runs in a subprocess.
"""

import json
import re
import subprocess
import sys

from toil._internal.call_state import Cancellation
from toil._internal.naming import format_input_name
from toil.errors import ToilError

TIMEOUT_SECONDS = 20

# The script exits by itself shortly after the timeout, in case toil is killed first.
_SUBPROCESS_SCRIPT = (
    "import faulthandler, json, re, sys; pattern, lines, seconds = json.load(sys.stdin);"
    "faulthandler.dump_traceback_later(seconds + 2, file=1, exit=True);"
    "search = re.compile(pattern).search;"
    "print([index for index, line in enumerate(lines) if search(line)])"
)


def find_matching_lines(pattern: str, lines: list[str], cancellation: Cancellation) -> list[int]:
    """Return the indexes of the `lines` that match `pattern`. `cancellation` aborts the search."""
    stripped_lines = [line.rstrip("\r\n") for line in lines]
    if not re.search(r"[*+?{(]", pattern):
        search = re.compile(pattern).search
        return [index for index, line in enumerate(stripped_lines) if search(line)]
    command = [sys.executable, "-I", "-S", "-W", "ignore", "-c", _SUBPROCESS_SCRIPT]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            with cancellation.register_callback(process.kill):
                output, _ = process.communicate(
                    json.dumps([pattern, stripped_lines, TIMEOUT_SECONDS]).encode(), TIMEOUT_SECONDS
                )
        except subprocess.TimeoutExpired:
            raise ToilError(
                "TIMEOUT",
                f"{format_input_name('grep')} did not finish within {TIMEOUT_SECONDS}s.",
                "Use a pattern with fewer * and +.",
            ) from None
        finally:
            process.kill()
    cancellation.raise_if_cancelled()
    indexes: list[int] = json.loads(output)
    return indexes
