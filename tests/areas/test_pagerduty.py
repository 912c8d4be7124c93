import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.interfaces import (
    TOKEN,
    assert_error,
    assert_success,
    call_cli,
    get_warning_codes,
    iter_pages,
    run_command_line,
)
from tests.support.loopback import Reply, route_request

NOW = datetime.now(UTC).replace(microsecond=0)
MONTH = timedelta(days=30)


@pytest.fixture(autouse=True)
def add_connection(server, connect):
    connect("pagerduty", server.url)


def test_open_incidents_of_any_age_are_paginated(server):
    def build_response(request):
        start = int(request.query["offset"])
        numbers = range(start, min(start + int(request.query["limit"]), 200))
        return {
            "incidents": [{"incident_number": index} for index in numbers],
            "more": numbers.stop < 200,
        }

    server.response = build_response
    rows = assert_success(call_cli("pagerduty", "incident", "list", "--all"))

    assert [row["number"] for row in rows] == list(range(200))
    _, last = server.requests
    assert "statuses[]=triggered&statuses[]=acknowledged" in last.target
    assert last.query["date_range"] == "all"
    assert last.headers["authorization"] == f"Token token={TOKEN}"


def test_connection_sets_the_from_header(server, connect):
    connect("pagerduty", server.url, **{"from": "ops@example.com"})
    assert_success(
        call_cli("pagerduty", "incident", "update", "P1", "--state", "resolved", "--allow-write")
    )
    assert server.requests[0].headers["from"] == "ops@example.com"


def test_integration_keys_are_redacted(server):
    server.response = {"services": [{"integrations": [{"id": "P2", "integration_key": "hush"}]}]}
    output = json.dumps(
        assert_success(call_cli("pagerduty", "api", "read", "/services?include[]=integrations"))
    )
    assert "hush" not in output
    assert "P2" in output


def test_override_rejected_inside_a_2xx_is_an_error(server):
    command = "pagerduty schedule override S1 --user-id U1 --start a --end b --allow-write"
    server.response = [{"status": 400, "errors": ["Override must end after its start"]}]
    assert "must end after" in assert_error(call_cli(*command.split()), "HTTP")["message"]
    server.response = [{"status": 201, "override": {"id": "O1"}}]
    assert assert_success(call_cli(*command.split())) == {"id": "O1"}


def test_rejected_override_is_not_reported_as_possibly_created(server):
    server.response = [{"status": 400, "errors": ["Override must end after its start"]}]
    envelope = run_command_line(
        "pagerduty schedule override S1 --user-id U1 --start a --end b --allow-write"
    )
    assert "unknown" not in assert_error(envelope, "HTTP")["message"]


def test_api_write_reports_a_rejected_override_among_several(server):
    server.response = [
        {"status": 201, "override": {"id": "O1"}},
        {"status": 400, "errors": ["Too early"], "override": {"start": "2026-01-05"}},
    ]
    envelope = run_command_line(
        "pagerduty api write /schedules/S1/overrides --body {} --allow-write"
    )
    message = assert_error(envelope, "PARTIAL_WRITE")["message"]
    assert all(text in message for text in ("O1", "2026-01-05", "Too early"))


def serve_incidents(server, creation_times):
    """Serve incidents, numbered by index, with PagerDuty's rules for a time range."""

    def list_incidents(request):
        query, incidents = request.query, list(enumerate(creation_times))
        if query.get("date_range") != "all":
            since, until = (
                query.get(name) and datetime.fromisoformat(query[name])
                for name in ("since", "until")
            )
            since, until = since or until - MONTH, until or since + MONTH
            if until - since >= 6 * MONTH:
                return Reply({"error": {"message": "Invalid Query Date Range"}}, 400)
            incidents = [(index, time) for index, time in incidents if since <= time <= until]
        incidents.sort(key=lambda pair: pair[1], reverse=query["sort_by"].endswith("desc"))
        start = int(query["offset"])
        end = start + int(query["limit"])
        rows = [
            {"incident_number": index, "created_at": time.strftime("%Y-%m-%dT%H:%M:%SZ")}
            for index, time in incidents[start:end]
        ]
        return {"incidents": rows, "more": end < len(incidents)}

    server.response = list_incidents


@pytest.mark.parametrize(
    ("flags", "expected_numbers"),
    [
        ("--since 90d", [0, 1, 2]),
        ("--since 500d", [0, 1, 2, 3, 4]),
        ("--until 30d", [1, 2, 3, 4, 5]),
        ("--since 450d --until 50d", [2, 3, 4]),
        ("--until 2000d", []),
    ],
)
def test_incident_list_covers_the_complete_time_range(server, flags, expected_numbers):
    serve_incidents(server, [NOW - timedelta(days=age) for age in (0, 45, 80, 200, 400, 900)])
    rows = assert_success(run_command_line(f"pagerduty incident list {flags}"))
    assert [row["number"] for row in rows] == expected_numbers


def test_short_time_range_needs_one_request(server):
    serve_incidents(server, [NOW])
    assert_success(run_command_line("pagerduty incident list --since 90d"))
    assert len(server.requests) == 1


def test_cursor_resumes_across_windows_and_repeats_no_boundary_row(server):
    midnight = NOW.replace(hour=0, minute=0, second=0)
    serve_incidents(server, [midnight - timedelta(days=age) for age in range(400)])
    command = "pagerduty incident list --since 500d --limit 70 --cursor"
    envelopes = iter_pages(lambda cursor: run_command_line(command, cursor))
    assert [row["number"] for page in envelopes for row in assert_success(page)] == list(range(400))


@pytest.mark.parametrize(
    "command",
    [
        "incident list --service",
        "incident list --assignee",
        "oncall list --schedule",
        "oncall list --policy",
        "oncall list --user-id",
    ],
)
def test_empty_list_is_not_found_only_for_an_unknown_id(server, command):
    responses = {
        "GET /incidents$": {"incidents": [], "more": False},
        "GET /oncalls$": {"oncalls": [], "more": False},
        "GET /PMISSING$": Reply({"error": {"message": "Not Found"}}, 404),
        "GET /PHIDDEN$": Reply({"error": {"message": "Access Denied"}}, 403),
    }
    server.response = lambda request: route_request(request, responses)
    assert (
        "PMISSING"
        in assert_error(run_command_line(f"pagerduty {command} PMISSING"), "NOT_FOUND")["message"]
    )
    assert assert_success(run_command_line(f"pagerduty {command} PHIDDEN")) == []
    assert assert_success(run_command_line(f"pagerduty {command} PEXISTS")) == []


def test_on_call_range_past_90_days_is_incomplete(server):
    server.response = {"oncalls": [{"user": {"id": "U1"}}], "more": False}
    for day_count, expected_codes in ((80, []), (100, ["INCOMPLETE"])):
        until = (NOW + timedelta(days=day_count)).isoformat()
        assert (
            get_warning_codes(run_command_line("pagerduty oncall list --until", until))
            == expected_codes
        )


@pytest.mark.parametrize(
    ("shift_based_response", "expected_names", "expected_codes"),
    [
        ({"schedules": [], "more": False}, ["Old"], []),
        ({"schedules": [{"id": "S2", "summary": "New"}]}, ["Old", "New"], ["INCOMPLETE"]),
        (Reply({"error": {"message": "Access Denied"}}, 403), ["Old"], ["INCOMPLETE"]),
    ],
)
def test_schedule_list_includes_shift_based_schedules(
    server, shift_based_response, expected_names, expected_codes
):
    layer_based_response = {"schedules": [{"id": "S1", "name": "Old"}], "more": False}
    responses = {"GET ^/v3/": shift_based_response, "GET ^/schedules": layer_based_response}
    server.response = lambda request: route_request(request, responses)
    envelope = run_command_line("pagerduty schedule list")
    assert [row["name"] for row in assert_success(envelope)] == expected_names
    assert get_warning_codes(envelope) == expected_codes


def test_feature_outside_the_plan_is_unsupported(server):
    server.response = Reply({"error": {"message": "Missing Account Ability"}}, 402)
    assert_error(run_command_line("pagerduty incident list --urgency low"), "UNSUPPORTED")
