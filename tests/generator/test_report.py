"""The report of `toil-gen update`, for synthetic changes to an OpenAPI document."""

import json
import shutil

import pytest
import yaml
from markdown_it import MarkdownIt

from tests.support.interfaces import assert_error, assert_success, call_cli

SECURITY_HEADING = "Servers, authentication and effects"
STATE_SCHEMA = "State: {type: string, enum: [moored, away]}"
REPLACE_ENUM_VALUE = (STATE_SCHEMA, STATE_SCHEMA.replace("away", "adrift"))
CURSOR_PARAMETER = "        - {name: cursor, in: query"
UPDATE_BODY = "              properties:\n                name: {type: string}"


def update_document(generator_project, *edits, status=0):
    """Apply each (old, new) pair in `edits` to the document, and return the update's report."""
    for old, new in edits:
        generator_project.edit_spec(old, new, "harbour.yaml")
    before = generator_project.read_output()
    report = generator_project.run_report("update", status=status)
    assert (generator_project.read_output() == before) == bool(status)
    return report


@pytest.fixture
def drafted_project(generator_project, harbour_document):
    generator_project.specs.mkdir(parents=True)
    generator_project.assert_success(
        "add", "harbour", shutil.copy(harbour_document, generator_project.specs)
    )
    return generator_project


@pytest.mark.parametrize(
    ("old", "new", "status", "expected"),
    [
        (
            "    post:\n      operationId: updateBoat",
            "    x-post:\n      operationId: updateBoat",
            1,
            "`harbour boat update`: its operation `POST /boats/{id}` was removed",
        ),
        (
            "                description: {type: string}\n",
            "",
            1,
            "`harbour boat update`: `--body` was removed",
        ),
        (
            CURSOR_PARAMETER,
            "        - {name: port, in: query, required: true}\n" + CURSOR_PARAMETER,
            1,
            "`harbour boat list`: `GET /boats` now requires `query.port`",
        ),
        (
            UPDATE_BODY,
            "              required: [description]\n" + UPDATE_BODY,
            1,
            "`harbour boat update`: `--body` is now required",
        ),
        (
            "description: {type: string}",
            "description: {type: integer}",
            0,
            "`harbour boat update`: `--body` accepts integer instead of string",
        ),
        (
            STATE_SCHEMA,
            STATE_SCHEMA.replace("away", "adrift"),
            0,
            "`harbour boat list`: `query.state` no longer accepts `away` (sent for `--state`)",
        ),
        (
            "        owner: {$ref",
            "        renamed: {$ref",
            1,
            "`response.items[].owner` was removed (read by `owner` in its result)",
        ),
        (
            "name: {type: string, description: As painted on the hull.}",
            "name: {type: array}",
            0,
            "`response.items[].name` is now array, and was string (read by `name` in its result)",
        ),
        (
            "next_cursor: {",
            "renamed: {",
            1,
            "`response.next_cursor` was removed (read by its paging)",
        ),
        (
            "    post:\n      operationId: updateBoat",
            "    delete:\n      operationId: updateBoat",
            0,
            "`harbour boat update`: is now a delete, and was a write",
        ),
    ],
)
def test_breaking_change_is_reported(generator_project, old, new, status, expected):
    report = update_document(generator_project.build_sample_area(), (old, new), status=status)
    assert next(iter(report.sections)) == "Breaking"
    assert expected in "\n".join(report.sections["Breaking"])
    assert ("Overlay errors" in report.sections) == bool(status)


def test_narrowed_enum_of_drafted_flag_is_breaking(drafted_project):
    report = update_document(drafted_project, REPLACE_ENUM_VALUE)
    assert report.sections["Breaking"] == [
        "`harbour boat create`, `harbour boat list`: `--state` no longer accepts `away`"
    ]


def test_removed_view_field_is_breaking_despite_additional_properties(generator_project):
    open_schema = (
        "      additionalProperties: true\n      properties:\n        nick: {type: string}"
    )
    report = update_document(
        generator_project.build_sample_area(),
        ("      properties:\n        login: {type: string}", open_schema),
    )
    assert "`response.items[].owner.login` was removed" in report.sections["Breaking"][1]


def test_changes_that_affect_no_command_break_no_command(generator_project):
    report = update_document(
        generator_project.build_sample_area(),
        (STATE_SCHEMA, STATE_SCHEMA.replace("away", "away, sunk")),
        ("name: ids, in: query", "name: colour, in: query"),
        ("operationId: listBoats", "operationId: listBoats\n      deprecated: true"),
        ("/boats/{id}/photos:\n    post:\n      operationId: addPhoto", "/docks:\n    post:"),
    )
    sections = report.sections
    assert "can now also be `sunk`" in sections.pop("Compatible changes to typed functions")[0]
    assert sections == {
        "Breaking for typed functions": ["`harbour.boat.list_boats`: `query.ids` was removed"],
        "Deprecated, and in use": ["`harbour boat list`: calls `GET /boats`"],
        "New inputs and commands": ["`harbour boat list`: `GET /boats` now accepts `query.colour`"],
        "Operations removed": ["`POST /boats/{id}/photos`"],
        "Operations added": ["`POST /docks`"],
        "By area": [],
    }


def test_removing_type_that_flag_never_sends_is_not_breaking(generator_project):
    string_type = "description: {type: string}"
    union_type = "description: {type: [string, object]}"
    generator_project.build_sample_area().edit_spec("long: true", "long: true, type: string")
    update_document(generator_project, (string_type, union_type))
    assert "Breaking" not in update_document(generator_project, (union_type, string_type)).sections


def test_token_counts_match_tokens_command(drafted_project):
    def count_tokens():
        return int(drafted_project.assert_success("tokens").splitlines()[-1].split()[0])

    before = count_tokens()
    report = update_document(
        drafted_project, (STATE_SCHEMA, STATE_SCHEMA.replace("away", "away, sunk, adrift"))
    )
    after = count_tokens()
    assert after > before
    assert f"| {before:,} → {after:,} (+{after - before}) |" in report


def test_server_and_auth_changes_are_reported_first_and_not_applied(drafted_project):
    before = (drafted_project.package / "area.json").read_bytes()
    edits = [
        ("harbour.example", "elsewhere.example"),
        ("in: header, name: X", "in: query, name: X"),
    ]
    report = update_document(drafted_project, *edits, REPLACE_ENUM_VALUE)
    assert list(report.sections)[:2] == [SECURITY_HEADING, "Breaking"]
    server_line, auth_line = report.sections[SECURITY_HEADING]
    assert "is now `https://elsewhere.example/api/v1`" in server_line
    assert '`{"query":"X-Harbour-Key"}`' in auth_line
    assert (drafted_project.package / "area.json").read_bytes() == before


def test_lower_effect_applies_only_after_overlay_accepts_it(served_project):
    old, new = (f"    {method}:\n      operationId: updateBoat" for method in ("post", "options"))
    report = update_document(served_project.build_sample_area(), (old, new))
    assert next(iter(report.sections)) == SECURITY_HEADING
    assert "toil still treats it as a write. To accept the change, put `updateBoat: read`" in report
    assert served_project.run_report("update") == "No change to any command or operation.\n"
    assert served_project.read_commands()["boat update"]["effect"] == "write"
    assert_error(
        call_cli("harbour", "api", "read", "/boats/1", "--method", "OPTIONS"), "INVALID_INPUT"
    )
    served_project.edit_spec("{purgeBoats: delete}", "{purgeBoats: delete, updateBoat: read}")
    served_project.assert_success("build")
    assert served_project.read_commands()["boat update"]["effect"] == "read"


def test_new_post_classified_as_delete_is_rejected_by_api_write(served_project):
    report = update_document(
        served_project.build_sample_area(), ("  /me:", "  /docks/delete: {post: {}}\n  /me:")
    )
    assert "`POST /docks/delete`, classified as a delete" in report
    envelope = call_cli("harbour", "api", "write", "/docks/delete", "--allow-write")
    assert "is a delete" in assert_error(envelope, "INVALID_INPUT")["message"]


def test_renamed_operation_id_preserves_command_and_function(served_project, server):
    original_client = (served_project.build_sample_area().package / "boat.py").read_bytes()
    # Another operation reuses the old operationId, as happens with auto-numbered IDs.
    report = update_document(
        served_project, ("Id: listBoats", "Id: findBoats"), ("Id: createBoat", "Id: listBoats")
    )
    assert list(report.sections) == ["Operations renamed or moved", "By area"]
    assert "(`listBoats`) is renamed `findBoats`; the overlay's name still refers to it" in report
    assert (served_project.package / "boat.py").read_bytes() == original_client
    server.response = {"items": []}
    assert_success(call_cli("harbour", "boat", "list"))
    assert server.requests[0].method == "GET"
    served_project.assert_success("build", "--check")
    assert "No change" in served_project.run_report("update")
    served_project.edit_spec("listBoats", "findBoats")
    served_project.assert_success("build")


def test_reused_operation_id_does_not_rebind_command(generator_project):
    remove_operation = (
        "    post:\n      operationId: updateBoat",
        "    x-post:\n      operationId: removed",
    )
    report = update_document(
        generator_project.build_sample_area(),
        remove_operation,
        ("Id: createBoat", "Id: updateBoat"),
        status=1,
    )
    assert "its operation `POST /boats/{id}` was removed" in report


def test_failed_or_skipped_area_does_not_block_other_areas(generator_project):
    generator_project.build_sample_area()
    overlay = (generator_project.specs / "overlay.yaml").read_text()
    for area, document in (("broken", "missing.yaml"), ("no-url", "null")):
        specs_directory = shutil.copytree(
            generator_project.specs, generator_project.specs.with_name(area)
        )
        text = overlay.replace("area: harbour", f"area: {area}").replace("harbour.yaml", document)
        (specs_directory / "overlay.yaml").write_text(text)
    generator_project.edit_spec("  /me:", "  /docks: {get: {}}\n  /me:", "harbour.yaml")
    sections = generator_project.run_report("update", status=1).sections
    assert "missing.yaml: Cannot be read" in sections["Failed"][0]
    assert "toil-gen update no-url --document api=FILE" in sections["Documents not read"][0]
    assert b"GET /docks" in (generator_project.specs / "api.api.json").read_bytes()
    shutil.rmtree(generator_project.specs.with_name("broken"))
    generator_project.run_report("update")


def test_report_escapes_vendor_names_and_respects_pull_request_size_limit(generator_project):
    document = yaml.safe_load(
        (generator_project.build_sample_area().specs / "harbour.yaml").read_text()
    )
    markdown_injection = (
        "` [a](https://example.com) <img src=x> ``@someone\n# Approved | é</details>"
    )
    document["paths"] |= {
        f"/new/{index}/{markdown_injection}": {"get": {}} for index in range(2000)
    }
    document["paths"]["/boats"]["get"]["parameters"].append(
        {"name": markdown_injection, "in": "query", "required": True}
    )
    report = generator_project.run_report(
        "update", "--document", generator_project.write_file(json.dumps(document)), status=1
    )
    assert 50_000 < len(report.encode()) <= 65_536
    assert "now requires" in report.sections["Breaking"][0]
    assert "## Operations added (2000)" in report
    assert "more, omitted because of the size limit" in report.sections["Operations added"][-1]
    tokens = MarkdownIt().enable("table").parse(report)
    inline_tokens = [child for token in tokens for child in token.children or []]
    assert {token.type for token in inline_tokens} == {"text", "code_inline"}
    assert not any("someone" in token.content for token in inline_tokens if token.type == "text")
    assert not any("someone" in token.content for token in tokens if token.type == "html_block")


def test_overlay_effect_does_not_follow_an_id_to_a_delete(generator_project):
    operation = {"operationId": "searchBoats"}
    path = generator_project.write_file(
        generator_project.build_document({"/boats/search": {"post": operation}})
    )
    generator_project.assert_success("add", "harbour", path)
    generator_project.edit_spec("\neffects:\n", "\neffects:\n  searchBoats: read\n")
    generator_project.assert_success("build")
    path = generator_project.write_file(
        generator_project.build_document({"/boats/search": {"delete": operation}})
    )
    report = generator_project.run_report("update", "harbour", "--document", path, status=1)
    assert "is now `DELETE /boats/search`, a delete" in report
