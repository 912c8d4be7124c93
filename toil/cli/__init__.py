"""The command-line interface."""

import atexit
import gc
import os
import signal
import sys
from typing import NoReturn

from toil._internal.process_exit import exit_immediately

_GC_ALLOCATION_THRESHOLD = 20_000


def main() -> NoReturn:
    """Run the command line in `sys.argv`, and exit with its status."""
    # Until there is something to clean up, Ctrl-C ends the process without a traceback.
    sigint_handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: PTH123, SIM115 - open until exit
    # httpx imports its own command line, and with it rich, which would add 30% to every call.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
    # Garbage collection during imports and at exit would add 30% more. Unlike `gc.disable` and
    # `os._exit`, these two leave the collector on, and atexit callbacks still run.
    gc.set_threshold(_GC_ALLOCATION_THRESHOLD)
    atexit.register(gc.freeze)

    from toil.cli.dispatch import dispatch_command_line

    sys.unraisablehook = _exit_on_interrupt
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    signal.signal(signal.SIGINT, sigint_handler)
    try:
        sys.exit(dispatch_command_line(sys.argv[1:]))
    finally:
        _discard_unwritable_output()


def _exit_on_interrupt(unraisable: "sys.UnraisableHookArgs") -> None:
    """Python ignores a Ctrl-C inside a finalizer, so the call would continue and send its write."""
    if unraisable.exc_type is KeyboardInterrupt:
        exit_immediately(130)


def _discard_unwritable_output() -> None:
    """Python flushes both streams at exit. A failure there prints an error and sets status 120."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
