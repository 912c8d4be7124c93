"""Azure DevOps responses whose status or content alone would give a wrong result."""

import pytest

from tests.support.interfaces import (
    assert_error,
    assert_success,
    get_warning_codes,
    run_command_line,
)
from tests.support.loopback import Reply, route_request
from tests.vendors.ado import CHANGE, RESPONSES, wrap_rows

REPRO_STEPS = "Microsoft.VSTS.TCM.ReproSteps"
QUEUED_MERGE = {
    "pullRequestId": 7,
    "status": "active",
    "mergeStatus": "queued",
    "lastMergeCommit": {"commitId": "trial"},
}


@pytest.fixture
def serve(server, connect):
    def set_routes(routes, latest_version="7.1"):
        def build_response(request):
            version = request.query["api-version"][:3]
            if version <= latest_version:
                return route_request(request, routes, RESPONSES)
            message = (
                f"The requested REST API version of {version} is out of range for this server. "
                f"The latest REST API version this server supports is {latest_version}."
            )
            return Reply({"message": message, "typeKey": "VssVersionOutOfRangeException"}, 400)

        server.response = build_response

    connect("ado", f"{server.url}/acme")
    return set_routes


def run_read(command):
    return run_command_line(f"ado {command} --repo Pay/api")


def run_write(command):
    return run_read(f"{command} --allow-write")


def build_item(item_type="Bug", state="Active", **fields):
    return {"id": 12, "fields": {"System.WorkItemType": item_type, "System.State": state, **fields}}


def build_type(name, **categories):
    states = [{"name": state, "category": category} for state, category in categories.items()]
    return {"name": name, "states": states}


@pytest.mark.parametrize(
    ("command", "expected_versions"),
    [
        ("issue get 12 --repo Pay", ["7.1", "7.0", "7.0"]),
        ("issue comments 12 --repo Pay", ["7.1-preview.4", "7.0-preview.3"]),
        ("issue create --title T --repo Pay --allow-write", ["7.1", "7.0"]),
        ("pr checks 7 --repo Pay/api", ["7.1", "7.0", "7.0-preview.1", "7.0"]),
        ("api read /_apis/git/repositories", ["7.1", "7.0"]),
    ],
)
def test_server_2022_gets_version_7_0(serve, server, command, expected_versions):
    serve({"GET /comments$": {"comments": [], "totalCount": 0}}, latest_version="7.0")
    assert_success(run_command_line(f"ado {command}"))
    assert [request.query["api-version"] for request in server.requests] == expected_versions


def test_older_server_or_newer_filter_is_unsupported(serve):
    serve({}, latest_version="6.0")
    assert "Server 2022" in assert_error(run_read("pr list"), "UNSUPPORTED")["fix"]
    serve({}, latest_version="7.0")
    command = "ado api read /Pay/_apis/git/pullrequests --query searchCriteria.minTime=2026-01-01"
    assert "minTime" in assert_error(run_command_line(command), "UNSUPPORTED")["message"]


@pytest.mark.parametrize(
    ("state", "expected_ids"),
    [("success", [1]), ("failure", [2, 3]), ("running", [4, 5]), ("queued", [6, 7])],
)
def test_run_states_and_their_filters_agree(serve, state, expected_ids):
    outcomes = [
        ("completed", "succeeded"),
        ("completed", "partiallySucceeded"),
        ("completed", "failed"),
        ("inProgress", "none"),
        ("cancelling", None),
        ("notStarted", None),
        ("postponed", None),
    ]

    def list_builds(request):
        filters = request.query
        return wrap_rows(
            *(
                {"id": build_id, "status": status, "result": result}
                for build_id, (status, result) in enumerate(outcomes, 1)
                if status in filters.get("statusFilter", status).split(",")
                if str(result) in filters.get("resultFilter", str(result)).split(",")
            )
        )

    serve({"GET /builds$": list_builds})
    rows = assert_success(run_read(f"run list --state {state}"))
    assert [(row["id"], row["state"]) for row in rows] == [(id, state) for id in expected_ids]


def test_logs_of_a_partial_success_are_those_of_the_job_with_issues(serve):
    jobs = [
        {"id": name, "type": "Job", "name": name, "result": result, "log": {"id": 5}}
        for name, result in (("Build", "succeeded"), ("Lint", "succeededWithIssues"))
    ]
    serve({"GET /timeline$": {"records": jobs}, "GET /logs/5$": Reply(b"boom\n")})
    assert assert_success(run_read("run logs 31")) == "==> Lint (failure) <==\nboom\n"


def test_merge_is_polled_to_its_result(serve, server):
    merged = QUEUED_MERGE | {"status": "completed", "lastMergeCommit": {"commitId": "c3"}}
    server.queue_responses(QUEUED_MERGE, QUEUED_MERGE, merged)
    envelope = run_write("pr merge 7 --sha abc")
    assert (assert_success(envelope), get_warning_codes(envelope)) == (
        {"merged": True, "sha": "c3"},
        [],
    )


def test_merge_that_fails_in_the_background_is_an_error(serve, server):
    server.queue_responses(QUEUED_MERGE, QUEUED_MERGE | {"mergeStatus": "conflicts"})
    assert "conflicts" in assert_error(run_write("pr merge 7 --sha abc"), "CONFLICT")["message"]


@pytest.mark.parametrize("status_response", [QUEUED_MERGE, Reply({"message": "No."}, 400)])
def test_unfinished_merge_is_pending(serve, server, monkeypatch, status_response):
    monkeypatch.setattr("toil.clients.polling.FIRST_INTERVAL_SECONDS", 3600)
    server.queue_responses(QUEUED_MERGE, status_response)
    envelope = run_write("pr merge 7 --sha abc")
    assert (assert_success(envelope), get_warning_codes(envelope)) == (
        {"pending": True},
        ["NOT_READY"],
    )


def test_rejected_review_comment_is_a_partial_write(serve):
    serve({"POST /threads$": Reply({"message": "Too long."}, 400)})
    failure = assert_error(run_write("pr review 7 --verdict approve --body why"), "PARTIAL_WRITE")
    assert failure["details"]["completed"][0]["step"] == "the approve verdict"
    assert failure["details"]["failed"][0]["step"] == "the comment"


@pytest.mark.parametrize(
    ("name", "field"), [("labels", "System.Tags"), ("assignees", "System.AssignedTo")]
)
def test_clear_empties_only_its_field(serve, server, name, field):
    fields = {"System.Tags": "a; b", "System.AssignedTo": {"uniqueName": "ana"}, REPRO_STEPS: "x"}
    serve({"GET /workitems/12$": build_item(**fields)})
    assert_success(run_write(f"issue update 12 --clear {name}"))
    assert server.requests[-1].json == [{"op": "replace", "path": f"/fields/{field}", "value": ""}]


def test_clearing_repro_steps_reports_the_remaining_description(serve, server):
    serve({"GET /workitems/12$": build_item(**{REPRO_STEPS: "x", "System.Description": "y"})})
    assert get_warning_codes(run_write("issue update 12 --clear body")) == ["BODY_REMAINS"]
    assert [operation["path"] for operation in server.requests[-1].json] == [
        f"/fields/{REPRO_STEPS}"
    ]


@pytest.mark.parametrize(("item_type", "expected_state"), [("Bug", "open"), ("Task", "closed")])
def test_state_category_depends_on_the_type(serve, server, item_type, expected_state):
    types = wrap_rows(
        build_type("Bug", Resolved="Resolved", Closed="Completed"),
        build_type("Task", Resolved="Completed"),
    )
    serve({"GET /workitemtypes$": types, "GET /workitems/12$": build_item(item_type, "Resolved")})
    assert assert_success(run_read("issue get 12"))["state"] == expected_state
    assert_success(run_read(f"issue list --state {expected_state}"))
    expected_clauses = {
        "open": "([System.State] NOT IN ('Closed') AND "
        "([System.WorkItemType] <> 'Task' OR [System.State] NOT IN ('Resolved')))",
        "closed": "([System.State] IN ('Closed') OR "
        "([System.WorkItemType] = 'Task' AND [System.State] IN ('Resolved')))",
    }
    assert f"AND {expected_clauses[expected_state]} ORDER" in server.requests[-2].json["query"]


def test_type_without_a_completed_state_cannot_be_closed(serve, server):
    serve({"GET /states$": wrap_rows({"name": "Active", "category": "InProgress"})})
    assert_error(run_write("issue update 12 --state closed --title T"), "UNSUPPORTED")
    assert {request.method for request in server.requests} == {"GET"}


def test_search_covers_repro_steps_where_the_process_has_them(serve, server):
    defect = build_type("Defect", Done="Completed") | {"fields": [{"referenceName": REPRO_STEPS}]}
    serve({"GET /workitemtypes$": wrap_rows(defect)})
    assert_success(run_read("issue search rounding"))
    assert f"[{REPRO_STEPS}] CONTAINS WORDS 'rounding'" in server.requests[-2].json["query"]


def test_unknown_type_is_not_an_empty_list(serve):
    serve({"POST /wiql$": {"workItems": []}})
    assert assert_success(run_read("issue list --type task")) == []
    assert "Task" in assert_error(run_read("issue list --type Tasks"), "NOT_FOUND")["fix"]


def test_delete_that_fails_inside_a_200_is_an_error(serve):
    serve({"DELETE /12$": {"id": 12, "code": 404, "message": "No permission."}})
    assert "No permission." in assert_error(run_write("issue delete 12"), "HTTP")["message"]


def test_token_that_is_served_as_anonymous_is_not_valid(serve):
    serve({"GET /connectionData$": {"authenticatedUser": {"providerDisplayName": "Anonymous"}}})
    assert_error(run_command_line("connections test"), "AUTH")


def test_401_with_a_valid_token_names_the_scope(serve):
    serve({"GET /builds$": Reply(b"", 401)})
    assert "lacks a scope" in assert_error(run_read("run list"), "AUTH")["fix"]
    serve({"GET .": Reply(b"", 401)})
    assert "new token" in assert_error(run_read("run list"), "AUTH")["fix"]


def test_truncated_commit_title_is_marked(serve):
    commits = [
        {"commitId": "1", "comment": comment, "commentTruncated": True}
        for comment in ("Round ha", "Round\n\nBecau")
    ]
    serve({"GET /commits$": wrap_rows(*commits)})
    assert [row["title"] for row in assert_success(run_read("commit list --limit 2"))] == [
        "Round ha…",
        "Round",
    ]


def test_submodule_is_not_listed_as_a_file(serve):
    serve({"GET /items$": wrap_rows({"path": "/lib", "gitObjectType": "commit"})})
    assert assert_success(run_read("file list"))[0]["type"] == "submodule"


def test_diff_without_a_long_files_lines_is_incomplete(serve):
    serve({"GET /changes$": {"changeEntries": [CHANGE]}, "GET /blobs/": Reply(b"a\n" * 20_001)})
    assert get_warning_codes(run_read("pr diff 7")) == ["INCOMPLETE"]
