"""The overlay's declarative features, tested from the overlay to the requests and results."""

import json

import pytest

from tests.support.interfaces import assert_error, assert_success, call_cli
from toil.clients.redaction import REDACTION_MASK
from toil.errors import ToilError
from toil.registry.expressions import ExpressionEvaluator, build_quote_function
from toil_generator.cli import run

OVERLAY = """
version: 1
area: yard
documents: {api: api.json}
hide: {fields: [key], under: /boats, exceptDeletes: true}
quoting: {mark: "'", escape: "'"}
tables:
  state: {in: [MOORED, DOCKED], out: [AWAY]}
commands:
  boat list:
    summary: List.
    operation: GET /boats
    paging: {style: cursor, rows: rows, param: after, next: next, size: size, alone: true}
    flags: {name: {type: string, to: {q: quote(@)}}}
    view: {state: "translate(state, 'state')"}
    examples: [{}]
  boat range:
    summary: List by ranges.
    operation: GET /boats
    paging: {style: range, rows: rows, param: q, template: "rows{{start},{end}}", max: 2}
    examples: [{}]
  boat get:
    summary: Get.
    operation: GET /boats
    take: rows[?name == input('name')] | [0]
    flags: {name: {type: string, positional: true, to: q}}
    view: {name: name}
    examples: [{name: Tern}]
  boat launch:
    summary: Launch.
    lookups:
      sails: {operation: GET /boats, take: sails}
    refusals:
      - when: sail && !contains(sails, sail)
        code: CONFLICT
        message: It has no {sail}.
        fix: "{suggest(sail, sails)} Or leave out {flag('sail')}."
    flags: {sail: {type: string, to: []}}
    cases:
      - {when: sails, operation: POST /sail}
      - {operation: POST /boats}
    examples: [{}]
"""
LAUNCH = ("yard", "boat", "launch", "--allow-write")


@pytest.fixture
def build(tmp_path, server, connect, monkeypatch, capsys):
    """A function that builds the area with one overlay change, and returns toil-gen's output."""
    operation = {"responses": {"200": {"content": {"application/json": {"schema": {}}}}}}
    query = [{"name": name, "in": "query", "schema": {}} for name in ("q", "after", "size")]
    paths = {
        "/boats": {
            "get": operation | {"parameters": query},
            "post": operation,
            "delete": operation,
        },
        "/sail": {"get": operation, "post": operation},
    }
    directory = tmp_path / "root" / "specs" / "yard"
    directory.mkdir(parents=True)
    (directory / "api.json").write_text(
        json.dumps({"openapi": "3.1.0", "info": {}, "paths": paths})
    )
    monkeypatch.setenv("TOIL_AREA_PATHS", str(tmp_path / "root"))
    connect("yard", server.url)

    def build_area(old="", new=""):
        assert old in OVERLAY
        (directory / "overlay.yaml").write_text(OVERLAY.replace(old, new, 1))
        status = run(["update", "--root", str(tmp_path / "root")])
        output = "".join(capsys.readouterr())
        assert bool(status) == bool(old), output
        return output

    return build_area


def test_hide_redacts_fields_at_any_depth_under_its_path(build, server):
    build()
    server.response = response = {"key": "", "rows": [{"owner": {"key": "hush", "name": "Ana"}}]}
    hidden = {"key": "", "rows": [{"owner": {"key": REDACTION_MASK, "name": "Ana"}}]}

    assert assert_success(call_cli("yard", "api", "read", "/boats")) == hidden
    assert assert_success(call_cli("yard", "api", "write", "/boats", "--allow-write")) == hidden
    assert assert_success(call_cli("yard", "api", "delete", "/boats", "--allow-write")) == response
    assert assert_success(call_cli("yard", "api", "read", "/sail")) == response


def test_translate_quote_and_paging_with_only_the_cursor(build, server):
    build()
    server.queue_responses(
        {"rows": [{"state": "DOCKED"}, {"state": "AWAY"}], "next": "n"},
        {"rows": [{"state": "SUNK"}, {}]},
    )
    rows = assert_success(call_cli("yard", "boat", "list", "--name", "Ana's", "--all"))

    assert [row.get("state") for row in rows] == ["in", "out", "SUNK", None]
    assert [request.query for request in server.requests] == [
        {"q": "'Ana''s'", "size": "100"},
        {"after": "n"},
    ]


def test_range_paging_requests_an_extra_row_and_detects_an_ignored_range(build, server):
    build()
    server.queue_responses({"rows": [0, 1, 2]}, {"rows": [2, 3]})
    assert assert_success(call_cli("yard", "boat", "range", "--all")) == [0, 1, 2, 3]
    assert [request.query["q"] for request in server.requests] == ["rows{0,3}", "rows{2,5}"]

    server.response = {"rows": [{"id": number} for number in range(5)]}
    assert "repeats" in assert_error(call_cli("yard", "boat", "range", "--all"), "HTTP")["message"]


def test_take_extracts_one_row_of_a_search(build, server):
    build()
    server.response = {"rows": [{"name": "Terns"}, {"name": "Tern"}]}
    assert assert_success(call_cli("yard", "boat", "get", "Tern")) == {"name": "Tern"}
    assert (
        assert_error(call_cli("yard", "boat", "get", "T"), "NOT_FOUND")["message"]
        == "There is no boat T."
    )


@pytest.mark.parametrize(("sails", "path"), [(["jib"], "/sail"), ([], "/boats")])
def test_lookup_selects_the_case_and_runs_once(build, server, sails, path):
    build()
    server.response = {"sails": sails}
    assert_success(call_cli(*LAUNCH))
    assert [(request.method, request.path) for request in server.requests] == [
        ("GET", "/boats"),
        ("POST", path),
    ]


def test_failed_or_unevaluable_precondition_prevents_the_write(build, server):
    build()
    server.response = {"sails": ["jib"]}
    error = assert_error(call_cli(*LAUNCH, "--sail", "jibb"), "CONFLICT")
    assert error["message"] == "It has no jibb."
    assert error["fix"] == "Did you mean jib? Or leave out --sail."

    server.response = {"sails": 3}
    assert_error(call_cli(*LAUNCH, "--sail", "jib"), "INTERNAL")
    assert {request.method for request in server.requests} == {"GET"}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("'state')", "'stat')", "Unknown table `stat`. Did you mean state?"),
        ("[AWAY]", "[AWAY, MOORED]", "`MOORED` is already listed under `in`."),
        ("no {sail}", "no {sial}", "Unknown input `sial`"),
        ("{end}", "{ends}", "Did you mean end?"),
        (', template: "rows{{start},{end}}"', "", "Paging by range needs `template`."),
        ("operation: POST /sail", "operation: POST /sail, take: a", "`take` is for a read"),
        ("POST /boats}", "POST /boats, flags: {sail: unsupported}}", "must take the same flags"),
        ("{fields: [key], ", "{", "needs `fields`"),
    ],
)
def test_invalid_overlay_is_reported(build, old, new, expected):
    assert expected in build(old, new)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("remove_prefix('a:a:b', 'a:')", "a:b"),
        ("remove_prefix('a:b', nothing)", "a:b"),
        ("capitalize('how to')", "How to"),
        ("unique(['b', 'a', 'b'])", ["b", "a"]),
        ("difference(['a', 'b'], ['b', 'c'])", ["a"]),
        ("difference(['a'], nothing)", ["a"]),
        ("from_html('<h2>A</h2><ul><li><b>b</b></li></ul>')", "## A\n\n- **b**"),
        ("to_html('**a** List<T>')", "<p><strong>a</strong> List&lt;T&gt;</p>\n"),
    ],
)
def test_expression_functions(expression, expected):
    assert ExpressionEvaluator().evaluate_expression(expression, {}) == expected


HTML = '<div># a <span style="color:red">old</span></div><table><tr><td><img src=/a.png></table>'


def test_to_html_changes_only_the_edited_text_of_its_original():
    expression = "to_html(replace(from_html(html), 'old', 'new'), html)"
    assert ExpressionEvaluator().evaluate_expression(expression, {"html": HTML}) == HTML.replace(
        "old", "new"
    )


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("to_html(from_html(html))", "matches nothing"),
        ("to_html('new', html)", "would lose"),
        ("from_html(deep)", "nested too deeply"),
        ("to_html(quotes)", "nested too deeply"),
    ],
)
def test_html_functions_reject_a_loss_and_deep_nesting(expression, message):
    with pytest.raises(ToilError, match=message):
        ExpressionEvaluator().evaluate_expression(
            expression, {"html": HTML, "deep": "<div>" * 600, "quotes": ">" * 600}
        )


def test_quote_escapes_the_escape_character():
    assert build_quote_function('"', "~")('a~"b') == '"a~~~"b"'
