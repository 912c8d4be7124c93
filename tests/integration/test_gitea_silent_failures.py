"""Inputs that a real Gitea ignores, misreads or partly applies, verified through its API."""

import httpx
import pytest

from tests.integration.gitea_setup import PASSWORD, Repo, Runner, call_api, create_collaborator
from tests.integration.test_gitea_pulls import merge_pull_request
from tests.support import requirements
from tests.support.interfaces import assert_error, assert_success, call_cli, get_warning_codes

pytestmark = pytest.mark.real

WORKFLOW = """\
on:
  pull_request: {types: [opened]}
  workflow_dispatch: {inputs: {level: {default: quick}}}
jobs:
  test: {runs-on: test, steps: [run: test]}
  deploy: {runs-on: test, needs: test, steps: [run: deploy]}
"""


def read_stored(gitea, repo, path):
    """Read from Gitea without toil."""
    headers = {"Authorization": f"token {gitea.token}"}
    response = httpx.get(f"{gitea.url}/api/v1/repos/{repo.name}/{path}", headers=headers)
    return response.raise_for_status().json()


def get_assignee_names(gitea, repo):
    return sorted(user["login"] for user in read_stored(gitea, repo, "issues/1")["assignees"] or [])


def create_user(name):
    call_api(
        "write", "/admin/users", {"username": name, "email": f"{name}@x.test", "password": PASSWORD}
    )


def create_label(repo, name, **fields):
    call_api("write", f"/repos/{repo.name}/labels", {"name": name, "color": "#00ff00", **fields})


def test_directory_is_not_read_as_a_branch_of_the_same_name(gitea):
    repo = Repo("ambiguous")
    sha = repo.commit("main", "Add docs", {"docs/README.md": "first\n"})
    repo.write("branch create", "docs", "--from", "main")
    repo.write("branch create", "fix/it", "--from", "main")
    repo.commit("main", "Edit docs", {"docs/README.md": "second\n"})

    assert repo.read("file get", "docs/README.md") == "second\n"
    for ref in (sha, sha[:8], "docs", "fix/it"):
        assert repo.read("file get", "docs/README.md", "--ref", ref) == "first\n"
    assert_error(repo("file get", "main/README.md"), "NOT_FOUND")


def test_unknown_names_are_not_found(gitea):
    repo = Repo("unknown-names")
    for arguments in (
        ["branch create", "new", "--from", "absent", "--allow-write"],
        ["commit list", "--ref", "absent"],
        ["commit list", "--ref", "absent", "--path", "README.md"],
        ["file list", "--ref", "absent"],
        ["issue list", "--author", "absent"],
        ["issue list", "--assignee", "absent"],
        ["issue comments", 9],
        ["issue comment", 9, "--body", "B", "--allow-write"],
        ["pr list", "--author", "absent"],
    ):
        assert_error(repo(*arguments), "NOT_FOUND")
    assert_error(call_cli("gitea", "issue", "search", "a", "--owner", "absent"), "NOT_FOUND")


def test_rejected_assignee_leaves_the_issue_unchanged(gitea):
    repo = Repo("assignees")
    create_user("outsider")
    repo.write("issue create", "--title", "Old", "--assignees", gitea.user)

    for name in ("outsider", "absent"):
        envelope = repo("issue update", 1, "--title", "New", "--assignees", name, "--allow-write")
        assert get_assignee_names(gitea, repo) == [gitea.user]
        assert read_stored(gitea, repo, "issues/1")["title"] == "Old"
        assert name in assert_error(envelope, "NOT_FOUND")["message"]

    # Any user can read a public repository, and so can be assigned in it.
    call_api("write", f"/repos/{repo.name}", {"private": False}, "PATCH")
    repo.write("issue update", 1, "--assignees", "Outsider")
    assert get_assignee_names(gitea, repo) == ["outsider"]


def test_fields_that_a_reader_may_not_set_are_reported(gitea, monkeypatch):
    repo = Repo("reader-fields")
    create_label(repo, "bug")
    token = create_collaborator(gitea, repo, "reader")
    call_api("write", f"/repos/{repo.name}/collaborators/reader", {"permission": "read"}, "PUT")
    monkeypatch.setenv("TOIL_GITEA_TOKEN", token)
    flags = ["--assignees", gitea.user, "--allow-write"]

    created = repo("issue create", "--title", "T", "--labels", "bug", *flags)
    updated = repo("issue update", 1, *flags)

    details = assert_error(created, "PARTIAL_WRITE")["details"]
    assert [failure["field"] for failure in details["failed"]] == ["labels", "assignees"]
    assert details["completed"][0]["number"] == 1
    assert_error(updated, "PARTIAL_WRITE")
    assert get_assignee_names(gitea, repo) == []


def test_labels_alone_are_one_write_and_are_verified(gitea):
    repo = Repo("labels-only")
    for name in ("size/s", "size/l"):
        create_label(repo, name, exclusive=True)
    create_label(repo, "bug")
    repo.write("issue create", "--title", "T")
    update = ["issue update", 1, "--allow-write", "--labels", "size/s", "--labels"]

    envelope = repo(*update, "bug", "--verbose")

    assert assert_success(envelope)["number"] == 1
    methods = [request["method"] for request in envelope["meta"]["requests"]]
    assert [method for method in methods if method != "GET"] == ["PUT"]
    assert len(repo.read("issue list", "--labels", "bug,size/s")) == 1
    [failure] = assert_error(repo(*update, "size/l"), "PARTIAL_WRITE")["details"]["failed"]
    stored_labels = read_stored(gitea, repo, "issues/1/labels")
    assert failure["stored"] == [label["name"] for label in stored_labels]
    assert len(stored_labels) == 1


@pytest.mark.parametrize(
    ("repo_name", "longest_title"), [("latin", "é" * 255), ("wide", "日" * 127 + "x")]
)
def test_title_that_would_be_truncated_is_rejected(repo_name, longest_title, gitea):
    repo = Repo(repo_name)
    repo.write("issue create", "--title", longest_title)
    for arguments in (
        ["issue update", 1, "--title"],
        ["issue create", "--title"],
        ["release create", "v1", "--name"],
    ):
        assert_error(repo(*arguments, longest_title + "x", "--allow-write"), "INVALID_INPUT")
    assert [row["title"] for row in read_stored(gitea, repo, "issues")] == [longest_title]


def test_rejected_base_leaves_the_pull_request_unchanged(gitea):
    repo = Repo("bases")
    number, _ = repo.create_pull_request("a", {"a": "x\n"})
    repo.write("branch create", "other", "--from", "main")
    update = ["pr update", number, "--title", "New", "--allow-write", "--base"]

    assert_error(repo(*update, "absent"), "NOT_FOUND")
    assert read_stored(gitea, repo, f"pulls/{number}")["title"] == "T"
    assert_error(repo(*update, "other", "--state", "closed"), "CONFLICT")
    assert_success(merge_pull_request(repo, number))
    assert_error(repo(*update, "other"), "CONFLICT")
    assert read_stored(gitea, repo, f"pulls/{number}")["title"] == "T"


def test_pending_review_is_neither_listed_nor_published(gitea, monkeypatch):
    repo = Repo("pending")
    token = create_collaborator(gitea, repo, "second-reviewer")
    number, _ = repo.create_pull_request("a", {"a": "x\n"})
    draft = {"path": "a", "new_position": 1, "body": "Draft."}
    review = {"event": "PENDING", "body": "Later.", "comments": [draft]}
    call_api("write", f"/repos/{repo.name}/pulls/{number}/reviews", review)
    comment = ["pr comment", number, "--path", "a", "--line", 1, "--body", "B", "--allow-write"]

    assert_error(repo(*comment), "CONFLICT")
    assert read_stored(gitea, repo, f"pulls/{number}/reviews")[0]["state"] == "PENDING"
    assert repo.read("pr comments", number) == []
    monkeypatch.setenv("TOIL_GITEA_TOKEN", token)
    assert_success(repo(*comment))
    assert [row["body"] for row in repo.read("pr comments", number)] == ["B"]
    assert get_warning_codes(repo("pr reviews", number)) == []


def test_invisible_repositories_do_not_make_a_list_incomplete(gitea, monkeypatch):
    Repo("invisible")
    repo = Repo("visible")
    monkeypatch.setenv("TOIL_GITEA_TOKEN", create_collaborator(gitea, repo, "guest"))

    envelope = call_cli("gitea", "repo", "list", "--owner", gitea.user, "--all")

    assert repo.name in [row["repo"] for row in assert_success(envelope)]
    assert envelope["meta"] == {"page": {"nextCursor": None}}


def test_undeclared_workflow_input_starts_no_run(gitea):
    repo = Repo("workflow-inputs")
    repo.commit("main", "Add CI", {".github/workflows/ci.yml": WORKFLOW})
    start = ["run start", "--workflow", "ci.yml", "--ref", "main", "--allow-write", "--inputs"]

    assert assert_error(repo(*start, "levle=full"), "INVALID_INPUT")["fix"] == "Did you mean level?"
    assert read_stored(gitea, repo, "actions/runs")["total_count"] == 0
    assert assert_success(repo(*start, "level=full"))["state"] == "queued"
    assert len(repo.read("run list", "--state", "queued")) == 1


def test_running_job_is_not_reported_as_queued(gitea):
    repo = Repo("running")
    repo.commit("main", "Add CI", {".gitea/workflows/ci.yml": WORKFLOW})
    number, _ = repo.create_pull_request("a", {"a": "x\n"})
    requirements.wait_until(lambda: len(repo.read("pr checks", number)) == 2, "the workflow run")

    Runner(gitea, repo).start_next_job()

    states = {row["name"].split()[-2]: row["state"] for row in repo.read("pr checks", number)}
    assert states == {"test": "running", "deploy": "queued"}


def test_truncated_tree_is_partial(gitea):
    repo = Repo("tree")
    repo.commit("main", "Add files", {"a": "x", "b": "x"})
    path = f"/repos/{repo.name}/git/trees/main"

    assert get_warning_codes(call_cli("gitea", "api", "read", f"{path}?per_page=2")) == ["PARTIAL"]
    assert get_warning_codes(call_cli("gitea", "api", "read", f"{path}?per_page=2&page=2")) == []
    assert get_warning_codes(call_cli("gitea", "api", "read", path)) == []
