"""A vendor that truncates UTF-16 text can leave half of a surrogate pair in a response."""

import pytest

from tests.support.interfaces import assert_success, run_cli, run_command_line, serve_mcp

TEXT = "abc\ud83d"
ROWS = {"boats": [{"id": 1, "title": TEXT, TEXT: 1}], "total": 1}
BOAT = {"id": 1, "title": TEXT, "body": f"# Part\n\n{TEXT}"}


@pytest.mark.parametrize("output_format", ["json", "toon", "table"])
@pytest.mark.parametrize(
    ("command", "response"),
    [
        ("boat list", ROWS),
        ("boat list --raw", ROWS),
        ("boat list --select [].title", ROWS),
        ("boat list --summary-file rows.json", ROWS),
        ("boat get b1 --raw", BOAT),
        ("boat get b1 --section Part", BOAT),
        ("boat get b1 --raw --summary-file boat.json", BOAT),
    ],
)
def test_lone_surrogate_is_replaced_in_every_format(dock, command, response, output_format):
    dock.response = response
    result = run_cli("dock", *command.split(), "--output-format", output_format)
    assert result.status == 0, result
    assert "abc?" in result.stdout


def test_toon_list_over_the_size_limit_has_a_cursor(dock):
    dock.response = [{"id": index, "title": TEXT * 20} for index in range(1000)]
    with serve_mcp() as session:
        envelope = session.call_tool("dock_list_whole", all=True, outputFormat="toon")
    assert "abc?" in assert_success(envelope)
    assert envelope["meta"]["page"]["nextCursor"]


def test_wait_returns_toon(dock):
    dock.response = BOAT
    assert "abc?" in assert_success(
        run_command_line("wait --until title --output-format toon -- dock boat get b1")
    )
