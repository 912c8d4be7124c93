"""GitLab's responses that look complete or successful and are not, and its older versions."""

import pytest

from tests.areas.code_host_responses import paginate_rows, route_by_path_suffix
from tests.support.interfaces import assert_error, assert_success, call_cli, get_warning_codes
from tests.support.loopback import Reply

UNAUTHORIZED = Reply({"message": "401 Unauthorized"}, 401)
UNKNOWN_ROUTE = Reply({"error": "404 Not Found"}, 404)
HUNKS = "@@ -1,2 +1,3 @@\n a\n+b\n c\n"
PIPELINE = {"id": 31, "project_id": 5, "sha": "head", "ref": "fix", "status": "failed"}


@pytest.fixture
def responses(server, connect):
    connect("gitlab", server.url)
    return route_by_path_suffix(server)


def run_command(command, *arguments):
    return call_cli("gitlab", *command.split(), *arguments, "--repo", "acme/pay")


def run_write(command, *arguments):
    return run_command(command, *arguments, "--allow-write")


def build_file(path, diff=HUNKS, **fields):
    flags = dict.fromkeys(["new_file", "deleted_file", "renamed_file"], False)
    return {"old_path": path, "new_path": path, "diff": diff, **flags, **fields}


@pytest.fixture
def send_inline_comment(responses, server):
    responses["/7"] = {"diff_refs": {}, "changes_count": "120"}
    responses["/discussions"] = {"notes": [{"id": 9}]}

    def send_comment(path, line):
        """Return the line numbers of the position that was sent."""
        assert_success(run_write("pr comment", 7, "--body", "B", "--path", path, "--line", line))
        position = server.requests[-1].json["position"]
        return position.get("old_line"), position.get("new_line")

    return send_comment


@pytest.mark.parametrize("version", ["17.10", "17.11", "18.0"])
@pytest.mark.parametrize("file_count", [45, 120])
def test_every_changed_file_is_read(version, file_count, responses, send_inline_comment):
    files = [build_file(f"f{index}") for index in range(file_count)]

    def list_diffs(request):
        if version == "17.10" and int(request.query["per_page"]) > 30:
            return Reply({"message": "500 Internal Server Error"}, 500)
        page = paginate_rows(request, files)
        page.headers = {} if version == "17.11" else page.headers | {"X-Total": file_count}
        return page

    responses["/diffs"] = list_diffs

    envelope = run_command("pr files", 7, "--all")
    assert (len(assert_success(envelope)), get_warning_codes(envelope)) == (file_count, [])
    assert send_inline_comment("f44", 2) == (None, 2)


@pytest.mark.parametrize("has_raw_diffs", [True, False])
def test_position_in_a_collapsed_file_comes_from_the_raw_diff(
    has_raw_diffs, responses, send_inline_comment
):
    raw_diff = f"diff --git a/big b/big\n--- a/big\n+++ b/big\n{HUNKS}"
    responses["/diffs"] = [build_file("big", ""), build_file("new", "", new_file=True)]
    responses["/raw_diffs"] = Reply(raw_diff.encode()) if has_raw_diffs else UNKNOWN_ROUTE
    responses["/changes"] = {"iid": 7, "changes": [build_file("big")]}

    assert [send_inline_comment("big", line) for line in (1, 2, 3)] == [(1, 1), (None, 2), (2, 3)]
    assert send_inline_comment("new", 5) == (None, 5)
    assert assert_success(run_command("pr diff", 7)) == raw_diff
    assert assert_success(run_command("pr diff", 7, "--tail", 1)) == " c\n"


def test_unknown_position_is_not_guessed(responses, server):
    responses["/7"] = {"diff_refs": {}}
    responses["/diffs"] = [build_file("big", "")]
    responses["/raw_diffs"] = UNKNOWN_ROUTE
    responses["/changes"] = {"iid": 7, "changes": [build_file("big", "")]}

    assert_error(
        run_write("pr comment", 7, "--body", "B", "--path", "big", "--line", 2), "UNSUPPORTED"
    )
    assert {request.method for request in server.requests} == {"GET"}


@pytest.mark.parametrize(("changes_count", "warnings"), [("2", []), ("2+", ["INCOMPLETE"])])
def test_collapsed_file_has_unknown_line_counts(changes_count, warnings, responses):
    responses["/7"] = {"changes_count": changes_count}
    responses["/diffs"] = [build_file("empty", "", collapsed=False), build_file("big", "")]

    envelope = run_command("pr files", 7)

    assert [row["additions"] for row in assert_success(envelope)] == [0, None]
    assert get_warning_codes(envelope) == warnings


@pytest.mark.parametrize(
    ("file", "line_count", "warnings"),
    [
        (build_file("big", "", too_large=True), 1, ["INCOMPLETE"]),
        (build_file("big", ""), 9000, ["INCOMPLETE"]),
        (build_file("empty", ""), 1, []),
        (build_file("long", "@@ -0,0 +1,20000 @@\n" + "+x\n" * 20_000), 70_000, ["INCOMPLETE"]),
    ],
    ids=["flagged", "not flagged", "empty", "files omitted"],
)
def test_truncated_commit_diff_is_incomplete(file, line_count, warnings, responses):
    responses["/abc"] = {"id": "abc", "stats": {"total": line_count}}
    responses["/diff"] = [build_file("small"), file]
    assert get_warning_codes(run_command("commit diff", "abc", "--tail", 1)) == warnings


@pytest.mark.parametrize("trigger_status", ["failed", "success"])
def test_child_pipeline_with_invalid_yaml_is_a_failed_job(trigger_status, responses):
    child = PIPELINE | {"id": 32, "yaml_errors": "jobs config should contain a job"}
    bridge = {"id": 1, "name": "trigger", "pipeline": PIPELINE, "downstream_pipeline": child}
    responses["/31/jobs"] = [{"id": 2, "name": "lint", "status": "success"}]
    responses["/31/bridges"] = [bridge | {"status": trigger_status}]
    responses |= {"/31": PIPELINE, "/32": child, "/32/jobs": [], "/32/bridges": []}

    jobs = assert_success(run_command("run get", 31))["jobs"]

    assert [(job["name"], job["state"]) for job in jobs] == [
        ("lint", "success"),
        ("trigger", "failure"),
    ]
    for run_id in (31, 32):
        assert child["yaml_errors"] in assert_success(run_command("run logs", run_id))


def test_allowed_failure_is_a_warning(responses):
    jobs = [
        {"id": 2, "name": "test", "status": "failed", "allow_failure": False},
        {"id": 1, "name": "lint", "status": "failed", "allow_failure": True},
    ]
    bridge = jobs[1] | {"pipeline": PIPELINE, "downstream_pipeline": PIPELINE | {"id": 32}}
    responses["/7"] = {"sha": "head", "head_pipeline": PIPELINE}
    responses |= {"/statuses": jobs, "/31": PIPELINE, "/31/jobs": jobs, "/31/bridges": [bridge]}
    responses |= {"/32/jobs": [jobs[0] | {"id": 3}], "/32/bridges": []}
    responses["/jobs/2/trace"] = Reply(b"1 failed\n")

    assert [row["state"] for row in assert_success(run_command("pr checks", 7))] == [
        "failure",
        "warning",
    ]
    run_jobs = assert_success(run_command("run get", 31))["jobs"]
    assert {job["id"]: job["state"] for job in run_jobs} == {
        1: "warning",
        2: "failure",
        3: "warning",
    }
    assert assert_success(run_command("run logs", 31)) == "==> test (failure) <==\n1 failed\n"


def test_pipeline_without_jobs_is_a_check(responses):
    responses |= {"/7": {"sha": "head", "head_pipeline": PIPELINE}, "/statuses": []}
    [check] = assert_success(run_command("pr checks", 7))
    assert (check["state"], check["run"]) == ("failure", 31)


@pytest.mark.parametrize(
    ("ref", "check_count"),
    [("fix", 0), ("refs/merge-requests/7/head", 0), ("refs/merge-requests/7/merge", 1)],
)
def test_checks_of_an_earlier_commit_are_omitted(ref, check_count, responses):
    responses["/7"] = {"sha": "head", "head_pipeline": PIPELINE | {"sha": "other", "ref": ref}}
    responses["/other/statuses"] = [{"name": "test", "status": "success"}]
    responses["/head/statuses"] = []
    assert len(assert_success(run_command("pr checks", 7))) == check_count


def test_state_filter_agrees_with_the_displayed_state(responses):
    statuses = "created manual pending running scheduled success failed canceled skipped".split()
    pipelines = [{"id": 20 - index, "status": status} for index, status in enumerate(statuses)]

    def list_pipelines(request):
        status = request.query.get("status")
        if status in ("canceling", "waiting_for_callback"):
            return Reply({"error": "status does not have a valid value"}, 400)
        return [pipeline for pipeline in pipelines if status in (None, pipeline["status"])]

    responses["/pipelines"] = list_pipelines
    all_rows = assert_success(run_command("run list"))

    for state in ("queued", "running", "success", "failure", "cancelled", "skipped"):
        expected_rows = [row for row in all_rows if row["state"] == state]
        assert assert_success(run_command("run list", "--state", state)) == expected_rows


@pytest.mark.parametrize(
    ("arguments", "has_approved", "code", "cause"),
    [
        (["pr review", 7, "--verdict", "approve"], True, "CONFLICT", "already approved this"),
        (["pr review", 7, "--verdict", "approve"], False, "AUTH", "may not approve"),
        (["pr merge", 7], False, "AUTH", "permission to merge"),
        (["issue get", 7], False, "AUTH", "no permission"),
    ],
)
def test_401_names_the_token_only_if_it_is_invalid(arguments, has_approved, code, cause, responses):
    responses["/user"] = {"username": "ana"}
    responses["/approvals"] = {"user_has_approved": has_approved}
    responses[""] = UNAUTHORIZED
    run = run_command if arguments[0] == "issue get" else run_write

    failure = assert_error(run(*arguments), code)
    assert cause in failure["message"]
    assert "TOIL_GITLAB_TOKEN" not in failure["fix"]

    responses["/user"] = UNAUTHORIZED
    assert "TOIL_GITLAB_TOKEN" in assert_error(run(*arguments), "AUTH")["fix"]
    assert_error(call_cli("connections", "test", "gitlab"), "AUTH")


@pytest.mark.parametrize(
    ("arguments", "field"),
    [
        (["issue create", "--title", "T", "--assignees", "ana", "--assignees", "bo"], "assignees"),
        (["issue update", 12, "--labels", "ui"], "labels"),
        (
            ["pr create", "--title", "T", "--head", "a", "--base", "b", "--reviewers", "bo"],
            "reviewers",
        ),
    ],
)
def test_dropped_names_are_a_partial_write(arguments, field, responses):
    responses["/users"] = [{"id": 3}]
    responses[""] = {"iid": 12, "labels": [], "assignees": [{"username": "ana"}], "reviewers": []}

    details = assert_error(run_write(*arguments), "PARTIAL_WRITE")["details"]

    assert ([failure["field"] for failure in details["failed"]]) == [field]
    assert details["completed"][0]["number"] == 12


def test_empty_list_of_an_unknown_ref_or_path_is_not_found(responses):
    responses |= {"/commits": [], "/tree": [], "/commits/main": {"id": "abc"}}
    responses[""] = Reply({"message": "404 Commit Not Found"}, 404)

    for ref in ("absent", "main..absent"):
        assert_error(run_command("commit list", "--ref", ref), "NOT_FOUND")
    assert_error(run_command("file list", "absent"), "NOT_FOUND")
    assert assert_success(run_command("commit list", "--ref", "main...main")) == []


def test_search_includes_archived_projects(responses, server):
    responses["/issues"] = []
    for flags in ([], ["--owner", "acme"]):
        assert_success(call_cli("gitlab", "issue", "search", "refund", *flags))
        assert server.requests[-1].query.get("non_archived") == "false"


def test_cancelling_a_finished_pipeline_is_a_conflict(responses):
    responses["/cancel"] = {"id": 31, "status": "success"}
    assert_error(run_write("run cancel", 31), "CONFLICT")


def test_squash_that_the_project_forbids_merges_nothing(responses, server):
    responses["pay"] = {"id": 5, "squash_option": "never"}
    responses["/merge"] = {"state": "merged"}
    assert_error(run_write("pr merge", 7, "--method", "squash"), "CONFLICT")
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("version", "is_supported"),
    [("16.11.2", False), ("17.9.0-ee", False), ("17.10.0", True), ("18.1.0", True)],
)
def test_pipeline_inputs_need_a_version_that_reads_them(version, is_supported, responses):
    responses |= {"/metadata": {"version": version}, "/pipeline": PIPELINE}
    envelope = run_write("run start", "--ref", "main", "--inputs", "level=full")
    assert envelope["ok"] if is_supported else assert_error(envelope, "UNSUPPORTED")
