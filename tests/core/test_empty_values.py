"""Empty values as filters, as replacements for a field, and as optional content."""

import pytest

import toil
from tests.support.interfaces import assert_error, assert_success, run_command_line, serve_mcp


def test_empty_arguments_do_not_erase_fields(server, connect):
    connect("github", server.url, deployment="server")
    with serve_mcp(areas=["github"]) as session:
        arguments = {"repo": "a/b", "number": 1, "title": "New", "allowWrite": True}
        for empty in ({"body": ""}, {"labels": []}):
            envelope = session.call_tool("github_issue_update", **arguments, **empty)
            assert "clear" in assert_error(envelope, "INVALID_INPUT")["fix"]
    assert server.requests == []


@pytest.mark.parametrize("flags", ["--assignee ''", "--author ' '", "--labels ''", "--labels []"])
def test_empty_filter_is_rejected(server, connect, flags):
    connect("gitea", server.url)
    assert (
        "is empty"
        in assert_error(run_command_line(f"gitea issue list --repo a/b {flags}"), "INVALID_INPUT")[
            "message"
        ]
    )
    assert server.requests == []


def test_empty_optional_content_is_absent_on_a_create(dock):
    assert_success(toil.run("dock boat create", title="T", body="", labels=[], allowWrite=True))
    assert dock.requests[0].json == {"title": "T"}


@pytest.mark.parametrize("name", ["title", "ref", "project"])
def test_empty_target_or_required_input_is_rejected_on_a_create(dock, name):
    assert_error(
        toil.run("dock boat create", **{"title": "T", name: ""}, allowWrite=True), "INVALID_INPUT"
    )


@pytest.mark.parametrize("body", [{}, [], {"labels": [], "body": ""}])
def test_body_of_api_may_be_empty(dock, body):
    assert_success(
        toil.run("dock api write", path="/boats/1", method="PATCH", body=body, allowWrite=True)
    )
    assert dock.requests[0].json == body


def test_compact_call_accepts_an_empty_input():
    with serve_mcp(compact=True) as session:
        assert "version" in assert_success(session.call_tool("call_read", tool="version", input={}))
