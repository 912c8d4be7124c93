"""MCP servers that toil starts: their environment and lifetime."""

import subprocess

import pytest

from tests.support import requirements
from tests.support.interfaces import (
    TOIL_COMMAND,
    TOKEN,
    assert_error,
    assert_success,
    run_command_line,
    run_process,
    start_mcp_process,
)

pytestmark = pytest.mark.parametrize("source", ["stdio"], indirect=True)


def test_process_receives_only_its_connection_token(source, home):
    other_secrets = {"TOIL_JIRA_TOKEN": "another-secret", "AWS_SECRET_ACCESS_KEY": "another-secret"}
    result = run_process("auto", "secret", "get", "--allow-write", **other_secrets)
    (log_entry,) = source.read_log_entries("variables")
    assert [name for name, value in log_entry["variables"].items() if TOKEN in value] == [
        "AUTOMATIONS_API_KEY"
    ]
    assert "another-secret" not in log_entry["variables"].values()
    assert log_entry["directory"] == str(home.resolve())
    assert TOKEN not in result.stdout + result.stderr


def test_process_is_reused_and_restarted_after_crash(source):
    with start_mcp_process() as session:
        for _ in range(3):
            assert_success(session.call_tool("auto_automation_find", limit=1))
        crash = session.call_tool("auto_conversation_start", message="crash", allowWrite=True)
        assert "outcome is unknown" in assert_error(crash, "NETWORK")["message"]
        assert TOKEN not in str(crash)
        assert_success(session.call_tool("auto_automation_find", limit=1))
    *earlier_pids, last_pid = [entry["pid"] for entry in source.read_log_entries("called")]
    assert len(earlier_pids) == 4
    assert len(set(earlier_pids)) == 1
    assert last_pid not in earlier_pids


def is_running(pid):
    ps_result = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True)
    return ps_result.stdout.strip()[:1] not in (b"", b"Z")


@requirements.requires_posix
@pytest.mark.parametrize("is_killed", [False, True])
def test_process_that_ignores_sigterm_ends_with_toil(source, monkeypatch, is_killed):
    monkeypatch.setenv("TOIL_AUTO_TOKEN", "ignore-sigterm-token")
    turn_arguments = ["--allow-write", "--message", "hi", "--seconds", str(60 * is_killed)]
    with subprocess.Popen(
        [*TOIL_COMMAND, "auto", "conversation", "start", *turn_arguments]
    ) as process:
        requirements.wait_until(lambda: source.read_log_entries("called"), "the call")
        (pids,) = source.read_log_entries("child")
        assert is_running(pids["child"])
        if is_killed:
            process.kill()
    requirements.wait_until(lambda: not any(map(is_running, pids.values())), "both to end", 10)


def test_unsupported_connection_key_is_rejected(source, server, monkeypatch):
    monkeypatch.setenv("TOIL_AUTO_BASE_URL", server.url)
    envelope = run_command_line("auto automation find")
    assert "baseUrl" in assert_error(envelope, "CONFIG_INVALID")["message"]
    assert not source.read_log_entries("called")
