"""Runs programs that use a generated SDK, in an interpreter that cannot import toil."""

import json
import subprocess
import sys

# None in `sys.modules` makes the import of that name fail.
_PREAMBLE = """
import sys
sys.modules.update(toil=None, toil_generated=None, toil_generator=None)
sys.path[:0] = {paths!r}
"""


def run_sdk_program(code, sdk_directories, *arguments):
    """Run `code` with `sdk_directories` on its path, and return the JSON that it prints."""
    preamble = _PREAMBLE.format(paths=list(map(str, sdk_directories)))
    process = subprocess.run(
        [sys.executable, "-B", "-c", preamble + code, *map(str, arguments)],
        capture_output=True,
        text=True,
    )
    assert process.returncode == 0, process.stderr
    return json.loads(process.stdout)
