"""The bitbucket area, against mock responses that follow its documents and users' reports."""

import pytest

from tests.support.interfaces import assert_error, assert_success, call_cli
from tests.support.loopback import Reply, route_request
from tests.vendors.bitbucket import RESPONSES, SHA


def create_server_fixture(deployment):
    @pytest.fixture
    def connect_server(server, connect):
        connect("bitbucket", server.url, deployment=deployment)
        return server

    return connect_server


cloud, data_center = create_server_fixture("cloud"), create_server_fixture("server")


def run_read(command, *arguments):
    return call_cli("bitbucket", *command.split(), *arguments, "--repo", "acme/pay")


def run_write(command, *arguments):
    return run_read(command, *arguments, "--allow-write")


def set_routes(server, routes):
    """Serve `routes`, which take precedence over the default responses."""
    server.response = lambda request: route_request(request, routes, RESPONSES)


def build_page(*rows):
    return {"values": list(rows)}


def get_row_values(rows):
    return [tuple(row.values()) for row in rows]


def test_cloud_paginates_by_link_and_data_center_by_next_page_start(cloud, connect):
    link = "https://api.bitbucket.org/2.0/x?pagelen=100&page=Ab3"
    cloud.queue_responses(build_page({"name": "a"}) | {"next": link}, build_page({"name": "b"}))
    assert [row["name"] for row in assert_success(run_read("branch list --all"))] == ["a", "b"]
    assert cloud.requests[-1].query["page"] == "Ab3"

    connect("bitbucket", cloud.url, deployment="server")
    first = build_page({"displayId": "a"}) | {"isLastPage": False, "nextPageStart": 17}
    cloud.queue_responses(first, build_page({"displayId": "b"}) | {"isLastPage": True})
    assert [row["name"] for row in assert_success(run_read("branch list --all"))] == ["a", "b"]
    assert cloud.requests[-1].query["start"] == "17"


def test_query_values_are_escaped(cloud):
    assert_success(run_read("pr list --all --head", 'x\\" OR state="MERGED'))
    expected = r'state="OPEN" AND source.branch.name="x\\\" OR state=\"MERGED"'
    assert cloud.requests[0].query == {"q": expected, "pagelen": "50"}


def test_repo_list_requires_owner_if_there_are_several_workspaces(cloud):
    cloud.response = build_page({"workspace": {"slug": "acme"}}, {"workspace": {"slug": "ana"}})
    assert (
        "acme, ana"
        in assert_error(call_cli("bitbucket", "repo", "list"), "INVALID_INPUT")["message"]
    )


def test_branch_with_a_slash_is_resolved_to_its_commit(cloud):
    set_routes(cloud, {"GET /src/": Reply(b"text")})
    assert assert_success(run_read("file get src/a.py --ref fix/rounding")) == "text"
    assert cloud.requests[-1].path == f"/2.0/repositories/acme/pay/src/{SHA}/src/a.py"


@pytest.mark.parametrize(("directory", "path"), [("", "a.py"), ("src/", "src/a.py")])
def test_directory_entries_have_full_paths(data_center, directory, path):
    data_center.response = {
        "children": build_page({"path": {"components": ["a.py"]}, "type": "FILE"})
    }
    assert get_row_values(assert_success(run_read(f"file list {directory}"))) == [
        (path, "file", None)
    ]
    assert data_center.requests[0].path.endswith(f"/repos/pay/browse/{directory}")


def test_empty_repository_has_no_default_branch(data_center):
    repo = {"slug": "pay", "project": {"key": "ACME"}, "public": False}
    set_routes(data_center, {"GET default-branch": Reply(b"", 204), "GET pay$": repo})
    result = assert_success(run_read("repo get"))
    assert (result["repo"], result["private"], result["defaultBranch"]) == ("ACME/pay", True, None)


def test_changed_files_of_a_fork_are_read_from_the_diffstat_link(cloud):
    file, moved_file = {"path": "a"}, {"path": "b"}
    pairs = [(None, file), (file, None), (file, file), (file, moved_file)]
    set_routes(
        cloud, {"GET /diffstat/": build_page(*({"old": old, "new": new} for old, new in pairs))}
    )
    assert [row[:3] for row in get_row_values(assert_success(run_read("pr files 7")))] == [
        ("a", "added", None),
        ("a", "removed", None),
        ("a", "modified", None),
        ("b", "renamed", "a"),
    ]
    assert cloud.requests[-1].path.endswith(f"/acme/pay/diffstat/ana/pay%3A{SHA[:12]}%0D0a1b")


def test_diff_is_sliced_by_file_with_data_center_prefixes(data_center):
    parts = [
        f"diff --git src://{name} dst://{name}\n--- src://{name}\n+++ dst://{name}\n@@\n+1\n"
        for name in "ab"
    ]
    data_center.response = Reply("".join(parts).encode())
    assert assert_success(run_read("pr diff 7 --file b")) == parts[1]


def test_cloud_update_preserves_other_fields(cloud):
    other_fields = {"description": "Why", "draft": False, "close_source_branch": True}
    reviewers = [{"uuid": "{1}", "nickname": "bo"}]
    set_routes(cloud, {"GET /7$": {"title": "Old", "reviewers": reviewers, **other_fields}})
    assert_success(run_write("pr update 7 --title New"))
    assert cloud.requests[-1].json == {
        "title": "New",
        "reviewers": [{"uuid": "{1}"}],
        **other_fields,
    }


def test_data_center_update_preserves_other_fields(data_center):
    other_fields = {
        "title": "Old",
        "version": 0,
        "draft": True,
        "reviewers": [{"user": {"name": "bo"}}],
    }
    set_routes(data_center, {"GET /7$": {**other_fields, "description": "Why"}})
    assert_success(run_write("pr update 7 --clear body"))
    assert data_center.requests[-1].json == {**other_fields, "description": ""}
    assert_success(run_write("pr update 7 --state open"))
    assert data_center.requests[-1].target.endswith("/7/reopen?version=0")


def test_cloud_cannot_reopen(cloud):
    assert_error(run_write("pr update 7 --state open"), "UNSUPPORTED")
    assert cloud.requests == []


def test_merge_does_not_delete_a_branch_marked_for_closing(cloud):
    cloud.response = {"state": "MERGED", "merge_commit": {"hash": "c3"}}
    assert assert_success(run_write("pr merge 7")) == {"merged": True, "sha": "c3"}
    assert cloud.requests[0].json == {"close_source_branch": False}
    assert_error(
        call_cli("bitbucket", "api", "write", cloud.requests[0].path, "--allow-write"),
        "INVALID_INPUT",
    )
    assert len(cloud.requests) == 1


def test_merge_is_rejected_if_head_differs_from_sha(data_center):
    set_routes(data_center, {})
    assert_error(run_write("pr merge 7 --sha 0a1b2c3"), "CONFLICT")
    assert [request.method for request in data_center.requests] == ["GET"]
    assert_success(run_write("pr merge 7 --sha", SHA))
    assert data_center.requests[-1].query == {"version": "3"}


@pytest.mark.parametrize(
    ("flags", "line_type", "file"),
    [
        ("--line 5", "ADDED", "TO"),
        ("--line 4", "CONTEXT", "TO"),
        ("--line 4 --side old", "REMOVED", "FROM"),
    ],
)
def test_inline_comment_has_the_line_type_from_the_diff(data_center, flags, line_type, file):
    segments = [
        {"type": "REMOVED", "lines": [{"source": 4, "destination": 5}]},
        {"type": "ADDED", "lines": [{"source": 5, "destination": 5}]},
    ]
    set_routes(
        data_center, {"GET /diff/src/a.py": {"diffs": [{"hunks": [{"segments": segments}]}]}}
    )
    assert_success(run_write(f"pr comment 7 --body Why? --path src/a.py {flags}"))
    anchor = data_center.requests[-1].json["anchor"]
    assert (anchor["path"], anchor["lineType"], anchor["fileType"]) == ("src/a.py", line_type, file)


def test_nested_replies_become_rows_in_order(data_center):
    thread = {"id": 1, "comments": [{"id": 2, "comments": [{"id": 4, "comments": []}]}]}
    data_center.response = build_page(
        {"action": "APPROVED"},
        {"commentAction": "ADDED", "comment": {"id": 3}},
        {"commentAction": "ADDED", "comment": thread, "commentAnchor": {"path": "a", "line": 9}},
    )
    rows = assert_success(run_read("pr comments 7"))
    assert [(row["id"], row["path"], row["replyTo"]) for row in rows] == [
        (1, "a", None),
        (2, "a", 1),
        (3, None, None),
        (4, "a", 2),
    ]


def test_review_is_sent_with_the_user_slug(data_center):
    set_routes(data_center, {"POST /comments": Reply({}, 400)})
    envelope = run_write("pr review 7 --verdict request-changes --body Why?")
    [vote] = [request for request in data_center.requests if request.method == "PUT"]
    assert vote.path.endswith("/participants/ana_example.com")
    assert vote.json == {"status": "NEEDS_WORK"}
    assert len(assert_error(envelope, "PARTIAL_WRITE")["details"]["completed"]) == 1


def test_comment_verdict_without_body_is_rejected(cloud):
    assert_error(run_write("pr review 7 --verdict comment"), "INVALID_INPUT")
    assert cloud.requests == []


def test_failed_check_links_to_its_run_and_log(cloud):
    def build_status(url, sha=SHA):
        return {"key": "k", "state": "FAILED", "url": url, "links": {"commit": {"href": sha}}}

    def build_step(name, result):
        state = {"name": "COMPLETED", "result": {"name": result}}
        return {"uuid": f"{{{name}}}", "name": name, "state": state}

    results_url = f"{cloud.url}/acme/pay/pipelines/results/"
    statuses = (
        build_status(f"{results_url}30", "old"),
        build_status(f"{results_url}31"),
        build_status("https://ci.example/results/5"),
    )
    steps = (
        build_step("lint", "SUCCESSFUL"),
        build_step("test", "FAILED"),
        build_step("ship", "NOT_RUN"),
    )
    log = Reply(b"\x1b[31mboom\x1b[0m\n")
    set_routes(
        cloud,
        {"GET statuses": build_page(*statuses), "GET steps$": build_page(*steps), "GET log": log},
    )

    assert [row["run"] for row in assert_success(run_read("pr checks 7"))] == [31, None]
    jobs = assert_success(run_read("run get 31"))["jobs"]
    assert [job["state"] for job in jobs] == ["success", "failure", "skipped"]
    assert assert_success(run_read("run logs 31")) == "==> test (failure) <==\nboom\n"
    assert cloud.requests[-1].path.endswith("/pipelines/%7Bp-31%7D/steps/%7Btest%7D/log")


def test_pipelines_are_paginated_without_links(cloud):
    paused = {"name": "IN_PROGRESS", "stage": {"name": "PAUSED"}}
    cloud.response = lambda request: {
        "size": 2,
        "values": [{"build_number": 3 - int(request.query.get("page", 1)), "state": paused}],
    }
    rows = assert_success(run_read("run list --state queued --all"))
    assert [(row["id"], row["state"]) for row in rows] == [(2, "queued"), (1, "queued")]
    assert "status=PENDING&status=PAUSED" in cloud.requests[0].target
