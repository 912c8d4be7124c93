"""The `connections` commands and the credential store."""

import json
import os
import shutil
from pathlib import Path

import pytest

from tests.support.interfaces import (
    TOKEN,
    assert_error,
    assert_success,
    get_warning_codes,
    run_command_line,
    serve_mcp,
    write_json,
)
from tests.support.loopback import LoopbackServer, Reply
from toil_generator.cli import run as toil_gen

READ_COMMAND = "dock boat get b1"


@pytest.fixture
def add_connection(dock_area, server, store):
    server.response = {"id": "1", "name": "kim"}

    def run_add_command(flags="", name="work", token=TOKEN):
        command = f"connections add {name} --area dock --base-url {server.url} --token-stdin"
        return run_command_line(f"{command} {flags}", stdin=token.encode())

    return run_add_command


@pytest.mark.parametrize("raw_token", [TOKEN, f"{TOKEN}\n", f"\ufeff{TOKEN}\r\n", f" {TOKEN} "])
def test_add_tests_the_token_stores_it_and_saves_a_reference(
    add_connection, server, store, config_file, raw_token
):
    result = assert_success(add_connection("--set project=PAY", token=raw_token))
    assert result == {"name": "work", "area": "dock", "status": "valid", "user": "kim"}
    assert list(store.values()) == [TOKEN]
    assert TOKEN not in config_file.read_text()
    assert os.name == "nt" or config_file.stat().st_mode & 0o777 == 0o600

    server.response = {"boats": []}
    assert_success(run_command_line("dock boat list"))
    assert server.requests[-1].headers["authorization"] == f"Bearer {TOKEN}"
    assert server.requests[-1].query["project"] == "PAY"
    assert_error(run_command_line("dock boat touch b1 --allow-write"), "WRITE_DISABLED")


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        (Reply({}, 401), "AUTH"),
        (Reply({}, 403, {"WWW-Authenticate": 'Bearer error="insufficient_scope"'}), "AUTH"),
        (Reply({}, 403, {"X-Login": "FAILED"}), "AUTH"),
        (Reply({}, 404), "NOT_FOUND"),
        (Reply({}, 500), "HTTP"),
    ],
)
def test_failed_probe_stores_and_saves_nothing(
    add_connection, server, store, config_file, reply, code
):
    server.response = reply
    assert_error(add_connection(), code)
    assert store == {}
    assert not config_file.exists()


def test_403_from_the_service_counts_as_a_valid_token(add_connection, server):
    server.response = Reply({"message": "You are on the waiting list."}, 403)
    assert "waiting list" in assert_success(add_connection())["refusal"]
    assert assert_success(run_command_line("connections test work"))["status"] == "valid"


def test_config_write_failure_deletes_the_stored_token(add_connection, store, home):
    (home / ".toil").write_text("not a directory")
    assert not add_connection()["ok"]
    assert store == {}


@pytest.mark.parametrize("flags", ["--set projet=PAY", "--area gitea", "--token x"])
def test_add_with_invalid_input_sends_nothing(add_connection, server, flags):
    assert_error(add_connection(flags), "INVALID_INPUT")
    assert server.requests == []


@pytest.mark.parametrize("store_class", ["Small", "LengthLimited"])
def test_token_too_long_for_the_store_is_rejected_with_its_length(
    add_connection, store, use_store, config_file, store_class
):
    use_store(store_class)
    error = assert_error(add_connection(token="t" * 1500), "CREDENTIAL_STORE")
    assert "1500 characters" in error["message"]
    assert error["fix"].startswith("Put it in TOIL_DOCK_TOKEN")
    assert store == {}
    assert not config_file.exists()


def test_locked_store_is_not_reported_as_a_length_limit(add_connection, use_store):
    use_store("ReadOnly")
    assert "locked" in assert_error(add_connection(token="t" * 1500), "CREDENTIAL_STORE")["message"]


def test_default_writes_login_and_remove(add_connection, server, store, config_file):
    write_json(config_file, {"version": 1, "mine": {"kept": True}})
    assert_success(add_connection(name="one"))
    assert get_warning_codes(add_connection(name="two", token="second-token")) == ["NO_DEFAULT"]
    assert_error(add_connection(name="ONE"), "INVALID_INPUT")
    assert "--connection" in assert_error(run_command_line(READ_COMMAND), "INVALID_INPUT")["fix"]

    assert_success(run_command_line("connections default two"))
    assert_success(run_command_line("connections writes two on"))
    assert_success(run_command_line("connections login two --token-stdin", stdin=b"third-token"))
    assert_success(run_command_line("dock boat touch b1 --allow-write"))
    assert server.requests[-1].headers["authorization"] == "Bearer third-token"
    assert_error(
        run_command_line("dock boat touch b1 --allow-write --connection one"), "WRITE_DISABLED"
    )
    rows = assert_success(
        run_command_line("connections list --select '[].[name, isDefault, writes, tokenFrom]'")
    )
    assert rows == [["one", False, False, "store"], ["two", True, True, "store"]]

    assert_success(run_command_line("connections remove two"))
    assert_success(run_command_line(READ_COMMAND))
    assert list(store.values()) == [TOKEN]
    assert json.loads(config_file.read_text())["mine"] == {"kept": True}


@pytest.mark.parametrize("key", ["BASE_URL", "PROXY", "CA_FILE"])
@pytest.mark.parametrize("owner", ["DOCK", "CONN_WORK"])
def test_environment_variable_cannot_redirect_a_stored_token(
    add_connection, server, monkeypatch, owner, key
):
    assert_success(add_connection())
    with LoopbackServer() as other_server:
        monkeypatch.setenv(f"TOIL_{owner}_{key}", other_server.url)
        assert_error(run_command_line(READ_COMMAND), "CONFIG_INVALID")
        assert (other_server.requests, len(server.requests)) == ([], 1)


def test_another_config_file_cannot_redirect_a_stored_token(
    add_connection, server, config_file, home
):
    assert_success(add_connection())
    with LoopbackServer() as other_server:
        config_copy = shutil.copy(config_file, home / "other.json")
        config_copy.write_text(config_copy.read_text().replace(server.url, other_server.url))
        assert_error(run_command_line(f"{READ_COMMAND} --config", config_copy), "CONFIG_INVALID")
        assert other_server.requests == []


@pytest.mark.parametrize(
    ("store_class", "expected_message"),
    [("Raising", "no daemon"), ("Hanging", "did not respond"), ("Locked", "locked")],
)
def test_store_error_names_the_environment_variable_and_store_is_read_lazily(
    add_connection, use_store, monkeypatch, store_class, expected_message
):
    assert_success(add_connection())
    use_store(store_class)
    error = assert_error(run_command_line(READ_COMMAND), "CREDENTIAL_STORE")
    assert expected_message in error["message"]
    assert "TOIL_DOCK_TOKEN" in error["fix"]

    backend_calls = []
    monkeypatch.setattr(
        "toil.config.credential_store._load_backend", lambda: backend_calls.append(1)
    )
    with serve_mcp() as session:
        assert "dock_boat_get" in session.list_tools()
    monkeypatch.setenv("TOIL_DOCK_TOKEN", TOKEN)
    assert_success(run_command_line(READ_COMMAND))
    assert backend_calls == []


def test_doctor_reports_each_check(add_connection, server):
    assert_success(add_connection())
    checks = {row["check"]: row["detail"] for row in assert_success(run_command_line("doctor"))}
    assert list(checks) == [
        "config",
        "areas",
        "credential store",
        "work: proxy and CA",
        "work: sign-in",
    ]
    assert checks["work: sign-in"] == "signed in as kim"

    server.response = Reply({}, 401)
    rows = assert_error(run_command_line("doctor"), "AUTH")["details"]["checks"]
    assert [row["ok"] for row in rows] == [True, True, True, True, False]


def test_token_from_the_environment_is_tested_and_not_saved(
    dock_area, server, config_file, monkeypatch
):
    monkeypatch.setenv("TOIL_DOCK_TOKEN", TOKEN)
    assert_success(run_command_line(f"connections add work --area dock --base-url {server.url}"))
    assert "token" not in json.loads(config_file.read_text())["connections"]["work"]
    assert_success(run_command_line(READ_COMMAND))


def test_token_passed_as_an_argument_is_not_echoed(dock_area):
    error = assert_error(
        run_command_line(f"connections add work {TOKEN} --area dock"), "INVALID_INPUT"
    )
    assert TOKEN not in json.dumps(error)


def test_token_variable_alone_adds_no_connection_beside_saved_ones(add_connection, monkeypatch):
    assert_success(add_connection(name="one"))
    assert_success(add_connection(name="two"))
    monkeypatch.setenv("TOIL_DOCK_TOKEN", TOKEN)
    assert assert_success(run_command_line("connections list --select [].name")) == ["one", "two"]


def test_ca_file_is_saved_as_an_absolute_path(dock_area, store, certificate_authority, config_file):
    with LoopbackServer(certificate_authority.create_server_context()) as server:
        flags = f"--base-url {server.url} --ca-file '{os.path.relpath(certificate_authority.file)}'"
        assert_success(
            run_command_line(
                f"connections add work --area dock {flags} --token-stdin", stdin=TOKEN.encode()
            )
        )
    assert json.loads(config_file.read_text())["connections"]["work"]["caFile"] == str(
        certificate_authority.file
    )


def test_error_for_base_url_without_the_api_path_names_that_path(server, connect):
    server.response = Reply({}, 404)
    schema = {"type": "object", "properties": {"login": {"type": "string"}}}
    user_response = {
        "description": "The caller",
        "content": {"application/json": {"schema": schema}},
    }
    document = {
        "openapi": "3.0.0",
        "info": {"title": "Quay", "version": "1"},
        "servers": [{"url": f"{server.url}/api/v1"}],
        "paths": {"/user": {"get": {"responses": {"200": user_response}}}},
    }
    write_json(Path("quay.json"), document)
    assert toil_gen(["add", "quay", "quay.json"]) == 0
    connect("quay", server.url)
    assert "/api/v1" in assert_error(run_command_line("connections test quay"), "NOT_FOUND")["fix"]


def test_stored_token_is_sent_for_an_equivalent_ca_file_path(
    add_connection, certificate_authority, config_file
):
    assert_success(add_connection(f"--ca-file '{certificate_authority.file}'"))
    config = json.loads(config_file.read_text())
    config["connections"]["work"]["caFile"] = os.path.relpath(
        certificate_authority.file, config_file.parent
    )
    write_json(config_file, config)
    assert_success(run_command_line("connections test work"))
