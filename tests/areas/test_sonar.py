import pytest

from tests.support.interfaces import (
    assert_error,
    assert_success,
    call_cli,
    get_warning_codes,
    run_command_line,
)
from tests.support.loopback import Reply

ISSUE = {
    "key": "AZ1",
    "project": "com.acme:pay",
    "component": "com.acme:pay:src/a:b.py",
    "line": 81,
    "message": "Remove this.",
    "rule": "python:S1144",
    "impacts": [{"softwareQuality": "SECURITY", "severity": "HIGH"}],
    "issueStatus": "OPEN",
}


@pytest.fixture(autouse=True)
def add_connection(server, connect):
    connect("sonar", server.url, project="com.acme:pay")


def test_open_issues_are_listed_by_file(server):
    server.response = {"paging": {"total": 1}, "issues": [ISSUE]}

    [row] = assert_success(call_cli("sonar", "issue", "list", "--severity", "high", "--new"))

    assert (row["file"], row["impacts"]) == ("src/a:b.py", ["SECURITY HIGH"])
    assert server.requests[0].query.items() >= {
        ("components", "com.acme:pay"),
        ("issueStatuses", "OPEN,CONFIRMED"),
        ("impactSeverities", "BLOCKER,HIGH"),
        ("inNewCodePeriod", "true"),
    }


def test_search_at_the_index_limit_is_incomplete(server):
    def build_response(request):
        number, size = int(request.query.get("p", 1)), int(request.query["ps"])
        assert number * size <= 10_000
        rows = [{"key": f"{number}-{index}"} for index in range(size)]
        return {"paging": {"total": 12_000}, "components": rows}

    server.response = build_response
    envelope = call_cli("sonar", "project", "list", "--all")

    assert len({row["project"] for row in assert_success(envelope)}) == 10_000
    assert get_warning_codes(envelope) == ["INCOMPLETE"]


def test_issue_has_its_flows_and_comments(server):
    step = {"component": "c", "textRange": {"startLine": 3}, "msg": "Source"}
    comment = {"login": "ci", "markdown": "Seen.", "createdAt": "2030"}
    server.response = {
        "issues": [ISSUE | {"flows": [{"locations": [step]}], "comments": [comment]}]
    }

    issue = assert_success(call_cli("sonar", "issue", "get", "AZ1"))

    assert issue["flows"] == [[{"component": "c", "line": 3, "message": "Source"}]]
    assert issue["comments"] == [{"author": "ci", "created": "2030", "body": "Seen."}]
    assert_error(call_cli("sonar", "issue", "get", "AZ2"), "NOT_FOUND")


def test_quality_gate_lists_each_condition(server):
    condition = {
        "status": "ERROR",
        "metricKey": "new_coverage",
        "comparator": "LT",
        "errorThreshold": "80",
        "actualValue": "61.5",
    }
    server.response = {"projectStatus": {"status": "ERROR", "conditions": [condition]}}

    assert assert_success(call_cli("sonar", "gate", "get", "--pr", 7))["conditions"] == [
        {"metric": "new_coverage", "status": "ERROR", "value": "61.5", "failsIf": "LT 80"}
    ]
    assert server.requests[0].query == {"projectKey": "com.acme:pay", "pullRequest": "7"}


def test_measures_of_new_code_are_read_and_ranked_by_their_period(server):
    measures = [{"metric": "new_lines", "period": {"value": "9"}}, {"metric": "a", "value": "0"}]
    file = {"path": "a.py", "measures": measures}
    server.response = {"component": file, "components": [file], "paging": {"total": 1}}

    assert [row["value"] for row in assert_success(call_cli("sonar", "measure", "list"))] == [
        "9",
        "0",
    ]
    ranked = assert_success(call_cli("sonar", "file", "list", "--metric", "new_lines"))
    assert ranked == [{"file": "a.py", "value": "9"}]
    assert server.requests[1].query.items() >= {("s", "metricPeriod"), ("metricPeriodSort", "1")}


def test_rule_is_markdown_and_can_be_read_by_section(server):
    sections = [
        {"key": "root_cause", "content": "<p>It is <code>a &amp;&amp; b</code>.<br>Slow."},
        {
            "key": "how_to_fix",
            "content": "<h2>Fix</h2><pre>\nif (a &lt; b) {}\n</pre>",
            "context": {"displayName": "Spring"},
        },
    ]
    server.response = {"rule": {"key": "java:S1", "descriptionSections": sections}}

    assert "It is `a && b`." in assert_success(call_cli("sonar", "rule", "get", "java:S1"))["body"]
    part = assert_success(
        call_cli("sonar", "rule", "get", "java:S1", "--section", "How to fix in Spring")
    )
    assert part["body"].strip() == "# How to fix in Spring\n\n## Fix\n\n```\nif (a < b) {}\n```"


@pytest.mark.parametrize("path", ["/api/projects/bulk_delete", "/api/user_tokens/generate"])
def test_api_write_rejects_deletes_and_token_creation(server, path):
    failure = assert_error(
        call_cli("sonar", "api", "write", path, "--allow-write"), "INVALID_INPUT"
    )
    assert "is a delete" in failure["message"]
    assert not server.requests


def build_error_reply(status, message):
    return Reply({"errors": [{"msg": message}]}, status)


def build_version_10_4_response(request):
    if "BLOCKER" in request.query["impactSeverities"]:
        return build_error_reply(
            400,
            "Value of parameter 'impactSeverities' (BLOCKER) must be one of: [LOW, MEDIUM, HIGH]",
        )
    page_size = int(request.query["ps"])
    start = (int(request.query.get("p", 1)) - 1) * page_size
    issues = [ISSUE | {"key": f"k{index}"} for index in range(25)]
    return {"paging": {"total": 25}, "issues": issues[start : start + page_size]}


@pytest.mark.parametrize(("severity", "expected"), [("high", "HIGH"), ("medium", "HIGH,MEDIUM")])
def test_severity_filter_works_before_10_8(server, severity, expected):
    server.response = build_version_10_4_response
    first_page = run_command_line(f"sonar issue list --severity {severity} --limit 10")
    rows = assert_success(first_page)
    cursor = first_page["meta"]["page"]["nextCursor"]
    rows += assert_success(
        run_command_line(f"sonar issue list --severity {severity} --all --cursor", cursor)
    )

    assert [row["key"] for row in rows] == [f"k{index}" for index in range(25)]
    assert server.requests[-1].query["impactSeverities"] == expected


def test_blocker_severity_is_unsupported_before_10_8(server):
    server.response = build_version_10_4_response
    assert (
        "10.8"
        in assert_error(run_command_line("sonar issue list --severity blocker"), "UNSUPPORTED")[
            "message"
        ]
    )


def test_server_that_ignores_the_filters_is_unsupported(server):
    server.response = {"paging": {"total": 1}, "issues": [{"key": "AZ1", "status": "CLOSED"}]}
    assert "10.4" in assert_error(run_command_line("sonar issue list"), "UNSUPPORTED")["message"]


ANALYSED_PROJECT = {"qualifier": "TRK", "analysisDate": "2030-01-01T00:00:00+0000"}


def serve_empty_lists(server, components, version="2025.1.0.102418"):
    """`components` is keyed by component key and branch or pull request."""

    def build_response(request):
        if request.path == "/api/system/status":
            return {"version": version, "status": "UP"}
        if request.path != "/api/components/show":
            lists = {name: [] for name in ("issues", "hotspots", "components")}
            return lists | {"paging": {"total": 0}, "component": {"measures": []}}
        query = request.query
        component = components.get(
            (query["component"], query.get("branch") or query.get("pullRequest"))
        )
        return {"component": component} if component else build_error_reply(404, "Not found")

    server.response = build_response


@pytest.mark.parametrize("flags", ["--project acme", "--branch mian", "--pr 8", "--path typo.py"])
def test_issue_list_of_an_unknown_scope_is_not_found(server, flags):
    serve_empty_lists(server, {("com.acme:pay", None): ANALYSED_PROJECT})
    assert_error(run_command_line(f"sonar issue list {flags}"), "NOT_FOUND")


def test_issue_list_without_the_browse_permission_is_an_auth_error(server):
    forbidden = build_error_reply(403, "Insufficient privileges")
    server.queue_responses({"paging": {"total": 0}, "issues": []}, forbidden)
    assert_error(run_command_line("sonar issue list"), "AUTH")


def test_path_must_be_a_file(server):
    qualifiers = {"com.acme:pay:src": "DIR", "com.acme:pay:src/a.py": "FIL"}
    components = {(key, "7"): {"qualifier": qualifier} for key, qualifier in qualifiers.items()}
    serve_empty_lists(server, components | {("com.acme:pay", "7"): ANALYSED_PROJECT})

    assert assert_success(run_command_line("sonar issue list --pr 7 --path src/a.py")) == []
    assert_error(run_command_line("sonar issue list --pr 7 --path src"), "INVALID_INPUT")


@pytest.mark.parametrize(
    "command", ["issue list", "hotspot list", "measure list", "file list --metric ncloc"]
)
def test_list_is_empty_only_after_an_analysis(server, command):
    components = {("com.acme:pay", None): ANALYSED_PROJECT, ("new", None): {"qualifier": "TRK"}}
    serve_empty_lists(server, components)

    envelope = run_command_line(f"sonar {command}")
    assert (assert_success(envelope), get_warning_codes(envelope)) == ([], [])
    assert (
        "never"
        in assert_error(run_command_line(f"sonar {command} --project new"), "NOT_FOUND")["message"]
    )


@pytest.mark.parametrize(
    ("version", "expected"),
    [
        ("10.4.0.87286", []),
        ("26.4.0.121862", []),
        ("2026.3.1.1", []),
        ("26.10.0.132816", ["INCOMPLETE"]),
        ("2026.4.0.1", ["INCOMPLETE"]),
        ("2027.1.0.1", ["INCOMPLETE"]),
    ],
)
def test_empty_hotspot_list_warns_where_hotspots_are_issues(server, version, expected):
    serve_empty_lists(server, {("com.acme:pay", None): ANALYSED_PROJECT}, version)
    assert get_warning_codes(run_command_line("sonar hotspot list")) == expected


@pytest.mark.parametrize("command", ["hotspot list", "pr list"])
def test_missing_endpoint_is_unsupported(server, command):
    server.response = lambda request: build_error_reply(404, f"Unknown url : {request.path}")
    assert_error(run_command_line(f"sonar {command}"), "UNSUPPORTED")
    server.response = build_error_reply(404, "Project 'com.acme:pay' not found")
    assert_error(run_command_line(f"sonar {command}"), "NOT_FOUND")


def test_issue_get_passes_the_pull_request_to_older_servers(server):
    server.response = lambda request: {
        "issues": [ISSUE] if {"components", "pullRequest"} <= request.query.keys() else []
    }
    assert "--pr" in assert_error(run_command_line("sonar issue get AZ1"), "NOT_FOUND")["fix"]
    assert assert_success(run_command_line("sonar issue get AZ1 --pr 7"))["key"] == "AZ1"


def test_issue_is_unassigned_only_with_clear(server):
    server.response = {"issue": ISSUE}
    assert (
        "--clear"
        in assert_error(run_command_line("sonar issue assign AZ1 --allow-write"), "INVALID_INPUT")[
            "fix"
        ]
    )
    assert_error(
        run_command_line("sonar issue assign AZ1 --assignee '' --allow-write"), "INVALID_INPUT"
    )
    assert server.requests == []

    assert (
        assert_success(run_command_line("sonar issue assign AZ1 --clear assignee --allow-write"))[
            "assignee"
        ]
        is None
    )
    assert not server.requests[0].query.get("assignee")


def test_long_project_name_is_matched_in_full(server):
    names = ["internationalisation-api", "internationalisation-web"]
    components = [{"key": f"key{index}", "name": name} for index, name in enumerate(names)]
    server.response = {"paging": {"total": 2}, "components": components}

    rows = assert_success(run_command_line("sonar project list --name Internationalisation-web"))

    assert [row["name"] for row in rows] == names[1:]


def test_anonymous_session_is_not_a_valid_connection(server):
    server.response = {"isLoggedIn": False, "permissions": {"global": []}}
    assert_error(run_command_line("connections test sonar"), "AUTH")
