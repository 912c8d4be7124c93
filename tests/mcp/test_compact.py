"""`toil mcp --compact`, through the Python SDK's client."""

import pytest

from tests.support.interfaces import assert_error, assert_success, serve_mcp, start_mcp_process
from toil._internal.json_codec import dump_json
from toil.registry.loader import list_bundled_area_names
from toil_generator.report.tokens import count_tokens


@pytest.mark.parametrize(
    ("writes", "expected_names"),
    [
        ("true", ["find", "call_read", "call_write", "wait"]),
        ("false", ["find", "call_read", "wait"]),
    ],
)
def test_call_write_is_listed_only_when_writes_are_on(dock, connect, writes, expected_names):
    connect("dock", dock.url, writes=writes)
    with serve_mcp(compact=True) as session:
        tools = session.list_tools()
    assert list(tools) == expected_names
    read_only_names = [
        name for name, tool in tools.items() if tool["annotations"].get("readOnlyHint")
    ]
    assert read_only_names == ["find", "call_read", "wait"]


def test_tools_from_find_can_be_called(dock):
    dock.response = {"id": "b1", "title": "Gull"}
    with start_mcp_process("--compact") as session:
        read = assert_success(session.call_tool("find", words="show a boat"))[0]
        boat = session.call_tool("call_read", tool=read["tool"], input={read["required"][0]: "b1"})
        write = assert_success(session.call_tool("find", words="add a boat"))[0]
        inputs = {write["required"][0]: "Gull"}
        created = session.call_tool("call_write", tool=write["tool"], input=inputs, allowWrite=True)
    assert (assert_success(boat)["title"], assert_success(created)) == ("Gull", {"id": "b1"})
    sent = [(request.method, request.path) for request in dock.requests]
    assert sent == [("GET", "/api/boats/b1"), ("POST", "/api/boats")]


def test_operation_from_find_can_be_called(connect, server):
    connect("gitea", server.url)
    server.response = [{"title": "1.0"}]
    with serve_mcp(compact=True) as session:
        row = assert_success(session.call_tool("find", words="list milestones"))[0]
        path = row["operations"][0].split()[1].format(owner="a", repo="b")
        assert assert_success(
            session.call_tool("call_read", tool=row["tool"], input={"path": path})
        ) == [{"title": "1.0"}]
    assert [request.path for request in server.requests] == ["/api/v1/repos/a/b/milestones"]


def test_call_read_rejects_a_write(dock):
    with serve_mcp(compact=True) as session:
        inputs = {"title": "T", "allowWrite": True}
        envelope = session.call_tool("call_read", tool="dock_boat_create", input=inputs)
        assert "call_write" in assert_error(envelope, "INVALID_INPUT")["fix"]
        api_inputs = {"path": "/boats", "method": "POST"}
        assert_error(
            session.call_tool("call_read", tool="dock_api_read", input=api_inputs), "INVALID_INPUT"
        )
    assert dock.requests == []


@pytest.mark.parametrize(("writes", "allow_write"), [("true", False), ("false", True)])
def test_call_write_needs_both_opt_ins(dock, connect, writes, allow_write):
    connect("dock", dock.url, writes=writes)
    with serve_mcp(compact=True) as session:
        call = {"tool": "dock_boat_create", "input": {"title": "T"}, "allowWrite": allow_write}
        assert_error(session.call_tool("call_write", **call), "WRITE_DISABLED")
    assert dock.requests == []


@pytest.mark.parametrize(
    ("tool", "inputs"),
    [
        ("dock_boat_delete", {"id": "b1"}),
        ("dock_api_delete", {"path": "/boats/b1"}),
        ("dock_api_write", {"path": "/boats/b1", "method": "DELETE"}),
        ("connections_remove", {"name": "dock"}),
    ],
)
def test_delete_cannot_be_called_or_found(dock, tool, inputs):
    with serve_mcp(compact=True) as session:
        assert_error(
            session.call_tool("call_write", tool=tool, input=inputs, allowWrite=True),
            "INVALID_INPUT",
        )
        assert_error(session.call_tool("call_read", tool=tool, input=inputs), "INVALID_INPUT")
        assert_error(
            session.call_tool("wait", tool=tool, input=inputs, until="id"), "INVALID_INPUT"
        )
        assert_error(session.call_tool(tool, **inputs, allowWrite=True), "INVALID_INPUT")
        rows = assert_success(session.call_tool("find", words="delete a boat", limit=20))
    assert {row["effect"] for row in rows} == {"read", "write"}
    assert dock.requests == []


def test_tools_filter_applies_to_find_and_calls(dock):
    dock.response = {"id": "b1"}
    with start_mcp_process("--compact", "--tools", "dock_boat_get,dock_boat_l*") as session:
        assert list(session.list_tools()) == ["find", "call_read", "wait"]
        tool_names = {
            row["tool"]
            for row in assert_success(session.call_tool("find", words="boats", limit=20))
        }
        assert tool_names == {"dock_boat_get", "dock_boat_list", "dock_boat_log"}
        assert_success(session.call_tool("call_read", tool="dock_boat_get", input={"id": "b1"}))
        envelope = session.call_tool("call_read", tool="dock_api_read", input={"path": "/boats"})
        assert "--tools" in assert_error(envelope, "INVALID_INPUT")["fix"]
    assert len(dock.requests) == 1


def test_compact_mode_costs_at_most_700_tokens_with_every_area_connected(connect, server):
    for area in list_bundled_area_names():
        connect(area, server.url)
    with start_mcp_process("--compact") as session:
        tools, instructions = session.list_tools(), session.client.instructions
    assert "call_write" in tools
    assert all(area in instructions for area in list_bundled_area_names())
    assert count_tokens(dump_json(list(tools.values()))) + count_tokens(instructions) <= 700
