"""SIGINT and SIGKILL at each step of writing a file."""

import json
import os
import shutil
import signal
import subprocess
import sys

import pytest

from tests.support import requirements
from tests.support.interfaces import assert_success, call_cli, write_json
from tests.support.loopback import Reply
from tests.support.signal_injection import run_with_signal

pytestmark = requirements.requires_posix
parametrize_signals = pytest.mark.parametrize("signal_name", ["SIGINT", "SIGKILL"])


def interrupt_each_step(signal_name, directory, *arguments):
    """Run toil repeatedly, sending `signal_name` one step later each time, until it exits 0."""
    for step in range(30):
        process = run_with_signal("toil.cli", signal_name, step, directory, *arguments)
        if process.returncode == 0:
            assert step > 1
            return
        if signal_name == "SIGINT":
            assert (process.returncode, json.loads(process.stdout)["error"]["code"]) == (
                130,
                "CANCELLED",
            )
        yield step
    pytest.fail("toil did not complete within 30 steps.")


@parametrize_signals
def test_interrupted_config_write_is_atomic(dock_area, server, home, signal_name):
    def build_config(writes):
        connection = {"area": "dock", "baseUrl": server.url, "writes": writes}
        return {"version": 1, "connections": {"work": connection}, "custom": ["preserved"]}

    path = write_json(home / ".toil" / "config.json", build_config(writes=False))
    for _ in interrupt_each_step(signal_name, home, "connections", "writes", "work", "on"):
        assert json.loads(path.read_bytes()) in (
            build_config(writes=False),
            build_config(writes=True),
        )
        assert signal_name == "SIGKILL" or not list(path.parent.glob("*.part"))
        assert_success(call_cli("connections", "writes", "work", "off"))


@parametrize_signals
def test_interrupted_download_is_complete_or_absent(dock, workspace, signal_name):
    content = bytes(range(256)) * 1000
    dock.response = Reply(content)
    for _ in interrupt_each_step(signal_name, workspace, "dock", "boat", "download", "b1"):
        saved_contents = [path.read_bytes() for path in workspace.glob("downloads/[!.]*")]
        assert saved_contents in ([], [content])
        # SIGINT leaves the temporary file only if it interrupts the cleanup after a saved download.
        assert (
            signal_name == "SIGKILL" or saved_contents or not list(workspace.glob("downloads/.*"))
        )
        shutil.rmtree(workspace / "downloads")


def test_download_removes_stale_temporary_file_of_killed_process(dock, workspace):
    dock.response = Reply(b"papers")
    arguments = ["dock", "boat", "download", "b1"]
    run_with_signal("toil.cli", "SIGKILL", 2, workspace, *arguments)
    [temporary_path] = workspace.glob("downloads/.*")
    assert_success(call_cli(*arguments))
    assert temporary_path.exists(), "another process may still be writing a recent temporary file"
    os.utime(temporary_path, (0, 0))
    assert_success(call_cli(*arguments))
    assert not temporary_path.exists()


# Python ignores an exception raised in __del__, and 3.11 wraps one raised in __set_name__.
INTERRUPT_IMPORT_SCRIPT = """
import signal, sys, toil.cli

def raise_sigint(*_):
    signal.raise_signal(signal.SIGINT)

def handle_audit_event(event, details):
    if event == "import" and details[0] == {module!r}:
        {statement}

sys.addaudithook(handle_audit_event)
toil.cli.main()
"""


@pytest.mark.parametrize(
    ("module", "statement"),
    [
        ("toil.cli.dispatch", "raise_sigint()"),
        ("httpx", "type('A', (), {'__del__': raise_sigint})()"),
        ("httpx", "type('B', (), {'a': type('A', (), {'__set_name__': raise_sigint})()})"),
    ],
)
def test_sigint_during_import_exits_without_request_or_traceback(dock, module, statement):
    script = INTERRUPT_IMPORT_SCRIPT.format(module=module, statement=statement)
    arguments = ["dock", "boat", "touch", "b1", "--allow-write"]
    process = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, timeout=60
    )
    assert (dock.requests, process.stderr) == ([], b"")
    assert process.returncode in (130, -signal.SIGINT)
