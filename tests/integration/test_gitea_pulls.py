"""Pull request and workflow run commands, against a real Gitea."""

import pytest

from tests.integration.gitea_setup import Repo, Runner, call_api, create_collaborator
from tests.support import requirements
from tests.support.git import create_repository
from tests.support.interfaces import assert_error, assert_success, call_cli

pytestmark = pytest.mark.real

WORKFLOW = """\
on:
  pull_request: {types: [opened]}
  workflow_dispatch: {inputs: {level: {default: quick}}}
jobs:
  lint: {runs-on: test, steps: [run: lint]}
  test: {runs-on: test, steps: [run: test]}
"""


def get_columns(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def merge_pull_request(repo, number, *arguments):
    """Merge pull request `number`, retrying while Gitea checks it for conflicts."""
    attempts = []

    def attempt_merge():
        attempts.append(repo("pr merge", number, *arguments, "--allow-write"))
        if is_checking := "try again later" in str(attempts[-1]["error"]):
            assert "mergeable" in assert_error(attempts[-1], "CONFLICT")["fix"]
        return not is_checking

    requirements.wait_until(attempt_merge, "the conflict check")
    return attempts[-1]


def test_pull_request_is_opened_reviewed_and_merged(gitea, monkeypatch):
    repo = Repo("review")
    call_api("write", f"/repos/{repo.name}", {"default_delete_branch_after_merge": True}, "PATCH")
    renamed_content = "".join(f"line {index}\n" for index in range(20))
    repo.commit(
        "main", "Start", {"src/a b.py": "one\ntwo\n", "gone": "x\n", "old": renamed_content}
    )
    token = create_collaborator(gitea, repo, "reviewer")
    changes = {
        "src/a b.py": "one\nzwei\n",
        "gone": None,
        "old": None,
        "new": renamed_content,
        "né": "y\n",
    }
    number, sha = repo.create_pull_request(
        "fix/it", changes, "--body", "Why.", "--reviewers", "reviewer"
    )

    pull_request = repo.read("pr get", number)
    assert get_columns([pull_request], "state", "head", "base", "sha", "body", "draft") == [
        ("open", "fix/it", "main", sha, "Why.", False)
    ]
    files = repo.read("pr files", number)
    assert get_columns(files, "path", "status", "oldPath", "additions", "deletions") == [
        ("gone", "removed", None, 0, 1),
        ("new", "renamed", "old", 0, 0),
        ("né", "added", None, 1, 0),
        ("src/a b.py", "modified", None, 1, 1),
    ]
    file_diffs = [repo.read("pr diff", number, "--file", file["path"]) for file in files]
    assert "".join(file_diffs) == repo.read("pr diff", number)
    assert file_diffs[-1].endswith(" one\n-two\n+zwei\n")

    with monkeypatch.context() as patch:
        patch.setenv("TOIL_GITEA_TOKEN", token)
        inline_flags = ["--path", "src/a b.py", "--line", 2]
        created_comments = [
            repo.write("pr comment", number, "--body", "In general."),
            repo.write("pr comment", number, "--body", "German?", *inline_flags),
            repo.write("pr comment", number, "--body", "Was fine.", *inline_flags, "--side", "old"),
        ]
        for verdict in ("comment", "request-changes", "approve"):
            reviewed = repo.write("pr review", number, "--verdict", verdict, "--body", verdict)
            assert reviewed == {"verdict": verdict}

    comments = repo.read("pr comments", number)
    assert [row["id"] for row in comments] == [comment["id"] for comment in created_comments]
    assert get_columns(comments, "author", "path", "line", "body") == [
        ("reviewer", None, None, "In general."),
        ("reviewer", "src/a b.py", 2, "German?"),
        ("reviewer", "src/a b.py", 2, "Was fine."),
    ]
    assert get_columns(repo.read("pr reviews", number), "author", "verdict") == [
        ("reviewer", "comment"),
        ("reviewer", "approve"),
    ]
    assert repo.read("pr checks", number) == []

    assert_error(merge_pull_request(repo, number, "--sha", "1" * 40), "CONFLICT")
    merged = merge_pull_request(
        repo, number, "--method", "squash", "--message", "Fix it\n\nAt last.", "--sha", sha
    )

    head_commit = repo.read("commit list")[0]
    assert assert_success(merged) == {"merged": True, "sha": head_commit["sha"]}
    assert repo.read("commit get", head_commit["sha"])["message"].startswith("Fix it\n\nAt last.")
    assert repo.read("file get", "src/a b.py") == "one\nzwei\n"
    assert "fix/it" in [row["name"] for row in repo.read("branch list")]


def test_pull_requests_are_updated_and_filtered(gitea):
    repo = Repo("filters")
    merged, closed = (repo.create_pull_request(name, {name: "x\n"})[0] for name in ("a", "b"))
    draft, _ = repo.create_pull_request("c", {"c": "x\n"}, "--draft")
    assert_success(merge_pull_request(repo, merged))
    assert repo.write("pr update", closed, "--state", "closed")["state"] == "closed"
    repo.write("pr update", draft, "--base", "b", "--body", "Later.")

    def list_numbers(*arguments):
        return sorted(row["number"] for row in repo.read("pr list", *arguments))

    assert list_numbers() == list_numbers("--state", "all", "--base", "b") == [draft]
    assert list_numbers("--state", "merged") == [merged]
    assert list_numbers("--state", "all", "--head", "b") == [closed]
    assert list_numbers("--state", "all", "--author", gitea.user) == [merged, closed, draft]
    assert get_columns([repo.read("pr get", draft)], "draft", "body") == [(True, "Later.")]
    repo.write("pr update", draft, "--title", "Ready")
    assert get_columns([repo.read("pr get", draft)], "draft", "body") == [(False, "Later.")]
    repo.write("pr update", draft, "--clear", "body")
    assert repo.read("pr get", draft)["body"] == ""


def test_inline_comment_outside_diff_is_rejected(gitea):
    repo = Repo("astray")
    lines = "".join(f"line {index}\n" for index in range(40))
    repo.commit("main", "Start", {"long": lines})
    number, _ = repo.create_pull_request("a", {"a.py": "x\n", "long": f"{lines}more\n"})

    def add_comment(*arguments):
        return repo("pr comment", number, "--body", "B", *arguments, "--allow-write")

    assert "a.py" in assert_error(add_comment("--path", "b.py", "--line", 1), "NOT_FOUND")["fix"]
    assert "--line" in assert_error(add_comment("--path", "a.py"), "INVALID_INPUT")["message"]
    for line in (37, 42):
        assert (
            "38-41"
            in assert_error(add_comment("--path", "long", "--line", line), "INVALID_INPUT")["fix"]
        )
    assert_error(add_comment("--path", "long", "--line", 41, "--side", "old"), "INVALID_INPUT")
    assert_error(add_comment("--path", "a.py", "--line", 1, "--side", "old"), "INVALID_INPUT")
    assert repo.read("pr comments", number) == []
    for line in (38, 41):
        assert_success(add_comment("--path", "long", "--line", line))


def test_empty_value_that_gitea_ignores_is_rejected(gitea):
    repo = Repo("empty")
    number, _ = repo.create_pull_request("a", {"a": "x\n"})
    for command, flag in [("issue", "--title"), ("pr", "--title"), ("pr", "--base")]:
        envelope = repo(f"{command} update", number, flag, "", "--allow-write")
        assert flag in assert_error(envelope, "INVALID_INPUT")["message"]


def test_failed_run_logs_are_read_from_a_clone(gitea):
    # Start a run in another repository first, so that the run's id differs from its number.
    other_repo, repo = Repo("earlier"), Repo("build")
    for repository in (other_repo, repo):
        repository.commit("main", "Add CI", {".gitea/workflows/ci.yml": WORKFLOW})
    other_repo.write("run start", "--workflow", "ci.yml", "--ref", "main", "--inputs", "level=full")
    [queued_run] = other_repo.read("run list", "--state", "queued")
    assert get_columns([queued_run], "name", "state", "branch") == [("ci.yml", "queued", "main")]
    assert "has not run" in other_repo.read("run logs", queued_run["id"])

    number, sha = repo.create_pull_request("broken", {"a": "x\n"})
    requirements.wait_until(lambda: len(repo.read("pr checks", number)) == 2, "the workflow run")
    log = [
        *(f"ok {index}" for index in range(5000)),
        "\x1b[31mFAILED test_refund\x1b[0m",
        "1 failed",
    ]
    runner = Runner(gitea, repo)
    for _ in range(2):
        runner.finish_next_job(
            {"lint": ("RESULT_SUCCESS", ["clean"]), "test": ("RESULT_FAILURE", log)}
        )
    call_api(
        "write", f"/repos/{repo.name}/statuses/{sha}", {"context": "outside", "state": "pending"}
    )
    create_repository(".", f"{gitea.url}/{repo.name}.git")

    checks = {
        row["state"]: row for row in assert_success(call_cli("gitea", "pr", "checks", number))
    }
    run = checks["failure"]["run"]
    assert checks["queued"] == {"name": "outside", "state": "queued", "run": None, "url": None}
    assert checks["failure"]["url"].startswith(f"{gitea.url}/{repo.name}/actions/runs/")

    def get_logs(*arguments):
        return assert_success(call_cli("gitea", "run", "logs", run, *arguments))

    assert get_logs("--tail", 2) == "FAILED test_refund\n1 failed\n"
    assert (
        get_logs("--grep", "^(==>|FAILED)") == "1:==> test (failure) <==\n5002:FAILED test_refund\n"
    )
    assert get_logs("--job", "lint") == "==> lint (success) <==\nclean\n"
    run_details = repo.read("run get", run)
    assert (run_details["state"], run_details["sha"], run_details["event"]) == (
        "failure",
        sha,
        "pull_request",
    )
    assert sorted(get_columns(run_details["jobs"], "name", "state")) == [
        ("lint", "success"),
        ("test", "failure"),
    ]
    for state in ("queued", "running", "success", "failure", "cancelled", "skipped"):
        run_ids = [row["id"] for row in repo.read("run list", "--state", state)]
        assert run_ids == ([run] if state == "failure" else []), state


def test_lists_longer_than_one_page_are_complete(gitea):
    repo = Repo("long")
    number, sha = repo.create_pull_request(
        "many", {f"f{index:02}": f"{index}\n" for index in range(55)}
    )
    for index in range(55):
        call_api(
            "write",
            f"/repos/{repo.name}/statuses/{sha}",
            {"context": f"c{index}", "state": "success"},
        )
        repo.write("pr review", number, "--verdict", "comment", "--body", f"r{index}")
    repo.write("pr comment", number, "--body", "Last.", "--path", "f54", "--line", 1)

    for command in ("pr files", "pr checks", "pr reviews"):
        assert len({str(row) for row in repo.read(command, number, "--all")}) == 55
    assert get_columns(repo.read("pr comments", number), "body") == [("Last.",)]
