"""Files that version 0.1.0 wrote still load: a home directory, and a root with a built area.

Never regenerate or reformat the files in release_0_1_0.
"""

import shutil
import sys
import time
from pathlib import Path

import pytest

import toil
from tests.support.interfaces import (
    TOKEN,
    assert_error,
    assert_success,
    run_command_line,
    serve_mcp,
)
from tests.support.loopback import Reply
from toil_generator.cli import run as run_generator

RELEASE_DIRECTORY = Path(__file__).parent / "release_0_1_0"
BOAT = {"id": "b1", "name": "Tern", "owner": {"login": "kim"}, "pin": "1234"}


@pytest.fixture(params=["as built", "rebuilt"])
def harbour(request, home, tmp_path, server, monkeypatch):
    shutil.copytree(RELEASE_DIRECTORY / "home", home, dirs_exist_ok=True)
    root = shutil.copytree(RELEASE_DIRECTORY / "root", tmp_path / "root")
    # Only recent months of the audit log are retained, so move the log to the current month.
    [log] = (home / ".toil" / "audit").iterdir()
    log.rename(log.with_stem(time.strftime("%Y-%m", time.gmtime())))
    monkeypatch.syspath_prepend(RELEASE_DIRECTORY / "code")
    monkeypatch.delitem(sys.modules, "harbour_extension", raising=False)
    variables = {"AREA_PATHS": str(root), "HARBOUR_BASE_URL": server.url, "HARBOUR_TOKEN": TOKEN}
    for name, value in variables.items():
        monkeypatch.setenv(f"TOIL_{name}", value)
    if request.param == "rebuilt":
        assert run_generator(["build", "--root", str(root)]) == 0
    server.response = BOAT
    return server


def test_config_dossier_and_audit_log_load(harbour):
    commands = assert_success(run_command_line("audit list --select [].command"))
    assert commands == ["harbour boat get", "dossiers init", "connections add"]
    envelope = run_command_line("connections list --area harbour --select [].name")
    assert assert_success(envelope) == ["work"]
    assert assert_success(run_command_line("dossiers show fleet"))["name"] == "fleet"


def test_commands_hooks_and_handler_run(harbour):
    assert assert_success(run_command_line("harbour boat get b1")) == {"id": "b1", "name": "TERN"}
    assert assert_success(run_command_line("harbour boat describe b1"))["pin"] == "hidden"
    assert assert_success(run_command_line("harbour boat copy b1 --allow-write"))["owner"] == "kim"
    assert {request.headers["x-hook"] for request in harbour.requests} == {"prepared"}
    assert_success(run_command_line("harbour boat update b1 --clear body --allow-write"))
    assert harbour.requests[-1].json == {"name": "Tern", "description": ""}


def test_list_follows_its_pages_through_mcp_and_the_typed_client(harbour):
    harbour.response = lambda request: {
        "items": [BOAT],
        "next_cursor": None if "cursor" in request.query else "2",
    }
    with serve_mcp(areas=["harbour"]) as session:
        assert len(assert_success(session.call_tool("harbour_boat_list", all=True))) == 2
    client = toil.connect("harbour")
    from toil_generated.harbour import boat

    assert [row["name"] for row in boat.list_boats(client)] == ["Tern", "Tern"]


def test_result_rules_apply_without_a_change_to_the_overlay(harbour):
    assert_error(run_command_line("harbour boat list --select [].nmae"), "INVALID_INPUT")
    assert_error(
        run_command_line("harbour boat update-text b1 --description '' --allow-write"),
        "INVALID_INPUT",
    )
    assert_success(
        run_command_line("harbour boat update-text b1 --clear description --allow-write")
    )
    assert harbour.requests[-1].json == {"description": ""}

    harbour.queue_responses(BOAT, BOAT, Reply({}, 422))
    assert_error(run_command_line("harbour boat copy b1 --allow-write"), "PARTIAL_WRITE")
    harbour.response = {"message": "maintenance"}
    assert_error(run_command_line("harbour boat get b1"), "HTTP")
    assert_error(run_command_line("harbour boat list"), "HTTP")
    assert_error(run_command_line("harbour boat describe b1"), "HTTP")
