"""GitHub's behaviour that the contract tests do not cover."""

from functools import cache

import pytest

from tests.areas.code_host_responses import route_by_path_suffix
from tests.support.contract_validation import find_contracts
from tests.support.examples import GENERATED_AREAS
from tests.support.interfaces import assert_error, assert_success, call_cli, get_warning_codes
from tests.support.loopback import LoopbackServer, Reply

AREA = next(area for area in GENERATED_AREAS if area.name == "github")


@pytest.fixture
def responses(server, connect):
    connect("github", server.url)
    return route_by_path_suffix(server)


def run_command(command, *arguments):
    return call_cli("github", *command.split(), *arguments, "--repo", "acme/pay")


@cache
def get_example_response(operation_id):
    operation = next(
        candidate for candidate in AREA.get_catalogue("cloud") if candidate.id == operation_id
    )
    return find_contracts(AREA, "cloud", operation)[0].get_example_response()


def test_issues_are_paged_without_the_pull_requests(responses, server):
    def build_response(request):
        if "after" in request.query:
            return [{"number": 3}, {"number": 4}]
        link = {"Link": f'<{server.url}/repositories/1/issues?after=x&per_page=100>; rel="next"'}
        return Reply([{"number": 1}, {"number": 2, "pull_request": {"url": "u"}}], headers=link)

    responses["/issues"] = build_response
    first = run_command("issue list", "--limit", 2)
    rest = run_command("issue list", "--cursor", first["meta"]["page"]["nextCursor"])

    assert [[row["number"] for row in assert_success(envelope)] for envelope in (first, rest)] == [
        [1, 3],
        [4],
    ]


def test_search_terms_are_quoted(responses, server):
    search_hit = {"repository_url": "https://api.github.com/repos/acme/pay"}
    responses["/search/issues"] = {"total_count": 1, "items": [search_hit]}

    assert assert_success(run_command("issue search", 'a" OR repo:x/y\\'))[0]["repo"] == "acme/pay"
    assert server.requests[0].query["q"] == (
        '"a" "OR" "repo:x/y" is:issue state:open repo:acme/pay'
    )
    assert_error(call_cli("github", "issue", "search", "a", "--owner", "x is:pr"), "INVALID_INPUT")


def test_pull_requests_are_filtered_locally_by_merged_state_and_author(responses, server):
    responses["/pulls"] = [
        {"number": 1, "state": "closed", "merged_at": None, "user": {"login": "Ana"}},
        {"number": 2, "state": "closed", "merged_at": "2026-03-01", "user": {"login": "Ana"}},
        {"number": 3, "state": "closed", "merged_at": "2026-03-01", "user": {"login": "bo"}},
    ]

    rows = assert_success(
        run_command("pr list", "--state", "merged", "--author", "ana", "--head", "fix")
    )

    assert [(row["number"], row["state"]) for row in rows] == [(2, "merged")]
    assert server.requests[0].query.items() >= {"state": "closed", "head": "acme:fix"}.items()


def test_oversized_diff_is_built_from_the_changed_files(responses):
    responses["/pulls/7"] = Reply({"message": "too_large"}, 406)
    responses["/files"] = [
        {"filename": 'a "b".py', "status": "added", "patch": "@@ -0,0 +1 @@\n+x"},
        {"filename": "new.png", "previous_filename": "old.png", "status": "renamed"},
    ]

    assert assert_success(run_command("pr diff", 7, "--file", 'a "b".py')).splitlines()[1:] == [
        "--- /dev/null",
        '+++ "b/a \\"b\\".py"',
        "@@ -0,0 +1 @@",
        "+x",
    ]
    assert "no lines" in assert_success(run_command("pr diff", 7, "--file", "old.png"))


def test_diff_at_the_file_limit_is_incomplete(responses):
    responses["/pulls/7"] = Reply({"message": "too_large"}, 406)
    responses["/files"] = [{"filename": f"f{index}", "status": "added"} for index in range(3000)]
    assert get_warning_codes(run_command("pr diff", 7, "--tail", 1)) == ["INCOMPLETE"]


def test_comment_looks_up_head_commit_and_thread_root(responses, server):
    responses |= {
        "/pulls/7": {"head": {"sha": "abc"}},
        "/comments/9": {"in_reply_to_id": 8},
        "": {"id": 1},
    }
    comment = ["pr comment", 7, "--body", "B", "--allow-write"]

    assert_success(run_command(*comment, "--path", "a.py", "--line", 3, "--side", "old"))
    inline = server.requests[-1].json
    assert_success(run_command(*comment, "--reply-to", 9))

    assert inline == {"body": "B", "commit_id": "abc", "path": "a.py", "line": 3, "side": "LEFT"}
    assert server.requests[-1].path.endswith("/pulls/7/comments/8/replies")
    assert_error(run_command(*comment, "--line", 3), "INVALID_INPUT")


def test_log_redirect_to_another_host_omits_the_token(responses):
    failed = {"name": "test", "status": "completed", "conclusion": "timed_out"}
    page = "https://github.com/acme/pay/actions/runs/31/job/4"
    with LoopbackServer() as storage:
        storage.response = Reply(b"2026-03-01T10:00:00.0000000Z ##[error]Too slow\r\n")
        responses |= {
            "/pulls/7": {"head": {"sha": "abc"}},
            "/abc/check-runs": {"check_runs": [failed | {"html_url": page}]},
            "/abc/status": {"statuses": [{"context": "outside", "state": "pending"}]},
            "/runs/31/jobs": {"jobs": [failed | {"id": 4}, failed | {"id": 5, "name": "old"}]},
            "/jobs/4/logs": Reply(status=302, headers={"Location": f"{storage.url}/log?sig=x"}),
            "/jobs/5/logs": Reply({"message": "Gone"}, 410),
        }
        checks = assert_success(run_command("pr checks", 7))
        log = assert_success(run_command("run logs", checks[0]["run"], "--grep", "error|no log"))

    assert checks == [
        {"name": "test", "state": "failure", "run": 31, "url": page},
        {"name": "outside", "state": "queued", "run": None, "url": None},
    ]
    assert log.startswith("2:##[error]Too slow\n4:(The host has no log")
    assert "authorization" not in storage.requests[0].headers


def test_clone_token_is_redacted(responses):
    responses["/pay"] = {
        "full_name": "acme/pay",
        "temp_clone_token": "ABC",
        "parent": {"temp_clone_token": "ABC"},
    }
    for envelope in (
        run_command("repo get", "--raw"),
        call_cli("github", "api", "read", "/repos/acme/pay"),
    ):
        assert "ABC" not in str(assert_success(envelope))


@pytest.mark.real
@pytest.mark.parametrize(
    ("arguments", "unfilled"),
    [(["pr comments", 7], set()), (["pr checks", 7], {"run"}), (["run get", 31], set())],
)
def test_handler_views_are_filled_from_documented_examples(arguments, unfilled, responses):
    responses |= {
        "/pulls/7": get_example_response("pulls/get"),
        "/pulls/7/comments": get_example_response("pulls/list-review-comments"),
        "/issues/7/comments": get_example_response("issues/list-comments"),
        "/check-runs": get_example_response("checks/list-for-ref"),
        "/status": get_example_response("repos/get-combined-status-for-ref"),
        "/runs/31": get_example_response("actions/get-workflow-run"),
        "/jobs": get_example_response("actions/list-jobs-for-workflow-run"),
    }

    result = assert_success(run_command(*arguments))

    rows = result if isinstance(result, list) else [result]
    assert {name for name in rows[0] if all(row[name] is None for row in rows)} == unfilled
