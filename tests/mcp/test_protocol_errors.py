"""The errors that the MCP specification defines, through the Python SDK's client over stdio."""

import pytest
from mcp.shared.exceptions import MCPError
from mcp_types.version import LATEST_PROTOCOL_VERSION

from tests.support.interfaces import assert_error, assert_success, start_mcp_process

MODES = ["legacy", LATEST_PROTOCOL_VERSION]


def get_protocol_error(session, method, *arguments):
    with pytest.raises(MCPError) as raised:
        session.portal.call(method, *arguments)
    return raised.value.error


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("flags", [[], ["--compact"]])
def test_unknown_tool_is_a_protocol_error_with_a_suggestion(dock, mode, flags):
    with start_mcp_process(*flags, mode=mode) as session:
        error = get_protocol_error(session, session.client.call_tool, "dock_boat_gte", {})
        assert_success(session.call_tool("wait", tool="version", until="version"))
    assert error.code == -32602
    assert error.message == "Unknown tool: dock_boat_gte. Did you mean dock_boat_get?"


def test_command_that_is_not_served_gets_an_envelope_with_the_reason(dock):
    with start_mcp_process("--areas", "dock") as session:
        assert (
            "--areas" in assert_error(session.call_tool("gitea_repo_get"), "INVALID_INPUT")["fix"]
        )
        fix = assert_error(session.call_tool("dock_boat_delete", id="b1"), "INVALID_INPUT")["fix"]
    assert "toil dock boat delete" in fix


@pytest.mark.parametrize(("mode", "code"), [("legacy", -32002), (LATEST_PROTOCOL_VERSION, -32602)])
def test_missing_resource_has_the_code_of_the_protocol_revision(mode, code):
    with start_mcp_process(mode=mode) as session:
        error = get_protocol_error(session, session.client.read_resource, "toil://missing")
    assert (error.code, error.data) == (code, {"uri": "toil://missing"})


@pytest.mark.parametrize("mode", MODES)
def test_resource_templates_are_listed(mode):
    with start_mcp_process(mode=mode) as session:
        assert session.portal.call(session.client.list_resource_templates).resource_templates == []
