"""Bitbucket responses whose status or content alone would give a wrong result."""

import pytest

from tests.support.interfaces import (
    assert_error,
    assert_success,
    get_warning_codes,
    run_command_line,
)
from tests.support.loopback import Reply, route_request
from tests.vendors.bitbucket import API, RESPONSES

AUTHENTICATED_HEADERS = {"X-AUSERNAME": "ana"}
MERGED = {"id": 7, "state": "MERGED", "merge_commit": {"hash": "c3"}}
TASK_URL = f"{API}/pullrequests/7/merge/task-status/t1"
MOVED_FILE = {
    "type": "MOVE",
    "path": {"components": ["src", "new.py"]},
    "srcPath": {"components": ["src", "old.py"]},
}


@pytest.fixture
def serve(server, connect):
    def set_routes(deployment, routes):
        connect("bitbucket", server.url, deployment=deployment)
        server.response = lambda request: route_request(request, routes, RESPONSES)

    return set_routes


def run_read(command):
    return run_command_line(f"bitbucket {command} --repo acme/pay")


def run_write(command):
    return run_read(f"{command} --allow-write")


def get_writes(server):
    return [request for request in server.requests if request.method != "GET"]


def build_page(*rows, **paging):
    return {"values": list(rows), "isLastPage": True, **paging}


def test_accepted_merge_is_polled_to_its_result(serve, server):
    serve("cloud", {})
    accepted = Reply(b"", 202, {"Location": TASK_URL})
    finished = {"task_status": "SUCCESS", "merge_result": MERGED}
    server.queue_responses(accepted, {"task_status": "PENDING"}, finished)
    envelope = run_write("pr merge 7")
    assert (assert_success(envelope), get_warning_codes(envelope)) == (
        {"merged": True, "sha": "c3"},
        [],
    )
    assert [request.method for request in server.requests] == ["POST", "GET", "GET"]


@pytest.mark.parametrize("status", [200, 400])
def test_failed_merge_task_is_an_error(serve, status):
    failure = Reply({"type": "error", "error": {"message": "It has conflicts."}}, status)
    serve("cloud", {"POST /merge$": Reply(b"", 202, {"Location": TASK_URL}), "GET /t1$": failure})
    assert "It has conflicts." in assert_error(run_write("pr merge 7"), "HTTP")["message"]


@pytest.mark.parametrize(
    "response",
    [
        Reply(b"", 202, {"Location": TASK_URL}),
        Reply("", 202),
        {"id": 7, "state": "OPEN", "queued": True},
    ],
)
def test_unfinished_merge_is_pending(serve, monkeypatch, response):
    monkeypatch.setattr("toil.clients.polling.FIRST_INTERVAL_SECONDS", 3600)
    serve("cloud", {"POST /merge$": response, "GET /t1$": {"task_status": "PENDING"}})
    envelope = run_write("pr merge 7")
    assert (assert_success(envelope), get_warning_codes(envelope)) == (
        {"pending": True},
        ["NOT_READY"],
    )


@pytest.mark.parametrize(
    ("file_count", "expected_count", "expected_warnings"),
    [(700, 700, []), (1200, 1000, ["INCOMPLETE"])],
)
def test_changed_files_are_complete_or_incomplete(
    serve, file_count, expected_count, expected_warnings
):
    def list_changes(request):
        row_count = min(int(request.query["limit"]), 1000, file_count)
        rows = ({"path": {"components": [str(index)]}} for index in range(row_count))
        return build_page(*rows, isLastPage=row_count == file_count, nextPageStart=None)

    serve("server", {"GET /changes$": list_changes})
    first = run_read("pr files 7")
    rest = run_read(f"pr files 7 --all --cursor '{first['meta']['page']['nextCursor'] or ''}'")
    assert [row["path"] for row in assert_success(first) + assert_success(rest)] == list(
        map(str, range(expected_count))
    )
    assert get_warning_codes(rest) == expected_warnings


@pytest.mark.parametrize("deployment", ["cloud", "server"])
def test_rejected_review_comment_is_a_partial_write(serve, deployment):
    serve(deployment, {"POST /comments$": Reply({"message": "Too long."}, 400)})
    envelope = run_write("pr review 7 --verdict request-changes --body why")
    failure = assert_error(envelope, "PARTIAL_WRITE")
    assert [write["step"] for write in failure["details"]["completed"]] == [
        "the request-changes verdict"
    ]
    assert [write["step"] for write in failure["details"]["failed"]] == ["the comment"]
    assert "--verdict set to comment" in failure["fix"]


@pytest.mark.parametrize("path", ["src/new.py", "src/old.py"])
def test_comment_on_a_renamed_file_sends_its_source_path(serve, server, path):
    def get_diff(request):
        # Without srcPath, the server sees a new file in which every line is added.
        added = [{"type": "ADDED", "lines": [{"source": 0, "destination": 4}]}]
        segments = [] if request.query.get("srcPath") == "src/old.py" else added
        return {"diffs": [{"hunks": [{"segments": segments}]}]}

    serve("server", {"GET /changes$": build_page(MOVED_FILE), "GET /diff/src/": get_diff})
    assert_success(run_write(f"pr comment 7 --body Why? --path {path} --line 4"))
    assert server.requests[-1].json["anchor"] == {
        "path": "src/new.py",
        "srcPath": "src/old.py",
        "line": 4,
        "lineType": "CONTEXT",
        "fileType": "TO",
        "diffType": "EFFECTIVE",
    }


def test_comment_on_an_unchanged_file_is_rejected_unless_the_list_is_truncated(serve, server):
    command = "pr comment 7 --body Why? --path src/neww.py --line 4"
    serve("server", {"GET /changes$": build_page(MOVED_FILE)})
    assert "src/new.py" in assert_error(run_write(command), "NOT_FOUND")["fix"]
    assert get_writes(server) == []
    serve("server", {"GET /changes$": build_page(MOVED_FILE, isLastPage=False)})
    assert_success(run_write(command))


def test_line_type_is_not_guessed_beyond_a_truncated_diff(serve, server):
    segment = {"type": "ADDED", "lines": [{"source": 5, "destination": 5}]}
    diff = {"diffs": [{"hunks": [{"segments": [segment]}], "truncated": True}]}
    serve("server", {"GET /changes$": build_page(MOVED_FILE), "GET /diff/": diff})
    command = "pr comment 7 --body Why? --path src/new.py --line"
    assert_error(run_write(f"{command} 6"), "UNSUPPORTED")
    assert get_writes(server) == []
    assert_success(run_write(f"{command} 4"))


@pytest.mark.parametrize(("source_repo", "write_count"), [("acme/pay", 0), ("ana/pay", 1)])
def test_create_does_not_overwrite_an_open_pull_request(serve, server, source_repo, write_count):
    existing = {
        "id": 3,
        "source": {"branch": {"name": "fix"}, "repository": {"full_name": source_repo}},
        "destination": {"branch": {"name": "main"}, "repository": {"full_name": "acme/pay"}},
    }
    serve("cloud", {"GET /pullrequests$": {"values": [existing]}})
    envelope = run_write("pr create --title T --head fix --base main")
    assert len(get_writes(server)) == write_count
    if not write_count:
        assert "Pull request 3" in assert_error(envelope, "CONFLICT")["message"]


def test_head_filter_covers_incoming_pull_requests_from_forks(serve):
    def list_pull_requests(request):
        if request.query.get("direction") == "OUTGOING":
            return build_page({"id": 90, "fromRef": {"displayId": "fix"}})
        heads = enumerate(["fix", "other"], 1)
        return build_page(*({"id": id, "fromRef": {"displayId": head}} for id, head in heads))

    serve("server", {"GET /pull-requests$": list_pull_requests})
    assert [row["number"] for row in assert_success(run_read("pr list --head fix"))] == [1]


def test_repo_list_includes_archived_ones_and_rejects_an_unknown_project(serve, server):
    missing = Reply({"errors": [{"message": "No project."}]}, 404, AUTHENTICATED_HEADERS)
    empty_page = Reply(build_page(), headers=AUTHENTICATED_HEADERS)
    serve("server", {"GET /projects/NONE/": missing, "GET /latest/repos$": empty_page})
    assert_error(run_command_line("bitbucket repo list --owner NONE"), "NOT_FOUND")
    assert_success(run_command_line("bitbucket repo list"))
    assert server.requests[-1].query["archived"] == "ALL"
    assert len(server.requests) == 2


@pytest.mark.parametrize("command", ["repo list", "pr get 7 --repo acme/pay"])
def test_token_that_is_served_as_anonymous_is_an_auth_error(serve, command):
    routes = {"GET /latest/repos$": build_page(), "GET /7$": Reply({}, 404)}
    serve("server", {"GET /recent/repos$": Reply({}, 401), **routes})
    assert_error(run_command_line(f"bitbucket {command}"), "AUTH")


def test_proxy_that_removes_the_user_header_causes_no_auth_error(serve):
    serve("server", {"GET /repos$": build_page()})
    assert assert_success(run_command_line("bitbucket repo list")) == []


def test_401_to_an_authenticated_user_names_the_permission(serve):
    serve(
        "server",
        {"POST /merge$": Reply({"errors": [{"message": "No."}]}, 401, AUTHENTICATED_HEADERS)},
    )
    assert "lacks this permission" in assert_error(run_write("pr merge 7"), "AUTH")["fix"]


def test_checks_at_the_row_limit_are_incomplete(serve):
    statuses = ({"key": str(index), "state": "SUCCESSFUL"} for index in range(100))
    serve("server", {"GET /build-status/": build_page(*statuses)})
    assert get_warning_codes(run_read("pr checks 7 --all")) == ["INCOMPLETE"]


@pytest.mark.parametrize(
    ("filters", "expected_ids"),
    [("--state failure", [2]), ("--state cancelled", [3, 4]), ("--branch fix", [4])],
)
def test_run_filters_agree_with_the_rows(serve, filters, expected_ids):
    runs = [
        {
            "build_number": number,
            "state": {"result": {"name": result}},
            "target": {"ref_name": "fix" if number == 4 else "main"},
        }
        for number, result in enumerate(["SUCCESSFUL", "FAILED", "STOPPED", "EXPIRED"], 1)
    ]
    serve("cloud", {"GET /pipelines$": {"size": 4, "values": runs}})
    assert [row["id"] for row in assert_success(run_read(f"run list {filters}"))] == expected_ids


def test_run_with_more_steps_than_a_page_is_incomplete(serve):
    steps = {"page": 1, "pagelen": 100, "size": 101, "values": [{"uuid": "{1}"}] * 100}
    serve("cloud", {"GET /steps$": steps})
    assert get_warning_codes(run_read("run get 31")) == ["INCOMPLETE"]


def test_directory_is_not_read_as_a_file(serve):
    entries = [
        {"path": "a", "type": "commit_file", "attributes": attributes}
        for attributes in (["subrepository"], ["link"], [])
    ]
    listing = {"pagelen": 10, "values": entries}
    file = Reply(listing, headers={"Content-Disposition": "attachment"})
    serve("cloud", {"GET /src/HEAD/lib$": listing, "GET /page.json$": file})
    assert "file list" in assert_error(run_read("file get lib"), "INVALID_INPUT")["fix"]
    assert "pagelen" in assert_success(run_read("file get page.json"))
    types = [row["type"] for row in assert_success(run_read("file list lib"))]
    assert types == ["submodule", "symlink", "file"]


@pytest.mark.parametrize(
    ("deployment", "path", "page"),
    [
        ("cloud", "/repositories/acme", {"values": [{}], "next": f"{API}?page=2"}),
        ("cloud", "/repositories/acme/pay/pipelines", {"values": [{}], "size": 9, "page": 1}),
        ("server", "/api/latest/projects", build_page({}, isLastPage=False, nextPageStart=1)),
    ],
)
def test_api_read_reports_further_pages(serve, deployment, path, page):
    serve(deployment, {"GET .": page})
    assert get_warning_codes(run_command_line(f"bitbucket api read {path}")) == ["PARTIAL"]
