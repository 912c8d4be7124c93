"""The CLI and the MCP server as real processes: streams, signals, encodings and imports."""

import json
import signal
import subprocess
import sys
import time

import pytest

import toil
from tests.support import requirements
from tests.support.interfaces import (
    TOIL_COMMAND,
    assert_error,
    assert_success,
    run_command_line,
    run_process,
)
from tests.support.loopback import Reply
from tests.support.stdio import StdioClient, start_process
from tests.support.terminal import Terminal


def test_disconnect_during_a_retry_wait_sends_no_more_requests(dock):
    dock.response = Reply({}, 429, {"Retry-After": 40})
    with start_process([*TOIL_COMMAND, "mcp"]) as process:
        StdioClient(process).send_request(
            "tools/call", {"name": "dock_boat_get", "arguments": {"id": "b"}}
        )
        requirements.wait_until(lambda: dock.requests, "the first request")
        _, stderr = process.communicate(timeout=20)
    assert (process.returncode, stderr, len(dock.requests)) == (0, b"", 1)
    assert assert_success(run_command_line("audit list --select [].outcome")) == ["CANCELLED"]


@pytest.mark.parametrize(
    "flags", [["--areas", "jria"], ["--tools", "nothing_*"], ["--area", "jira"]]
)
def test_invalid_tool_selection_fails_at_start_with_empty_stdout(flags):
    result = run_process("mcp", *flags)
    assert (result.status, result.stdout) == (2, "")
    assert_error(json.loads(result.stderr), "INVALID_INPUT")


def test_input_and_output_are_utf8_in_any_locale(dock):
    text = "naïve ✓ 日本"
    dock.response = lambda request: {"id": 1} | request.json
    command = ["dock", "boat", "create", "--title", text, "--body", "-", "--raw", "--allow-write"]
    result = run_process(*command, stdin=text.encode(), PYTHONIOENCODING="cp1252", LC_ALL="C")
    assert assert_success(result.envelope) == {"id": 1, "title": text, "body": text}
    assert text in result.stdout


@requirements.requires_posix
def test_terminal_output_is_indented_and_has_a_progress_bar(dock):
    dock.response = {"boats": [{"id": 1}], "total": 2}
    command = [*TOIL_COMMAND, "dock", "boat", "list", "--limit", "1"]
    with (
        Terminal() as terminal,
        start_process(command, stdout=terminal.device, stderr=terminal.device),
    ):
        screen = terminal.read_until("\n}")
    assert "[###############---------------] Page 1: 1 of 2 rows." in screen
    assert '\n  "ok": true' in screen


@requirements.requires_posix
def test_mcp_server_prints_a_notice_on_a_terminal():
    with (
        Terminal() as terminal,
        start_process([*TOIL_COMMAND, "mcp"], stdin=terminal.device) as process,
    ):
        assert b"is an MCP server" in process.stderr.readline()


def iter_slow_chunks():
    for _ in range(3000):
        time.sleep(0.01)
        yield b"x" * 1000


@requirements.requires_posix
@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM])
def test_interrupted_download_is_cancelled_and_leaves_no_file(dock, workspace, signal_number):
    dock.response = Reply(iter_slow_chunks())
    with start_process([*TOIL_COMMAND, "dock", "boat", "download", "b1"]) as process:
        requirements.wait_until(
            lambda: list(workspace.glob("downloads/.*")), "the download to start"
        )
        process.send_signal(signal_number)
        stdout, stderr = process.communicate(timeout=30)
    assert_error(json.loads(stdout), "CANCELLED")
    assert (process.returncode, stderr, list(workspace.glob("downloads/*"))) == (130, b"", [])


@requirements.requires_posix
def test_interrupted_write_reports_an_unknown_outcome(dock):
    dock.response = lambda request: request.is_disconnected_within(30)
    with start_process([*TOIL_COMMAND, "dock", "boat", "touch", "b1", "--allow-write"]) as process:
        requirements.wait_until(lambda: dock.requests, "the write")
        process.send_signal(signal.SIGINT)
        stdout, _ = process.communicate(timeout=30)
    assert "outcome is unknown" in assert_error(json.loads(stdout), "CANCELLED")["message"]


def test_closed_pipe_prints_no_traceback():
    with start_process([*TOIL_COMMAND, "commands"]) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_call_loads_no_other_area_no_yaml_and_no_mcp_sdk(server, connect):
    connect("gitea", server.url)
    script = (
        "import json, sys; from toil.cli.dispatch import dispatch_command_line; opened_paths = [];"
        "sys.addaudithook(lambda event, args:"
        " event == 'open' and opened_paths.append(str(args[0])));"
        "dispatch_command_line('gitea issue get 1 --repo a/b'.split());"
        "print(json.dumps([list(sys.modules), opened_paths]))"
    )
    stdout = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    envelope, (modules, opened_paths) = map(json.loads, stdout.splitlines())
    assert_success(envelope)
    assert not {"yaml", "mcp", "pydantic", "keyring", "toil_generator"} & set(modules)
    assert [name for name in modules if name.startswith("toil_generated.")] == [
        "toil_generated.gitea",
        "toil_generated.gitea.issue",
    ]
    assert all("gitea" in path for path in opened_paths if "toil_generated" in path)


def test_package_exports_the_public_names():
    assert toil.__all__ == ["ToilError", "connect", "mcp", "run"]
    assert all(getattr(toil, name) for name in toil.__all__)
    assert toil.run("version")["data"] == {"version": toil.__version__}
