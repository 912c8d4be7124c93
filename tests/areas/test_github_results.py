"""GitHub's responses that look complete or successful and are not."""

import pytest

from tests.areas.code_host_responses import paginate_rows, route_by_path_suffix
from tests.support.interfaces import (
    assert_error,
    assert_success,
    call_cli,
    get_warning_codes,
    iter_pages,
)
from tests.support.loopback import Reply


@pytest.fixture
def responses(server, connect):
    connect("github", server.url)
    return route_by_path_suffix(server)


def run_command(command, *arguments):
    return call_cli("github", *command.split(), *arguments, "--repo", "acme/pay")


@pytest.mark.parametrize(
    "arguments",
    [
        ["issue", "search", "refund"],
        ["repo", "list", "--owner", "acme"],
        ["api", "read", "/search/code?q=refund"],
    ],
)
def test_search_that_timed_out_is_incomplete(arguments, responses):
    for has_timed_out in (True, False):
        responses[""] = {"total_count": 0, "incomplete_results": has_timed_out, "items": []}
        envelope = call_cli("github", *arguments)
        assert envelope["ok"]
        assert get_warning_codes(envelope) == (["INCOMPLETE"] if has_timed_out else [])


@pytest.mark.parametrize(
    ("arguments", "response"),
    [
        (["file", "list", "--repo", "a/b"], {"sha": "1", "tree": [], "truncated": True}),
        (["repo", "list"], Reply([], headers={"X-GitHub-SSO": "partial-results; organizations=1"})),
        (
            ["api", "read", "/repos/a/b/compare/x...y"],
            {"total_commits": 251, "commits": [{}] * 250},
        ),
        (["api", "read", "/repos/a/b/compare/x...y"], {"files": [{}] * 300}),
    ],
)
def test_truncated_response_is_incomplete(arguments, response, responses):
    responses[""] = response
    assert get_warning_codes(call_cli("github", *arguments)) == ["INCOMPLETE"]


@pytest.mark.parametrize("status", [403, 429])
def test_secondary_rate_limit_is_not_retried_within_a_minute(status, responses, server):
    headers = {"X-RateLimit-Remaining": 4000, "X-RateLimit-Reset": 1}
    message = "You have exceeded a secondary rate limit."
    responses[""] = Reply({"message": message}, status, headers)

    details = assert_error(run_command("issue get", 1), "RATE_LIMITED")["details"]

    assert (details["retryAfterSeconds"], len(server.requests)) == (60, 1)


def test_search_of_an_unknown_owner_is_not_found(responses):
    reason = {"message": "The listed users and repositories cannot be searched."}
    responses[""] = Reply({"message": "Validation Failed", "errors": [reason]}, 422)
    assert_error(call_cli("github", "repo", "list", "--owner", "absent"), "NOT_FOUND")


def serve_runs(responses, runs):
    def list_runs(request):
        status = request.query.get("status")
        matches = [run for run in runs if status in (run["status"], run["conclusion"])]
        page = paginate_rows(request, matches[:1000] if status else runs)
        return Reply({"total_count": len(matches), "workflow_runs": page.body}, 200, page.headers)

    responses["/runs"] = list_runs


@pytest.mark.parametrize("limit", [1, 7, 100])
def test_state_filter_agrees_with_the_displayed_state(limit, responses):
    conclusions = "success neutral failure timed_out startup_failure cancelled stale skipped"
    results = [("completed", name) for name in [*conclusions.split(), "action_required"]]
    results += [(name, None) for name in "queued pending waiting requested in_progress".split()]
    runs = [
        {"id": 100 - index, "status": status, "conclusion": conclusion}
        for index, (status, conclusion) in enumerate(results * 3)
    ]
    serve_runs(responses, runs)
    all_rows = assert_success(run_command("run list", "--limit", len(runs)))

    for state in ("failure", "queued", "running", "success", "cancelled", "skipped"):
        flags = ["--state", state, "--limit", limit, "--cursor"]
        envelopes = list(
            iter_pages(lambda cursor, flags=flags: run_command("run list", *flags, cursor))
        )
        expected_rows = [row for row in all_rows if row["state"] == state]
        assert [row for envelope in envelopes for row in assert_success(envelope)] == expected_rows
        assert envelopes[0]["meta"]["page"]["total"] == len(expected_rows)


def test_runs_past_the_search_limit_are_incomplete(responses):
    run = {"status": "completed", "conclusion": "failure"}
    serve_runs(responses, [run | {"id": 2000 - index} for index in range(1001)])

    envelope = run_command("run list", "--state", "failure", "--all")

    assert (len(assert_success(envelope)), get_warning_codes(envelope)) == (1000, ["INCOMPLETE"])


def build_check(check_id, run_id, conclusion, name="test"):
    url = f"https://github.com/acme/pay/actions/runs/{run_id}/job/{check_id}"
    return {"id": check_id, "name": name, "conclusion": conclusion, "html_url": run_id and url}


@pytest.fixture
def list_checks(responses):
    workflows = {31: (1, "push"), 32: (1, "push"), 33: (2, "push"), 34: (1, "pull_request")}
    runs = [
        {"id": run_id, "workflow_id": workflow_id, "event": event}
        for run_id, (workflow_id, event) in workflows.items()
    ]
    responses["/pulls/7"] = {"head": {"sha": "abc"}}
    responses["/status"] = {"statuses": []}
    responses["/runs"] = {"workflow_runs": runs}

    def list_with_checks(*checks):
        responses["/check-runs"] = {"check_runs": checks}
        return run_command("pr checks", 7)

    return list_with_checks


@pytest.mark.parametrize(
    ("run_ids", "expected_states"),
    [
        pytest.param((31, 32), ["success"], id="later run of one workflow"),
        pytest.param((None, None), ["success"], id="later check of another app"),
        pytest.param((31, 33), ["success", "failure"], id="two workflows"),
        pytest.param((31, 34), ["success", "failure"], id="two events"),
        pytest.param((31, 31), ["success", "failure"], id="two jobs of one run"),
    ],
)
def test_only_a_superseded_check_is_omitted(run_ids, expected_states, list_checks):
    checks = build_check(2, run_ids[1], "success"), build_check(1, run_ids[0], "failure")
    assert [row["state"] for row in assert_success(list_checks(*checks))] == expected_states


def test_checks_of_unknown_workflows_are_incomplete(list_checks, responses):
    responses["/runs"] = Reply({"message": "Resource not accessible"}, 403)
    envelope = list_checks(build_check(2, 32, "success"), build_check(1, 31, "failure"))
    assert (len(assert_success(envelope)), get_warning_codes(envelope)) == (1, ["INCOMPLETE"])


def test_submodules_and_symlinks_are_not_files(responses):
    responses["/contents/lib"] = [
        {"path": "lib/vendor", "type": "file", "size": 0, "download_url": None},
        {"path": "lib/empty", "type": "file", "size": 0, "download_url": "https://x.test/empty"},
        {"path": "lib/src", "type": "dir", "size": 0, "download_url": None},
    ]
    responses["/trees/HEAD"] = {"tree": [{"path": "link", "type": "blob", "mode": "120000"}]}

    rows = assert_success(run_command("file list", "lib")) + assert_success(
        run_command("file list")
    )

    assert [row["type"] for row in rows] == ["submodule", "file", "dir", "symlink"]


def test_directory_listing_is_not_returned_as_a_file(responses):
    listing = [{"name": "a.py", "git_url": "u", "download_url": "u"}]
    responses["/contents/src"] = listing
    responses["/fixture.json"] = Reply(listing, 200, {"Content-Type": "application/vnd.github.raw"})

    assert_error(run_command("file get", "src"), "INVALID_INPUT")
    assert "a.py" in assert_success(run_command("file get", "fixture.json"))


def test_withheld_lines_make_a_diff_incomplete(responses):
    responses["/pulls/7"] = Reply({"message": "too_large"}, 406)
    responses["/files"] = [{"filename": "big.csv", "status": "added", "changes": 90_000}]
    assert get_warning_codes(run_command("pr diff", 7)) == ["INCOMPLETE"]


@pytest.mark.parametrize(
    ("arguments", "dropped_fields"),
    [
        (["issue create", "--title", "T", "--labels", "Bug"], []),
        (
            ["issue create", "--title", "T", "--labels", "ui", "--assignees", "bo"],
            ["labels", "assignees"],
        ),
        (["issue update", 12, "--labels", "bug"], ["labels"]),
        (["issue update", 12, "--clear", "assignees"], ["assignees"]),
        (["issue update", 12, "--title", "T", "--assignees", "ANA"], []),
    ],
)
def test_dropped_names_are_a_partial_write(arguments, dropped_fields, responses):
    labels = [{"name": "bug"}, {"name": "triage"}]
    responses[""] = {"number": 12, "labels": labels, "assignees": [{"login": "ana", "name": "A"}]}

    envelope = run_command(*arguments, "--allow-write")

    failures = (
        [] if envelope["ok"] else assert_error(envelope, "PARTIAL_WRITE")["details"]["failed"]
    )
    assert [failure["field"] for failure in failures] == dropped_fields
