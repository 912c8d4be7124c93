"""Overlay features, tested from the overlay's text to the requests that toil sends."""

import pytest

from tests.support.interfaces import assert_error, assert_success, call_cli

COMMANDS = """commands:
  boat pair:
    summary: Pair boats.
    operation: updateBoat
    flags: {id: {}, name: {}, others: {type: array}}
    together: [[name, others]]
    lookups:
      names: {operation: getBoat, each: others, send: {id: item}, take: name}
    send: {description: "names && join('+', names)"}
    examples: [{id: b1, name: Tern, others: [b2]}]
  boat log:
    summary: Read a log.
    operation: listBoats
    returns: text
    flags: {away: {type: boolean, to: state, values: {true: away}}}
    send: {per_page: tail}
    examples: [{tail: 5}]
"""


@pytest.fixture
def project(served_project):
    served_project.build_sample_area().edit_spec("commands:\n", COMMANDS)
    served_project.assert_success("update")
    return served_project


def test_lookup_runs_for_each_item_of_a_co_required_input(project, server):
    server.response = lambda request: {"name": request.path[-2:].upper()}
    arguments = ("harbour", "boat", "pair", "b1", "--name", "Tern", "--allow-write")
    assert "--others" in assert_error(call_cli(*arguments), "INVALID_INPUT")["message"]
    assert_success(call_cli(*arguments, "--others", "b2", "--others", "b3"))
    assert [request.method for request in server.requests] == ["GET", "GET", "POST"]
    assert server.requests[-1].json == {"name": "Tern", "description": "B2+B3"}


def test_send_reads_slices_and_boolean_flag_maps_one_state(project, server):
    assert_success(call_cli("harbour", "boat", "log", "--tail", "5", "--away"))
    assert_success(call_cli("harbour", "boat", "log", "--no-away"))
    assert [request.query for request in server.requests] == [
        {"per_page": "5", "state": "away"},
        {},
    ]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("each: others", "each: other", "Did you mean others?"),
        ("{type: array}", "{}", "`others` is not a list."),
        ("[[name, others]]", "[[nam, others]]", "Did you mean name?"),
        ("name: Tern, others: [b2]", "name: Tern", "all or none of name, others"),
    ],
)
def test_build_rejects_an_invalid_overlay(project, old, new, expected):
    project.edit_spec(old, new)
    assert expected in project.assert_failure("build")


def test_strip_removes_a_path_parameter_and_rows_reads_an_undocumented_wrapper(
    served_project, server
):
    response = {"content": {"application/json": {"schema": {"type": "array"}}}}
    served_project.write_file(
        served_project.build_document({"/{org}/boats": {"get": {"responses": {"200": response}}}}),
        "root/specs/harbour/api.json",
    )
    overlay = """
version: 1
area: harbour
documents: {api: {url: api.json, strip: "/{org}"}}
rows: value
commands:
  boat list: {summary: List., operation: GET /boats, rows: "value[1:]", examples: [{}]}
"""
    served_project.write_file(overlay, "root/specs/harbour/overlay.yaml")
    served_project.assert_success("update")
    server.response = {"value": [{"id": 1}, {"id": 2}]}
    assert assert_success(call_cli("harbour", "boat", "list")) == [{"id": 2}]
    assert server.requests[0].path == "/boats"
