"""Responses whose status code is misleading: empty, partial, anonymous or unfinished results."""

import pytest

from tests.support.interfaces import (
    assert_error,
    assert_success,
    get_warning_codes,
    list_files,
    run_command_line,
)
from tests.support.loopback import Reply
from tests.vendors import jira

site = jira.site

ON_CLOUD = pytest.mark.parametrize("site", ["cloud"], indirect=True)
ON_DATA_CENTER = pytest.mark.parametrize("site", ["server"], indirect=True)

NO_ISSUES = {"issues": [], "isLast": True}
ONE_ISSUE = {"issues": [jira.ISSUE], "isLast": True, "total": 1}
UNKNOWN_PROJECT = "The value 'PYA' does not exist for the field 'project'."


def serve_jql_validation(site, **messages):
    site.add_route("POST /jql/parse$", {"queries": [{"query": "q", **messages}]})


@ON_CLOUD
def test_search_in_an_unknown_project_is_not_found(site):
    site.add_route("POST /search", NO_ISSUES)
    site.add_route("GET /project/(PYA|Payments)$", Reply({}, 404))
    site.add_route(
        "GET /project/search$", {"values": [{"key": "PAY", "name": "Payments"}], "total": 1}
    )
    assert (
        "PYA"
        in assert_error(run_command_line("jira issue search --project PYA --text x"), "NOT_FOUND")[
            "message"
        ]
    )
    for project in ("PAY", "Payments"):
        assert (
            assert_success(run_command_line(f"jira issue search --project {project} --text x"))
            == []
        )


@ON_CLOUD
@pytest.mark.parametrize("command", ["issue search", "board issues --board 7", "sprint issues 4"])
@pytest.mark.parametrize(
    ("messages", "expected_code"),
    [
        ({"errors": [UNKNOWN_PROJECT]}, "NOT_FOUND"),
        ({"warnings": [UNKNOWN_PROJECT]}, "NOT_FOUND"),
        ({"errors": ["Field 'staus' does not exist."]}, "INVALID_INPUT"),
    ],
)
def test_invalid_jql_is_not_an_empty_list(site, command, messages, expected_code):
    site.add_route("POST /search", NO_ISSUES)
    site.add_route("GET /issue$", NO_ISSUES)
    assert assert_success(run_command_line(f"jira {command} --jql q")) == []
    serve_jql_validation(site, **messages)
    assert_error(run_command_line(f"jira {command} --jql q"), expected_code)


@ON_CLOUD
def test_invalid_alternative_in_jql_is_a_warning(site):
    site.add_route("POST /search", ONE_ISSUE)
    serve_jql_validation(site, errors=[UNKNOWN_PROJECT])
    envelope = run_command_line("jira issue search --jql 'project in (PAY, PYA)'")
    assert (len(assert_success(envelope)), get_warning_codes(envelope)) == (1, ["JQL_WARNING"])


@ON_CLOUD
def test_empty_search_that_cannot_be_validated_has_a_warning(site):
    site.add_route("POST /search", NO_ISSUES)
    site.add_route(
        "POST /jql/parse$", Reply({"message": "Unauthorized; scope does not match"}, 401)
    )
    envelope = run_command_line("jira issue search --jql q")
    assert (assert_success(envelope), get_warning_codes(envelope)) == ([], ["UNVERIFIED"])


@ON_DATA_CENTER
def test_data_center_search_warning_is_reported(site):
    messages = {"warningMessages": ["The value 'x' does not exist for the field 'assignee'."]}
    site.add_route("POST /search", {"issues": [], "total": 0} | messages)
    assert_error(run_command_line("jira issue search --jql q"), "NOT_FOUND")
    site.add_route("POST /search", ONE_ISSUE | messages)
    assert get_warning_codes(run_command_line("jira issue search --jql q")) == ["JQL_WARNING"]


@pytest.mark.parametrize(
    ("site", "command", "route", "response"),
    [
        ("cloud", "issue search --jql q", "POST /search", ONE_ISSUE | {"warnings": [{}]}),
        ("cloud", "issue watchers PAY-1", "GET /watchers$", {"watchCount": 3, "watchers": []}),
        ("server", "issue watchers PAY-1", "GET /watchers$", {"watchCount": 3, "watchers": []}),
        ("server", "user search k", "GET /user/search$", [{"name": f"k{n}"} for n in range(100)]),
        ("server", "issue development PAY-1", "GET /detail$", {"detail": [], "errors": ["Down"]}),
        (
            "cloud",
            "issue development PAY-1",
            "GET /summary$",
            {"summary": {"branch": {"overall": {"count": 2}, "byInstanceType": {}}}},
        ),
        (
            "cloud",
            "issue get PAY-1 --fields worklog",
            "GET /issue/PAY-1$",
            {"key": "PAY-1", "fields": {"worklog": {"total": 21, "worklogs": [{"id": "1"}]}}},
        ),
    ],
    indirect=["site"],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_partial_result_has_a_warning(site, command, route, response):
    site.add_route("GET /field$", [{"id": "worklog", "name": "Log Work"}])
    site.add_route(route, response)
    assert get_warning_codes(run_command_line(f"jira {command}")) == ["INCOMPLETE"]


@ON_CLOUD
@pytest.mark.parametrize(
    "command", ["user search kim", "issue assign PAY-1 --assignee kim --allow-write"]
)
def test_user_search_without_the_permission_is_not_an_empty_list(site, command):
    site.add_route("GET /user/search$", [])
    site.add_route(
        "GET /mypermissions$", {"permissions": {"USER_PICKER": {"havePermission": False}}}
    )
    assert "Browse users" in assert_error(run_command_line(f"jira {command}"), "AUTH")["message"]


@ON_DATA_CENTER
@pytest.mark.parametrize(("body", "status"), [([], 200), ({"errorMessages": ["Missing."]}, 404)])
def test_request_served_as_anonymous_names_the_token(site, body, status):
    site.add_route("GET /project$", Reply(body, status, {"X-AUSERNAME": "anonymous"}))
    site.add_route("GET /myself$", Reply({}, 401))
    assert "token" in assert_error(run_command_line("jira project list"), "AUTH")["message"]


LOGIN_PAGE = b"<html><title>Log in</title></html>"
HTML = {"Content-Type": "text/html"}


@pytest.mark.parametrize("is_chunked", [False, True])
@pytest.mark.parametrize("name", ["report.pdf", "report.html"])
def test_login_page_is_not_saved_as_an_attachment(site, workspace, name, is_chunked):
    link = f"https://jira.example.com/secure/attachment/1/{name}"
    site.add_route("GET /attachment/1$", {"filename": name, "size": 52_000, "content": link})
    body = iter([LOGIN_PAGE]) if is_chunked else LOGIN_PAGE
    site.add_route("GET /secure/attachment/|/attachment/content/", Reply(body, headers=HTML))
    assert_error(run_command_line("jira issue download 1"), "AUTH")
    assert list_files(workspace) == []


def test_truncated_attachment_is_not_saved(site, workspace):
    site.add_route("GET /secure/attachment/|/attachment/content/", Reply(iter([b"a tr"])))
    assert "8 bytes" in assert_error(run_command_line("jira issue download 1"), "HTTP")["message"]
    assert list_files(workspace) == []


INTERNAL_PROPERTY = {"key": "sd.public.comment", "value": {"internal": True}}


def build_comment(site, request, *, is_internal):
    if site.is_cloud:
        return {"id": "1", "jsdPublic": not is_internal}
    has_property = is_internal and request.query.get("expand") == "properties"
    return {"id": "1", "properties": [INTERNAL_PROPERTY]} if has_property else {"id": "1"}


def serve_comments(site):
    site.add_route(
        "GET /comment$",
        lambda request: {
            "comments": [build_comment(site, request, is_internal=flag) for flag in (True, False)],
            "total": 2,
        },
    )


def test_internal_note_is_marked(site):
    serve_comments(site)
    rows = assert_success(run_command_line("jira issue comments PAY-1"))
    assert [row.get("internal") for row in rows] == [True, False]


def test_embedded_comments_are_complete_and_marked(site):
    serve_comments(site)
    embedded_comments = {
        "total": 2,
        "comments": site.select_variant([{"id": "1"}], [{"id": "1"}] * 2),
    }
    fields = {"comment": embedded_comments, "project": {"projectTypeKey": "service_desk"}}
    site.add_route("GET /field$", [{"id": "comment", "name": "Comment"}])
    site.add_route("GET /issue/PAY-1$", {"key": "PAY-1", "fields": fields})
    comments = assert_success(run_command_line("jira issue get PAY-1 --fields comment"))["comment"]
    assert [comment.get("internal") for comment in comments] == [True, False]


def test_edited_internal_note_stays_internal(site):
    site.add_route(
        "GET /comment/1$", lambda request: build_comment(site, request, is_internal=True)
    )
    assert_success(run_command_line("jira comment update PAY-1 1 --body new --allow-write"))
    assert site.written_body.get("properties") == [INTERNAL_PROPERTY]


EDITOR_STATE = {
    "hasEpicLinkFieldDependency": False,
    "showField": False,
    "nonEditableReason": {"reason": "PLUGIN_LICENSE_ERROR", "message": "Needs another plan."},
}


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (EDITOR_STATE, None),
        (EDITOR_STATE | {"data": {"id": 7, "key": "PAY-7"}}, "PAY-7"),
        ({"errorMessage": "No such service desk.", "i18nErrorMessage": {"i18nKey": "k"}}, None),
    ],
)
def test_notice_in_a_field_is_not_data(site, value, expected):
    field = jira.build_custom_field(18, "Parent Link", "any", "jpo-custom-field-parent")
    site.add_route("GET /field$", [field])
    issue = {"key": "PAY-1", "fields": {field["id"]: value}, "names": {field["id"]: field["name"]}}
    site.add_route("GET /issue/PAY-1$", issue)
    assert assert_success(run_command_line("jira issue get PAY-1")).get("Parent Link") == expected
    assert (
        assert_success(run_command_line("jira issue get PAY-1 --fields 'Parent Link'"))[
            "Parent Link"
        ]
        == expected
    )


def test_translated_status_is_counted_once(site):
    items = [{"field": "status", "from": "3", "fromString": "Done"}]
    changelog = {"total": 1, "histories": [{"created": jira.TIMESTAMP, "items": items}]}
    fields = {"created": jira.TIMESTAMP, "status": jira.build_status("Fertig", "done")}
    site.add_route("GET /issue/PAY-1$", {"key": "PAY-1", "fields": fields, "changelog": changelog})
    [row] = assert_success(run_command_line("jira issue time-in-status PAY-1"))["statuses"]
    assert (row["status"], row["visits"]) == ("Fertig", 2)


def test_issue_without_the_attachment_field_has_none(site):
    site.add_route("GET /issue/PAY-1$", {"id": "1", "key": "PAY-1"})
    assert assert_success(run_command_line("jira issue attachments PAY-1")) == []


@ON_CLOUD
def test_dates_of_a_closed_sprint_are_rejected(site):
    site.add_route("GET /sprint/42$", {"id": 42, "state": "closed"})
    assert_error(
        run_command_line("jira sprint update 42 --end 2026-03-13T17:00Z --allow-write"), "CONFLICT"
    )
    assert site.writes == []
    assert_success(run_command_line("jira sprint update 42 --name N --allow-write"))


MOVE = "jira issue move PAY-1 --project OPS --type Bug --allow-write"


def serve_task(site, *states):
    tasks = iter([{"taskId": "10641"} | state for state in states])
    site.add_route("GET /bulk/queue/10641$", lambda request: next(tasks))


@ON_CLOUD
def test_move_waits_for_its_task_and_returns_the_new_key(site):
    serve_task(site, {"status": "RUNNING"}, {"status": "COMPLETE"})
    site.add_route("GET /issue/PAY-1$", {"id": "1", "key": "OPS-7"})
    assert assert_success(run_command_line(MOVE)).get("key") == "OPS-7"


@ON_CLOUD
@pytest.mark.parametrize(
    ("state", "expected_text"),
    [
        ({"status": "DEAD"}, "DEAD"),
        ({"status": "COMPLETE", "invalidOrInaccessibleIssueCount": 1}, "check the keys"),
        ({"status": "COMPLETE", "failedAccessibleIssues": {"1": ["No team."]}}, "No team."),
    ],
)
def test_failed_move_is_an_error(site, state, expected_text):
    serve_task(site, state)
    assert expected_text in assert_error(run_command_line(MOVE), "HTTP")["message"]


@ON_CLOUD
@pytest.mark.parametrize("status", ["COMPLETE", "CANCELLED"])
def test_move_that_leaves_a_subtask_is_a_partial_write(site, status):
    failures = {"failedAccessibleIssues": {"2": ["No."]}} if status == "COMPLETE" else {}
    serve_task(site, {"status": status, "processedAccessibleIssues": [1]} | failures)
    assert assert_error(run_command_line(MOVE), "PARTIAL_WRITE")["details"]["completed"] == [
        {"id": "1"}
    ]


@ON_CLOUD
def test_unfinished_move_is_pending(site, monkeypatch):
    monkeypatch.setenv("TOIL_TIMEOUT", "1")
    site.add_route("GET /bulk/queue/10641$", {"taskId": "10641", "status": "ENQUEUED"})
    envelope = run_command_line(MOVE)
    assert get_warning_codes(envelope) == ["NOT_READY"]
    assert assert_success(envelope).keys() == {"taskId", "progress", "pending"}


def test_401_for_a_missing_scope_is_not_a_bad_token(site):
    site.add_route("GET .", Reply({"message": "Unauthorized; scope does not match"}, 401))
    failure = assert_error(run_command_line("jira issue get PAY-1"), "AUTH")
    assert failure["details"] == {"status": 401, "reason": "missing scope"}
    assert "lacks a scope" in failure["fix"]
