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
    connect("dynatrace", server.url)


def test_later_page_is_requested_with_only_its_key(server):
    def build_response(request):
        first, key = (3, None) if "nextPageKey" in request.query else (0, "k+1=")
        rows = [{"problemId": str(index)} for index in range(first, first + 3)]
        return {"problems": rows, "nextPageKey": key, "totalCount": 6}

    server.response = build_response
    arguments = ["dynatrace", "problem", "list", "--state", "open", "--since", "7d"]
    first = call_cli(*arguments, "--limit", 4)
    rest = call_cli(*arguments, "--cursor", first["meta"]["page"]["nextCursor"])

    assert [row["id"] for row in assert_success(first) + assert_success(rest)] == list("012345")
    assert server.requests[0].query["from"] == "now-7d"
    assert [request.query for request in server.requests[1:]] == [{"nextPageKey": "k+1="}] * 2


def test_name_is_escaped_in_the_entity_selector(server):
    assert_success(
        call_cli("dynatrace", "entity", "list", "--type", "HOST", "--name", 'a~"),tag("x')
    )
    expected = 'type("HOST"),entityName.contains("a~~~"),tag(~"x")'
    assert server.requests[0].query == {"entitySelector": expected}


def test_open_problem_has_no_end(server):
    host = {"entityId": {"id": "HOST-1", "type": "HOST"}, "name": "db"}
    server.response = {
        "problemId": "1_2V2",
        "status": "OPEN",
        "startTime": 1767603600000,
        "endTime": -1,
        "rootCauseEntity": host,
    }

    result = assert_success(call_cli("dynatrace", "problem", "get", "1_2V2"))

    assert (result["state"], result["started"], result["ended"]) == (
        "open",
        "2026-01-05T09:00:00Z",
        None,
    )
    assert result["rootCause"] == {"id": "HOST-1", "name": "db"}


def test_metric_query_preserves_gaps_and_warnings(server):
    points = {
        "dimensionMap": {"host": "db"},
        "timestamps": [1767603600000, 1767607200000],
        "values": [None, 4.5],
    }
    server.response = {
        "resolution": "1h",
        "result": [{"metricId": "cpu", "data": [points], "warnings": ["cut"]}],
    }

    result = assert_success(call_cli("dynatrace", "metric", "query", "cpu"))

    expected_series = {
        "labels": {"host": "db"},
        "from": "2026-01-05T09:00:00Z",
        "values": [None, 4.5],
    }
    assert result == {
        "resolution": "1h",
        "series": [{"metric": "cpu", "data": [expected_series]}],
        "warnings": ["cut"],
    }


def test_log_search_on_grail_is_unsupported(server):
    server.response = Reply({"error": {"code": 501, "message": "Not implemented"}}, 501)
    assert (
        "Log Monitoring Classic"
        in assert_error(run_command_line("dynatrace log search"), "UNSUPPORTED")["fix"]
    )
    assert len(server.requests) == 1


@pytest.mark.parametrize("command", ["problem list", "event list", "log search", "metric query a"])
def test_default_range_ends_at_until(server, command):
    assert_success(run_command_line(f"dynatrace {command} --until 2026-01-05T09:00Z"))
    assert server.requests[0].query.get("from") == "2026-01-05T07:00:00Z"


@pytest.mark.parametrize(
    ("command", "expected_start"),
    [
        ("problem list --state open", "now-1y"),
        ("problem list --state closed", None),
        ("problem list --since 3M --until 1M", "now-3M"),
        ("log search", "now-2h"),
        ("vulnerability list", "now-365d"),
        ("entity list --type HOST --since 30d", "now-30d"),
        ("entity get HOST-1 --since 30d", "now-30d"),
    ],
)
def test_range_start_depends_on_the_command_and_inputs(server, command, expected_start):
    assert_success(run_command_line(f"dynatrace {command}"))
    assert server.requests[0].query.get("from") == expected_start


@pytest.mark.parametrize(
    ("command", "response", "is_incomplete"),
    [
        ("event list", {"events": [], "warnings": ["Limited to 10000 events."]}, True),
        ("event list", {"events": [], "warnings": []}, False),
        ("problem list", {"problems": [], "warnings": ["A filter is deprecated."]}, False),
        ("log search", {"results": [], "warnings": "The scan limit was reached."}, True),
        ("metric query a", {"result": [{"warnings": ["Limited to 5000 entities."]}]}, True),
        ("metric query a", {"result": [{"dimensionCountRatio": 1.0}]}, True),
        ("metric query a", {"result": [{"dimensionCountRatio": 0.01}]}, False),
        ("metric list", {"metrics": [{"metricId": "a"}], "totalCount": 3}, False),
        (
            "problem get 1",
            {"problemId": "1", "evidenceDetails": {"totalCount": 2, "details": [{}]}},
            True,
        ),
    ],
)
def test_truncated_result_is_incomplete(server, command, response, is_incomplete):
    server.response = response
    envelope = run_command_line(f"dynatrace {command}")
    assert_success(envelope)
    assert get_warning_codes(envelope) == (["INCOMPLETE"] if is_incomplete else [])


def test_unknown_entity_type_is_not_found(server):
    responses = {
        "GET /entities$": {"entities": [], "totalCount": 0},
        "GET /entityTypes/HOST$": {"type": "HOST", "displayName": "Host"},
        "GET /entityTypes/": Reply({"error": {"message": "No such type"}}, 400),
    }
    server.response = lambda request: route_request(request, responses)
    assert (
        "HOSTS"
        in assert_error(run_command_line("dynatrace entity list --type HOSTS"), "NOT_FOUND")[
            "message"
        ]
    )
    assert assert_success(run_command_line("dynatrace entity list --type host")) == []


def test_objective_that_was_not_evaluated_has_no_value(server):
    unevaluated = {"status": "SUCCESS", "evaluatedPercentage": -1.0, "errorBudget": -1.0}
    failing = {"status": "FAILURE", "evaluatedPercentage": 94.0, "errorBudget": -1.0}
    objectives = [unevaluated, unevaluated | {"enabled": False}, failing]
    server.response = {"slo": [objective | {"id": "a"} for objective in objectives]}
    rows = assert_success(run_command_line("dynatrace slo list"))
    assert [(row["state"], row["value"], row["errorBudget"]) for row in rows] == [
        ("unknown", None, None),
        ("disabled", None, None),
        ("failure", 94.0, -1.0),
    ]
    assert server.requests[0].query["enabledSlos"] == "all"


def test_close_reports_a_pending_or_already_closed_problem(server):
    command = "dynatrace problem close 1 --body Fixed --allow-write"
    server.response = {"problemId": "1", "closeTimestamp": 1767603600000, "closing": True}
    envelope = run_command_line(command)
    assert (assert_success(envelope).get("pending"), get_warning_codes(envelope)) == (
        True,
        ["NOT_READY"],
    )
    server.response = Reply(status=204)
    assert "comment was not added" in assert_error(run_command_line(command), "CONFLICT")["message"]
