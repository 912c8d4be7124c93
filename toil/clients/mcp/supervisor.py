"""Runs a command, and ends it and its descendants when toil exits, even by SIGKILL.

This file's source is run with `python -c`, as the leader of a new process group. The arguments are
toil's process id and the command.
"""

import os
import signal
import subprocess
import sys
from contextlib import suppress

if __name__ == "__main__" and sys.platform != "win32":
    process = subprocess.Popen(sys.argv[2:])
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    while process.returncode is None and os.getppid() == int(sys.argv[1]):
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.1)
    os.killpg(os.getpid(), signal.SIGTERM)
    with suppress(subprocess.TimeoutExpired):
        process.wait(1)
    os.killpg(os.getpid(), signal.SIGKILL)
