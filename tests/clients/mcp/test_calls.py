"""Tool calls over each transport, against a mock server."""

import signal
import subprocess

import pytest

import toil
from tests.support import requirements
from tests.support.interfaces import (
    TOIL_COMMAND,
    TOKEN,
    assert_error,
    assert_success,
    run_cli,
    run_command_line,
    serve_mcp,
)
from toil.runtime import Request

START = "auto conversation start --allow-write --message"


def test_cursor_from_cli_continues_over_mcp(source):
    first_page = run_command_line("auto automation find --limit 3")
    assert [row["id"] for row in assert_success(first_page)] == ["0", "1", "2"]
    assert source.read_log_entries("called")[0]["token"] == TOKEN
    with serve_mcp() as session:
        cursor = first_page["meta"]["page"]["nextCursor"]
        second_page = session.call_tool("auto_automation_find", cursor=cursor, select="[].id")
    assert assert_success(second_page) == ["3", "4"]


def test_unknown_inputs_are_rejected(source):
    envelope = run_command_line(f"{START} hi --mesage x")
    assert "--message" in assert_error(envelope, "INVALID_INPUT")["fix"]
    update = "auto automation update --id 1 --allow-write --steps"
    envelope = run_command_line(update, '{"run": "a", "rum": "b"}')
    assert "run" in assert_error(envelope, "INVALID_INPUT")["fix"]
    assert not source.read_log_entries("called")
    envelope = run_command_line(update, '{"run": "a"}')
    assert assert_success(envelope) == {"id": "1", "steps": [{"run": "a"}]}


def test_write_policy_applies_to_tool_calls(source, monkeypatch):
    assert_error(run_command_line("auto conversation start --message hi"), "WRITE_DISABLED")
    assert_error(run_command_line("auto secret get"), "WRITE_DISABLED")
    envelope = run_command_line("auto automation delete --id 1 --dry-run")
    (request,) = assert_success(envelope)["requests"]
    assert (request["method"], request["body"]) == ("tools/call delete-automation", {"id": "1"})
    for arguments in (
        "read /delete-automation --method GET",
        "read /other",
        "read /Find-Automations",
    ):
        assert_error(run_command_line(f"auto api {arguments}"), "INVALID_INPUT")
    envelope = run_command_line("auto api write /manage-trigger --method POST --allow-write")
    assert_error(envelope, "INVALID_INPUT")
    with serve_mcp() as session:
        assert not {"auto_automation_delete", "auto_trigger_manage"} & session.list_tools().keys()
        mcp_envelope = session.call_tool(
            "auto_api_write", path="/delete-automation", allowWrite=True
        )
    assert_error(mcp_envelope, "INVALID_INPUT")
    monkeypatch.setenv("TOIL_AUTO_WRITES", "false")
    assert_error(run_command_line(f"{START} hi"), "WRITE_DISABLED")
    assert not source.read_log_entries("called")


def test_download_is_unsupported(source):
    client = toil.connect("auto")
    with pytest.raises(toil.ToilError, match=r"UNSUPPORTED: .* file downloads"):
        client.download(Request("GET", "/find-automations", "read"))
    assert not source.read_log_entries("called")


def test_connection_test_distinguishes_token_errors(source, monkeypatch):
    def check_token(token):
        monkeypatch.setenv("TOIL_AUTO_TOKEN", token)
        return run_command_line("connections test auto")

    assert assert_success(check_token(TOKEN))["status"] == "valid"
    assert assert_error(check_token("expired-token"), "AUTH")["details"] == {"status": 401}
    assert assert_error(check_token("narrow-token"), "AUTH")["details"]["reason"] == "missing scope"
    waiting = assert_success(check_token("waiting-token"))
    assert waiting["status"] == "valid"
    assert "waiting list" in waiting["refusal"]
    assert assert_error(check_token("unlucky-token"), "HTTP")["details"] == {"status": 503}
    assert (
        sum(entry["token"] == "unlucky-token" for entry in source.read_log_entries("called")) <= 1
    )


@pytest.mark.filterwarnings("ignore:.*logging.*")
@pytest.mark.parametrize("heartbeat", ["progress", "log"])
def test_progress_and_log_messages_restart_timeout(source, monkeypatch, heartbeat):
    # Start a stdio server under the default timeout.
    assert_success(run_command_line("auto automation find"))
    monkeypatch.setenv("TOIL_TIMEOUT", "1s")
    result = run_cli(*START.split(), "hi", "--seconds", 2.2, "--heartbeat", heartbeat)
    assert assert_success(result.envelope)["reply"] == "complete"
    assert ("Thinking 20" in result.stderr) == (heartbeat == "progress")


def test_timed_out_call_is_aborted_and_not_retried(source, monkeypatch):
    assert_success(run_command_line("auto automation find --limit 1"))
    monkeypatch.setenv("TOIL_TIMEOUT", "1s")
    error = assert_error(run_command_line(f"{START} hi --seconds 60 --heartbeat none"), "TIMEOUT")
    assert "outcome is unknown" in error["message"]
    requirements.wait_until(
        lambda: source.read_log_entries("aborted"), "the turn to be aborted", 10
    )
    assert [entry["called"] for entry in source.read_log_entries("called")[1:]] == [
        "start-conversation"
    ]


def test_cancelled_call_is_aborted_on_server_and_can_be_continued(source):
    progress_messages = []

    async def on_progress(progress, total, message):
        progress_messages.append(message)

    with serve_mcp() as session:
        inputs = {"message": "hi", "seconds": 60, "allowWrite": True}
        turn = session.start_call("auto_conversation_start", inputs, progress_callback=on_progress)
        requirements.wait_until(lambda: "Thinking 1" in progress_messages, "progress to be relayed")
        turn.cancel()
        requirements.wait_until(
            lambda: source.read_log_entries("aborted"), "the turn to be aborted", 10
        )
        resumed = session.call_tool("auto_conversation_continue", id="c1", allowWrite=True)
    assert assert_success(resumed)["reply"] == "Partial complete"
    assert len({entry["pid"] for entry in source.read_log_entries("called")}) == 1


@requirements.requires_posix
def test_sigint_aborts_call_on_server(source):
    command = [*TOIL_COMMAND, *START.split(), "hi", "--seconds", "60"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert b"Thinking" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        stdout, stderr = process.communicate(timeout=30)
    assert process.returncode == 130
    assert b"outcome is unknown" in stdout
    assert all(line.startswith(b"Thinking") for line in stderr.splitlines())
    requirements.wait_until(
        lambda: source.read_log_entries("aborted"), "the turn to be aborted", 10
    )


def test_echoed_token_is_redacted(source, home):
    result = run_cli("auto", "secret", "get", "--allow-write", "--verbose")
    assert assert_success(result.envelope).startswith("It is ")
    assert "Reading " in result.stderr
    (log,) = home.glob(".toil/audit/*")
    assert "tools/call get-secrets" in log.read_text()
    assert TOKEN not in result.stdout + result.stderr + log.read_text()
