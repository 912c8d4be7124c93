"""Runs toil or toil-gen, and sends it a signal just before a specified file system change."""

import importlib
import os
import signal
import subprocess
import sys


def run_with_signal(module, signal_name, change_index, directory, *arguments):
    """Run `module`, and signal it before its change number `change_index` in `directory`."""
    script_arguments = map(
        str, [__file__, module, signal_name, change_index, directory, *arguments]
    )
    process = subprocess.run(
        [sys.executable, "-P", *script_arguments], capture_output=True, timeout=120
    )
    assert b"Traceback" not in process.stderr
    return process


def _run_entry_point(module, signal_name, change_index, directory, *arguments):
    remaining_change_count = int(change_index)

    def count_change(event, details):
        nonlocal remaining_change_count
        is_creating = event == "open" and details[2] & os.O_CREAT
        is_change = is_creating or event in ("os.rename", "os.link", "os.remove")
        if is_change and str(details[0]).startswith(directory):
            remaining_change_count -= 1
            if remaining_change_count == -1:
                os.kill(os.getpid(), signal.Signals[signal_name])

    sys.argv[1:] = arguments
    sys.addaudithook(count_change)
    importlib.import_module(module).main()


if __name__ == "__main__":
    _run_entry_point(*sys.argv[1:])
