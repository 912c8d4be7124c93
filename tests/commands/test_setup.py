"""`version`, `commands`, `describe`, `setup`, `skill` and shell completion."""

import json
import shlex
import subprocess
import tomllib
from pathlib import Path

import pytest
from mcp import StdioServerParameters

import toil
from tests.support import requirements
from tests.support.interfaces import (
    assert_error,
    assert_success,
    open_mcp_session,
    run_cli,
    run_command_line,
    run_process,
)
from toil.registry.builtin import CORE_COMMANDS, MCP_CLIENTS


def test_version_is_one_line():
    expected = '{"ok":true,"data":{"version":"%s"},"error":null,"meta":{}}\n' % toil.__version__  # noqa: UP031
    assert run_process("version").stdout == run_cli("--version").stdout == expected


def test_commands_and_describe(dock_area):
    rows = {row["command"]: row for row in assert_success(run_command_line("commands"))}
    assert rows["dock boat get"] == {
        "command": "dock boat get",
        "tool": "dock_boat_get",
        "effect": "read",
        "summary": "Get a boat.",
        "operations": ["GET /boats/{id}"],
    }
    assert rows["dock boat delete"]["tool"] is rows["connections add"]["tool"] is None
    dock_commands = [name for name in rows if name.startswith("dock ")]
    assert (
        assert_success(run_command_line("commands --area dock --select [].command"))
        == dock_commands
    )

    description = assert_success(run_command_line("describe dock_boat_create"))
    assert description == assert_success(run_command_line("describe dock boat create"))
    assert description["inputSchema"]["required"] == ["title"]
    assert description["examples"][0]["input"] == {"title": "T", "allowWrite": True}


@pytest.mark.parametrize("command", CORE_COMMANDS, ids=lambda command: command.name)
def test_core_command_has_help_with_an_example(command):
    help_text = run_cli(*command.name.split(), "--help").stdout
    assert f"Examples:\n  toil {command.name}" in help_text


@pytest.mark.parametrize("client", MCP_CLIENTS)
def test_printed_registration_starts_a_server_and_changes_no_file(client, home):
    result = assert_success(run_process("setup", "mcp", client, "--areas", "version").envelope)
    config = tomllib.loads(result["config"]) if client == "codex" else result["config"]
    [table] = config.values()
    entry = table["toil"]
    assert Path(entry["command"]).is_absolute()
    assert [path.name for path in home.iterdir()] == [".toil"]

    server = StdioServerParameters(command=entry["command"], args=entry["args"], env={"PATH": ""})
    with open_mcp_session(server) as mcp_session:
        assert list(mcp_session.list_tools()) == ["version", "wait"]


@requirements.requires_posix
def test_the_alias_and_completion_work_in_bash():
    result = assert_success(run_process("setup", "alias", "--shell", "bash").envelope)
    completion_template = (
        "COMP_WORDS=(toil {}); COMP_CWORD={}; _toil_completion toil; echo ${{COMPREPLY[@]}}"
    )
    script = ["PATH=/usr/bin:/bin", result["alias"], result["completion"], "toil version"]
    for command_line in ("gitea iss", "gitea issue list --sta", "gitea issue list --state cl"):
        script += [
            "COMPREPLY=()",
            completion_template.format(command_line, len(shlex.split(command_line))),
        ]
    process = subprocess.run(
        [requirements.find_program("bash"), "-c", "\n".join(script)], capture_output=True, text=True
    )
    version, *completions = process.stdout.splitlines()
    assert json.loads(version)["ok"]
    assert completions == ["issue", "--state", "closed"], process.stderr


def test_the_skill_has_an_index_a_core_page_and_a_page_per_area(dock_area, home):
    assert "[dock](dock.md)" in assert_success(run_command_line("skill show"))
    assert "--allow-write" in assert_success(run_command_line("skill show core"))
    page = assert_success(run_command_line("skill show dock"))
    assert "`dock boat list [--state closed|open] [--project]`" in page

    directory = Path(assert_success(run_command_line("skill install"))["folder"])
    assert directory == home / ".claude/skills/toil"
    assert (directory / "dock.md").read_text("utf-8").startswith(page)
    assert_success(run_command_line("skill install"))
    (directory / "core.md").write_text("my own notes")
    assert_error(run_command_line("skill install"), "CONFLICT")
    assert (directory / "core.md").read_text() == "my own notes"
