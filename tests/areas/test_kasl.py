"""The kasl area's interfaces, data directory, database and config file."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.areas.kasl_fixtures import TODAY, create_data_directory, for_legacy_schemas  # noqa: F401
from tests.support.interfaces import (
    assert_error,
    assert_success,
    call_cli,
    get_warning_codes,
    run_process,
    serve_mcp,
)
from tests.vendors.kasl import (
    build_history,
    build_issue,
    build_pause,
    build_workday,
    write_config,
    write_records,
)
from toil._internal.naming import to_tool_name
from toil.areas.kasl.config import get_default_directory
from toil.areas.kasl.registry import AREA
from toil.registry.examples import build_cli_arguments


def snapshot_files(data_directory):
    return {
        path.name: (path.read_bytes(), path.stat().st_mtime_ns) for path in data_directory.iterdir()
    }


@for_legacy_schemas
def test_examples_match_on_cli_and_mcp_and_modify_no_file(data_directory, schema):
    ranks = [{"name": "High", "rank": 2}]
    urgent = build_issue("KA-12", f"{TODAY} 09:00:00", priority_rank=2, sort_value=8)
    tags = [{"id": 1, "name": "payments"}]
    write_records(
        data_directory,
        schema,
        inbox=[urgent],
        inbox_priorities=ranks,
        tags=tags,
        **build_history([TODAY]),
    )
    before = snapshot_files(data_directory)

    with serve_mcp(areas=["kasl"]) as session:
        for command in AREA.list_commands():
            for inputs in command.examples:
                from_cli = call_cli(*build_cli_arguments(command, inputs))
                assert assert_success(from_cli)
                assert session.call_tool(to_tool_name(command.name), **inputs) == from_cli

    assert snapshot_files(data_directory) == before


def get_field_paths(value, prefix=""):
    if isinstance(value, list):
        item_paths = {path for item in value for path in get_field_paths(item, f"{prefix}[]")}
        return {path.removesuffix("[]") for path in item_paths} or {prefix}
    if isinstance(value, dict):
        return {
            path
            for name, child in value.items()
            for path in get_field_paths(child, f"{prefix}.{name}".lstrip("."))
        }
    return {prefix}


@pytest.fixture
def complete_records(data_directory):
    """Records that fill every nested object and list of every result."""
    write_records(
        data_directory,
        32,
        inbox=[build_issue("KA-12", f"{TODAY} 09:00:00", priority_rank=2, sort_value=8)],
        inbox_priorities=[{"name": "High", "rank": 2}],
        server_outbox=[{"date": TODAY, "queued_at": f"{TODAY} 09:00:00"}],
        **build_history([TODAY])
        | {"pauses": [build_pause(TODAY, "12:00", "13:00", reason="lunch")]},
    )
    write_config(data_directory, kasl_server={"url": "http://127.0.0.1"})


for_each_command = pytest.mark.parametrize(
    "command", AREA.list_commands(), ids=lambda command: command.name
)


@for_each_command
def test_declared_fields_are_those_of_the_result(complete_records, command):
    inputs = {"minMinutes": 0} if command.name == "kasl pauses" else command.examples[0]
    result = assert_success(call_cli(*build_cli_arguments(command, inputs)))
    assert get_field_paths(result) == set(command.result_fields)


@for_each_command
def test_select_rejects_each_misspelt_field(complete_records, command):
    arguments = build_cli_arguments(command, command.examples[0])
    assert command.result_fields
    for path in command.result_fields:
        assert get_warning_codes(call_cli(*arguments, "--select", path)) == []
        assert_error(call_cli(*arguments, "--select", f"{path}x"), "INVALID_INPUT")


@pytest.mark.parametrize(
    "condition", ["work_secnds != `0`", "workday.ende == `null`", "tasks[?!nme]"]
)
def test_wait_rejects_a_misspelt_field_on_a_day_without_records(data_directory, condition):
    write_records(data_directory)
    envelope = call_cli("wait", "--until", condition, "--timeout", "1s", "--", "kasl", "day")
    assert_error(envelope, "INVALID_INPUT")


def test_examples_use_every_input():
    for command in AREA.list_commands():
        assert set().union(*command.examples) == {spec.name for spec in command.inputs}


def test_only_three_tools_have_the_open_world_hint():
    with serve_mcp() as session:
        hints = {
            name: tool["annotations"]
            for name, tool in session.list_tools().items()
            if name.startswith("kasl")
        }
    assert [annotations["readOnlyHint"] for annotations in hints.values()] == [True] * 9
    open_world_names = [
        name for name, annotations in hints.items() if annotations.get("openWorldHint", True)
    ]
    assert open_world_names == ["kasl_week", "kasl_month", "kasl_server_status"]


def test_without_a_connection_only_the_cli_reads_the_default_directory(monkeypatch):
    monkeypatch.delenv("TOIL_KASL_DATA_DIR")
    monkeypatch.delenv("LOCALAPPDATA", raising=False)
    write_records(get_default_directory(sys.platform), workdays=[build_workday(TODAY)])

    ran = run_process("kasl", "day", "--date", TODAY, "--select", "work_seconds")

    assert assert_success(ran.envelope) == 28800
    with serve_mcp() as session:
        assert "kasl_day" not in session.list_tools()


@pytest.mark.parametrize(
    ("platform", "parent"),
    [("linux", ".local/share"), ("darwin", "Library/Application Support"), ("win32", "Local")],
)
def test_default_directory_depends_on_the_platform(home, monkeypatch, platform, parent):
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "elsewhere"))
    monkeypatch.setenv("LOCALAPPDATA", str(home / "Local"))
    assert get_default_directory(platform) == home / parent / "lacodda/kasl"


def test_relative_data_directory_is_resolved_from_the_working_directory(monkeypatch):
    write_records(Path("records"))
    monkeypatch.setenv("TOIL_KASL_DATA_DIR", "records")
    assert_success(call_cli("kasl", "day"))


def test_saved_connection_sets_the_data_directory(data_directory, monkeypatch):
    write_records(data_directory)
    monkeypatch.delenv("TOIL_KASL_DATA_DIR")
    assert_success(
        call_cli(
            "connections", "add", "kasl", "--area", "kasl", "--set", f"dataDir={data_directory}"
        )
    )
    with serve_mcp() as session:
        assert_success(session.call_tool("kasl_day"))


def test_listing_the_commands_loads_no_handler():
    code = (
        "import sys, toil.areas.kasl.registry\n"
        "print(*sorted(m for m in sys.modules if 'kasl.' in m or m == 'sqlite3'))"
    )
    process = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert process.stdout.split() == ["toil.areas.kasl.registry", "toil.areas.kasl.result_fields"]


def test_missing_database_is_not_created(data_directory):
    assert "TOIL_KASL_DATA_DIR" in assert_error(call_cli("kasl", "day"), "NOT_CONFIGURED")["fix"]
    assert snapshot_files(data_directory) == {}


@pytest.mark.parametrize(("schema", "extra_sql"), [(17, ""), (21, "DROP TABLE migrations")])
def test_old_schema_is_unsupported(data_directory, schema, extra_sql):
    write_records(data_directory, schema, extra_sql)
    assert "Upgrade kasl" in assert_error(call_cli("kasl", "day"), "UNSUPPORTED")["fix"]


def test_newer_database_is_read_where_its_columns_remain(data_directory):
    write_records(data_directory, 33, "ALTER TABLE inbox DROP COLUMN woke_at")
    envelope = call_cli("kasl", "month")
    assert (assert_success(envelope)["days"], get_warning_codes(envelope)) == ([], ["NEWER_SCHEMA"])
    assert "totals may differ" in str(envelope["meta"])
    assert_error(call_cli("kasl", "inbox"), "UNSUPPORTED")


def test_newer_database_without_an_end_column_is_not_misread(data_directory):
    write_records(data_directory, 33, 'ALTER TABLE pauses DROP COLUMN "end"')
    assert_error(call_cli("kasl", "month"), "UNSUPPORTED")


def test_corrupt_database_error_names_the_file_or_value(data_directory):
    (data_directory / "kasl.db").write_text("This is not a database, however long it goes on.")
    assert "kasl.db" in assert_error(call_cli("kasl", "day"), "CONFIG_INVALID")["message"]

    write_records(data_directory, workdays=[build_workday(TODAY) | {"start": "morning"}])
    assert "morning" in assert_error(call_cli("kasl", "day"), "CONFIG_INVALID")["message"]


def test_locked_database_is_retried_until_the_timeout(data_directory, monkeypatch):
    write_records(data_directory)
    with closing(sqlite3.connect(data_directory / "kasl.db")) as watcher:
        watcher.execute("BEGIN EXCLUSIVE")
        with monkeypatch.context() as patch:
            patch.setattr("toil.areas.kasl.database.LOCK_TIMEOUT_SECONDS", 0.05)
            assert "locked" in assert_error(call_cli("kasl", "day"), "CONFLICT")["message"]

        monkeypatch.setattr(
            "toil._internal.call_state.Cancellation.sleep", lambda *_: watcher.rollback()
        )
        assert_success(call_cli("kasl", "day"))


def test_config_with_bom_and_crlf_is_parsed(data_directory):
    write_records(data_directory)
    text = '\ufeff{\r\n"monitor": {"min_pause_duration": 7}\r\n}\r\n'
    (data_directory / "config.json").write_bytes(text.encode())
    assert assert_success(call_cli("kasl", "pauses"))["min_minutes"] == 7


@pytest.mark.parametrize("value", ["20", -1, True, 1e300])
def test_invalid_setting_error_names_the_key(data_directory, value):
    write_records(data_directory)
    write_config(data_directory, monitor={"min_work_interval": value})
    assert (
        "monitor.min_work_interval"
        in assert_error(call_cli("kasl", "day"), "CONFIG_INVALID")["message"]
    )
