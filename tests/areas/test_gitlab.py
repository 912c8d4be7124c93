"""GitLab's behaviour that the contract tests do not cover."""

import difflib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tests.areas.code_host_responses import route_by_path_suffix
from tests.support.interfaces import assert_error, assert_success, call_cli
from tests.support.loopback import Reply
from toil.areas.gitlab.diffs import get_line_numbers
from toil.areas.gitlab.hooks import escape_quick_actions

REFS = {"base_sha": "b", "start_sha": "s", "head_sha": "h"}
FILE = {
    "old_path": "old.py",
    "new_path": "new.py",
    "diff": "@@ -1,2 +1,3 @@\n-a\n+b\n+++c\n d\n",
    "new_file": False,
    "deleted_file": False,
    "renamed_file": True,
}


@pytest.fixture
def responses(server, connect):
    connect("gitlab", server.url)
    return route_by_path_suffix(server)


def run_command(command, *arguments):
    return call_cli("gitlab", *command.split(), *arguments, "--repo", "acme/team/pay")


def run_write(command, *arguments):
    return run_command(command, *arguments, "--allow-write")


def test_project_and_file_paths_are_encoded_as_single_segments(responses, server):
    responses["/raw"] = Reply(b"text\n")
    assert assert_success(run_command("file get", "src/a b.py")) == "text\n"
    assert server.requests[0].target == (
        "/api/v4/projects/acme%2Fteam%2Fpay/repository/files/src%2Fa%20b.py/raw"
    )


def test_issues_are_open_by_default_and_paged(responses, server):
    def build_response(request):
        link = {"Link": f'<{server.url}/x?id=acme%2Fpay&page=2&per_page=30>; rel="next"'}
        number = int(request.query.get("page", 1))
        headers = {"X-Total": 2} | (link if number == 1 else {})
        return Reply([{"iid": number, "state": "opened"}], headers=headers)

    responses["/issues"] = build_response
    envelope = run_command("issue list", "--labels", "a", "--labels", "b")

    assert [(row["number"], row["state"]) for row in assert_success(envelope)] == [
        (1, "open"),
        (2, "open"),
    ]
    assert envelope["meta"]["page"] == {"nextCursor": None, "total": 2}
    assert server.requests[1].query.items() >= {"state": "opened", "labels": "a,b"}.items()


def test_usernames_are_resolved_to_ids(responses, server):
    users = {"ana": [{"id": 3}], "bo": [{"id": 4}]}
    responses |= {
        "/users": lambda request: users.get(request.query["username"], []),
        "/12": {"iid": 12},
    }

    def send_update(*arguments):
        assert_success(run_write("issue update", 12, *arguments))
        return server.requests[-1].json

    assert send_update("--assignees", "ana", "--assignees", "bo") == {"assignee_ids": [3, 4]}
    assert send_update("--clear", "assignees") == {"assignee_ids": []}
    assert send_update("--state", "closed") == {"state_event": "close"}
    assert_error(run_write("issue update", 12), "INVALID_INPUT")
    assert (
        "cy"
        in assert_error(run_write("issue update", 12, "--assignees", "cy"), "NOT_FOUND")["message"]
    )
    assert server.requests[-1].method == "GET"


@pytest.mark.parametrize(
    ("text", "sent"),
    [
        ("/merge", "\\/merge"),
        ("Fine.\r\n /Close now\r\n", "Fine.\n \\/Close now\n"),
        ("/mer\rge", "\\/merge"),
        ("- item\n/merge", "- item\n\\/merge"),
        ("```\n/merge\n```\n/merge", "```\n/merge\n```\n\\/merge"),
        ("/usr/bin is a path, and /close a word", "/usr/bin is a path, and /close a word"),
    ],
)
def test_escaped_quick_action_renders_as_the_original_text(text, sent):
    assert escape_quick_actions(text) == escape_quick_actions(sent) == sent
    assert MarkdownIt().render(sent) == MarkdownIt().render(text.replace("\r", ""))


@pytest.mark.parametrize(
    "arguments",
    [
        ["issue create", "--title", "T"],
        ["issue update", 1],
        ["issue comment", 1],
        ["pr create", "--title", "T", "--head", "a", "--base", "b"],
        ["pr update", 1],
        ["pr comment", 1],
        ["pr review", 1, "--verdict", "approve"],
        ["pr review", 1, "--verdict", "comment"],
    ],
)
def test_no_body_runs_a_quick_action(arguments, responses):
    dry_run_requests = assert_success(run_command(*arguments, "--body", "/merge", "--dry-run"))[
        "requests"
    ]
    assert "\\/merge" in dry_run_requests[-1]["body"].values()


@pytest.mark.parametrize("start", [">>>\n```\n>>>", "---\n```\n---"])
def test_quick_action_after_code_fence_in_gitlab_block_is_escaped(start):
    assert escape_quick_actions(f"{start}\n\n/merge").endswith("\\/merge")


@pytest.mark.parametrize(
    ("method", "path", "field"),
    [
        ("POST", "/projects/5/merge_requests/7/notes", "body"),
        ("POST", "/projects/5/merge_requests/7/draft_notes", "note"),
        ("PUT", "/projects/5/merge_requests/7", "description"),
        ("POST", "/projects/5/%69ssues", "description"),
        ("POST", "/projects/5/repository/commits/abc/comments", "note"),
        ("POST", "/groups/5/epics", "description"),
    ],
)
def test_api_write_rejects_a_quick_action(method, path, field, server, connect):
    connect("gitlab", server.url)
    server.response = {}

    def send_text(text):
        body = json.dumps({field: text})
        arguments = ["gitlab", "api", "write", path, "--method", method, "--allow-write"]
        return call_cli(*arguments, "--body", body), call_cli(
            *arguments, "--query", f"{field}={text}"
        )

    in_body, in_query = send_text("Fine.\r\n/merge")
    assert assert_error(in_body, "INVALID_INPUT")["message"].endswith("quick action: /merge")
    assert_error(in_query, "INVALID_INPUT")
    assert server.requests == []

    text = "\\/merge\r\n```\n/close\n```"
    assert_success(send_text(text)[0])
    assert server.requests[0].json == {field: text}


def test_slash_line_is_unchanged_where_quick_actions_do_not_run(responses, server):
    responses["/releases"] = {}
    path = "/projects/acme%2Fissues/releases"
    body = '{"description": "/close"}'
    assert_success(call_cli("gitlab", "api", "write", path, "--body", body, "--allow-write"))
    assert server.requests[0].json == {"description": "/close"}


@given(st.lists(st.sampled_from("=====+-"), max_size=40))
def test_line_numbers_match_both_sides_of_the_diff(marks):
    sides = {
        side: [
            f"line {index}\n" for index, mark in enumerate("=" + "".join(marks)) if mark != absent
        ]
        for side, absent in (("old", "+"), ("new", "-"))
    }
    hunks = "".join(list(difflib.unified_diff(sides["old"], sides["new"]))[2:])

    for side, lines in sides.items():
        for number, line in enumerate(lines, 1):
            expected = {
                f"{name}_line": side_lines.index(line) + 1
                for name, side_lines in sides.items()
                if line in side_lines
            }
            assert get_line_numbers(hunks, side, number) == expected


def test_inline_comment_has_the_position_from_the_diff(responses, server):
    responses |= {
        "/7": {"diff_refs": REFS},
        "/diffs": [FILE],
        "/discussions": {"notes": [{"id": 9}]},
    }
    comment = ["pr comment", 7, "--body", "B", "--line", 3, "--path"]

    result = assert_success(run_write(*comment, "new.py"))

    assert result == {"id": 9, "url": f"{server.url}/acme/team/pay/-/merge_requests/7#note_9"}
    assert server.requests[-1].json["position"] == REFS | {
        "position_type": "text",
        "old_path": "old.py",
        "new_path": "new.py",
        "old_line": 2,
        "new_line": 3,
    }
    assert_error(run_write(*comment, "other.py"), "NOT_FOUND")


def test_threads_are_flattened_and_accept_replies(responses, server):
    inline = {"position": {"new_path": "a.py", "new_line": None, "old_line": 4}}
    responses["/discussions"] = [
        {"id": "aa", "notes": [{"id": 1, "system": True}]},
        {"id": "bb", "notes": [{"id": 2, **inline}, {"id": 3, **inline}]},
    ]
    responses["/discussions/bb/notes"] = {"id": 4}

    rows = assert_success(run_command("pr comments", 7))

    columns = [(row["id"], row["path"], row["line"], row["replyTo"]) for row in rows]
    assert columns == [(2, "a.py", 4, None), (3, "a.py", 4, 2)]
    assert assert_success(run_write("pr comment", 7, "--body", "B", "--reply-to", 3))["id"] == 4
    assert_error(run_write("pr comment", 7, "--body", "B", "--reply-to", 8), "NOT_FOUND")


def test_comment_verdict_without_body_is_rejected(responses, server):
    failure = assert_error(run_write("pr review", 7, "--verdict", "comment"), "INVALID_INPUT")
    assert (failure["fix"], server.requests) == ("Add --body.", [])


def test_reviews_are_approvals_and_requests_for_changes(responses):
    responses["/approvals"] = {"approved_by": [{"user": {"username": "ana"}}]}
    responses["/reviewers"] = [
        {"user": {"username": name}, "state": state}
        for name, state in {
            "ana": "approved",
            "bo": "requested_changes",
            "cy": "unreviewed",
        }.items()
    ]
    rows = [(row["author"], row["verdict"]) for row in assert_success(run_command("pr reviews", 7))]
    assert rows == [("ana", "approve"), ("bo", "request-changes")]


def test_changed_files_are_counted_and_joined(responses):
    responses["/diffs"] = responses["/diff"] = [FILE, FILE | {"diff": "", "too_large": True}]

    counted, too_large = assert_success(run_command("pr files", 7))

    assert list(counted.values()) == ["new.py", "renamed", "old.py", 2, 1]
    assert too_large["additions"] is None
    assert assert_success(run_command("commit diff", "abc")).startswith(
        "diff --git a/old.py b/new.py\n--- a/old.py\n+++ b/new.py\n" + FILE["diff"]
    )


def test_merge_does_not_delete_the_branch_and_api_write_rejects_it(responses, server):
    responses["/merge"] = {"state": "merged", "merge_commit_sha": None, "sha": "h"}
    path = "/projects/acme%2Fpay/merge_requests/7/merge"

    assert assert_success(run_write("pr merge", 7)) == {"merged": True, "sha": "h"}
    assert_error(
        call_cli("gitlab", "api", "write", path, "--method", "PUT", "--allow-write"),
        "INVALID_INPUT",
    )
    assert [request.json for request in server.requests] == [{"should_remove_source_branch": False}]


def test_failed_check_links_to_the_log_of_a_child_pipeline(responses, server):
    pipeline = {"id": 31, "project_id": 5, "sha": "trial"}
    failed = {"id": 1, "name": "child", "status": "failed"}
    responses |= {
        "/7": {"sha": "h", "head_pipeline": pipeline},
        "/projects/5/repository/commits/trial/statuses": [failed | {"pipeline_id": 31}],
        "/31/jobs": [{"id": 2, "name": "lint", "status": "success"}],
        "/31/bridges": [
            failed | {"pipeline": pipeline, "downstream_pipeline": pipeline | {"id": 32}}
        ],
        "/32/jobs": [{"id": 3, "name": "test", "status": "failed"}],
        "/32/bridges": [],
        "/jobs/3/trace": Reply(b"\x1b[31;1mERROR: Job failed\x1b[0;m\n"),
    }

    [check] = assert_success(run_command("pr checks", 7))

    assert (check["state"], server.requests[-1].query["pipeline_id"]) == ("failure", "31")
    assert (
        assert_success(run_command("run logs", check["run"]))
        == "==> test (failure) <==\nERROR: Job failed\n"
    )


def test_merge_request_without_a_pipeline_has_no_checks(responses):
    responses |= {
        "/7": {"sha": "h", "head_pipeline": None},
        "pay/repository/commits/h/statuses": [],
    }
    assert assert_success(run_command("pr checks", 7)) == []


def test_runner_token_is_redacted_and_variables_are_not_a_read(responses, server):
    responses["pay"] = {"web_url": "/acme/pay", "runners_token": "GR1348941"}

    assert assert_success(run_command("repo get", "--raw"))["runners_token"] == "(hidden by toil)"
    assert_error(
        call_cli("gitlab", "api", "read", "/projects/acme%2Fpay/variables"), "INVALID_INPUT"
    )
    assert len(server.requests) == 1
