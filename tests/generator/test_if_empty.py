"""`ifEmpty`, with its lookups and preconditions, tested from the overlay to the result."""

import shutil

import pytest

from tests.generator.conftest import DOCUMENTS
from tests.support.interfaces import (
    assert_error,
    assert_success,
    get_warning_codes,
    list_files,
    run_command_line,
    serve_mcp,
)
from tests.support.loopback import Reply, route_request

OVERLAY = """
version: 1
area: harbour
documents: {api: harbour.yaml}
paging:
  by-cursor: {style: cursor, param: cursor, next: next_cursor, rows: items}
commands:
  boat list:
    summary: List the boats near another.
    operation: listBoats
    function: list_nearby
    paging: by-cursor
    flags: {near: {type: string, to: {ids: "[@]"}}}
    keep: name != 'hidden'
    ifEmpty:
      lookups:
        neighbour:
          verifies: near
          operation: getBoat
          send: {id: near}
          take: name
          inconclusive: [403]
          fix: Find it with {command('boat search')}.
      refusals:
        - {when: near && !neighbour, warning: DOUBTFUL, message: "{near} may not exist."}
    view: {id: id}
    examples: [{}]
  boat search:
    summary: Search.
    operation: listBoats
    paging: by-cursor
    flags: {state: {}}
    ifEmpty:
      lookups:
        states: {when: state, operation: listBoats, paging: by-cursor, take: "[].state"}
      refusals:
        - when: state && !contains(states, state)
          code: NOT_FOUND
          message: No boat is {state}.
          fix: "{suggest(state, states)}"
    examples: [{}]
  boat update:
    summary: Update.
    operation: updateBoat
    lookups:
      neighbour: {verifies: name, operation: getBoat, send: {id: name}, take: owner}
    flags: {id: {positional: true}, name: {}}
    examples: [{id: b1, name: b2}]
"""
EMPTY_PAGE = {"items": []}
BOAT = {"id": "b1", "name": "Tern"}


def write_overlay(project, overlay):
    shutil.copytree(DOCUMENTS, project.specs, dirs_exist_ok=True)
    (project.specs / "overlay.yaml").write_text(overlay)


@pytest.fixture
def project(served_project):
    write_overlay(served_project, OVERLAY)
    served_project.assert_success("update")
    return served_project


def serve_boats(server, page, boat):
    server.response = lambda request: route_request(
        request, {"GET /boats$": page, "GET /boats/": boat}
    )


@pytest.mark.parametrize(
    "page", [EMPTY_PAGE, {"items": [BOAT | {"name": "hidden"}]}], ids=["empty", "filtered"]
)
@pytest.mark.parametrize("flags", ["", "--select [].id", "--summary-file out/boats.json"])
def test_404_of_the_lookup_names_the_input(project, server, tmp_path, monkeypatch, page, flags):
    workspace = tmp_path / "empty"
    workspace.mkdir()
    monkeypatch.chdir(workspace)
    serve_boats(server, page, Reply({}, 404))

    error = assert_error(run_command_line(f"harbour boat list --near b9 {flags}"), "NOT_FOUND")

    assert error["message"] == "--near 'b9' does not exist."
    assert error["fix"] == "Find it with toil harbour boat search."
    assert not list_files(workspace)


def test_texts_use_the_names_of_the_mcp_interface(project, server):
    serve_boats(server, EMPTY_PAGE, Reply({}, 404))
    with serve_mcp(areas=["harbour"]) as session:
        error = assert_error(session.call_tool("harbour_boat_list", near="b9"), "NOT_FOUND")
    assert error["fix"] == "Find it with harbour_boat_search."


@pytest.mark.parametrize(
    ("boat", "expected_warnings"), [(BOAT, []), (Reply({}, 403), ["UNVERIFIED", "DOUBTFUL"])]
)
def test_list_stays_empty_unless_the_scope_is_missing(project, server, boat, expected_warnings):
    serve_boats(server, EMPTY_PAGE, boat)
    envelope = run_command_line("harbour boat list --near b1")
    assert (assert_success(envelope), get_warning_codes(envelope)) == ([], expected_warnings)


@pytest.mark.parametrize(
    ("boat", "expected_code"),
    [(Reply({}, 400), "HTTP"), (Reply({}, 401), "AUTH"), ({"message": "maintenance"}, "HTTP")],
)
def test_other_failure_of_the_lookup_is_the_error(project, server, boat, expected_code):
    serve_boats(server, EMPTY_PAGE, boat)
    assert_error(run_command_line("harbour boat list --near b1"), expected_code)


def test_lookup_is_skipped_without_its_input_or_condition(project, server):
    server.response = EMPTY_PAGE
    assert assert_success(run_command_line("harbour boat list")) == []
    assert assert_success(run_command_line("harbour boat search")) == []
    assert len(server.requests) == 2


def test_empty_pages_of_a_list_that_has_rows_cause_no_lookup(project, server):
    pages = {
        None: {"items": [], "next_cursor": "2"},
        "2": {"items": [BOAT], "next_cursor": "3"},
        "3": EMPTY_PAGE,
    }
    server.response = lambda request: pages[request.query.get("cursor")]

    assert assert_success(run_command_line("harbour boat list --near b9 --all")) == [{"id": "b1"}]
    cursor = run_command_line("harbour boat list --near b9 --limit 1")["meta"]["page"]["nextCursor"]
    assert assert_success(run_command_line("harbour boat list --near b9 --cursor", cursor)) == []
    assert {request.path for request in server.requests} == {"/boats"}


def test_lookup_reads_every_page_of_a_list(project, server):
    first_page = {"items": [BOAT], "next_cursor": "2"}
    second_page = {"items": [BOAT | {"state": "away"}]}
    server.queue_responses(EMPTY_PAGE, first_page, second_page)
    assert assert_success(run_command_line("harbour boat search --state away")) == []

    server.queue_responses(EMPTY_PAGE, first_page, second_page)
    error = assert_error(run_command_line("harbour boat search --state moored"), "NOT_FOUND")
    assert "away" in error["fix"]


@pytest.mark.parametrize("boat", [Reply({}, 404), BOAT], ids=["404", "null take"])
def test_lookup_verifies_an_input_before_a_write(project, server, boat):
    server.response = boat
    error = assert_error(
        run_command_line("harbour boat update b1 --name b9 --allow-write"), "NOT_FOUND"
    )
    assert error["message"] == "--name 'b9' does not exist."
    assert [request.method for request in server.requests] == ["GET"]


def test_operations_and_typed_functions_include_the_lookup(project):
    assert project.read_commands()["boat list"]["operations"] == ["GET /boats", "GET /boats/{id}"]
    assert "def list_nearby(" in (project.package / "boat.py").read_text()


def test_operation_that_only_if_empty_uses_is_recorded(generator_project):
    write_overlay(generator_project, OVERLAY.partition("  boat update:")[0])
    generator_project.assert_success("update")
    assert "def get_boat(" in (generator_project.package / "boat.py").read_text()


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            "    get:\n      operationId: getBoat",
            "    x-get:\n      operationId: getBoat",
            "`harbour boat list`, `harbour boat update`: "
            "its operation `GET /boats/{id}` was removed",
        ),
        (
            '        state: {$ref: "#/components/schemas/State"}\n',
            "",
            "`harbour boat search`: `response.items[].state` was removed "
            "(read by `states` in its lookup)",
        ),
    ],
)
def test_report_names_a_change_that_breaks_the_lookup(project, old, new, expected):
    project.edit_spec(old, new, "harbour.yaml")
    assert expected in project.run_report("update", status=1)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("verifies: near", "verifies: naer", "Unknown input `naer`. Did you mean near?"),
        ("take: name", "take: nmae", "Unknown field `nmae`"),
        ('"[].state"', '"[].stat"', "Unknown field `stat`"),
        ("{when: state,", "{when: stat,", "Unknown input `stat`"),
        ("!neighbour", "!neighbor", "Did you mean neighbour?"),
        ("'boat search'", "'boat serach'", "Unknown command `boat serach`"),
        ("keep: name", "keep: command('boat list')", "Unknown function `command`"),
        ("operation: getBoat\n", "operation: updateBoat\n", "only a read can be used here"),
        ("          send: {id: near}\n", "", "Nothing sets path.id"),
        ("[403]", "[forbiden]", "Did you mean forbidden?"),
        ("warning: DOUBTFUL,", "", "An entry of `refusals` needs `fix`"),
        ("DOUBTFUL,", "DOUBTFUL, code: CONFLICT,", "not both"),
        ("        states:", "        state:", "`state` is also the name of an input"),
        ("Update.", "Update.\n    ifEmpty: {refusals: []}", "is for a command that returns rows"),
    ],
)
def test_build_rejects_an_invalid_overlay(generator_project, old, new, expected):
    assert old in OVERLAY
    write_overlay(generator_project, OVERLAY.replace(old, new, 1))
    assert expected in generator_project.assert_failure("update")


def test_paging_rule_without_rows_names_the_overlay_key(served_project, server):
    write_overlay(served_project, OVERLAY.replace(", rows: items", "").replace('"[].state"', "'@'"))
    served_project.assert_success("update")
    server.response = {"items": [BOAT]}
    assert "`rows`" in assert_error(run_command_line("harbour boat search"), "HTTP")["fix"]
