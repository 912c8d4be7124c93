import pytest

from tests.support.interfaces import assert_success, call_cli, run_command_line, serve_mcp
from toil.clients.redaction import REDACTION_MASK


@pytest.fixture(autouse=True)
def add_connection(server, connect):
    connect("saucelabs", server.url, user="ci")


def test_job_list_uses_the_connection_user_and_offset_pagination(server):
    def build_response(request):
        start = int(request.query.get("skip", 0))
        numbers = range(start, min(start + int(request.query["limit"]), 150))
        return [
            {"id": f"j{index}", "start_time": 1618860862, "browser": "chrome"} for index in numbers
        ]

    server.response = build_response
    rows = assert_success(call_cli("saucelabs", "job", "list", "--all"))

    assert [row["id"] for row in rows] == [f"j{number}" for number in range(150)]
    assert (rows[0]["started"], rows[0]["browser"]) == ("2021-04-19T19:34:22Z", "chrome")
    assert {request.path for request in server.requests} == {"/rest/v1/ci/jobs"}


def test_user_is_not_a_required_tool_input():
    with serve_mcp(areas=["saucelabs"]) as session:
        assert session.list_tools()["saucelabs_job_get"]["inputSchema"]["required"] == ["id"]


def test_each_asset_is_named_once(server):
    server.response = {"video": "v.mp4", "v.mp4": "v.mp4", "screenshots": ["0.png"], "har": None}
    assert assert_success(call_cli("saucelabs", "asset", "list", "j1")) == [
        {"name": "0.png"},
        {"name": "v.mp4"},
    ]


def test_log_is_read_in_slices(server):
    server.response = b"one\ntwo\nthree\n"
    assert assert_success(call_cli("saucelabs", "job", "logs", "j1", "--tail", 1)) == "three\n"
    assert server.requests[0].path == "/rest/v1/ci/jobs/j1/assets/selenium-server.log"


def test_access_keys_of_other_accounts_are_redacted(server):
    server.response = {"users": [{"username": "other", "access_key": "their-own-key"}]}
    assert assert_success(call_cli("saucelabs", "api", "read", "/v1/users/ci/subaccounts")) == {
        "users": [{"username": "other", "access_key": REDACTION_MASK}]
    }


def test_tunnel_list_includes_shared_tunnels(server):
    tunnels = {"ci": [{"id": "t1", "owner": "ci"}], "ops": [{"id": "t2", "owner": "ops"}]}
    server.response = lambda request: tunnels if request.query.get("all") else tunnels["ci"]
    assert [row["id"] for row in assert_success(run_command_line("saucelabs tunnel list"))] == [
        "t1",
        "t2",
    ]

    server.response = {}
    assert assert_success(run_command_line("saucelabs tunnel list")) == []


def test_concurrency_omits_the_unreliable_real_device_count(server):
    counts = {"vms": 3, "mac_vms": 1, "rds": 0}
    server.response = {"concurrency": {"team": {"current": counts, "allowed": counts}}}
    [row] = assert_success(run_command_line("saucelabs concurrency get"))
    assert (row["current"], row["allowed"]) == ({"vms": 3, "mac_vms": 1}, counts)


def test_cancel_shows_the_status_of_a_job_without_a_consolidated_one(server):
    server.response = {"id": "j1", "status": "complete"}
    assert (
        assert_success(run_command_line("saucelabs job cancel j1 --allow-write"))["state"]
        == "complete"
    )
