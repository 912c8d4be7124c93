"""`toil-gen test`: examples, parity and snapshots for an area in any root."""

import os
import shlex
import sys
from pathlib import Path

import pytest

from tests.clients.mcp import automations
from tests.support.examples import ROOT
from tests.support.interfaces import TOKEN, list_files, write_json
from toil.clients.mcp.sessions import close_sessions
from toil_generator.cli import run

HANDLER = """
import contextlib, socket, subprocess, uuid
from toil_generated.harbour import boat

def copy_boat(call, inputs):
    original = boat.get_boat(call.client, inputs["id"])
    {statement}
    return original
"""


@pytest.fixture
def project(generator_project):
    """The sample area, with current snapshots."""
    generator_project.build_sample_area().assert_success("test", "--update-snapshots")
    return generator_project


@pytest.fixture
def add_handler(generator_project, monkeypatch):
    """A function that builds the sample area with a handler that runs `statement`."""

    def build_area(statement):
        source = HANDLER.format(statement=statement)
        generator_project.build_sample_area().add_handler(source, "tested_handlers", monkeypatch)

    yield build_area
    sys.modules.pop("tested_handlers", None)


def read_snapshot(project, name):
    return (project.specs / "snapshots" / f"{name}.txt").read_text(encoding="utf-8")


def test_missing_snapshots_fail_until_they_are_written(generator_project):
    project = generator_project.build_sample_area()
    output = project.assert_failure("test")
    assert "missing: " in output
    assert "toil-gen test harbour --update-snapshots" in output
    assert not (project.specs / "snapshots").exists()

    project.assert_success("test", "harbour", "--update-snapshots")
    assert "harbour: 2 examples passed" in project.assert_success("test")
    requests = read_snapshot(project, "requests")
    assert "$ toil harbour boat update b1 --name Tern --allow-write\n" in requests
    assert f"  x-harbour-key: {TOKEN}\n" in requests
    assert "127.0.0.1" not in requests
    assert "write  harbour boat update <id>!" in read_snapshot(project, "commands")


@pytest.mark.parametrize(
    ("old", "new", "snapshot", "expected_text"),
    [
        ("in: moored, out: away", "in: away, out: moored", "requests", "state=away"),
        ("X-Harbour-Key", "X-Key", "requests", "+  x-key:"),
        ("boat list:", "boat browse:", "commands", "+read   harbour boat browse"),
        ("List boats.", "List all of the boats.", "tools", "List all of the boats."),
    ],
)
def test_change_fails_with_a_diff(project, old, new, snapshot, expected_text):
    old_snapshot = read_snapshot(project, snapshot)
    project.edit_spec(old, new)
    assert "Run `toil-gen build harbour`" in project.assert_failure("test")
    project.assert_success("build")
    output = project.assert_failure("test")
    assert f"{snapshot}.txt\n+++ current" in output
    assert expected_text in output
    assert read_snapshot(project, snapshot) == old_snapshot


def test_snapshots_with_crlf_line_endings_match(project):
    for path in (project.specs / "snapshots").iterdir():
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    project.assert_success("test")


def test_exceeded_token_budget_fails_even_when_updating(project):
    project.edit_spec("prose: false", "prose: false\ntokenBudget: 10")
    project.assert_success("build")
    token_count = read_snapshot(project, "tools").split()[-2]
    output = project.assert_failure("test", "--update-snapshots")
    assert f"harbour cost {token_count} tokens, which exceeds its `tokenBudget` of 10" in output


def test_user_settings_are_neither_read_nor_written(
    generator_project, server, connect, home, config_file, monkeypatch
):
    project = generator_project.build_sample_area()
    connection = {"area": "harbour", "baseUrl": server.url, "token": "keyring:work"}
    write_json(config_file, {"connections": {"work": connection}})
    connect("harbour", server.url, token="the-users-token")
    monkeypatch.setenv("HTTP_PROXY", server.url)
    Path("notes.txt").touch()
    environment = dict(os.environ)
    project.assert_success("test", "--update-snapshots")
    assert server.requests == []
    assert list_files(home) == [".toil/config.json"]
    assert list_files(Path()) == ["notes.txt"]
    assert os.environ == environment
    assert "the-users-token" not in read_snapshot(project, "requests")


@pytest.mark.parametrize(
    "expression", ["socket.create_connection({address!r})", "subprocess.run(['no-such-program'])"]
)
def test_other_servers_and_programs_are_blocked(generator_project, add_handler, server, expression):
    statement = expression.format(address=server.server_address)
    add_handler(f"with contextlib.suppress(OSError): {statement}")
    assert "Blocked an attempt to reach" in generator_project.assert_failure("test")


def test_parity_failure_is_reported_and_writes_no_snapshot(generator_project, add_handler):
    add_handler("boat.get_boat(call.client, uuid.uuid4().hex)")
    output = generator_project.assert_failure("test", "--update-snapshots")
    assert "FAILED toil harbour boat copy b1\n  The requests of the CLI and MCP differ" in output
    assert not (generator_project.specs / "snapshots").exists()


def test_handler_that_prints_fails_its_example(generator_project, add_handler):
    add_handler("print('debugging')")
    assert "1 of 3 examples failed" in generator_project.assert_failure("test")


def test_paginated_list_without_a_response_schema_passes(generator_project):
    parameters = [
        {"name": name, "in": "query", "schema": {"type": "integer"}}
        for name in ("page", "pageSize")
    ]
    responses = {"200": {"content": {"application/json": {}}}}
    generator_project.add_area(
        {"/boats": {"get": {"parameters": parameters, "responses": responses}}}
    )
    generator_project.assert_success("test", "--update-snapshots")
    assert "pageSize=" in read_snapshot(generator_project, "requests")


def test_test_data_supplies_the_response_that_a_handler_needs(generator_project, add_handler):
    add_handler("assert original['name'] == 'Tern'")
    output = generator_project.assert_failure("test", "--update-snapshots")
    assert "1 of 3 examples failed" in output
    assert "Sent GET /api/v1/boats/b1" in output
    test_data = 'RESPONSES = {"GET /boats/b1$": {"name": "Tern"}}'
    generator_project.write_file(test_data, "root/tests/vendors/harbour.py")
    generator_project.assert_success("test", "--update-snapshots")


@pytest.mark.parametrize(
    ("test_data", "expected_text"),
    [
        ("RESPONSES = [", "harbour.py cannot be loaded: SyntaxError"),
        ("FILES = ['a']", "FILES must be a dict, not ['a']"),
        ("RESPONSES = {'/boats': {}}", "must be `METHOD regex`, not '/boats'"),
    ],
)
def test_invalid_test_data_is_named(generator_project, test_data, expected_text):
    generator_project.build_sample_area().write_file(test_data, "root/tests/vendors/harbour.py")
    assert expected_text in generator_project.assert_failure("test")


def test_upload_has_a_file_and_a_stable_snapshot(generator_project):
    schema = {"type": "object", "properties": {"file": {"type": "string", "format": "binary"}}}
    body = {"content": {"multipart/form-data": {"schema": schema | {"required": ["file"]}}}}
    generator_project.add_area({"/papers": {"post": {"requestBody": body, "responses": {}}}})
    generator_project.assert_success("test", "--update-snapshots")
    generator_project.assert_success("test")
    assert 'filename="example.txt"' in read_snapshot(generator_project, "requests")


def test_mcp_source_is_tested_without_starting_its_server(generator_project, tmp_path, monkeypatch):
    log = tmp_path / "log"
    monkeypatch.setenv("TOIL_HARBOUR_TOKEN", TOKEN)
    command = shlex.join([sys.executable, automations.__file__, str(log)])
    generator_project.assert_success(
        "add", "harbour", "--mcp", command, "--token-variable", "AUTOMATIONS_API_KEY"
    )
    close_sessions()
    log.write_text("")
    generator_project.assert_success("test", "--update-snapshots")
    assert "\nPOST /" in read_snapshot(generator_project, "requests")
    assert log.read_text() == ""


def test_bundled_area_is_compared_with_the_contract_snapshots(capsys):
    assert run(["test", "osv", "--root", str(ROOT)]) == 0
    assert "examples passed" in capsys.readouterr().out
