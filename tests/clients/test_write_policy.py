"""The write policy, and dry runs."""

import pytest

import toil
from tests.support.interfaces import TOKEN, assert_error, assert_success, run_command_line
from toil._internal.call_state import CallState
from toil.clients.http.client import HttpClient
from toil.clients.write_policy import WritePolicy
from toil.config.settings import Settings
from toil.runtime import Request


@pytest.mark.parametrize("command", ["boat create --title T", "boat delete b1", "api write /boats"])
@pytest.mark.parametrize(("writes", "flag"), [("true", ""), ("false", "--allow-write"), ("0", "")])
def test_write_error_names_each_missing_opt_in(dock, connect, command, writes, flag):
    connect("dock", dock.url, writes=writes)
    message = assert_error(run_command_line(f"dock {command} {flag}"), "WRITE_DISABLED")["message"]
    assert ("--allow-write" in message) is (not flag)
    assert ("writes are off" in message) is (writes != "true")
    assert dock.requests == []


def test_typed_client_enforces_write_policy(dock, connect):
    client = toil.connect("dock")
    from toil_generated.dock import boat

    with pytest.raises(toil.ToilError, match="WRITE_DISABLED"):
        boat.delete_boat(client, "b1")
    connect("dock", dock.url, writes="false")
    with pytest.raises(toil.ToilError, match="WRITE_DISABLED"):
        boat.delete_boat(toil.connect("dock", allow_write=True), "b1")
    assert dock.requests == []
    connect("dock", dock.url)
    boat.delete_boat(toil.connect("dock", allow_write=True), "b1")
    assert [request.method for request in dock.requests] == ["DELETE"]


@pytest.mark.parametrize(
    ("max_effect", "request_"),
    [
        ("read", Request("POST", "/boats", "write")),
        ("write", Request("DELETE", "/boats/b1", "delete")),
        ("read", Request("GET", "/boats", "read", headers={"X-HTTP-Method-Override": "DELETE"})),
        ("write", Request("POST", "/boats", "write", query={"_method": "DELETE"})),
        ("write", Request("POST", "/boats", "write", body={"_method": "DELETE"})),
    ],
)
def test_request_above_max_effect_is_not_sent(dock, max_effect, request_):
    [connection] = Settings().list_connections()
    client = HttpClient(WritePolicy(connection, max_effect, allow_write=True), CallState(), 5)
    with pytest.raises(toil.ToilError, match=r"WRITE_DISABLED|INVALID_INPUT"):
        client.json(request_)
    assert dock.requests == []


@pytest.mark.parametrize("value", ["scrap", "SCRAP", "scrap.json", "scrap;x", "scrap/"])
def test_path_value_cannot_turn_write_into_delete(dock, value):
    assert_error(run_command_line("dock boat touch --allow-write", value), "WRITE_DISABLED")
    assert dock.requests == []
    assert_success(run_command_line("dock boat touch scrapper --allow-write"))


def test_dry_run_needs_no_permission_and_sends_no_write(dock, connect, workspace):
    connect("dock", dock.url, writes="false")
    (workspace / "papers.bin").write_bytes(b"abc")
    requests = assert_success(run_command_line("dock boat create --title T --dry-run"))["requests"]
    envelope = run_command_line("dock boat attach b1 --file papers.bin --dry-run")
    upload_requests = assert_success(envelope)["requests"]
    assert requests == [{"method": "POST", "url": f"{dock.url}/api/boats", "body": {"title": "T"}}]
    assert upload_requests[0]["body"] == {"file": {"file": "papers.bin", "bytes": 3}}
    assert dock.requests == []


def test_output_files_are_checked_before_a_write_is_sent(dock, workspace):
    (workspace / "taken.json").write_text("mine")
    for name in ("taken.json", "../out.json", "out.txt", "taken.json/out.json"):
        envelope = run_command_line("dock boat create --title T --allow-write --summary-file", name)
        assert_error(envelope, "INVALID_INPUT")
    assert dock.requests == []


def test_redacted_value_cannot_be_written_back(dock):
    dock.response = {"id": "b1", "body": f"Sign in with {TOKEN}."}
    body = assert_success(run_command_line("dock boat get b1"))["body"]
    assert body == "Sign in with (hidden by toil)."
    envelope = run_command_line("dock boat create --title T --allow-write --body", body)
    assert_error(envelope, "INVALID_INPUT")
    assert len(dock.requests) == 1
