"""Doist's real MCP server as an area. Only the Todoist API behind it is mocked."""

import json
import os
import shlex

import pytest
from mcp import StdioServerParameters

from tests.support.interfaces import (
    TOKEN,
    assert_error,
    assert_success,
    open_mcp_session,
    run_command_line,
    run_process,
    serve_mcp,
    start_mcp_process,
)
from tests.support.loopback import Reply
from tests.support.requirements import (
    find_free_port,
    find_program,
    get_node_modules,
    is_healthy,
    run_in_background,
    wait_until,
)
from toil._internal.json_codec import dump_json
from toil.clients.mcp.sessions import close_sessions
from toil.registry.area import GeneratedArea
from toil_generator.cli import run as run_generator
from toil_generator.report.tokens import count_area_tokens, count_tokens

pytestmark = pytest.mark.real

LABEL = {"id": "7", "name": "home", "color": "red", "order": 1, "is_favorite": False}


@pytest.fixture
def server_command():
    return [
        find_program("node"),
        str(get_node_modules() / "@doist" / "todoist-mcp" / "dist" / "main.js"),
    ]


@pytest.fixture
def doist(server_command, server, connect, home):
    connect("doist", server.url)
    variable_flags = [
        "--token-variable",
        "TODOIST_API_KEY",
        "--base-url-variable",
        "TODOIST_BASE_URL",
    ]
    assert (
        run_generator(["add", "doist", "--mcp", shlex.join(server_command), *variable_flags]) == 0
    )
    yield home / ".toil" / "generated" / "toil_generated" / "doist"
    close_sessions()


def test_stdio_server_is_called_through_cli_and_mcp(doist, server):
    server.response = LABEL
    labels = [{"name": "home"}]
    added = run_process("doist", "label", "add", "--labels", json.dumps(labels), "--allow-write")
    assert assert_success(added.envelope)["labels"][0]["id"] == "7"
    with start_mcp_process() as session:
        assert (
            session.call_tool("doist_label_add", labels=labels, allowWrite=True) == added.envelope
        )
        assert_error(session.call_tool("doist_label_add", labels=labels), "WRITE_DISABLED")
        # The server itself would ignore both misspelt names.
        assert_error(session.call_tool("doist_project_find", serchText="x"), "INVALID_INPUT")
        misspelt_labels = [{"name": "home", "colour": "red"}]
        assert_error(
            session.call_tool("doist_label_add", labels=misspelt_labels, allowWrite=True),
            "INVALID_INPUT",
        )
        assert "doist_object_delete" not in session.list_tools()
    assert [
        (request.method, request.path, request.json["name"]) for request in server.requests
    ] == [("POST", "/api/v1/labels", "home")] * 2
    assert server.requests[0].headers["authorization"] == f"Bearer {TOKEN}"

    server.queue_responses(
        {"results": [], "next_cursor": "2"}, {"results": [], "next_cursor": None}
    )
    assert assert_success(run_command_line("doist project find --all")) == []
    assert server.requests[-1].query["cursor"] == "2"

    server.response = Reply({"error": "No"}, 401)
    assert_error(run_command_line("connections test doist"), "AUTH")
    server.response = Reply({"error": "Not yet"}, 403)
    assert "Not yet" in assert_success(run_command_line("connections test doist"))["refusal"]


def test_http_server_is_called_through_cli(server_command, server, connect, home):
    port = find_free_port()
    variables = {"TODOIST_API_KEY": TOKEN, "TODOIST_BASE_URL": server.url}
    variables |= {"HOST": "127.0.0.1", "PORT": str(port), "PATH": os.environ["PATH"]}
    http_command = [server_command[0], server_command[1].replace("main.js", "main-http.js")]
    server.response = LABEL
    with run_in_background(http_command, home / "log", env=variables, cwd=home):
        url = f"http://127.0.0.1:{port}"
        wait_until(lambda: is_healthy(f"{url}/health"), "the server")
        connect("doist", f"{url}/mcp")
        assert run_generator(["add", "doist", "--mcp", f"{url}/mcp"]) == 0
        added = run_command_line("doist label add --allow-write --labels", '{"name": "home"}')
    assert assert_success(added)["labels"][0]["id"] == "7"
    assert [request.path for request in server.requests if request.method == "POST"] == [
        "/api/v1/labels"
    ]


def test_area_uses_under_half_the_tokens_of_the_server(doist, server_command, server):
    """Run with -s to print the token counts."""
    variables = {"TODOIST_API_KEY": TOKEN, "TODOIST_BASE_URL": server.url}
    parameters = StdioServerParameters(
        command=server_command[0], args=server_command[1:], env=variables, cwd=os.environ["HOME"]
    )
    with open_mcp_session(parameters) as direct_session:
        tools = direct_session.list_tools()
    with serve_mcp(areas=["doist"], compact=True) as session:
        compact_token_count = count_tokens(dump_json(list(session.list_tools().values())))
    direct_token_count = count_tokens(dump_json(list(tools.values())))
    input_token_count = count_tokens(
        dump_json(
            [{key: tool[key] for key in tool if key != "outputSchema"} for tool in tools.values()]
        )
    )
    area_token_count = sum(count_area_tokens(GeneratedArea(doist)).values())
    print(
        f"Tokens for {len(tools)} tools: {direct_token_count} direct, "
        f"{input_token_count} without output schemas, {area_token_count} through toil, "
        f"{compact_token_count} in compact mode"
    )
    rows = assert_success(run_command_line("commands --area doist"))
    effects = {
        row["operations"][0].split("/")[1]: row["effect"] for row in rows if row["operations"]
    }
    assert effects.keys() == tools.keys()
    for name, tool in tools.items():
        assert (effects[name] == "read") == tool["annotations"]["readOnlyHint"]
    assert [name for name in tools if effects[name] == "delete"] == ["delete-object"]
    assert area_token_count < input_token_count / 2
