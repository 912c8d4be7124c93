"""The audit log."""

from tests.support.interfaces import (
    assert_success,
    get_warning_codes,
    iter_pages,
    run_command_line,
    write_json,
)


def test_audit_log_records_calls_without_their_content(dock, home):
    expired_log = write_json(home / ".toil/audit/2001-01.jsonl", {})
    dock.response = {"id": "RESULT"}
    assert_success(run_command_line("dock boat create --title CONTENT --allow-write"))
    run_command_line("dock boat list --state open --connection absent")

    newest, oldest = assert_success(run_command_line("audit list --area dock"))
    assert oldest | {"time": ""} == {
        "version": 1,
        "time": "",
        "door": "cli",
        "command": "dock boat create",
        "connection": "dock",
        "outcome": "ok",
        "requests": [{"method": "POST", "path": "/api/boats", "status": 200}],
    }
    assert newest["outcome"] == "INVALID_INPUT"
    assert not expired_log.exists()


def test_audit_cursor_is_stable_while_the_log_grows(dock):
    for index in range(3):
        run_command_line(f"dock boat get b{index}")
    envelopes = iter_pages(lambda cursor: run_command_line("audit list --limit 1 --cursor", cursor))
    paths = [row["requests"][0]["path"] for page in envelopes for row in assert_success(page)]
    assert paths == ["/api/boats/b2", "/api/boats/b1", "/api/boats/b0"]


def test_audit_write_failure_is_a_warning(dock, home):
    write_json(home / ".toil/audit", {})
    envelope = run_command_line("dock boat get b1")
    assert envelope["ok"]
    assert get_warning_codes(envelope) == ["AUDIT"]
