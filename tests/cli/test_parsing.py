"""How the lazy click groups find a command, and what they pass to it."""

import pytest

from tests.support.interfaces import assert_error, assert_success, run_cli, run_command_line

# click reports a badly declared parameter as a warning, which users would see on stderr.
pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def test_flag_value_before_the_command_is_not_a_subcommand(dock):
    # `tag` is also a resource of the area.
    assert_success(run_command_line("--title tag dock boat create --allow-write"))
    assert dock.requests[0].json == {"title": "tag"}


def test_typo_after_a_leading_boolean_flag_is_reported(dock):
    error = assert_error(run_command_line("--no-raw dock baot list"), "INVALID_INPUT")
    assert error["message"] == "Unknown command: toil dock baot."


def test_command_with_several_positionals_names_the_missing_one():
    error = assert_error(run_command_line("connections writes work"), "INVALID_INPUT")
    assert error["message"].startswith("Missing <")


@pytest.mark.parametrize(
    "command_line", ["help dock boat", "--help dock boat", "dock boat -h", "wait -- dock boat -h"]
)
def test_help_flag_applies_to_the_last_group(dock_area, command_line):
    result = run_cli(*command_line.split())
    assert result.status == 0
    assert result.stdout.startswith("Usage: toil dock boat <command>")


def test_mcp_help_goes_to_stdout_and_its_errors_to_stderr():
    help_result, error_result = run_cli("mcp", "--help"), run_cli("mcp", "--compcat")
    assert (help_result.status, help_result.stderr) == (0, "")
    assert "--compact" in help_result.stdout
    assert (error_result.status, error_result.stdout) == (2, "")
    assert "Did you mean --compact?" in error_result.stderr


def test_wait_cannot_start_the_mcp_server():
    error = assert_error(run_command_line("wait --until id -- mcp"), "INVALID_INPUT")
    assert error["message"] == "Unknown command: toil mcp."


@pytest.mark.parametrize(
    ("command_line", "expected"),
    [
        ("dock bo", "boat"),
        ("dock boat list --sta", "--state"),
        ("dock boat list --state cl", "closed"),
        ("mcp --com", "--compact"),
    ],
)
def test_completion_uses_the_same_commands(dock_area, monkeypatch, command_line, expected):
    monkeypatch.setenv("_TOIL_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", f"toil {command_line}")
    monkeypatch.setenv("COMP_CWORD", str(len(command_line.split())))
    assert run_cli().stdout == f"plain,{expected}\n"
