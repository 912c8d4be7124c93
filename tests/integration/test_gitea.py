"""Issue commands, write opt-ins and errors, against a real Gitea."""

import pytest

import toil
from tests.integration.gitea_setup import Repo
from tests.support.interfaces import (
    assert_error,
    assert_success,
    call_cli,
    iter_pages,
    run_process,
    start_mcp_process,
)
from toil_generated.gitea import issue

pytestmark = pytest.mark.real


def test_issues_created_over_mcp_are_listed_once_by_every_interface(gitea):
    with start_mcp_process() as session:
        envelope = session.call_tool("gitea_repo_create", name="many", allowWrite=True)
        repo = assert_success(envelope)["repo"]
        for number in range(1, 121):
            created = session.call_tool(
                "gitea_issue_create", repo=repo, title=f"Issue {number}", allowWrite=True
            )
            assert assert_success(created)["number"] == number

        list_arguments = ["gitea", "issue", "list", "--repo", repo]
        all_rows_envelope = run_process(*list_arguments, "--all").envelope
        assert sorted(row["number"] for row in assert_success(all_rows_envelope)) == list(
            range(1, 121)
        )
        assert all_rows_envelope["meta"] == {"page": {"nextCursor": None, "total": 120}}
        assert session.call_tool("gitea_issue_list", repo=repo, all=True) == all_rows_envelope

        def read_page_with_cli_and_mcp(cursor):
            page = call_cli(*list_arguments, "--limit", 7, "--cursor", cursor)
            assert session.call_tool("gitea_issue_list", repo=repo, limit=7, cursor=cursor) == page
            return page

        rows = [
            row for page in iter_pages(read_page_with_cli_and_mcp) for row in assert_success(page)
        ]
        assert rows == assert_success(all_rows_envelope)

    client_rows = issue.issue_list_issues(toil.connect("gitea"), gitea.user, "many")
    assert [row["number"] for row in client_rows] == [row["number"] for row in rows]


def test_issue_is_created_updated_and_deleted(gitea):
    repo_flags = ["--repo", Repo("life").name]
    write_flags = [*repo_flags, "--allow-write"]
    text = "naïve ✓ 日本\n\n`a_b`"
    create_arguments = [
        "gitea",
        "issue",
        "create",
        "--title",
        "T",
        "--assignees",
        gitea.user,
        *write_flags,
    ]
    assert_success(call_cli(*create_arguments, "--body-file", "-", stdin=text.encode()))
    assert_success(call_cli("gitea", "issue", "comment", 1, "--body", "Seen.", *write_flags))
    assert_success(call_cli("gitea", "issue", "update", 1, "--state", "closed", *write_flags))

    stored_issue = assert_success(call_cli("gitea", "issue", "get", 1, *repo_flags))
    assert (stored_issue["body"], stored_issue["state"], stored_issue["assignees"]) == (
        text,
        "closed",
        [gitea.user],
    )
    comments = assert_success(call_cli("gitea", "issue", "comments", 1, *repo_flags))
    assert [comment["body"] for comment in comments] == ["Seen."]
    assert assert_success(call_cli("gitea", "issue", "list", *repo_flags)) == []

    assert_success(
        call_cli(
            "gitea", "issue", "update", 1, "--clear", "assignees", "--clear", "body", *write_flags
        )
    )
    stored_issue = assert_success(call_cli("gitea", "issue", "get", 1, *repo_flags))
    assert (stored_issue["title"], stored_issue["body"], stored_issue["assignees"]) == ("T", "", [])

    assert_success(call_cli("gitea", "issue", "delete", 1, *write_flags))
    assert_error(call_cli("gitea", "issue", "get", 1, *repo_flags), "NOT_FOUND")


def test_write_without_both_opt_ins_sends_no_request(gitea, monkeypatch):
    repo = Repo("guarded").name
    create_arguments = ["gitea", "issue", "create", "--repo", repo, "--title", "No", "--verbose"]

    without_flag = call_cli(*create_arguments)
    monkeypatch.setenv("TOIL_GITEA_WRITES", "false")
    writes_disabled = call_cli(*create_arguments, "--allow-write")

    assert "--allow-write" in assert_error(without_flag, "WRITE_DISABLED")["fix"]
    assert "TOIL_GITEA_WRITES" in assert_error(writes_disabled, "WRITE_DISABLED")["fix"]
    assert without_flag["meta"]["requests"] == writes_disabled["meta"]["requests"] == []
    assert assert_success(call_cli("gitea", "issue", "list", "--repo", repo)) == []


def test_errors_have_code_and_fix(gitea):
    get_arguments = ["gitea", "repo", "get", "--repo", "tester/absent"]

    missing = run_process(*get_arguments)
    wrong_token = run_process(*get_arguments, TOIL_GITEA_TOKEN="0" * 40)
    mistyped = run_process("gitea", "issue", "list", "--repo", "a/b", "--stat", "closed")

    assert "names and ids" in assert_error(missing.envelope, "NOT_FOUND")["fix"]
    assert "TOIL_GITEA_TOKEN" in assert_error(wrong_token.envelope, "AUTH")["fix"]
    assert assert_error(mistyped.envelope, "INVALID_INPUT")["fix"] == "Did you mean --state?"
    assert [result.status for result in (missing, wrong_token, mistyped)] == [1, 1, 2]


def test_connection_test_returns_user(gitea):
    assert assert_success(call_cli("connections", "test", "gitea"))["user"] == gitea.user


def test_unknown_label_or_ref_matches_nothing(gitea):
    repo_flags = ["--repo", Repo("typos").name]
    assert_success(
        call_cli("gitea", "issue", "create", *repo_flags, "--title", "T", "--allow-write")
    )
    assert (
        assert_success(call_cli("gitea", "issue", "list", *repo_flags, "--labels", "absent")) == []
    )
    assert "typos" in assert_success(
        call_cli("gitea", "file", "get", "README.md", *repo_flags, "--ref", "main")
    )
    assert_error(
        call_cli("gitea", "file", "get", "README.md", *repo_flags, "--ref", "absent"), "NOT_FOUND"
    )
