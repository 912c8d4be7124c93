"""Users, transitions and links are matched exactly, or rejected."""

import pytest

from tests.support.interfaces import assert_error, assert_success, call_cli
from tests.support.loopback import Reply
from tests.vendors import jira
from tests.vendors.jira import build_transition, build_user

site = jira.site

ON_CLOUD = pytest.mark.parametrize("site", ["cloud"], indirect=True)


def run_issue_command(action, *flags):
    return call_cli("jira", "issue", action, "PAY-1", "--allow-write", *flags)


@pytest.mark.parametrize("name", ["kim", "KIM@example.com", "me"])
def test_exactly_matching_user_is_assigned(site, name):
    assert assert_success(run_issue_command("assign", "--assignee", name)) == {
        "key": "PAY-1",
        "assignee": "Kim",
    }
    assert site.written_body == site.select_variant({"accountId": "id-kim"}, {"name": "kim"})


@pytest.mark.parametrize(
    "users", [[], [("kimura", "Kimura")], [("kim1", "Kim"), ("kim2", "kim")]], ids=len
)
def test_unmatched_or_ambiguous_user_error_lists_candidates(site, users):
    site.add_route("GET /user/search$", [build_user(*names, site.is_cloud) for names in users])
    fix = assert_error(run_issue_command("assign", "--assignee", "kim"), "INVALID_INPUT")["fix"]
    assert all(name in fix for name, _ in users)
    assert site.writes == []


def test_inactive_user_is_ignored(site):
    gone = build_user("old", "Kim", site.is_cloud) | {"active": False}
    site.add_route("GET /user/search$", [gone, build_user("new", "Kim", site.is_cloud)])
    assert_success(run_issue_command("watch", "--user", "Kim"))
    assert site.written_body == site.select_variant("id-new", "new")


@ON_CLOUD
def test_account_id_skips_user_search(site):
    id = "557058:f58131cb-b67d-43c7-b30d-6b58d40bd077"
    assert_success(run_issue_command("assign", "--assignee", id))
    assert [request.json for request in site.server.requests] == [{"accountId": id}]


@ON_CLOUD
def test_hidden_email_matches_only_when_complete(site):
    site.add_route("GET /user/search$", [{"accountId": "id-kim", "displayName": "Kim Berg"}])
    assert_error(run_issue_command("assign", "--assignee", "kim@exam"), "INVALID_INPUT")
    assert (
        assert_success(run_issue_command("assign", "--assignee", "kim@example.com"))["assignee"]
        == "Kim Berg"
    )


START = build_transition("11", "Begin", "In Progress", "indeterminate")
BLOCK = build_transition("12", "Block", "Blocked", "indeterminate")
TEST = build_transition("13", "Start testing", "QA", "indeterminate")
REVIEW = build_transition("21", "Submit", "Code Review", "indeterminate")
RESOLVE = build_transition("31", "Resolve Issue", "Resolved", "done")
CLOSE = build_transition("32", "Close Issue", "Closed", "done")
CANCEL = build_transition("33", "Stop", "Cancelled", "done")
WONT = build_transition("34", "Won't do", "Done", "done")
DONE = build_transition("35", "Done", "Done", "done")
REOPEN = build_transition("41", "Back", "Reopened", "new")


@pytest.mark.parametrize(
    ("to", "available", "expected"),
    [
        ("in progress", [BLOCK, START], START),
        ("begin", [BLOCK, START], START),
        ("12", [START, BLOCK], BLOCK),
        ("start", [BLOCK, TEST, REVIEW, START], START),
        ("review", [START, REVIEW], REVIEW),
        ("done", [CANCEL, WONT, RESOLVE], RESOLVE),
        ("Done", [WONT, DONE], DONE),
        ("Won't do", [DONE, WONT], WONT),
        ("reopen", [START, REOPEN], REOPEN),
        ("start", [BLOCK, TEST, REVIEW], None),
        ("done", [CANCEL], None),
        ("done", [WONT], None),
        ("Done", [WONT], None),
        ("done", [RESOLVE, CLOSE], None),
        ("Progress", [START], None),
    ],
)
def test_transition_requires_exactly_one_match(site, to, available, expected):
    site.add_route("GET /transitions$", {"transitions": available})
    envelope = run_issue_command("transition", "--to", to)
    if expected:
        assert assert_success(envelope) == {"key": "PAY-1", "status": expected["to"]["name"]}
        assert site.written_body == {"transition": {"id": expected["id"]}}
    else:
        assert all(
            transition["name"] in assert_error(envelope, "INVALID_INPUT")["fix"]
            for transition in available
        )
        assert site.writes == []


def test_transition_without_screen_sends_comment_separately(site):
    assert_success(run_issue_command("transition", "--to", "start", "--comment", "On it"))
    assert [request.path.rpartition("/")[2] for request in site.writes] == [
        "transitions",
        "comment",
    ]
    site.add_route("POST /comment$", Reply({}, 403))
    envelope = run_issue_command("transition", "--to", "start", "--comment", "On it")
    failure = assert_error(envelope, "PARTIAL_WRITE")
    assert failure["details"]["completed"][0]["step"] == "the transition"
    assert failure["fix"].endswith("Send it with toil jira issue comment.")


@pytest.mark.parametrize(
    ("phrase", "inward", "outward"),
    [
        ("blocks", "PAY-1", "PAY-2"),
        ("Is blocked by", "PAY-2", "PAY-1"),
        ("Relates", "PAY-1", "PAY-2"),
    ],
)
def test_link_direction_follows_type_description(site, phrase, inward, outward):
    assert_success(run_issue_command("link", "--type", phrase, "--to", "PAY-2"))
    assert site.written_body["inwardIssue"] == {"key": inward}
    assert site.written_body["outwardIssue"] == {"key": outward}


def test_unknown_link_type_error_lists_descriptions(site):
    fix = assert_error(
        run_issue_command("link", "--type", "stops", "--to", "PAY-2"), "INVALID_INPUT"
    )["fix"]
    assert fix == "Use one of: blocks; is blocked by; relates to."
