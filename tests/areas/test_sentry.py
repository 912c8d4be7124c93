import json
import time

import pytest

from tests.support.interfaces import (
    assert_error,
    assert_success,
    call_cli,
    get_warning_codes,
    run_command_line,
)
from tests.support.loopback import Reply, route_request


@pytest.fixture(autouse=True)
def add_connection(server, connect):
    connect("sentry", server.url, org="acme")


def test_paging_ends_at_the_link_that_has_no_results(server):
    def build_response(request):
        number = int(request.query.get("cursor", 0))
        link = (
            f'<{server.url}/?cursor=-1>; rel="previous"; results="false"; cursor="-1", '
            f'<{server.url}/?cursor={number + 1}>; rel="next"; results="{json.dumps(number < 2)}"'
        )
        return Reply([{"shortId": f"PAY-{number}"}], headers={"Link": link})

    server.response = build_response
    rows = assert_success(call_cli("sentry", "issue", "list", "--all"))

    assert [row["id"] for row in rows] == ["PAY-0", "PAY-1", "PAY-2"]
    assert [request.query["query"] for request in server.requests] == ["is:unresolved"] * 3


@pytest.mark.parametrize(
    ("kind", "fields"), [("exception", {"type": "KeyError"}), ("threads", {"crashed": True})]
)
def test_stack_has_in_app_frames_innermost_first(kind, fields, server):
    frames = [
        {"filename": "pay.py", "lineNo": 10, "function": "main", "inApp": True},
        {"module": "refunds", "function": "round_down", "inApp": True},
        {"filename": "decimal.py", "lineNo": 900, "function": "quantize", "inApp": False},
    ]
    values = [fields | {"stacktrace": {"frames": frames}}]
    server.response = {"eventID": "9f2c", "entries": [{"type": kind, "data": {"values": values}}]}

    [exception] = assert_success(call_cli("sentry", "event", "get", "PAY-1"))["exceptions"]

    assert exception["frames"] == ["refunds round_down", "pay.py:10 main"]


def test_discarding_an_issue_is_not_a_write(server):
    update = ["/organizations/acme/issues/1/", "--method", "PUT", "--body", '{"discard": true}']
    assert_error(call_cli("sentry", "api", "write", *update, "--allow-write"), "INVALID_INPUT")
    assert server.requests == []


def test_project_token_is_hidden_and_never_written_back(server):
    server.response = {"slug": "pay", "securityToken": "hush"}
    output = json.dumps(assert_success(call_cli("sentry", "api", "read", "/projects/acme/pay/")))
    assert "hush" not in output

    update = ["/projects/acme/pay/", "--method", "PUT", "--body", output, "--allow-write"]
    assert_error(call_cli("sentry", "api", "write", *update), "INVALID_INPUT")
    assert len(server.requests) == 1


@pytest.mark.parametrize("command", ["issue list", "release list", "event search --fields title"])
def test_project_slug_is_sent_as_its_numeric_id(server, command):
    def build_response(request):
        if "/projects/" in request.path:
            exists = request.path.endswith("/acme/pay/")
            return {"id": "42", "slug": "pay"} if exists else Reply({"detail": "None"}, 404)
        if not request.query["project"].lstrip("-").isdecimal():
            return Reply({"detail": "The project must be a number."}, 400)
        return {"data": []} if request.path.endswith("/events/") else []

    server.response = build_response
    for flags in ("--project pay", "--project 7", ""):
        assert_success(run_command_line(f"sentry {command} {flags}"))
    assert [request.query.get("project") for request in server.requests] == [None, "42", "7", "-1"]
    assert_error(run_command_line(f"sentry {command} --project pya"), "NOT_FOUND")


def build_stack(function_name):
    return {"frames": [{"filename": "a.c", "function": function_name}]}


THREADS = [
    {"id": 0, "stacktrace": build_stack("zero")},
    {"id": 1, "crashed": True, "stacktrace": build_stack("crashed")},
    {"id": 2, "stacktrace": build_stack("two")},
]


@pytest.mark.parametrize(
    ("exceptions", "expected_frames"),
    [
        ([{"type": "E", "threadId": 2, "stacktrace": None}], [["a.c two"]]),
        ([{"type": "E", "threadId": 0}], [["a.c zero"]]),
        ([{"type": "E", "threadId": "2"}], [["a.c two"]]),
        ([{"type": "Cause"}, {"type": "E", "threadId": None}], [[], ["a.c crashed"]]),
        (
            [{"threadId": 2, "stacktrace": build_stack("own")}, {"threadId": 2}],
            [["a.c own"], ["a.c two"]],
        ),
    ],
)
def test_exception_uses_the_stack_of_its_thread(server, exceptions, expected_frames):
    entries = [
        {"type": "exception", "data": {"values": exceptions}},
        {"type": "threads", "data": {"values": THREADS}},
    ]
    server.response = {"eventID": "9f2c", "entries": entries}
    event = assert_success(run_command_line("sentry event get PAY-1"))
    assert [exception["frames"] for exception in event["exceptions"]] == expected_frames


def test_message_event_has_its_attached_stack(server):
    breadcrumbs = {"values": [{"category": "http", "data": {"url": {"path": "/pay"}}}]}
    entries = [
        {"type": "stacktrace", "data": build_stack("log")},
        {"type": "breadcrumbs", "data": breadcrumbs},
    ]
    server.response = {"eventID": "9f2c", "entries": entries}
    event = assert_success(run_command_line("sentry event get PAY-1"))
    assert event["exceptions"][0]["frames"] == ["a.c log"]
    assert event["lastBreadcrumbs"] == ['http {"path":"/pay"}']


def test_event_list_rejects_an_unknown_environment(server):
    responses = {"GET /events/$": [], "GET /environments/$": [{"name": "production"}]}
    server.response = lambda request: route_request(request, responses)
    envelope = run_command_line("sentry event list PAY-1 --environment prodution")
    assert "production" in assert_error(envelope, "NOT_FOUND")["fix"]
    assert (
        assert_success(run_command_line("sentry event list PAY-1 --environment production")) == []
    )


@pytest.mark.parametrize(("page_count", "expected_codes"), [(2, []), (10, ["INCOMPLETE"])])
def test_first_tag_values_warn_of_the_row_limit(server, page_count, expected_codes):
    def build_response(request):
        next_page = int(request.query.get("cursor", 0)) + 1
        has_results = json.dumps(next_page < page_count)
        link = f'<{server.url}/?cursor={next_page}>; rel="next"; results="{has_results}"'
        rows = [{"value": f"{next_page}-{index}", "count": 1} for index in range(100)]
        return Reply(rows, headers={"Link": link})

    server.response = build_response
    assert (
        get_warning_codes(run_command_line("sentry issue tags PAY-1 --key user")) == expected_codes
    )


@pytest.mark.parametrize(("scan", "expected_codes"), [("full", []), ("partial", ["INCOMPLETE"])])
def test_sampled_search_is_incomplete(server, scan, expected_codes):
    server.response = {"data": [], "meta": {"dataScanned": scan}}
    assert (
        get_warning_codes(run_command_line("sentry event search --fields title")) == expected_codes
    )


def test_dataset_that_the_version_lacks_is_unsupported(server):
    server.response = Reply({"detail": "dataset must be one of: errors"}, 400)
    envelope = run_command_line("sentry event search --fields message --dataset logs")
    assert "25.8" in assert_error(envelope, "UNSUPPORTED")["fix"]


def test_rate_limit_reports_the_reset_time(server):
    headers = {
        "X-Sentry-Rate-Limit-Remaining": 0,
        "X-Sentry-Rate-Limit-Reset": int(time.time()) + 600,
    }
    server.response = Reply({"detail": "Slow down."}, 429, headers)
    details = assert_error(run_command_line("sentry org list"), "RATE_LIMITED")["details"]
    assert details["retryAfterSeconds"] == pytest.approx(600, abs=60)
