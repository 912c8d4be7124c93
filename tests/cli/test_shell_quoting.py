"""JSON arguments whose quotes a shell removed are rejected, and bracketed text is not."""

import pytest

from tests.support.interfaces import assert_error, assert_success, call_cli, serve_mcp

CREATE = ["dock", "boat", "create", "--allow-write", "--title", "[a,b]"]
API_WRITE = ["dock", "api", "write", "/boats", "--allow-write"]
API_READ = ["dock", "api", "read", "/boats"]


@pytest.mark.parametrize(
    "arguments",
    [
        [*CREATE, "--labels", "[a,b]"],
        [*CREATE, "--labels", "[bug]"],
        [*CREATE, "--labels", "[good first issue]"],
        [*CREATE, "--labels", "'[a, b]'"],
        [*CREATE, "--labels", "['a', 'b']"],
        [*CREATE, "--labels", r"[\"a\"]"],
        [*CREATE, "--labels", "[a", "--labels", "b]"],
        [*API_WRITE, "--body", "{a:b}"],
        [*API_WRITE, "--body", "[{a: [1]}]"],
        [*API_READ, "--query", "{project:a=b}"],
        [*API_READ, "--query", "project=[a,b]"],
        [*API_READ, "--query", "size=1", "--query", "project={id:1}"],
        ["dock", "tag", "set", "--allow-write", "--body", "[a,b]"],
        ["dock", "berth", "put", "--allow-write", "--body", "{a:b}"],
        ["wait", "--until", "id", "--tool", "dock_boat_get", "--input", "{id:b1}"],
    ],
    ids=lambda arguments: " ".join(arguments[-2:]),
)
def test_json_without_quotes_is_rejected(dock, arguments):
    error = assert_error(call_cli(*arguments), "INVALID_INPUT")
    assert "shell" in error["message"]
    assert "-file" in error["fix"]
    assert dock.requests == []


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["[WIP]"], ["[WIP]"]),
        (["[a] b"], ["[a] b"]),
        (["[a][b]"], ["[a][b]"]),
        (["[a]", "[b]"], ["[a]", "[b]"]),
        (["{1f3a-77}"], ["{1f3a-77}"]),
        (['["[a,b]"]'], ["[a,b]"]),
    ],
)
def test_bracketed_labels_are_sent(dock, arguments, expected):
    dock.response = {"id": "b1"}
    assert_success(call_cli(*CREATE, *(f"--labels={argument}" for argument in arguments)))
    assert dock.requests[0].json == {"title": "[a,b]", "labels": expected}


@pytest.mark.parametrize("value", ["[1 TO 5]", "[1,5]", "{id,name}", '{app="a:b"}', "[WIP] a, b"])
def test_bracketed_pair_values_are_sent(dock, value):
    dock.response = {"boats": []}
    assert_success(call_cli(*API_READ, "--query", f"project={value}"))
    assert dock.requests[0].query == {"project": value}


def test_list_with_a_json_syntax_error_is_not_sent_as_one_item(dock):
    assert (
        "not valid JSON"
        in assert_error(call_cli(*CREATE, "--labels", '["a",]'), "INVALID_INPUT")["message"]
    )


def test_mcp_arguments_pass_through_no_shell_and_are_not_checked(dock):
    dock.response = {"id": "b1"}
    with serve_mcp() as session:
        assert_success(
            session.call_tool("dock_boat_create", title="T", labels=["[a,b]"], allowWrite=True)
        )
    assert dock.requests[0].json["labels"] == ["[a,b]"]
