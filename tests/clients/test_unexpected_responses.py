"""2xx responses that are not the resource, are not finished, or are one page of several."""

import json
import tracemalloc

import pytest

import toil
from tests.support.interfaces import (
    TOKEN,
    assert_error,
    assert_success,
    call_cli,
    get_warning_codes,
    list_files,
    run_command_line,
)
from tests.support.loopback import LoopbackServer, Reply, route_request

HTML = {"Content-Type": "text/html"}
LOGIN_PAGE = Reply(b'<html><form><input type="password"></form></html>', headers=HTML)


def test_error_body_instead_of_pull_request_is_error(server, connect):
    connect("gitea", server.url)
    server.response = {"message": "maintenance"}
    message = assert_error(run_command_line("gitea pr get 7 --repo a/b"), "HTTP")["message"]
    assert "Expected an object" in message
    assert "maintenance" in message


def test_absent_rows_key_is_an_error(dock):
    dock.response = {"data": {"boats": [{"id": 1}]}}
    message = assert_error(run_command_line("dock boat list"), "HTTP")["message"]
    assert "`boats`" in message
    assert "an object with data" in message


@pytest.mark.parametrize("response", [{"boats": None}, {"total": 0}, Reply(status=204)])
def test_empty_list_has_several_forms(dock, response):
    dock.response = response
    assert assert_success(run_command_line("dock boat list")) == []


@pytest.mark.parametrize(
    "response",
    [
        Reply(b"<h1>Blocked</h1>", 403, HTML),
        Reply({"message": "Forbidden"}, 403),
        Reply({"message": "Your IP address is not allowed"}, 403),
    ],
)
def test_firewall_does_not_validate_a_token(dock, response):
    dock.response = response
    envelope = run_command_line("connections test dock")
    assert "not verified" in assert_error(envelope, "AUTH")["message"]


@pytest.mark.parametrize(
    ("response", "code"), [(LOGIN_PAGE, "AUTH"), (Reply(b"%PDF-1.7 and no more"), "HTTP")]
)
@pytest.mark.parametrize("name", ["report.pdf", "report.html"])
def test_download_that_contradicts_its_metadata_is_not_saved(
    server, connect, workspace, response, code, name
):
    connect("jira", server.url, deployment="server")
    link = f"{server.url}/secure/attachment/1/{name}"
    server.queue_responses({"filename": name, "size": 52_000, "content": link}, response)
    assert_error(run_command_line("jira issue download 1"), code)
    assert list_files(workspace) == []


def test_attached_web_page_is_saved(dock, workspace):
    dock.response = Reply(
        LOGIN_PAGE.body, headers=HTML | {"Content-Disposition": "attachment; filename=a.html"}
    )
    assert_success(run_command_line("dock boat download 1"))
    assert list_files(workspace) == ["downloads/a.html"]


def test_accepted_read_warns_not_ready(server, connect):
    connect("github", server.url, deployment="server")
    server.response = Reply({}, 202)
    envelope = run_command_line("github api read /repos/a/b/stats/contributors")
    assert (assert_success(envelope), get_warning_codes(envelope)) == (
        {"pending": True},
        ["NOT_READY"],
    )
    assert "not ready" in envelope["meta"]["warnings"][0]["message"]


def test_accepted_list_is_not_an_empty_list(dock):
    dock.response = Reply([], 202)
    assert "not ready" in assert_error(run_command_line("dock list whole"), "HTTP")["message"]


def test_wait_continues_past_an_accepted_read(dock):
    dock.queue_responses(Reply({}, 202), {"id": 1})
    envelope = run_command_line("wait --until '!title' --interval 1s -- dock boat get 1")
    assert assert_success(envelope)["id"] == 1


def test_accepted_write_reports_no_outcome(dock):
    dock.response = Reply(b"", 202, {"Location": "/tasks/5"})
    envelope = run_command_line("dock boat create --title T --allow-write")
    assert assert_success(envelope) == {"pending": True}
    assert "/tasks/5" in envelope["meta"]["warnings"][0]["message"]


ROWS = [{"id": number} for number in range(30)]


@pytest.mark.parametrize(
    ("area", "path", "response"),
    [
        ("jira", "/rest/api/2/search", {"startAt": 0, "total": 120, "issues": ROWS}),
        ("gitea", "/notifications", Reply(ROWS, headers={"X-Total-Count": 192})),
        ("dock", "/boats", {"boats": ROWS, "nextPageToken": "b"}),
        ("dock", "/boats", {"boats": ROWS, "isLastPage": False}),
        ("dock", "/boats", {"boats": ROWS, "has_more": True}),
        ("dock", "/boats", {"boats": [], "metadata": {"continue": "b"}}),
        (
            "dock",
            "/boats",
            {"boats": ROWS, "paging": {"pageIndex": 2, "pageSize": 30, "total": 61}},
        ),
        ("dock", "/boats", {"hits": {"total": {"value": 31}, "hits": ROWS}}),
        ("dock", "/boats", Reply({"value": ROWS}, headers={"x-ms-continuationtoken": "b"})),
        ("dock", "/boats", {"children": {"values": ROWS, "isLastPage": False}}),
        ("dock", "/boats", {"boats": ROWS, "page": 1, "total_pages": 5}),
        ("dock", "/boats", {"boats": ROWS, "count": 50}),
        ("dock", "/boats", {"id": "q1", "boats": ROWS, "has_more": True}),
        ("dock", "/boats", Reply({"boats": ROWS}, headers={"Content-Range": "0-29/50"})),
        ("dock", "/boats?size=30", {"boats": ROWS}),
    ],
)
def test_api_read_warns_of_remaining_rows(dock, connect, area, path, response):
    connect(area, dock.url, deployment="server")
    dock.response = response
    assert get_warning_codes(call_cli(area, "api", "read", path)) == ["PARTIAL"]


@pytest.mark.parametrize(
    "response",
    [
        {"boats": ROWS, "startAt": 90, "total": 120},
        {"boats": ROWS, "next": None, "paging": {"pageIndex": 2, "pageSize": 30, "total": 60}},
        {"currency": "EUR", "total": 4999, "lines": ROWS},
        {"count": 30, "value": ROWS},
        {"id": 7, "total": 4999, "items": ROWS},
        Reply({"boats": ROWS}, headers={"Link": '</boats?c=1>; rel="next"; results="false"'}),
    ],
)
def test_api_read_of_the_last_page_has_no_warning(dock, response):
    dock.response = response
    assert get_warning_codes(run_command_line("dock api read /boats")) == []


def test_list_without_a_paging_rule_does_not_claim_to_be_complete(dock):
    dock.response = Reply(ROWS[:5], headers={"X-Total-Count": 9})
    envelope = run_command_line("dock list whole --all")
    assert (get_warning_codes(envelope), envelope["meta"]["page"]) == (
        ["INCOMPLETE"],
        {"nextCursor": None},
    )


@pytest.mark.parametrize(
    ("flags", "row_count"), [("", 120), ("--limit 40", 40), ("--select [].key", 120)]
)
def test_summary_file_has_every_row(server, connect, workspace, flags, row_count):
    def search_issues(request):
        start, size = request.json["startAt"], request.json["maxResults"]
        issues = [{"key": f"PAY-{number}"} for number in range(120)]
        return {"total": 120, "issues": issues[start : start + size]}

    connect("jira", server.url, deployment="server")
    server.response = search_issues
    assert_success(run_command_line(f"jira issue search --jql x --summary-file all.json {flags}"))
    assert len(json.loads((workspace / "all.json").read_text())) == row_count


@pytest.mark.parametrize(
    "command",
    ["dock boat log 1", "gitea run logs 31 --repo a/b", "kubernetes pod logs api --namespace pay"],
)
def test_log_tail_uses_constant_memory(dock, connect, command):
    connect(command.split()[0], dock.url)
    block = f"a line of the log, with {TOKEN} in it\n".encode() * 1000
    dock.response = lambda request: (
        Reply(iter([*[block] * 700, b"last\n"])) if "/log" in request.path else None
    )
    assert_success(run_command_line(f"{command} --tail 1"))  # loads the modules
    tracemalloc.start()
    try:
        text = assert_success(run_command_line(f"{command} --tail 2"))
        peak_bytes = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert text == "a line of the log, with (hidden by toil) in it\nlast\n"
    assert peak_bytes < 5_000_000


def test_typed_client_warns_of_an_incomplete_list(server, connect):
    from toil_generated.gitea import issue

    connect("gitea", server.url)
    server.response = Reply([{"number": 1}], headers={"X-Total-Count": 3})
    with pytest.warns(UserWarning, match="INCOMPLETE: .* 1 of the 3 rows"):
        assert len(list(issue.issue_list_issues(toil.connect("gitea"), "a", "b"))) == 1


ERROR_BODIES = [
    {"error": "unavailable", "requestId": "1", "error_tag": "DOWN", "http_code": 503},
    {"success": False},
    {"message": "Scheduled maintenance"},
    {"id": "unauthorized", "message": "Unable to authenticate you"},
    {"kind": "Status", "metadata": {}, "status": "Failure", "message": "timeout", "code": 500},
    {"status": "maintenance"},
]


@pytest.mark.parametrize("body", ERROR_BODIES)
@pytest.mark.parametrize(
    "command",
    [
        "jira issue get PAY-1",
        "kubernetes pod get p --namespace d",
        "confluence page get 1",
        "gitea api read /repos/a/b/issues/1",
        "gitea issue comment 1 --repo a/b --body B --allow-write",
    ],
)
def test_error_body_is_recognized_in_any_form(server, connect, command, body):
    connect(command.split()[0], server.url, deployment="server")
    server.response = body
    assert_error(run_command_line(command), "HTTP")


@pytest.mark.parametrize("body", ERROR_BODIES[:3])
@pytest.mark.parametrize(
    "command", ["jira issue delete PAY-1 --allow-write", "github pr diff 1 --repo a/b --grep x"]
)
def test_error_body_is_recognized_without_a_schema(server, connect, command, body):
    connect(command.split()[0], server.url, deployment="server")
    server.response = body
    assert_error(run_command_line(command), "HTTP")


@pytest.mark.parametrize(
    "body",
    [
        {"success": True, "message": "Moved to the trash"},
        {"message": "Annotation patched"},
        {"message": "Maintenance window created"},
        {"status": "failed", "error": "Out of memory"},
        {"id": 7, "error": "Out of memory"},
        {"message": "Welcome", "title": "Shop"},
    ],
)
def test_message_of_a_success_or_a_task_is_a_result(dock, body):
    dock.response = body
    envelope = run_command_line("dock boat touch 1 --allow-write")
    assert (assert_success(envelope), get_warning_codes(envelope)) == (body, [])


@pytest.mark.parametrize(
    "body",
    [
        {"boats": None, "errorMessages": ["Search is unavailable"]},
        {"boats": None, "message": "Server Error"},
        {"boats": [], "errors": [{"msg": "A shard failed"}]},
    ],
)
def test_empty_list_beside_an_error_is_an_error(dock, body):
    dock.response = body
    assert_error(run_command_line("dock boat list"), "HTTP")


def test_filter_does_not_hide_an_error_row(dock):
    dock.queue_responses([{"message": "Session expired", "errorCode": "INVALID_SESSION"}], [])
    assert_error(run_command_line("dock list kept"), "HTTP")


@pytest.mark.parametrize("command", ["boat download 1", "boat log 1", "api read /boats/1"])
def test_redirect_to_a_login_page_with_an_html_name_is_auth(dock, workspace, command):
    with LoopbackServer() as portal:
        portal.response = LOGIN_PAGE
        location = portal.url.replace("127.0.0.1", "localhost") + "/portal/index.html"
        dock.response = Reply(b"", 302, {"Location": location})
        assert_error(run_command_line(f"dock {command}"), "AUTH")
    assert list_files(workspace) == []


def test_error_body_of_a_download_is_masked_before_it_is_truncated(dock):
    dock.response = {"message": f"Invalid {'x' * 182} {TOKEN}"}
    assert TOKEN[:8] not in str(assert_error(run_command_line("dock boat download 1"), "HTTP"))


@pytest.mark.parametrize("evidence", [{"has_more": True}, {"total": 50, "nextCursor": "b"}])
def test_cursor_list_that_ends_early_is_incomplete(dock, evidence):
    dock.response = {"boats": ROWS} | evidence
    assert get_warning_codes(run_command_line("dock list token --all")) == ["INCOMPLETE"]


def test_search_by_post_warns_of_remaining_rows(dock):
    dock.response = {"boats": ROWS, "total": 120}
    assert get_warning_codes(run_command_line("dock api write /boats --allow-write")) == ["PARTIAL"]


def test_typed_client_checks_its_token_each_time(server, connect):
    from toil_generated.jira.server import project

    connect("jira", server.url, deployment="server")
    responses = {
        "GET /myself": {"name": "kim", "displayName": "Kim"},
        "GET /": Reply([], headers={"X-AUSERNAME": "anonymous"}),
    }
    server.response = lambda request: route_request(request, responses)
    client = toil.connect("jira")
    assert list(project.get_all_projects(client)) == []
    responses["GET /myself"] = Reply({}, 401)
    with pytest.raises(toil.ToilError, match="AUTH"):
        list(project.get_all_projects(client))


def test_failed_resource_is_not_an_error(dock):
    failed = {"id": 7, "status": "failed", "error": "Out of memory", "message": "It failed."}
    dock.response = failed
    assert assert_success(run_command_line("dock boat get 7"))["id"] == 7
    dock.response = {"boats": [failed], "total": 1}
    assert assert_success(run_command_line("dock boat list --select [].id")) == [7]
