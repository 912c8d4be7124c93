"""Input validation, and errors that name inputs as the caller's interface does."""

import pytest

from tests.support.interfaces import (
    assert_error,
    assert_success,
    run_cli,
    run_command_line,
    serve_mcp,
    write_json,
)


@pytest.fixture
def session(dock):
    with serve_mcp() as mcp_session:
        yield mcp_session


def test_strings_are_decoded_only_where_another_type_is_declared(dock, session):
    inputs = {"title": "T", "labels": '["a"]', "body": '{"k":1}', "ref": "1.10"}
    assert_success(session.call_tool("dock_boat_create", **inputs, allowWrite="true"))
    assert_success(session.call_tool("dock_boat_list", limit="5"))
    assert dock.requests[0].json == inputs | {"labels": ["a"]}
    assert dock.requests[1].query == {"size": "5", "offset": "0"}


def test_a_null_or_an_empty_cursor_is_absent(dock, session):
    assert_success(session.call_tool("dock_boat_list", cursor="", state=None))
    assert_success(
        session.call_tool("dock_boat_update", id="b1", title="T", assignee=None, allowWrite=True)
    )
    assert dock.requests[0].query == {"size": "30", "offset": "0"}
    assert dock.requests[1].json == {"title": "T"}


@pytest.mark.parametrize(
    ("tool", "arguments", "expected_name", "expected_fix"),
    [
        ("dock_boat_list", {"stat": "closed"}, "stat", "Did you mean state?"),
        ("dock_boat_list", {"stat": None}, "stat", "Did you mean state?"),
        ("dock_boat_list", {"state": "clsoed"}, "state", "Did you mean closed?"),
        ("dock_boat_list", {"limit": "many"}, "limit", "Pass an integer."),
        ("dock_boat_list", {"project": ""}, "project", "Pass a value, or omit it."),
        ("dock_boat_list", {"limit": True}, "limit", "Pass an integer."),
        ("dock_boat_list", {"limit": 0}, "limit", "Correct it."),
        ("dock_boat_list", {"limit": 5, "all": True}, "limit and all", "Pass only one of them."),
        ("dock_boat_list", {"outputFormat": "table"}, "outputFormat", "Use one of: json, toon."),
        ("dock_boat_list", {"select": "lenght(@)"}, "select", "Did you mean length?"),
        ("dock_boat_get", {}, "id", "Pass id."),
        ("dock_boat_get", {"id": 1.1}, "id", "Pass a string."),
        ("dock_boat_create", {"title": "T", "labels": "a"}, "labels", "Pass a list."),
        ("dock_boat_create", {"title": "T", "dryRun": True}, "dryRun", None),
        ("dock_boat_create", {"title": "T", "body": "a", "bodyFile": "b"}, "bodyFile", None),
        ("dock_boat_update", {"id": "b", "assignee": "k", "clear": ["assignee"]}, "clear", None),
        ("dock_boat_update", {"id": "b", "allowWrite": True}, "nothing to send", None),
    ],
)
def test_invalid_tool_call_names_the_field(
    dock, session, tool, arguments, expected_name, expected_fix
):
    error = assert_error(session.call_tool(tool, **arguments), "INVALID_INPUT")
    assert expected_name in error["message"]
    assert expected_fix in (None, error["fix"])
    assert dock.requests == []


@pytest.mark.parametrize(
    ("command_line", "expected_text"),
    [
        ("dock boat list --stat closed", "Unknown flag --stat. Did you mean --state?"),
        ("dock boat list --sta closed", "Did you mean --state?"),
        ("dock boat list --state clsoed", '--state cannot be "clsoed". Did you mean closed?'),
        ("dock boat list --limit many", "--limit must be an integer"),
        ("dock boat list --state open --state closed", "--state is specified more than once"),
        ("dock boat list --state", "--state"),
        ("dock boat list --all=maybe", "--all must be true or false"),
        ("dock boat list --dry-run", "Unknown flag --dry-run"),
        ("dock boat list --select '[.'", "--select is not JMESPath"),
        ("dock boat list --select 'length(@, @)'", "--select calls length with 2"),
        ("dock boat get", "Missing <id>"),
        ("dock boat get --id b1", "<id> is positional"),
        ("dock boat get b1 b2", "Unexpected argument b2"),
        ("dock boat create --title --dry-run --allow-write", "--title has no value"),
        ("dock boat create --title --dry-run=true --allow-write", "--title has no value"),
        ("dock boat create --title T --body - --allow-write", "is empty"),
        ("""dock boat list --select '[?title=="Ark"]'""", "Write 'Ark'"),
        ("dock boat list --dossier ''", "--dossier is empty"),
        ("dock boat lis", "Did you mean list?"),
        ("dock boat", "needs a subcommand"),
        ("dok boat list", "Did you mean dock?"),
        ("dock_boat_list", "Did you mean toil dock boat list?"),
    ],
)
def test_invalid_command_line_names_the_flag(dock, command_line, expected_text):
    error = assert_error(run_command_line(command_line), "INVALID_INPUT")
    assert expected_text in f"{error['message']} {error['fix']}"
    assert dock.requests == []


@pytest.mark.parametrize(
    "command_line",
    [
        "--limit 5 --state open dock boat list --verbose",
        "--verbose dock --state=open boat --limit=5 list",
        "dock boat --verbose list --state open --limit 5",
    ],
)
def test_flags_may_precede_interrupt_or_follow_the_command_path(dock, command_line):
    assert run_command_line(command_line)["meta"]["requests"][0]["url"].endswith(
        "/api/boats?state=open&size=5&offset=0"
    )


def test_a_value_may_look_like_a_flag_or_a_command(dock):
    assert_success(
        run_command_line("dock boat create --title '- a' --ref=--help --body dock --allow-write")
    )
    assert_success(run_command_line("dock boat get -- -5"))
    assert dock.requests[0].json == {"title": "- a", "ref": "--help", "body": "dock"}
    assert dock.requests[1].path == "/api/boats/-5"


@pytest.mark.parametrize("content", [b"a\nb \xe2\x9c\x93", b"\xef\xbb\xbfa\r\nb \xe2\x9c\x93"])
def test_a_long_text_comes_from_a_file_or_standard_input(dock, workspace, content):
    (workspace / "notes.md").write_bytes(content)
    for flags in ("--body-file notes.md", "--body-file -", "--body -"):
        assert_success(
            run_command_line(f"dock boat create --title T {flags} --allow-write", stdin=content)
        )
    assert [request.json["body"] for request in dock.requests] == ["a\nb ✓"] * 3


@pytest.mark.parametrize("source", ["empty.md", "-"])
def test_empty_file_or_stdin_is_rejected(dock, workspace, source):
    (workspace / "empty.md").touch()
    assert_error(
        run_command_line("dock boat create --title T --allow-write --body-file", source),
        "INVALID_INPUT",
    )
    assert dock.requests == []


def test_error_for_a_non_utf8_file_names_the_encoding(dock, workspace):
    (workspace / "notes.md").write_text("naïve", encoding="cp1252")
    error = run_command_line("dock boat create --title T --body-file notes.md --allow-write")
    assert "not UTF-8" in assert_error(error, "INVALID_INPUT")["message"]


def test_flags_override_an_input_file(dock, workspace):
    (workspace / "in.json").write_bytes(b'\xef\xbb\xbf{"title": "file",\r\n "labels": ["a"]}\r\n')
    assert_success(
        run_command_line("dock boat create --input-file in.json --title flag --allow-write")
    )
    assert dock.requests[0].json == {"title": "flag", "labels": ["a"]}


@pytest.mark.parametrize("content", [{"title": "T", "allowWrite": True}, ["title"]])
def test_an_input_file_cannot_grant_a_write(dock, workspace, content):
    write_json(workspace / "in.json", content)
    assert_error(run_command_line("dock boat create --input-file in.json"), "INVALID_INPUT")
    assert dock.requests == []


def test_help_comes_from_the_overlay_and_sends_nothing(dock):
    result = run_cli("dock", "boat", "create", "--help")
    assert result.status == 0
    assert "Create a boat." in result.stdout
    assert "toil dock boat create --title T --allow-write" in result.stdout
    assert "boat create" in run_cli("dock", "-h").stdout
    assert "A made-up service" in run_cli("--help").stdout
    assert dock.requests == []


def test_flag_overrides_an_exclusive_input_in_an_input_file(dock, workspace):
    write_json(workspace / "in.json", {"limit": 2})
    assert_success(run_command_line("dock boat list --input-file in.json --all"))
    assert dock.requests[0].query["size"] == "50"


def test_error_for_a_flag_value_passed_as_an_id_names_the_flag():
    assert (
        "--name …"
        in assert_error(run_command_line("gitea repo create pay"), "INVALID_INPUT")["fix"]
    )
