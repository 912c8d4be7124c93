"""`toil-gen add --mcp`, and `toil-gen update` for such an area."""

import io
import json
import shlex
import shutil
import sys
from copy import deepcopy
from dataclasses import replace

import pytest

import toil
from tests.clients.mcp import automations
from tests.support.interfaces import TOKEN, assert_error, assert_success, run_command_line
from toil.errors import ToilError

http_only = pytest.mark.parametrize("source", ["http"], indirect=True)


@pytest.fixture
def source_copy(source, tmp_path, monkeypatch):
    """`source` with a copy of its generator root, which a test may modify."""
    monkeypatch.setenv("TOIL_AREA_PATHS", str(tmp_path / "root"))
    return replace(source, root=shutil.copytree(source.root, tmp_path / "root"))


def get_command_effects():
    rows = assert_success(run_command_line("commands --area auto"))
    return {row["command"][5:]: row["effect"] for row in rows if " api " not in row["command"]}


def test_effects_are_derived_from_annotations_and_inputs(source):
    assert get_command_effects() == {
        "automation delete": "delete",
        "automation find": "read",
        "automation update": "write",
        "conversation continue": "write",
        "conversation start": "write",
        "secret get": "write",
        "trigger manage": "delete",
    }
    assert TOKEN.encode() not in b"".join(
        path.read_bytes() for path in source.root.glob("specs/*/*")
    )


def test_update_reports_changed_tools(source_copy, capsys):
    tools = deepcopy(automations.TOOLS)
    find, start, _, update, *_ = tools
    find["inputSchema"]["properties"]["name"] = {"type": "string"}
    start["annotations"]["readOnlyHint"] = True
    update["description"] = "Overwrite or delete an automation."
    tools.append(automations.build_tool("pause-automation", "Pause one.", {}))
    source_copy.log.with_name("tools.json").write_text(json.dumps(tools[::-1]))
    assert source_copy.run_generator("update") == 0
    report = capsys.readouterr().out
    assert report.startswith("## Servers, authentication and effects (1)")
    assert "put `start-conversation: read` under `effects`" in report
    assert "`auto automation update`: is now a delete" in report
    assert "now accepts `body.name`" in report
    assert "- `POST /pause-automation`" in report
    assert get_command_effects()["conversation start"] == "write"
    assert source_copy.run_generator("build", "--check") == 0


@http_only
def test_update_fails_without_changes_if_tool_is_removed(source_copy, tmp_path, capsys):
    document = tmp_path / "saved.json"
    document.write_text(json.dumps({"tools": automations.TOOLS[:-1]}))
    assert source_copy.run_generator("update", "--document", document) == 1
    assert "its operation `POST /get-secrets` was removed" in capsys.readouterr().out
    assert "secret get" in get_command_effects()


@http_only
def test_redraft_follows_tools_without_weakening_effects(source_copy, tmp_path):
    tools = deepcopy(automations.TOOLS[:-1])
    tools[1]["annotations"]["readOnlyHint"] = True
    tools.append(automations.build_tool("pause-automation", "Pause one.", {}))
    document = tmp_path / "saved.json"
    document.write_text(json.dumps({"tools": tools}))
    assert source_copy.run_generator("update", "--redraft", "--document", document) == 0
    effects = get_command_effects()
    assert "secret get" not in effects
    assert (effects["automation pause"], effects["conversation start"]) == ("write", "write")


@http_only
def test_schema_references_views_and_token_budget_are_supported(source_copy, capsys):
    tools = deepcopy(automations.TOOLS)
    tools[3]["inputSchema"]["properties"]["steps"]["items"] = {"$ref": "#/$defs/Step"}
    tools[3]["inputSchema"]["$defs"] = {"Step": automations.STEP}
    source_copy.log.with_name("tools.json").write_text(json.dumps(tools))
    overlay = source_copy.root / "specs" / "auto" / "overlay.yaml"
    overlay_text = overlay.read_text().replace(
        "rows: automations", "rows: automations\n    view: {n: name}"
    )
    overlay.write_text(overlay_text + "tokenBudget: 100\n")
    assert source_copy.run_generator("update", "auto") == 0
    assert "Breaking (" not in capsys.readouterr().out
    assert assert_success(run_command_line("auto automation find --limit 1")) == [{"n": "a0"}]
    assert source_copy.run_generator("tokens") == 1


@http_only
def test_add_reports_invalid_or_missing_arguments(source_copy, capsys, monkeypatch):
    command_line = shlex.join([sys.executable, automations.__file__, str(source_copy.log)])
    for arguments, expected_text in (
        ([source_copy.url], "Put a token in TOIL_OTHER_TOKEN"),
        ([source_copy.url, "--token-variable", "KEY"], "only if --mcp is a command"),
        ([command_line], "AUTOMATIONS_API_KEY is not set"),
        ([command_line, "--token-variable", "KEY=secret"], "name alone"),
        (["no-such-program"], "was not found"),
        (["'unclosed"], "not a URL or a command line"),
    ):
        assert source_copy.run_generator("add", "other", "--mcp", *arguments) == 1
        assert expected_text in capsys.readouterr().err
    assert not (source_copy.root / "specs" / "other").exists()
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{TOKEN}\n"))
    assert source_copy.run_generator("add", "other", "--mcp", source_copy.url, "--token-stdin") == 0


def test_stored_token_is_used_by_update_and_typed_client(source_copy, store, monkeypatch):
    for key in ("TOKEN", "WRITES"):
        monkeypatch.delenv(f"TOIL_AUTO_{key}")
    add = "connections add mine --area auto --token-stdin"
    assert_error(run_command_line(add, stdin=b"expired-token"), "AUTH")
    assert assert_success(run_command_line(add, stdin=b"a-stored-token"))["status"] == "valid"
    assert source_copy.run_generator("update") == 0
    client = toil.connect("auto")
    from toil_generated.auto import automation

    assert len(list(automation.find_automations(client))) == 5
    assert source_copy.read_log_entries("called")[-1]["token"] == "a-stored-token"
    with pytest.raises(ToilError, match="WRITE_DISABLED"):
        automation.delete_automation(client, body={"id": "1"})


@http_only
def test_unusual_tool_names_produce_distinct_commands(source_copy, capsys):
    names = [
        "search",
        "auto_list_boats",
        "list.boat",
        "listBoat",
        "get api",
        "日本",
        "a/b",
        "x" * 99,
    ]
    tools = [automations.build_tool(name, "", {"limit": {"type": "integer"}}) for name in names]
    source_copy.log.with_name("tools.json").write_text(json.dumps(tools))
    shutil.rmtree(source_copy.root)
    assert source_copy.run_generator("add", "auto", "--mcp", source_copy.url) == 0, (
        capsys.readouterr().err
    )
    assert {"tool search", "boat list"} < get_command_effects().keys()
    for command in get_command_effects():
        envelope = run_command_line(f"auto {command} --body-limit 1 --allow-write")
        assert assert_success(envelope) == {"limit": 1}
    assert sorted(entry["called"] for entry in source_copy.read_log_entries("called")) == sorted(
        names
    )
    assert assert_success(run_command_line("connections test auto"))["status"] == "valid"
