"""The MCP server, through the Python SDK's client."""

import json
import queue
import threading

import anyio
import mcp_types as types
import pytest
from mcp_types.version import LATEST_PROTOCOL_VERSION, OLDEST_SUPPORTED_VERSION

import toil
from tests.support import requirements
from tests.support.interfaces import (
    TOKEN,
    assert_error,
    assert_success,
    open_mcp_session,
    run_command_line,
    serve_mcp,
    start_mcp_process,
    write_json,
)
from tests.support.loopback import Reply

MODES = ["legacy", LATEST_PROTOCOL_VERSION]


def list_tools(**flags):
    with serve_mcp(**flags) as session:
        return session.list_tools()


def test_default_selection_is_connected_areas_and_local_commands(dock):
    tools = list_tools()
    assert {
        "dock_boat_get",
        "dock_boat_create",
        "version",
        "connections_list",
        "wait",
    } <= tools.keys()
    assert not {"dock_boat_delete", "connections_add", "doctor", "gitea_repo_get"} & tools.keys()
    assert tools["dock_boat_get"]["annotations"] == {"readOnlyHint": True}
    assert tools["dock_boat_create"]["annotations"] == {"destructiveHint": False}
    assert tools["dock_boat_update"]["annotations"] == {"idempotentHint": True}
    assert tools["version"]["annotations"] == {"readOnlyHint": True, "openWorldHint": False}


def test_areas_and_tools_filters_apply_to_list_call_and_wait(dock):
    assert {name.partition("_")[0] for name in list_tools(areas=["dock"])} == {"dock", "wait"}
    with serve_mcp(tools=["dock_boat_g*", "version"]) as session:
        assert list(session.list_tools()) == ["dock_boat_get", "version", "wait"]
        assert_error(session.call_tool("dock_boat_list"), "INVALID_INPUT")
        assert_error(session.call_tool("wait", tool="dock_boat_list", until="@"), "INVALID_INPUT")
    assert dock.requests == []


def test_write_tools_follow_config_file_changes(dock_area, server, home, monkeypatch):
    monkeypatch.setenv("TOIL_DOCK_TOKEN", TOKEN)
    connection = {"area": "dock", "baseUrl": server.url, "writes": True}
    write_json(home / ".toil/config.json", {"connections": {"work": connection}})
    with serve_mcp() as session:
        assert (
            "allowWrite"
            in assert_error(session.call_tool("dock_boat_touch", id="b"), "WRITE_DISABLED")["fix"]
        )
        assert_success(session.call_tool("dock_boat_touch", id="b", allowWrite=True))
        assert_success(run_command_line("connections writes work off"))
        assert "dock_boat_touch" not in session.list_tools()
        assert_error(
            session.call_tool("dock_boat_touch", id="b", allowWrite=True), "WRITE_DISABLED"
        )
    assert len(server.requests) == 1


@pytest.mark.parametrize("version", [OLDEST_SUPPORTED_VERSION, LATEST_PROTOCOL_VERSION])
def test_oldest_and_newest_revisions_work_over_stdio(dock, monkeypatch, version):
    # The client has no option for offering an older handshake than its latest.
    monkeypatch.setattr("mcp.client.session.LATEST_HANDSHAKE_VERSION", OLDEST_SUPPORTED_VERSION)
    dock.response = {"id": 1, "title": "naïve ✓ 日本"}
    with start_mcp_process(
        mode="auto" if version == LATEST_PROTOCOL_VERSION else "legacy"
    ) as session:
        assert session.client.protocol_version == version
        assert "dock_boat_get" in session.list_tools()
        [content] = session.start_call("dock_boat_get", {"id": "b1"}).result().content
        assert json.loads(content.text) == run_command_line("dock boat get b1")


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("root_count", [0, 1, 2])
def test_workspace_is_the_client_root_if_there_is_exactly_one(dock, tmp_path, mode, root_count):
    root_directory = tmp_path / "a root é"
    root_directory.mkdir()

    async def list_roots(context):
        return types.ListRootsResult(roots=[types.Root(uri=root_directory.as_uri())] * root_count)

    with open_mcp_session(
        toil.mcp.create_server(), mode=mode, list_roots_callback=list_roots
    ) as session:
        envelope = session.call_tool(
            "dock_boat_touch", id="b", allowWrite=True, summaryFile="a.json"
        )
    if root_count == 1:
        assert (root_directory / "a.json").exists()
    else:
        assert_error(envelope, "NOT_CONFIGURED")
    assert len(dock.requests) == (root_count == 1)


@pytest.mark.parametrize("mode", MODES)
def test_client_root_is_requested_over_stdio(dock, tmp_path, mode):
    root_directory = tmp_path / "root"
    root_directory.mkdir()

    async def list_roots(context):
        return types.ListRootsResult(roots=[types.Root(uri=root_directory.as_uri())])

    with start_mcp_process(mode=mode, list_roots_callback=list_roots) as session:
        assert_success(session.call_tool("dock_boat_get", id="b", summaryFile="a.json"))
    assert (root_directory / "a.json").exists()


@pytest.mark.parametrize("mode", MODES)
def test_response_deeper_than_the_sdk_limit_is_returned_as_text(dock, mode):
    has_structured_content = set()
    with start_mcp_process(mode=mode) as session:
        for depth in [*range(88, 102), *range(188, 202), 300]:
            dock.response = {"id": json.loads("[" * (depth - 1) + "]" * (depth - 1))}
            result = session.start_call("dock_boat_get", {"id": "b", "raw": True}).result(30)
            envelope = json.loads(result.content[0].text)
            assert assert_success(envelope) == dock.response
            assert result.structured_content in (envelope, None)
            has_structured_content.add(result.structured_content is not None)
    assert has_structured_content == {True, False}


def test_progress_has_the_cli_messages_and_does_not_change_the_envelope(dock):
    notifications = []

    async def on_progress(progress, total, message):
        notifications.append((progress, message))

    def queue_responses():
        rate_limited = Reply({}, 429, {"Retry-After": 0})
        dock.queue_responses(
            {"boats": [{"id": 1}], "next": "a"}, rate_limited, {"boats": [{"id": 2}]}
        )

    with serve_mcp() as session:
        queue_responses()
        result = session.start_call("dock_list_token", {}, progress_callback=on_progress).result()
        queue_responses()
        assert result.structured_content == session.call_tool("dock_list_token")
    assert notifications == [
        (1, "Page 1: 1 rows."),
        (2, "Rate limited; trying again in 1s."),
        (3, "Page 2: 2 rows."),
    ]


def test_heartbeat_is_a_debug_log_without_a_progress_token(dock, monkeypatch):
    monkeypatch.setattr("toil._internal.call_state.HEARTBEAT_INTERVAL_SECONDS", 0.05)
    logs = queue.Queue()

    async def on_log(params):
        logs.put(params)

    dock.response = lambda request: {"id": 1, "title": logs.get(timeout=10).level}
    with open_mcp_session(
        toil.mcp.create_server(), mode="legacy", logging_callback=on_log
    ) as session:
        assert assert_success(session.call_tool("dock_boat_get", id="b1"))["title"] == "debug"


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("dock_boat_get", {"id": "b"}),
        ("wait", {"tool": "dock_boat_get", "input": {"id": "b"}, "until": "id"}),
    ],
)
def test_cancellation_aborts_the_request_in_flight(dock, mode, tool, arguments):
    events = queue.Queue()

    def wait_for_disconnect(request):
        events.put("received")
        events.put("disconnected" if request.is_disconnected_within(20) else "still connected")

    dock.response = wait_for_disconnect
    with start_mcp_process(mode=mode) as session:
        call = session.start_call(tool, arguments)
        assert events.get(timeout=30) == "received"
        call.cancel()
        assert events.get(timeout=30) == "disconnected"
        assert_success(session.call_tool("version"))
    assert len(dock.requests) == 1


def test_cancelling_during_a_retry_wait_sends_nothing_more(dock):
    dock.response = Reply({}, 429, {"Retry-After": 40})
    is_retry_pending = threading.Event()

    async def on_progress(progress, total, message):
        is_retry_pending.set()

    with start_mcp_process() as session:
        call = session.start_call("dock_boat_get", {"id": "b"}, progress_callback=on_progress)
        assert is_retry_pending.wait(30)
        call.cancel()
        audit_command = "audit list --area dock --select [].outcome"
        requirements.wait_until(
            lambda: assert_success(run_command_line(audit_command)) == ["CANCELLED"],
            "the call to end",
            30,
        )
    assert len(dock.requests) == 1


def test_fifty_calls_run_concurrently_and_a_slow_call_blocks_none(dock):
    barrier, release = threading.Barrier(50, timeout=30), threading.Event()
    dock.response = lambda request: {
        "id": release.wait(30) if request.path.endswith("slow") else barrier.wait()
    }
    with start_mcp_process() as session:
        slow_call = session.start_call("dock_boat_get", {"id": "slow"})
        calls = [session.start_call("dock_boat_get", {"id": str(index)}) for index in range(50)]
        assert sorted(
            assert_success(call.result(60).structured_content)["id"] for call in calls
        ) == list(range(50))
        assert not slow_call.done()
        release.set()
        assert assert_success(slow_call.result(60).structured_content)["id"] is True


def test_resources_follow_the_areas_filter_and_contain_no_host(dock, home):
    write_json(home / ".toil/dossiers/pay.json", {"notes": "Mind the ledger."})
    with serve_mcp() as session:
        assert set(session.list_resources()) == {
            "toil://connections",
            "toil://dossiers",
            "toil://dossiers/pay",
            "toil://skill/dock",
        }
        connections = json.loads(session.read_resource("toil://connections"))
        assert connections == [{"name": "dock", "area": "dock", "isDefault": True, "writes": True}]
        assert "Mind the ledger." in session.read_resource("toil://dossiers/pay")
        assert session.read_resource("toil://skill/dock") == assert_success(
            run_command_line("skill show dock")
        )
    with serve_mcp(areas=["gitea"]) as session:
        assert session.list_resources() == ["toil://connections", "toil://skill/gitea"]
        assert session.read_resource("toil://connections") == "[]"
    assert dock.requests == []


def test_embedded_server_uses_in_memory_connections(server, connect):
    connect("gitea", f"{server.url}/from-variables")
    server.response = {"full_name": "a/b"}
    for token in ("first-users-token", "second-users-token"):
        connections = {"mine": {"area": "gitea", "baseUrl": server.url, "token": token}}
        with open_mcp_session(toil.mcp.create_server(connections, areas=["gitea"])) as session:
            assert_success(session.call_tool("gitea_repo_get", repo="a/b"))
            assert "gitea_repo_create" not in session.list_tools()
        assert server.requests[-1].path == "/api/v1/repos/a/b"
        assert server.requests[-1].headers["authorization"] == f"token {token}"


def test_call_fails_when_the_roots_request_times_out(dock, monkeypatch):
    monkeypatch.setattr("toil.mcp.roots._ROOTS_TIMEOUT_SECONDS", 0.1)

    async def list_roots(context):
        await anyio.sleep(30)

    with open_mcp_session(
        toil.mcp.create_server(), mode="legacy", list_roots_callback=list_roots
    ) as session:
        assert_error(
            session.call_tool("dock_boat_touch", id="b", allowWrite=True), "NOT_CONFIGURED"
        )
    assert dock.requests == []


def test_one_broken_connection_does_not_stop_the_others(dock, connect):
    connect("jira", "not a URL", writes="maybe")
    with serve_mcp() as session:
        assert_success(session.call_tool("dock_boat_get", id="b"))
        assert_error(session.call_tool("jira_issue_get", key="A-1"), "CONFIG_INVALID")


def test_only_commands_that_a_connection_supports_are_listed(server, connect):
    with serve_mcp() as session:
        assert "jira_issue_schema" in session.list_tools()
        assert not [name for name in session.list_tools() if name.startswith(("osv", "kasl"))]
        assert_error(session.call_tool("kasl_day"), "NOT_CONFIGURED")
    for deployment in ("server", "cloud"):
        connect("jira", server.url, deployment=deployment)
        assert ("jira_issue_move" in list_tools()) is (deployment == "cloud")
