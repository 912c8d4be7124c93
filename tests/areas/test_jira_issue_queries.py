import pytest

from tests.markup.samples import from_markdown
from tests.support.interfaces import assert_error, assert_success, call_cli
from tests.support.loopback import Reply
from tests.vendors import jira
from tests.vendors.jira import FIELDS, TIMESTAMP, build_named_entity, build_status, build_user

site = jira.site

ROW = {
    "key": "PAY-1",
    "summary": "Refunds round down",
    "status": "In Progress",
    "type": "Bug",
    "priority": "High",
    "assignee": "Kim",
    "updated": TIMESTAMP,
}


def build_issue(site, key="PAY-1", **more):
    fields = {
        "summary": "Refunds round down",
        "status": build_status("In Progress", "indeterminate"),
        "issuetype": build_named_entity("Bug", "issuetype"),
        "priority": build_named_entity("High", "priority"),
        "assignee": build_user("kim", "Kim", site.is_cloud),
        "updated": TIMESTAMP,
    }
    return {"id": "10001", "key": key, "fields": fields | more}


def search_issues(*flags):
    return call_cli("jira", "issue", "search", *flags)


def serve_search(site, issues, max_page_size=100):
    def handle_search(request):
        body = request.json
        start = int(body.get("nextPageToken" if site.is_cloud else "startAt", 0))
        end = start + min(body["maxResults"], max_page_size)
        more = {"nextPageToken": str(end)} if end < len(issues) else {"isLast": True}
        return {"issues": issues[start:end]} | site.select_variant(more, {"total": len(issues)})

    site.add_route("POST /search", handle_search)


def test_search_requests_only_default_columns(site):
    serve_search(site, [build_issue(site)])
    assert assert_success(search_issues("--jql", "project = PAY")) == [ROW]
    [request] = site.server.requests
    fields = ["summary", "status", "issuetype", "priority", "assignee", "updated"]
    assert (request.json["jql"], request.json["fields"]) == ("project = PAY", fields)


def test_all_requests_maximum_page_size(site):
    serve_search(site, [build_issue(site, f"PAY-{n}") for n in range(250)])
    rows = assert_success(search_issues("--jql", "project = PAY", "--all"))
    assert [row["key"] for row in rows] == [f"PAY-{n}" for n in range(250)]
    assert [r.json["maxResults"] for r in site.server.requests] == [
        site.select_variant(5000, 1000)
    ] * 3


def test_cursor_resumes_search(site):
    serve_search(site, [build_issue(site, f"PAY-{n}") for n in range(5)], max_page_size=2)
    first = search_issues("--jql", "x", "--limit", 3)
    rest = search_issues("--jql", "x", "--cursor", first["meta"]["page"]["nextCursor"])
    assert [row["key"] for row in assert_success(first) + assert_success(rest)] == [
        f"PAY-{n}" for n in range(5)
    ]


def test_system_fields_are_selected_without_lookup(site):
    serve_search(site, [build_issue(site, duedate="2026-04-01")])
    rows = assert_success(
        search_issues("--jql", "x", "--fields", "key, Due,type", "--fields", "url")
    )
    url = f"{site.server.url}/browse/PAY-1"
    assert rows == [{"key": "PAY-1", "due": "2026-04-01", "type": "Bug", "url": url}]
    assert [r.json["fields"] for r in site.server.requests] == [["duedate", "issuetype"]]


def test_custom_fields_are_selected_by_name(site):
    serve_search(site, [build_issue(site, customfield_1=3.0, customfield_9=[{"value": "EU"}])])
    rows = assert_success(
        search_issues("--jql", "x", "--fields", "story points", "--fields", "Regions, main")
    )
    assert rows == [{"key": "PAY-1", "Story Points": 3, "Regions, main": ["EU"]}]
    assert site.server.requests[-1].json["fields"] == ["customfield_1", "customfield_9"]


def test_fields_with_same_name_share_one_column(site):
    site.add_route("GET /field$", [*FIELDS, FIELDS[1] | {"id": "customfield_99"}])
    both = build_issue(site, customfield_1=1, customfield_99=2)
    serve_search(site, [build_issue(site, customfield_99=5), both])
    rows = assert_success(search_issues("--jql", "x", "--fields", "Story Points"))
    assert [row["Story Points"] for row in rows] == [5, {"customfield_1": 1, "customfield_99": 2}]


def test_structured_app_value_is_not_reduced_to_its_name(site):
    clock = {"name": "Time to fix", "ongoingCycle": {"breached": True}}
    site.add_route(
        "GET /field$",
        [jira.build_custom_field(50, "Time to fix", "sd-servicelevelagreement", "sd-sla")],
    )
    serve_search(site, [build_issue(site, customfield_50=clock | {"_links": {"self": "x"}})])
    assert (
        assert_success(search_issues("--jql", "x", "--fields", "Time to fix"))[0]["Time to fix"]
        == clock
    )


def test_unknown_field_is_rejected_before_search(site):
    failure = assert_error(search_issues("--jql", "x", "--fields", "Story Pionts"), "INVALID_INPUT")
    assert failure["fix"] == "Did you mean Story Points?"
    assert [r.method for r in site.server.requests] == ["GET"]


def test_search_inputs_are_escaped_in_jql(site):
    assert_success(search_issues("--project", 'P" OR x="y', "--text", 'list[0] "a\\b" OR\nc++'))
    assert site.server.requests[0].json["jql"] == (
        r'project = "P\" OR x=\"y" AND '
        r'text ~ "list\\[0\\] \\\"a\\\\b\\\" or c\\+\\+" ORDER BY updated DESC'
    )


def test_default_project_is_not_applied_to_jql(site, monkeypatch):
    monkeypatch.setenv("TOIL_JIRA_PROJECT", "PAY")
    assert_success(search_issues("--jql", "assignee = currentUser()"))
    assert_success(search_issues())
    assert [r.json["jql"] for r in site.server.requests] == [
        "assignee = currentUser()",
        'project = "PAY" ORDER BY updated DESC',
    ]


def test_anonymous_search_response_is_auth_error(site):
    headers = {"X-Seraph-LoginReason": "AUTHENTICATED_FAILED"}
    site.add_route("POST /search", Reply({"issues": []}, headers=headers))
    assert_error(search_issues("--jql", "project = PAY"), "AUTH")


def test_issue_view_is_same_on_both_deployments(site):
    def to_native(text):
        return from_markdown(text, site.select_variant("adf", "wiki"))

    printed = "com.example.Sprint@1f[id=4,rapidViewId=7,state=ACTIVE,name=S 1, EU,startDate=<null>]"
    blocker = {
        "key": "PAY-3",
        "fields": {"summary": "Ledger", "status": build_status("Open", "new")},
    }
    blocks = {"name": "Blocks", "inward": "is blocked by", "outward": "blocks"}
    issue = build_issue(
        site,
        reporter=build_user("lee", "Lee", site.is_cloud),
        labels=["money"],
        created=TIMESTAMP,
        description=to_native("Seen on **staging**."),
        components=[],
        fixVersions=[build_named_entity("2.1", "version")],
        timetracking={},
        issuelinks=[{"id": "9", "type": blocks, "inwardIssue": blocker}],
        subtasks=[{"id": "4", "key": "PAY-4", "fields": {}}],
        customfield_1=0.0,
        customfield_2=None,
        customfield_3={"value": "EU", "child": {"value": "Oslo"}},
        customfield_4=to_native("*note*"),
        customfield_5="*star*",
        customfield_7=[site.select_variant({"id": 4, "name": "S 1, EU"}, printed)],
        customfield_10="0|i0001z:",
        customfield_99="not the status",
        **site.select_variant({"parent": {"id": "2", "key": "PAY-2"}}, {"customfield_6": "PAY-2"}),
    )
    issue["names"] = {field["id"]: field["name"] for field in FIELDS} | {"customfield_99": "Status"}
    issue["schema"] = {field["id"]: field["schema"] for field in FIELDS}
    site.add_route("GET /issue/PAY-1$", issue)

    link = {"type": "is blocked by", "key": "PAY-3", "summary": "Ledger", "status": "Open"}
    assert assert_success(call_cli("jira", "issue", "get", "PAY-1")) == ROW | {
        "url": f"{site.server.url}/browse/PAY-1",
        "reporter": "Lee",
        "labels": ["money"],
        "created": TIMESTAMP,
        "fixVersions": ["2.1"],
        "parent": "PAY-2",
        "subtasks": ["PAY-4"],
        "links": [{"id": "9", **link}],
        "description": "Seen on **staging**.",
        "Story Points": 0,
        "Site": "EU>Oslo",
        "Notes": "*note*",
        "Code name": "*star*",
        "Sprint": ["S 1, EU"],
        "customfield_99": "not the status",
    }
    assert len(site.server.requests) == 1
    assert (
        assert_success(call_cli("jira", "issue", "get", "PAY-1", "--fields", "parent"))["parent"]
        == "PAY-2"
    )
    assert assert_success(call_cli("jira", "issue", "get", "PAY-1", "--raw")) == issue
    native = assert_success(
        call_cli("jira", "issue", "get", "PAY-1", "--format", site.select_variant("adf", "wiki"))
    )
    assert native["description"] == issue["fields"]["description"]


def build_status_change(time, old, new):
    item = {"field": "status", "fromString": old, "toString": new}
    return {"created": f"2026-03-{time}:00.000+0000", "items": [item]}


def test_time_in_status_reads_complete_history(site):
    changes = [
        build_status_change("02T10:15", "Open", "Doing"),
        build_status_change("02T12:45", "Doing", "Open"),
        build_status_change("03T12:45", "Open", "Done"),
    ]
    changelog = {"total": 3, "histories": site.select_variant(changes[:0:-1], changes)}
    issue = build_issue(site, created=TIMESTAMP, status=build_status("Done", "done")) | {
        "changelog": changelog
    }
    site.add_route("GET /issue/PAY-1$", issue)
    site.add_route("GET /changelog$", {"values": changes, "total": 3})

    assert assert_success(call_cli("jira", "issue", "time-in-status", "PAY-1")) == {
        "status": "Done",
        "since": changes[-1]["created"],
        "statuses": [
            {"status": "Open", "hours": 25, "visits": 2},
            {"status": "Doing", "hours": 2.5, "visits": 1},
            {"status": "Done", "hours": 0, "visits": 1},
        ],
    }
    history = assert_success(call_cli("jira", "issue", "history", "PAY-1"))
    assert history[0]["changes"] == [{"field": "status", "from": "Open", "to": "Doing"}]


def test_time_in_unfinished_status_runs_until_now(site):
    site.add_route("GET /issue/PAY-1$", build_issue(site, created="2020-01-01T00:00:00.000+0000"))
    [stay] = assert_success(call_cli("jira", "issue", "time-in-status", "PAY-1"))["statuses"]
    assert stay["hours"] > 5 * 365 * 24


@pytest.mark.parametrize("flags", [["--project", "PAY", "--type", "bug"], ["--key", "PAY-1"]])
def test_settable_fields_include_options(site, flags):
    assert assert_success(call_cli("jira", "issue", "fields", *flags)) == [
        {
            "id": "customfield_2",
            "name": "Tier",
            "type": "option",
            "required": True,
            "options": ["Gold"],
        }
    ]


def test_fields_are_listed_by_part_of_their_name(site):
    rows = assert_success(call_cli("jira", "field", "list", "--query", "RE"))
    assert [(row["name"], row["type"]) for row in rows] == [
        ("Reviewers", "user[]"),
        ("Regions, main", "option[]"),
    ]


def test_transitions_list_required_fields(site):
    assert assert_success(call_cli("jira", "issue", "transitions", "PAY-1")) == [
        {"id": "11", "name": "Start Progress", "to": "In Progress", "requires": []},
        {"id": "31", "name": "Resolve", "to": "Done", "requires": ["Tier"]},
    ]


def test_development_requests_only_nonempty_sections(site):
    result = assert_success(call_cli("jira", "issue", "development", "PAY-1"))
    assert [pull_request["title"] for pull_request in result.pop("pullRequests")] == ["Round up"]
    assert result == {"branches": [], "commits": []}
    assert len(site.server.requests) == 3


def test_download_saves_attachment_bytes(site, workspace):
    saved = assert_success(call_cli("jira", "issue", "download", "10000"))
    assert (workspace / saved["file"]).read_bytes() == b"a trace\n"


def test_backlog_rows_match_search_rows(site):
    site.add_route("GET /board/7/backlog$", {"issues": [build_issue(site)], "total": 1})
    assert assert_success(call_cli("jira", "board", "issues", "--board", 7, "--backlog")) == [ROW]
