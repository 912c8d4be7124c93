"""The config file, its precedence relative to environment variables, and its validation."""

import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.git import create_repository, run_git
from tests.support.interfaces import (
    TOKEN,
    assert_error,
    assert_success,
    run_command_line,
    run_process,
    write_json,
)
from toil.config.settings import MemorySettings
from toil.errors import ToilError

READ = "dock boat get b1"


@pytest.fixture
def config(dock_area, server, monkeypatch):
    monkeypatch.setenv("TOIL_CONN_WORK_TOKEN", TOKEN)
    return {
        "version": 1,
        "connections": {"work": {"area": "dock", "baseUrl": f"{server.url}/file"}},
    }


def test_missing_connection_error_names_the_env_var(dock_area):
    assert "TOIL_DOCK_BASE_URL" in assert_error(run_command_line(READ), "NOT_CONFIGURED")["fix"]


def test_precedence_is_connection_env_var_then_area_env_var_then_file(
    config, config_file, server, monkeypatch
):
    write_json(config_file, config)
    assert_success(run_command_line(READ))
    monkeypatch.setenv("TOIL_DOCK_BASE_URL", f"{server.url}/area")
    assert_success(run_command_line(READ))
    monkeypatch.setenv("TOIL_CONN_WORK_BASE_URL", f"{server.url}/named")
    assert_success(run_command_line(READ))
    for key, value in {"AREA": "dock", "BASE_URL": f"{server.url}/new", "TOKEN": TOKEN}.items():
        monkeypatch.setenv(f"TOIL_CONN_MY_LAB_{key}", value)
    assert_success(run_command_line(f"{READ} --connection my-lab"))
    assert [request.path.split("/")[1] for request in server.requests] == [
        "file",
        "area",
        "named",
        "new",
    ]
    assert (
        "work" in assert_error(run_command_line(f"{READ} --connection wrk"), "INVALID_INPUT")["fix"]
    )


def test_byte_order_mark_and_crlf_are_accepted(config, config_file):
    text = json.dumps(config, indent=2).replace("\n", "\r\n")
    write_json(config_file, {}).write_bytes(b"\xef\xbb\xbf" + text.encode())
    assert_success(run_command_line(READ))


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ('{"version": 1,}', "line 1"),
        ('{"version": 2}', "version"),
        ("[]", "JSON object"),
        ('{"connections": {"a": {"area": "dock"}, "a": {"area": "dock"}}}', "twice"),
        ('{"connections": {"a": {}}}', "no area"),
        ('{"connections": {"a": {"area": "jira", "token": "SECRET"}}}', "literal token"),
        ('{"defaults": {"dock": {"connection": "gone"}}}', "does not exist"),
    ],
)
def test_invalid_config_error_names_the_cause(dock_area, config_file, text, expected_message):
    write_json(config_file, {}).write_text(text)
    envelope = run_command_line(READ)
    assert expected_message in assert_error(envelope, "CONFIG_INVALID")["message"]
    assert "SECRET" not in json.dumps(envelope)
    assert_success(run_command_line("version"))


@pytest.mark.parametrize(
    "keys",
    [
        {"baseUrl": "dock.invalid"},
        {"baseUrl": "http://dock.invalid"},
        {"baseUrl": "https://kim:SECRET@dock.invalid"},
        {"baseUrl": "https://dock.invalid:port"},
        {"baseUrl": "https://dock.invalid", "writes": "false"},
    ],
)
def test_invalid_connection_keys_are_rejected(keys):
    [connection] = MemorySettings({"a": {"area": "gitea", **keys}}).list_connections()
    with pytest.raises(ToilError, match="CONFIG_INVALID") as raised:
        _ = connection.api_url, connection.writes
    assert "SECRET" not in str(raised.value)


@pytest.mark.parametrize(
    ("keys", "deployment", "api_url"),
    [
        ({"baseUrl": "https://a.atlassian.net/"}, "cloud", "https://a.atlassian.net"),
        ({"baseUrl": "https://h.invalid/jira/rest"}, "server", "https://h.invalid/jira/rest"),
        ({"baseUrl": "http://h.invalid", "allowHttp": True}, "server", "http://h.invalid/rest"),
        ({"baseUrl": "https://h.invalid", "deployment": "cloud"}, "cloud", "https://h.invalid"),
    ],
)
def test_deployment_is_inferred_from_the_host_unless_set(keys, deployment, api_url):
    [connection] = MemorySettings({"a": {"area": "jira", **keys}}).list_connections()
    assert (connection.deployment, connection.api_url) == (deployment, api_url)


@pytest.mark.parametrize(
    ("area", "site", "api"),
    [
        ("github", "github.com", "api.github.com"),
        ("github", "api.acme.ghe.com", "api.acme.ghe.com"),
        ("github", "git.example.com", "git.example.com/api/v3"),
        ("pagerduty", "acme.pagerduty.com", "api.pagerduty.com"),
        ("pagerduty", "acme.eu.pagerduty.com", "api.eu.pagerduty.com"),
    ],
)
def test_api_url_is_derived_from_the_base_url(area, site, api):
    """This only compares strings, and sends no request."""
    keys = {"area": area, "baseUrl": f"https://{site}"}
    [connection] = MemorySettings({"a": keys}).list_connections()
    assert connection.api_url == f"https://{api}"


def test_config_tracked_by_the_repository_is_rejected(config, workspace, server):
    create_repository(workspace)
    write_json(workspace / "toil.json", config)
    assert_success(run_command_line(f"{READ} --config toil.json"))
    run_git(workspace, "add", "toil.json")
    assert_error(run_command_line(f"{READ} --config toil.json"), "CONFIG_INVALID")
    assert_error(
        run_command_line("connections writes work on --config toil.json"), "CONFIG_INVALID"
    )
    assert len(server.requests) == 1


def test_area_paths_load_areas_and_outdated_format_requires_rebuild(dock_root, config_file, home):
    root = shutil.copytree(dock_root, home / "areas")
    assert_error(run_command_line("describe dock boat get"), "INVALID_INPUT")
    write_json(config_file, {"areaPaths": ["../areas"]})
    assert assert_success(run_command_line("describe dock boat get"))["operations"] == [
        "GET /boats/{id}"
    ]

    write_json(root / "generated/toil_generated/dock/area.json", {"format": 0})
    assert (
        "toil-gen build dock --root"
        in assert_error(run_command_line(READ), "CONFIG_INVALID")["fix"]
    )
    assert assert_success(run_command_line("commands"))


def test_write_retries_while_the_file_is_locked(config_file, monkeypatch):
    write_json(config_file, {"connections": {"work": {"area": "gitea"}}})
    replace, pending_errors = os.replace, [PermissionError(13, "Access denied")] * 3

    def replace_or_fail(*paths):
        if pending_errors:
            raise pending_errors.pop()
        replace(*paths)

    monkeypatch.setattr(os, "replace", replace_or_fail)
    assert_success(run_command_line("connections writes work on"))
    assert not pending_errors
    assert json.loads(config_file.read_text())["connections"]["work"]["writes"] is True


def test_concurrent_processes_lose_no_update(config_file):
    names = [f"c{index}" for index in range(20)]
    write_json(config_file, {"connections": {name: {"area": "gitea"} for name in names}})
    with ThreadPoolExecutor(len(names)) as pool:
        for result in pool.map(
            lambda name: run_process("connections", "writes", name, "on"), names
        ):
            assert (result.envelope["ok"], result.envelope["meta"]) == (True, {})
    saved = json.loads(config_file.read_text())["connections"]
    assert saved == {name: {"area": "gitea", "writes": True} for name in names}
    assert assert_success(run_command_line("audit list --select [].outcome")) == ["ok"] * len(names)
