"""`wait`, and the heartbeat of a silent call."""

import sys

import pytest

from tests.support import requirements
from tests.support.interfaces import (
    assert_error,
    assert_success,
    get_warning_codes,
    run_cli,
    run_command_line,
)
from tests.support.loopback import Reply

READ_COMMAND = "-- dock boat get b1"
UNTIL_FLAG = """--until "title == 'done'" """


@pytest.fixture(autouse=True)
def allow_short_intervals(monkeypatch):
    monkeypatch.setattr("toil.commands.wait.MIN_INTERVAL_SECONDS", 0.01)


def test_wait_retries_transient_errors_and_applies_select_once(dock):
    dock.queue_responses({"id": 7, "title": "busy"}, Reply({}, 500), {"id": 7, "title": "done"})
    result = run_cli(
        "wait", "--until", "title == 'done'", *f"--interval 10ms --select id {READ_COMMAND}".split()
    )
    assert assert_success(result.envelope) == 7
    assert result.envelope["meta"]["wait"]["attempts"] == 3
    assert result.stderr == "Attempt 1: condition not met.\nAttempt 2: failed with HTTP.\n"


def test_wait_stops_at_a_permanent_error(dock):
    dock.response = Reply({}, 404)
    assert_error(run_command_line(f"wait {UNTIL_FLAG} {READ_COMMAND}"), "NOT_FOUND")
    assert len(dock.requests) == 1


def test_timeout_has_the_last_data_and_aborts_the_request(dock):
    dock.response = lambda request: (
        request.is_disconnected_within(30) if dock.requests[1:] else {"id": 7, "title": "busy"}
    )
    envelope = run_command_line(f"wait {UNTIL_FLAG} --interval 10ms --timeout 2s {READ_COMMAND}")
    assert assert_error(envelope, "TIMEOUT")["details"]["data"]["title"] == "busy"
    assert envelope["meta"]["wait"]["attempts"] == 2


def test_until_over_unread_rows_is_partial(dock):
    dock.response = {"boats": [{"id": 1}], "total": 2}
    envelope = run_command_line("wait --until 'length(@)' -- dock boat list --limit 1")
    assert get_warning_codes(envelope) == ["PARTIAL"]
    assert envelope["meta"]["page"]["total"] == 2


@pytest.mark.parametrize(
    "arguments",
    [
        f"{UNTIL_FLAG} -- dock boat touch b1 --allow-write",
        f"{UNTIL_FLAG} -- dock boat download b1",
        f"""{UNTIL_FLAG} --tool version --input '{{"summaryFile": "a.json"}}'""",
        f"{UNTIL_FLAG} --interval 1ms {READ_COMMAND}",
        f"{UNTIL_FLAG} --timeout soon {READ_COMMAND}",
        f"--until '[.' {READ_COMMAND}",
        f"{UNTIL_FLAG} -- dock boat get",
        UNTIL_FLAG,
    ],
)
def test_wait_with_invalid_input_sends_nothing(dock, arguments):
    assert_error(run_command_line(f"wait {arguments}"), "INVALID_INPUT")
    assert dock.requests == []


def test_silent_call_writes_heartbeats_to_stderr(dock, monkeypatch):
    monkeypatch.setattr("toil._internal.call_state.HEARTBEAT_INTERVAL_SECONDS", 0.05)

    def respond_after_heartbeats(request):
        requirements.wait_until(
            lambda: sys.stderr.buffer.getvalue().count(b"\n") >= 2, "two heartbeats", 20
        )

    dock.response = respond_after_heartbeats
    result = run_cli("dock", "boat", "get", "b1")
    assert (result.envelope["ok"], result.envelope["meta"]) == (True, {})
    assert result.stderr.count("Still working") >= 2


@pytest.mark.parametrize("until", ["title==done", "title!=busy"])
def test_condition_with_an_unquoted_literal_fails_immediately(dock, until):
    dock.response = {"id": 7, "title": "busy"}
    assert_error(
        run_command_line(f"wait --until {until} --timeout 1s {READ_COMMAND}"), "INVALID_INPUT"
    )


def test_audit_entry_names_the_connection_of_the_repeated_command(dock):
    dock.response = {"id": 7, "title": "done"}
    assert_success(run_command_line(f"wait {UNTIL_FLAG} {READ_COMMAND}"))
    [entry] = assert_success(run_command_line("audit list"))
    assert (entry["command"], entry["connection"]) == ("wait", "dock")
    assert [request["path"] for request in entry["requests"]] == ["/api/boats/b1"]
