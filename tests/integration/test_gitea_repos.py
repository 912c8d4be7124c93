"""Files, commits, labels and releases on a real Gitea."""

import pytest

from tests.integration.gitea_setup import Repo, call_api
from tests.support import requirements
from tests.support.interfaces import assert_error, assert_success, call_cli

pytestmark = pytest.mark.real


def test_files_branches_and_commits_are_read(gitea):
    repo = Repo("source")
    [initial_commit] = repo.read("commit list")
    created = repo.write("branch create", "fix/it", "--from", initial_commit["sha"])
    sha = repo.commit("fix/it", "Add a page\n\nIn full.", {"docs/a #1?.md": "é\nb\nc\n"})
    ref_flags = ["--ref", "fix/it"]

    assert created == {"name": "fix/it", "sha": initial_commit["sha"]}
    assert {"name": "fix/it", "sha": sha, "protected": False} in repo.read("branch list")
    assert repo.read("file get", "docs/a #1?.md", *ref_flags, "--lines", "1-2") == "é\nb\n"
    assert_error(repo("file get", "docs/a #1?.md"), "NOT_FOUND")
    assert [row["type"] for row in repo.read("file list", *ref_flags)] == ["file", "dir"]
    for path in ("docs", "docs/", "docs/a #1?.md"):
        rows = repo.read("file list", path, *ref_flags)
        assert rows == [{"path": "docs/a #1?.md", "type": "file", "size": 7}]
    [row] = repo.read("commit list", *ref_flags, "--path", "docs")
    assert (row["sha"], row["title"], row["author"]) == (sha, "Add a page", gitea.user)
    assert repo.read("commit get", sha[:8])["parents"] == [initial_commit["sha"]]
    assert repo.read("commit diff", sha, "--file", "docs/a #1?.md").endswith("+é\n+b\n+c\n")
    assert repo.read("repo get")["defaultBranch"] == "main"


def test_issues_are_labelled_by_name_and_searched(gitea):
    call_api("write", "/orgs", {"username": "acme"})
    call_api("write", "/orgs/acme/repos", {"name": "pay"})
    call_api("write", "/orgs/acme/labels", {"name": "urgent", "color": "#ff0000"})
    for index in range(55):
        call_api(
            "write", "/repos/acme/pay/labels", {"name": f"area {index:02}", "color": "#00ff00"}
        )

    def run_issue_command(*arguments, stdin=b""):
        return call_cli("gitea", "issue", *arguments, "--repo", "acme/pay", stdin=stdin)

    def get_labels():
        return sorted(assert_success(run_issue_command("get", 1))["labels"])

    create_arguments = ["create", "--title", "Refunds wobble", "--allow-write", "--labels"]
    assert (
        assert_error(run_issue_command(*create_arguments, "urgnet"), "NOT_FOUND")["fix"]
        == "Did you mean urgent?"
    )
    assert (
        assert_success(run_issue_command(*create_arguments, "urgent", "--labels", "area 54"))[
            "number"
        ]
        == 1
    )
    assert get_labels() == ["area 54", "urgent"]
    assert_success(
        run_issue_command("update", 1, "--labels", "area 01", "--body", "Often.", "--allow-write")
    )
    assert get_labels() == ["area 01"]
    assert assert_success(run_issue_command("get", 1))["body"] == "Often."

    assert_success(
        run_issue_command(
            "update", 1, "--input-file", "-", "--allow-write", stdin=b'{"clear": ["labels"]}'
        )
    )
    assert get_labels() == []

    requirements.wait_until(
        lambda: assert_success(run_issue_command("search", "wobble")), "the search index"
    )
    for arguments in ([], ["--owner", "acme"], ["--repo", "acme/pay"]):
        rows = assert_success(call_cli("gitea", "issue", "search", "wobble", *arguments))
        assert [(row["repo"], row["number"]) for row in rows] == [("acme/pay", 1)]
    assert (
        assert_success(call_cli("gitea", "issue", "search", "wobble", "--owner", gitea.user)) == []
    )
    assert_success(run_issue_command("update", 1, "--state", "closed", "--allow-write"))
    for arguments in ([], ["--repo", "acme/pay"]):
        search = ["gitea", "issue", "search", "wobble", *arguments]
        requirements.wait_until(
            lambda search=search: not assert_success(call_cli(*search)), "the search index"
        )
        assert len(assert_success(call_cli(*search, "--state", "all"))) == 1
    acme_repos = assert_success(call_cli("gitea", "repo", "list", "--owner", "acme"))
    assert [row["repo"] for row in acme_repos] == ["acme/pay"]
    all_repos = assert_success(call_cli("gitea", "repo", "list", "--all"))
    assert "acme/pay" in [row["repo"] for row in all_repos]


def test_release_is_created_and_read(gitea):
    repo = Repo("released")
    release_flags = ["--name", "One", "--body", "Notes.", "--ref", "main", "--prerelease"]

    created = repo.write("release create", "pay/v1.0", *release_flags)

    release = repo.read("release get", "pay/v1.0")
    assert created == {"tag": "pay/v1.0", "url": release["url"]}
    assert (release["name"], release["body"], release["prerelease"], release["assets"]) == (
        "One",
        "Notes.",
        True,
        [],
    )
    assert [row["tag"] for row in repo.read("release list")] == ["pay/v1.0"]


def test_webhook_credential_is_redacted(gitea):
    hooks_path = f"/repos/{Repo('hooked').name}/hooks"
    config = {"url": gitea.url, "content_type": "json"}
    hook = {"type": "gitea", "active": False, "config": config, "authorization_header": "Bearer x"}
    call_api("write", hooks_path, hook)

    assert [row["authorization_header"] for row in call_api("write", hooks_path, method="GET")] == [
        "(hidden by toil)"
    ]


def test_comma_joined_labels_suggest_repeating_the_flag(gitea):
    envelope = Repo("commas")("issue create", "--title", "T", "--labels", "a,b", "--allow-write")
    assert "repeat --labels" in assert_error(envelope, "NOT_FOUND")["fix"]
