"""What the CLI prints is bounded, and cannot control a terminal."""

import json
import shutil

import pytest

from tests.support import requirements
from tests.support.call_counts import count_function_calls
from tests.support.interfaces import TOIL_COMMAND, assert_success, run_cli, write_json
from tests.support.loopback import Reply
from tests.support.stdio import start_process
from tests.support.terminal import Terminal
from toil._internal.call_state import Progress
from toil.cli.progress import ProgressPrinter
from toil.cli.table import format_table
from toil_generator.cli import run as toil_gen

CONTROLS = "\x1b\x7f\x9b\u202e\u2066\u200f"
TITLE = f"a{CONTROLS}é👩\u200d💻z"
ESCAPED_TITLE = r"a\u001b\u007f\u009b\u202e\u2066\u200f" + "é👩\u200d💻z"


@pytest.fixture
def area_package(dock_root, tmp_path, monkeypatch):
    """A copy of the built area `dock` that a test may edit."""
    shutil.copytree(dock_root, tmp_path / "root")
    monkeypatch.setenv("TOIL_AREA_PATHS", str(tmp_path / "root"))
    return tmp_path / "root/generated/toil_generated/dock"


def update_area_info(package, **fields):
    write_json(package / "area.json", json.loads((package / "area.json").read_bytes()) | fields)


@requirements.requires_posix
@pytest.mark.parametrize(
    ("status", "flags"), [(200, []), (200, ["--output-format", "table"]), (400, [])]
)
def test_control_characters_are_escaped_on_a_terminal(dock, status, flags):
    dock.response = Reply({"id": "b1", "title": f"{TITLE} end", "message": f"{TITLE} end"}, status)
    command = [*TOIL_COMMAND, "dock", "boat", "get", "b1", *flags]
    with Terminal() as terminal, start_process(command, stdout=terminal.device):
        assert ESCAPED_TITLE in terminal.read_until("z end")


def test_piped_json_is_escaped_and_equal_in_value(dock):
    dock.response = {"id": "b1", "title": TITLE, TITLE: "\\" + CONTROLS}
    result = run_cli("dock", "boat", "get", "b1", "--raw")
    assert assert_success(result.envelope) == dock.response
    assert set(CONTROLS).isdisjoint(result.stdout)


def test_progress_is_escaped(capfd):
    ProgressPrinter()(Progress("waiting", TITLE))
    assert capfd.readouterr().err == f"{ESCAPED_TITLE}\n"


def test_help_from_a_draft_is_escaped(area_package):
    update_area_info(area_package, summary=TITLE)
    assert ESCAPED_TITLE in run_cli("dock", "--help").stdout


def test_generator_messages_are_escaped(tmp_path, capfd):
    assert toil_gen(["add", TITLE, "api.json", "--root", str(tmp_path)]) == 1
    assert ESCAPED_TITLE in capfd.readouterr().err


@pytest.mark.parametrize("wide_row", [{"title": "w" * 30_000}, {"w" * 30_000: "t"}])
def test_one_wide_cell_does_not_pad_a_piped_table(dock, wide_row):
    dock.response = [wide_row, *({"title": "t", "id": index} for index in range(999))]
    stdout = run_cli("dock", "list", "whole", "--all", "--output-format", "table").stdout
    assert len(stdout) < 60_000
    assert "w" * 30_000 in stdout


def test_area_help_is_linear_in_the_resource_count(area_package):
    call_counts = []
    for resource_count in (150, 1500):
        commands = [f"resource-{index} get" for index in range(resource_count)]
        update_area_info(area_package, commands=commands)
        assert f"resource-{resource_count - 1}  get" in run_cli("dock", "--help").stdout
        call_counts.append(count_function_calls(lambda: run_cli("dock", "--help")))
    assert call_counts[1] < 12 * call_counts[0]


@pytest.mark.parametrize(
    ("title", "padding"), [("日本", " "), ("e\u0301", "    "), ("ที่นี่", "   "), ("a\u200bb", "   ")]
)
def test_table_columns_are_aligned_by_display_width(title, padding):
    assert format_table([{"title": title, "id": 1}], None) == f"title  id\n{title}{padding}  1\n"


def test_table_truncates_the_widest_column_to_the_terminal_width():
    rows = [{"id": "b1", "title": "w" * 50}]
    assert format_table(rows, 20) == f"id  title\nb1  {'w' * 15}…\n"
