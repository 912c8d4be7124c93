"""Each overlay error is reported with its file, its line and the closest valid name."""

import re

import pytest
from jsonschema import Draft7Validator

from toil_generator.documents.loader import read_document
from toil_generator.overlay.loader import SCHEMA_FILE

PATCH_TEMPLATE = "patches:\n  - {{description: Why., {}}}\npaging:"
BOAT_PATH = "$.components.schemas.Boat"

# (old text, new text, the message that is expected at the line where the new text starts)
INVALID_EDITS = [
    ("summary: List", "sumary: List", "Unknown key `sumary`. Did you mean summary?"),
    ("apiPrefix:", "apiprefix:", "Did you mean apiPrefix?"),
    ("operation: listBoats", "operation: listBoat", "Did you mean listBoats?"),
    ("operation: listBoats", "operation: GET /boat", "Did you mean GET /boats?"),
    ("{purgeBoats:", "{purgeBoat:", "Did you mean purgeBoats?"),
    ("Boats: delete", "Boats: delet", "Did you mean delete?"),
    ("paging: by-cursor", "paging: by-cursr", "Did you mean by-cursor?"),
    ("view: boat", "view: boats", "Unknown view `boats`. Did you mean boat?"),
    ("owner.login", "owner.logn", "Unknown field `logn`. Did you mean login?"),
    ("owner.login", "lower(owner.logn)", "Did you mean login?"),
    ("owner.login", "lowr(owner.login)", "Unknown function `lowr`. Did you mean lower?"),
    ("owner.login", "split(name)", "`split` cannot take 1 argument."),
    ("owner.login", "owner..login", "is not valid JMESPath"),
    ("owner.login", "name.first", "whose documented type is string"),
    ("rows: items", "rows: item", "Did you mean items?"),
    ("next: next_cursor", "next: nextCursor", "Did you mean next_cursor?"),
    ("take: login", "take: logon", "Did you mean login?"),
    ("operation: getMe, take: login", "operation: updateBoat", "only a read can be used"),
    ("state: {values", "stat: {values", "has no `stat`, and nothing reads it. Did you mean state?"),
    ("to: description", "to: descripton", "Did you mean description?"),
    ("to: description", "to: []", "Nothing reads `body`"),
    ("to: description", "to: description, use: idd", "Did you mean id?"),
    ("to: description", "to: description, pattern: '['", "`pattern` is not valid"),
    ("to: description", "to: description, default: 3", "The default of `body` is not valid"),
    ("name || earlier", "name || earlir", "Unknown input `earlir`. Did you mean earlier?"),
    ("{body.name:", "{body.nam:", "Did you mean name?"),
    ("state: {values", "limit: {to: state, values", "--limit of `limit` conflicts with a built-in"),
    ("name: {}", "bodyFile: {to: name}", "--body-file"),
    ("[{state: in}]", "[{state: moored}]", "The example's `state` is not valid"),
    ("[{state: in}]", "[{stat: in}]", "Did you mean state?"),
    ("{id: b1, name: Tern}", "{name: Tern}", "The example lacks id."),
    ("{id: b1, name: Tern}", "{id: b1}", "The example needs one of name, body."),
    ("version: 1", "version: '1'", "`version` must be 1, without quotes."),
    ("area: harbour", "area: Harbour", "lower-case letters, digits and hyphens"),
    ("apiPrefix: /api", "apiPrefix: api", "A path that starts with /."),
    ("summary: List boats.", "summary: 2024", "`summary` must be a string. Put it in quotes."),
    ("name: {}", "boat-name: {to: name}", "in camelCase"),
    ("next: next_cursor", "nxt: next_cursor", "Unknown key `nxt`. Did you mean next?"),
    ("id: {positional: true}", "id: unsupported", "`id` must be a mapping"),
    ("long: true", "long: yes", "`long` must be true or false."),
    ("boat list:", "api list:", "The resource `api` is reserved"),
    ("boat list:", "boats:", "`<resource> <action>`"),
    ("boat list:", f"boat {'long' * 10}:", "is over 48 characters"),
    ("summary: Update", "effect: read\n    summary: Update", "Explain why in `because`"),
    ("summary: Update", "needsOne: [nam]\n    summary: Update", "Did you mean name?"),
    ("summary: Update", "cloud: unsupported\n    summary: Update", "no deployment `cloud`"),
    ("prose:", "segments: [idd]\nprose:", "Did you mean id?"),
    ("prose:", "hooks: no_such_module\nprose:", "There is no module `no_such_module`."),
    ("area: harbour", "area: harbor", "must be `harbour`"),
    ("prose: false", "summary: Again.", "The key `summary` is repeated."),
    ("prose: false", "prose: true", "Run `toil-gen update harbour`."),
    ("operation: updateBoat", "operation: createBoat", "not recorded yet. Run `toil-gen update"),
]


@pytest.mark.parametrize(("old", "new", "expected"), INVALID_EDITS)
def test_error_is_reported_at_the_edited_line(generator_project, old, new, expected):
    before = generator_project.build_sample_area().read_output()
    line = (generator_project.specs / "overlay.yaml").read_text().partition(old)[0].count("\n") + 1
    generator_project.edit_spec(old, new)
    output = generator_project.assert_failure("build")
    assert re.search(rf"overlay\.yaml:{line}: .*{re.escape(expected)}", output), output
    assert generator_project.read_output() == before


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("      id: {}\n", "", "Nothing sets path.id"),
        ("    examples: [{state: in}]\n", "", "Every command needs `examples`."),
        ("size: per_page", "size: perPage", "Did you mean per_page?"),
        ("name: {}", f"name: {{help: {'x' * 4000}}}", "must be under 4000"),
        ("name: {}", "name: {schema: {type: [string, integer]}}", "a list of types"),
        (
            "paging:",
            PATCH_TEMPLATE.format(f"target: {BOAT_PATH}, remove: true"),
            "patches have changed",
        ),
    ],
)
def test_error_is_reported_for_an_edit_that_affects_another_line(
    generator_project, old, new, expected
):
    generator_project.build_sample_area().edit_spec(old, new)
    assert expected in generator_project.assert_failure("build")


def test_one_run_reports_every_error_once(generator_project):
    generator_project.build_sample_area().edit_spec("operation: listBoats", "operaton: listBoats")
    generator_project.edit_spec("owner.login", "owner.logn")
    generator_project.edit_spec("to: description", "to: descripton")
    generator_project.edit_spec("{purgeBoats:", "{purgeBoat:")
    output = generator_project.assert_failure("build")
    assert re.findall(r"yaml:(\d+):", output) == ["9", "15", "19", "33"]


def test_patches_update_copy_and_remove(generator_project):
    actions = [
        f"target: {BOAT_PATH}.properties, update: {{berth: {{type: integer}}, master: {{}}}}",
        f"target: {BOAT_PATH}.properties.master, copy: {BOAT_PATH}.properties.owner",
        f"target: {BOAT_PATH}.properties.owner, remove: true",
    ]
    patches = "".join(f"  - {{description: Why., {action}}}\n" for action in actions)
    generator_project.build_sample_area().edit_spec("paging:", f"patches:\n{patches}paging:")
    assert "Unknown field `owner`" in generator_project.assert_failure("update")
    generator_project.edit_spec("owner: owner.login", "berth: berth, master: master.login")
    generator_project.assert_success("update")
    assert "    master: Person\n" in (generator_project.package / "models.py").read_text()
    generator_project.edit_spec("description: Why.", "description: Another reason.")
    generator_project.assert_success("build", "--check")


def test_patch_that_matches_nothing_is_an_error(generator_project):
    generator_project.build_sample_area().edit_spec(
        "paging:", PATCH_TEMPLATE.format(f"target: {BOAT_PATH}s, remove: true")
    )
    output = generator_project.assert_failure("update")
    assert "overlay.yaml:11: " in output
    assert "Did you mean Boat?" in output


def test_bom_and_crlf_do_not_change_the_output(generator_project):
    path = generator_project.build_sample_area().specs / "overlay.yaml"
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    generator_project.assert_success("build", "--check")


def test_overlay_schema_is_valid_json_schema():
    Draft7Validator.check_schema(read_document(str(SCHEMA_FILE)))
