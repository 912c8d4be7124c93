"""A connection's `headers`, and its unknown keys."""

import json

import pytest

import toil
from tests.support.interfaces import (
    TOKEN,
    assert_error,
    assert_success,
    get_warning_codes,
    run_cli,
    run_command_line,
    write_json,
)
from tests.support.loopback import LoopbackServer, Reply
from toil.clients.redaction import REDACTION_MASK

SECRET = "gateway-secret-0123"
READ = "dock boat get b1 --raw"


@pytest.fixture
def gateway(dock_area, server):
    """Rejects a request without the header X-Gateway, and echoes its value otherwise."""

    def handle_request(request):
        if request.headers.get("x-gateway") != SECRET:
            return Reply({"message": "No gateway header"}, 401)
        return {"id": "b1", "name": SECRET, "tenant": request.headers.get("x-tenant")}

    server.response = handle_request
    return server


@pytest.fixture
def save_connection(dock_area, server, config_file, monkeypatch):
    monkeypatch.setenv("TOIL_DOCK_TOKEN", TOKEN)
    server.response = {"id": "b1", "name": "kim"}

    def save_keys(**keys):
        entry = {"area": "dock", "baseUrl": server.url, "writes": True, **keys}
        write_json(config_file, {"connections": {"work": entry}})

    return save_keys


def add_connection(server, flags, *stdin_lines):
    command = f"connections add work --area dock --base-url {server.url} --token-stdin {flags}"
    return run_command_line(command, stdin="\r\n".join([TOKEN, *stdin_lines, ""]).encode())


def test_config_file_headers_are_sent_and_secret_names_are_masked(save_connection, server):
    save_connection(headers={"X-Tenant": "acme-corp", "X-Gateway-Auth": f"Bearer {SECRET}"})
    server.response = {"id": "b1", "tenant": "acme-corp", "echo": SECRET}
    result = assert_success(run_command_line(READ))
    assert server.requests[0].headers.get("x-tenant") == "acme-corp"
    assert server.requests[0].headers["x-gateway-auth"] == f"Bearer {SECRET}"
    assert result == {"id": "b1", "tenant": "acme-corp", "echo": REDACTION_MASK}
    assert SECRET not in run_cli("connections", "list").stdout


@pytest.mark.parametrize("owner", ["DOCK", "CONN_WORK"])
def test_variables_add_to_and_override_headers(save_connection, gateway, monkeypatch, owner):
    save_connection(headers={"x-gateway": "outdated", "X-Region": "eu"})
    monkeypatch.setenv(f"TOIL_{owner}_HEADERS", '{"X-Tenant": "acme-corp"}')
    monkeypatch.setenv(f"TOIL_{owner}_HEADER_X_GATEWAY", SECRET)
    assert assert_success(run_command_line(READ)) == {
        "id": "b1",
        "name": REDACTION_MASK,
        "tenant": "acme-corp",
    }
    assert gateway.requests[0].headers["x-region"] == "eu"
    assert get_warning_codes(run_command_line("doctor")) == []


def test_secret_headers_are_stored_replaced_and_removed(gateway, store, config_file):
    flags = "--header 'X-Tenant: acme' --header X-Api-Key=second-secret --secret-header X-Gateway"
    assert assert_success(add_connection(gateway, flags, SECRET))["user"] == REDACTION_MASK
    assert sorted(store.values()) == [TOKEN, SECRET, "second-secret"]
    assert "secret" not in config_file.read_text()
    assert assert_success(run_command_line(READ))["tenant"] == "acme"

    login = "connections login work --token-stdin --secret-header x-api-key"
    assert_success(run_command_line(login, stdin=b"new-token\nthird-secret"))
    assert sorted(store.values()) == [SECRET, "new-token", "third-secret"]
    assert_success(run_command_line(READ))
    assert gateway.requests[-1].headers["x-api-key"] == "third-secret"

    assert_success(run_command_line("connections remove work"))
    assert store == {}


def test_header_variable_is_tested_and_not_saved(gateway, store, config_file, monkeypatch):
    monkeypatch.setenv("TOIL_DOCK_HEADER_X_GATEWAY", SECRET)
    assert_success(add_connection(gateway, ""))
    assert "headers" not in json.loads(config_file.read_text())["connections"]["work"]


def test_failure_to_store_a_header_leaves_no_secret(gateway, store, use_store):
    use_store("Small")
    flags = "--secret-header X-Gateway --secret-header X-Long"
    failure = assert_error(add_connection(gateway, flags, SECRET, "v" * 1500), "CREDENTIAL_STORE")
    assert "TOIL_DOCK_HEADER_X_LONG" in failure["fix"]
    assert store == {}


def test_stored_header_is_not_sent_to_another_base_url(gateway, store, connect):
    assert_success(add_connection(gateway, "--secret-header X-Gateway", SECRET))
    with LoopbackServer() as other:
        connect("dock", other.url)
        assert "X-Gateway" in assert_error(run_command_line(READ), "CONFIG_INVALID")["message"]
    assert other.requests == []


def test_headers_do_not_follow_a_redirect_to_another_origin(save_connection, server):
    save_connection(headers={"X-Gateway-Key": SECRET})
    with LoopbackServer() as other:
        server.response = Reply(b"", 302, {"Location": f"{other.url}/file"})
        other.response = Reply(b"content")
        assert_success(run_command_line("dock boat download b1"))
    assert server.requests[0].headers.get("x-gateway-key") == SECRET
    assert "x-gateway-key" not in other.requests[0].headers


@pytest.mark.parametrize(
    "headers",
    [
        ["X-Tenant"],
        {"X Tenant": "a"},
        {"X-Tenant": f"{SECRET}\r\nX-Other: b"},
        {"X-Tenant": 1},
        {"Host": "example.com"},
        {"X-HTTP-Method-Override": "DELETE"},
        {"authorization": SECRET},
    ],
)
def test_invalid_headers_send_nothing(save_connection, server, headers):
    save_connection(headers=headers)
    assert SECRET not in json.dumps(assert_error(run_command_line(READ), "CONFIG_INVALID"))
    assert server.requests == []


@pytest.mark.parametrize("command", [READ, "connections list", "connections test work"])
def test_unknown_key_is_a_warning(save_connection, command):
    save_connection(header={"X-Tenant": "acme"}, allowHTTP=True)
    envelope = run_command_line(command)
    assert (envelope["ok"], get_warning_codes(envelope)) == (True, ["UNKNOWN_KEY"] * 2)
    assert "Did you mean headers?" in envelope["meta"]["warnings"][0]["message"]


@pytest.mark.parametrize(
    "key",
    ["allowlist", "approval", "allowList", "alowlist", "whitelist", "approve", "needsApproval"],
)
def test_guard_key_or_its_typo_fails_closed(save_connection, server, key):
    save_connection(**{key: True})
    for command in (READ, "dock boat touch b1 --allow-write", "connections test work"):
        assert key in assert_error(run_command_line(command), "CONFIG_INVALID")["message"]
    with pytest.raises(toil.ToilError, match=key):
        toil.connect("dock").download_link("/a").read()
    assert server.requests == []


@pytest.mark.parametrize("variable", ["TOIL_DOCK_ALLOWLIST", "TOIL_CONN_WORK_APPROVALS"])
def test_guard_variable_fails_closed(save_connection, monkeypatch, variable):
    save_connection()
    monkeypatch.setenv(variable, "true")
    assert variable in assert_error(run_command_line(READ), "CONFIG_INVALID")["message"]


@pytest.mark.parametrize("area", ["Dock", " dock "])
def test_misspelt_area_is_reported(save_connection, area):
    save_connection(area=area)
    assert repr(area) in assert_error(run_command_line(READ), "CONFIG_INVALID")["message"]
