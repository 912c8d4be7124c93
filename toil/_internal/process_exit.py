"""Ends the process where `sys.exit` cannot."""

import atexit
import os
from typing import NoReturn


def exit_immediately(status: int) -> NoReturn:
    """Run the `atexit` callbacks, then exit with `status` without waiting for other threads.

    `sys.exit` has no effect inside a finalizer, and it waits for threads that are blocked on I/O.
    """
    try:
        atexit._run_exitfuncs()
    finally:
        os._exit(status)
