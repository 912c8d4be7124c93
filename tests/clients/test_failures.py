"""Authentication failures, rate limits, malformed responses and retries."""

import gzip
import time
from email.utils import formatdate
from itertools import repeat

import pytest

from tests.support import requirements
from tests.support.interfaces import (
    assert_error,
    assert_success,
    get_warning_codes,
    run_cli,
    run_command_line,
)
from tests.support.loopback import DROP, Reply

READ = "dock boat get b1"
WRITE = "dock boat create --title T --allow-write"
PAGE = b"<html><body>Please sign in</body></html>"
HTML = {"Content-Type": "text/html; charset=utf-8"}
JSON = {"Content-Type": "application/json"}


@pytest.mark.parametrize("command", [READ, WRITE, "dock boat log b1", "dock boat download b1"])
def test_redirect_to_login_page_is_auth_error(dock, workspace, command):
    dock.queue_responses(Reply(b"", 302, {"Location": "/login?to=x"}), Reply(PAGE, 200, HTML))
    message = assert_error(run_command_line(command), "AUTH")["message"]
    assert f"{dock.url}/login" in message
    assert "Please" not in message
    assert list(workspace.iterdir()) == []


@pytest.mark.parametrize(
    "reply",
    [Reply(PAGE, 203, HTML), Reply({"boats": []}, 200, {"X-Login": "OUT, FAILED"}), Reply({}, 401)],
)
def test_auth_failure_is_not_reported_as_empty_list(dock, reply):
    dock.response = reply
    assert "TOIL_DOCK_TOKEN" in assert_error(run_command_line("dock boat list"), "AUTH")["fix"]


@pytest.mark.parametrize(
    ("status", "body", "code", "expected_text"),
    [
        (400, {"errorMessages": ["Bad JQL."], "errors": {"a": "b"}}, "HTTP", 'Bad JQL. {"a":"b"}'),
        (403, {"message": "Not yours."}, "AUTH", "Not yours."),
        (404, b"no such boat", "NOT_FOUND", "no such boat"),
        (409, {"error": {"reason": "stale"}}, "CONFLICT", "stale"),
        (500, PAGE, "HTTP", "returned 500."),
    ],
)
def test_error_message_includes_service_error_text(dock, status, body, code, expected_text):
    dock.response = Reply(body, status)
    error = assert_error(run_command_line(READ), code)
    assert expected_text in error["message"]
    assert error["details"]["status"] == status
    assert len(dock.requests) == 1


@pytest.fixture
def sleep_durations(monkeypatch):
    """Records the duration of each sleep, in seconds, instead of sleeping."""
    durations = []
    monkeypatch.setattr(
        "toil._internal.call_state.Cancellation.sleep", lambda _, seconds: durations.append(seconds)
    )
    return durations


@pytest.mark.parametrize("command", [READ, WRITE])
def test_rate_limit_is_retried_after_reported_delay(dock, sleep_durations, command):
    dock.queue_responses(Reply({}, 429, {"Retry-After": "6.5"}), {"id": 1})
    result = run_cli(*command.split())
    assert assert_success(result.envelope)["id"] == 1
    assert (sleep_durations, result.stderr) == ([6.5], "Rate limited; trying again in 7s.\n")


def test_persistent_rate_limit_fails_after_five_attempts(dock):
    dock.response = Reply({}, 429, {"Retry-After": "0"})
    envelope = run_command_line(READ)
    assert assert_error(envelope, "RATE_LIMITED")["details"] == {"retryAfterSeconds": 1}
    assert len(dock.requests) == 5


@pytest.mark.parametrize(
    ("status", "headers"),
    [
        (429, lambda reset_time: {"Retry-After": 86400}),
        (503, lambda reset_time: {"Retry-After": formatdate(reset_time, usegmt=True)}),
        (
            403,
            lambda reset_time: {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(reset_time)},
        ),
        (429, lambda reset_time: {"X-RateLimit-Reset": int(reset_time * 1e3)}),
        (429, lambda reset_time: {"X-RateLimit-Reset": int(reset_time * 1e6)}),
        (
            429,
            lambda reset_time: {
                "X-RateLimit-Reset": time.strftime("%FT%TZ", time.gmtime(reset_time))
            },
        ),
    ],
)
def test_long_rate_limit_delay_fails_immediately(dock, status, headers):
    dock.response = Reply({}, status, headers(time.time() + 86400))
    delay = assert_error(run_command_line(READ), "RATE_LIMITED")["details"]["retryAfterSeconds"]
    assert delay == pytest.approx(86400, abs=60)
    assert len(dock.requests) == 1


def test_retry_after_on_success_delays_next_request_without_retry(dock, sleep_durations):
    first_response = Reply({"boats": [{"id": 1}], "next": "a"}, 200, {"Retry-After": "40"})
    dock.queue_responses(first_response, {"boats": [{"id": 2}]})
    result = run_cli("dock", "list", "token")
    assert assert_success(result.envelope) == [{"id": 1}, {"id": 2}]
    assert "slow down" in result.stderr
    assert (sleep_durations, len(dock.requests)) == ([pytest.approx(40, abs=20)], 2)


@pytest.mark.parametrize("failure", [Reply({}, 502), Reply({}, 503), Reply({}, 504), DROP])
def test_read_is_retried_but_write_is_not(dock, failure):
    dock.queue_responses(failure, failure, {"id": 1})
    assert assert_success(run_command_line(READ))["id"] == 1
    dock.response, dock.requests = failure, []
    error = run_command_line(WRITE)["error"]
    assert "outcome is unknown" in error["message"]
    assert "Read or list" in error["fix"]
    assert len(dock.requests) == 1
    assert not run_command_line(READ)["ok"]
    assert len(dock.requests) == 1 + 5


def test_unsent_write_does_not_report_unknown_outcome(dock, connect):
    connect("dock", f"http://127.0.0.1:{requirements.find_free_port()}")
    assert "unknown" not in assert_error(run_command_line(WRITE), "NETWORK")["message"]


def test_malformed_json_fails_read_but_only_warns_after_write(dock):
    dock.response = Reply(b'{"id": 1, "tit', 200, JSON)
    assert_error(run_command_line(READ), "HTTP")
    envelope = run_command_line(WRITE)
    assert envelope["ok"]
    assert "do not repeat" in envelope["meta"]["warnings"][0]["message"]


def test_invalid_select_after_write_returns_unselected_result(dock):
    dock.response = {"id": 1}
    envelope = run_command_line(f"{WRITE} --select 'length(id)'")
    assert (assert_success(envelope), get_warning_codes(envelope)) == ({"id": 1}, ["INVALID_INPUT"])


def generate_slow_body():
    for _ in range(200):
        time.sleep(0.05)
        yield b" "


@pytest.mark.parametrize(
    "response",
    [
        lambda request: request.is_disconnected_within(10),
        lambda request: Reply(generate_slow_body(), 200, JSON),
    ],
)
def test_stalled_or_slow_response_times_out(dock, monkeypatch, response):
    monkeypatch.setenv("TOIL_TIMEOUT", "0.3")
    dock.response = response
    assert "TOIL_TIMEOUT" in assert_error(run_command_line(READ), "TIMEOUT")["fix"]
    assert len(dock.requests) <= 1, "the request was retried"


@pytest.mark.parametrize(
    "reply",
    [
        lambda: Reply(iter([b"["]), 200, JSON | {"Content-Length": 1 << 30}),
        lambda: Reply(repeat(b" " * 65536, 100), 200, JSON),
        lambda: Reply(gzip.compress(b" " * (2 << 20)), 200, JSON | {"Content-Encoding": "gzip"}),
    ],
)
def test_response_over_size_limit_is_rejected(dock, monkeypatch, reply):
    monkeypatch.setattr("toil.clients.http.responses.MAX_RESPONSE_BYTES", 1 << 20)
    dock.response = reply()
    assert "over the limit" in assert_error(run_command_line(READ), "HTTP")["message"]


@pytest.mark.parametrize("command", [READ, "dock boat list", WRITE, "connections test dock"])
def test_text_instead_of_json_is_error(dock, command):
    dock.response = Reply(b"Please sign in")
    error = assert_error(run_command_line(command), "HTTP")
    assert ("outcome is unknown" in error["message"]) is (command == WRITE)


@pytest.mark.parametrize(
    "response", [Reply(b""), {"errorMessages": ["The index is being rebuilt."]}]
)
def test_empty_or_error_body_is_not_empty_list(dock, response):
    dock.response = response
    assert_error(run_command_line("dock boat list"), "HTTP")


def test_write_succeeds_on_201_with_html_body(dock):
    dock.response = Reply(b"<p>created</p>", 201, HTML)
    assert_success(run_command_line("dock boat touch b1 --allow-write"))


def test_select_error_does_not_fail_completed_write(dock):
    envelope = run_command_line(f"{WRITE} --select 'abs(id)'")
    assert (envelope["ok"], get_warning_codes(envelope)) == (True, ["INVALID_INPUT"])


def test_failed_second_write_is_reported_as_partial_write(server, connect):
    connect("gitea", server.url)
    replies = {"GET": [{"id": 1, "name": "bug"}], "PUT": [], "PATCH": Reply({}, 403)}
    server.response = lambda request: (
        [] if request.query.get("page", "1") != "1" else replies[request.method]
    )
    envelope = run_command_line(
        "gitea issue update 1 --repo a/b --labels bug --title T --allow-write"
    )
    details = assert_error(envelope, "PARTIAL_WRITE")["details"]
    assert [write["request"].split()[0] for write in details["completed"]] == ["PUT"]
    assert [write["request"].split()[0] for write in details["failed"]] == ["PATCH"]


def test_retry_after_zero_does_not_make_a_403_a_rate_limit(dock):
    dock.response = Reply({"message": "You may not comment."}, 403, {"Retry-After": 0})
    assert_error(run_command_line(WRITE), "AUTH")
    assert len(dock.requests) == 1


def test_429_with_retry_after_zero_backs_off(server, connect):
    connect("jira", server.url, deployment="server")
    clears_at = time.monotonic() + 1
    limited = Reply({}, 429, {"Retry-After": 0})
    server.response = lambda request: limited if time.monotonic() < clears_at else {"key": "PAY-1"}
    assert assert_success(run_command_line("jira issue get PAY-1"))["key"] == "PAY-1"
    assert len(server.requests) <= 3


def test_403_with_rate_limit_message_is_rate_limited(dock):
    dock.response = Reply({"message": "You have exceeded a secondary rate limit."}, 403)
    envelope = run_command_line(READ)
    assert assert_error(envelope, "RATE_LIMITED")["details"] == {"retryAfterSeconds": 60}
    assert len(dock.requests) == 1
