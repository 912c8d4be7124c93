"""`update --redraft`, and `add` on an existing area."""

import copy
import json
import shutil
from pathlib import Path

import pytest

from toil_generator.commands import build
from toil_generator.documents.yaml_parser import parse_yaml

RELEASED_ROOT = Path(__file__).parents[1] / "compatibility" / "release_0_1_0" / "root"
PATH_ID = {"name": "id", "in": "path", "required": True, "schema": {"type": "string"}}


def build_parameter(name, **keys):
    return {"name": name, "in": "query", "schema": {"type": "string"}} | keys


def build_operation(summary, *parameters, tag="boats", **keys):
    responses = {"200": {"description": "OK"}}
    operation = {"summary": summary, "tags": [tag], "parameters": list(parameters)}
    return operation | {"responses": responses} | keys


class Vendor:
    """The document of an area in `project`, which a test changes and then redrafts."""

    def __init__(self, project, document_path):
        self.project = project
        self.document = parse_yaml(document_path.read_text(encoding="utf-8"), "harbour.yaml")
        self.paths = self.document["paths"]
        self.overlay_path = project.specs / "overlay.yaml"

    def add_area(self, *options):
        self.project.assert_success("add", "harbour", self.publish_document(), *options)
        return self

    def publish_document(self):
        return self.project.write_file(self.document)

    def redraft_area(self, status=0):
        return self.project.run_report(
            "update", "--redraft", "--document", self.publish_document(), status=status
        )

    def remove_parameter(self, name):
        operation = self.paths["/boats"]["get"]
        operation["parameters"] = [item for item in operation["parameters"] if item["name"] != name]

    def read_text(self):
        return self.overlay_path.read_text(encoding="utf-8")

    def read_overlay(self):
        return parse_yaml(self.read_text(), "overlay.yaml")

    def read_files(self):
        return {path: path.read_bytes() for path in self.project.root.rglob("*") if path.is_file()}

    def delete_command(self, name):
        blocks = self.read_text().split("\n\n")
        retained = [block for block in blocks if not block.startswith(f"  {name}:")]
        assert len(retained) == len(blocks) - 1
        self.overlay_path.write_text("\n\n".join(retained), encoding="utf-8")


@pytest.fixture
def new_vendor(generator_project, harbour_document):
    return Vendor(generator_project, harbour_document)


@pytest.fixture
def vendor(new_vendor):
    return new_vendor.add_area()


def test_unedited_draft_follows_removed_parameter_and_new_operation(vendor):
    vendor.remove_parameter("state")
    vendor.paths["/berths"] = {"post": build_operation("Add a berth.", build_parameter("size"))}
    vendor.project.run_report("update", "--document", vendor.publish_document(), status=1)
    sections = vendor.redraft_area().sections
    assert "`--state` was removed" in sections["Breaking"][0]
    assert "`harbour berth create`" in sections["New inputs and commands"][0]
    assert vendor.project.read_commands()["berth create"]["effect"] == "write"
    assert vendor.read_overlay()["commands"]["boat list"]["flags"] == {"ids": {}}
    vendor.project.assert_success("build", "--check")
    files = vendor.read_files()
    assert "No change" in vendor.redraft_area()
    assert vendor.read_files() == files


@pytest.mark.parametrize(
    ("encoding", "newline", "ending"),
    [("utf-8", "\n", "\n"), ("utf-8-sig", "\r\n", ""), ("utf-16", "\r\n", "\n")],
)
def test_curated_overlay_changes_only_where_the_vendor_did(vendor, encoding, newline, ending):
    vendor.delete_command("boat purge")
    vendor.project.edit_spec(
        "  boat list:\n    summary: List boats.\n",
        "  # Used daily 🚤\n  fleet ls:  # renamed\n    view: {name:   name}\n"
        "    summary: 'Our boats'\n",
    )
    vendor.project.edit_spec("{ids: {}, state: {}}", "{ only: {to: ids}, state: {} }  # two")
    vendor.project.edit_spec("description: {long: true}, ", "")
    original = vendor.read_text().rstrip("\n")
    vendor.overlay_path.write_bytes((original + ending).replace("\n", newline).encode(encoding))
    vendor.overlay_path.chmod(0o640)
    mode = vendor.overlay_path.stat().st_mode
    vendor.remove_parameter("state")
    vendor.paths["/boats"]["get"]["parameters"].append(build_parameter("flag"))
    vendor.paths["/boats"]["get"]["summary"] = "Reworded."
    vendor.paths["/berths"] = {"post": build_operation("Add a berth.")}
    vendor.redraft_area()
    expected = original.replace("{to: ids}, state: {} }", "{to: ids}, flag: {} }") + (
        "\n\n  berth create:\n    summary: Add a berth.\n    operation: POST /berths\n"
        f"    examples: [{{}}]{ending}"
    )
    assert vendor.overlay_path.read_bytes() == expected.replace("\n", newline).encode(encoding)
    assert vendor.overlay_path.stat().st_mode == mode


def test_removed_operation_loses_its_draft_and_effect_but_not_its_comments(vendor):
    vendor.project.edit_spec("POST /boats/purge\n", "POST /boats/purge  # Ask first.\n")
    del vendor.paths["/boats/purge"]
    assert "was removed" in vendor.redraft_area().sections["Breaking"][0]
    assert "purge" not in vendor.read_text()
    assert "  # Ask first.\n" in vendor.read_text()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("{ids: {}, state: {}}", "{ids: {}, state: {help: Mine.}}"),
        ("    operation: GET /me\n", "    operation: GET /me\n    keywords: [self]\n"),
    ],
)
def test_edit_that_no_longer_builds_fails_at_its_line_and_writes_nothing(vendor, old, new):
    vendor.project.edit_spec(old, new)
    line_number = vendor.read_text().partition(new)[0].count("\n") + 1
    vendor.remove_parameter("state")
    del vendor.paths["/me"], vendor.paths["/boats"]["post"]
    files = vendor.read_files()
    (error,) = vendor.redraft_area(status=1).sections["Overlay errors"]
    assert f"overlay.yaml:{line_number}: " in error
    assert vendor.read_files() == files


def test_server_and_authentication_never_change_and_no_effect_weakens(vendor):
    before = vendor.read_overlay()
    vendor.document["servers"] = [{"url": "https://elsewhere.example"}]
    vendor.document["components"]["securitySchemes"]["key"]["name"] = "X-Other"
    purge = vendor.paths.pop("/boats/purge")["post"] | {"summary": "Show the fleet."}
    vendor.paths["/fleet"] = {"get": purge}
    vendor.paths["/boats/{id}"]["get"]["summary"] = "Delete a boat."
    vendor.redraft_area()
    after = vendor.read_overlay()
    assert (after["baseUrl"], after["auth"]) == (before["baseUrl"], before["auth"])
    command = vendor.project.read_commands()["boat purge"]
    assert (command["operations"], command["effect"]) == (["GET /fleet"], "delete")


def test_effect_is_raised_unless_the_user_set_it(vendor):
    vendor.project.edit_spec("POST /boats/purge: delete", "POST /boats/purge: write")
    vendor.paths["/boats/{id}"]["post"] |= {"summary": "Delete a boat.", "operationId": "drop"}
    vendor.redraft_area()
    effects = vendor.read_overlay()["effects"]
    assert effects == {"POST /boats/purge": "write", "POST /boats/{id}": "delete"}


@pytest.mark.parametrize("name", ["POST /boats/search", "searchBoats"])
@pytest.mark.parametrize(
    ("method", "path", "status"),
    [("delete", "/boats/search", 1), ("post", "/boats/erase", 1), ("post", "/v2/boats/search", 0)],
)
def test_edited_effect_follows_a_move_unless_the_effect_rises(
    new_vendor, name, method, path, status
):
    operation = build_operation("Boats.", operationId="searchBoats")
    new_vendor.paths["/boats/search"] = {"post": operation}
    vendor = new_vendor.add_area()
    vendor.project.edit_spec("\neffects:\n", f"\neffects:\n  {name}: read\n")
    del vendor.paths["/boats/search"]
    vendor.paths[path] = {method: operation}
    files = vendor.read_files()
    report = vendor.redraft_area(status=status)
    if status:
        assert f"is now `{method.upper()} {path}`, a delete" in report.sections["Failed"][0]
        assert vendor.read_files() == files
    else:
        assert vendor.project.read_commands()["boat search"]["effect"] == "read"


def test_existing_names_survive_renamed_and_competing_inputs_and_operations(vendor):
    path_item = vendor.paths.pop("/boats/{id}")
    path_item["parameters"] = [PATH_ID | {"name": "boat_id"}]
    path_item["post"]["parameters"] = [build_parameter("name")]
    path_item["put"] = build_operation("Replace a boat.")
    vendor.paths["/boats/{boat_id}"] = path_item
    vendor.redraft_area()
    commands = vendor.read_overlay()["commands"]
    assert commands["boat update"]["operation"] == "POST /boats/{boat_id}"
    assert commands["boat update"]["flags"] == {
        "id": {"to": "path.boat_id", "positional": True},
        "description": {"long": True},
        "name": {"to": "body.name"},
        "queryName": {"to": "query.name"},
    }
    assert commands["boat replace"]["operation"] == "PUT /boats/{boat_id}"


def test_new_required_input_gets_a_flag_and_a_value_in_edited_examples(vendor):
    vendor.project.edit_spec("examples: [{id: my-id}]", "examples:\n      - id: tern  # ours")
    vendor.paths["/boats/{id}"]["get"]["parameters"] = [build_parameter("port", required=True)]
    vendor.redraft_area()
    assert "      - id: tern  # ours\n        port: my-port\n" in vendor.read_text()


def test_paging_rule_follows_the_document_and_an_edited_rule_is_reused(vendor):
    vendor.project.edit_spec("max: 20", "max: 10")
    vendor.paths["/berths"] = {"get": copy.deepcopy(vendor.paths["/boats"]["get"])}
    del vendor.paths["/berths"]["get"]["operationId"]
    vendor.redraft_area()
    overlay = vendor.read_overlay()
    assert overlay["commands"]["berth list"]["paging"] == "by-cursor"
    assert [rule["max"] for rule in overlay["paging"].values()] == [10]
    vendor.project.edit_spec("max: 10", "max: 20")
    for path in ("/boats", "/berths"):
        vendor.paths[path]["get"]["parameters"][-1]["name"] = "page_size"
    vendor.redraft_area()
    assert [rule["size"] for rule in vendor.read_overlay()["paging"].values()] == ["page_size"]


def test_flags_that_exceed_the_size_limit_do_not_replace_existing_ones(vendor):
    vendor.project.edit_spec("{ids: {}, ", f"{{ids: {{help: {'x' * 2500}}}, ")
    parameters = [build_parameter(f"filter_{number}") for number in range(90)]
    vendor.paths["/boats"]["get"]["parameters"] += parameters
    output = vendor.project.assert_success(
        "update", "--redraft", "--document", vendor.publish_document()
    )
    assert "`boat list` does not build with flags for its new inputs" in output
    assert list(vendor.read_overlay()["commands"]["boat list"]["flags"]) == ["ids", "state"]


def test_drafted_response_rule_follows_its_operations(new_vendor):
    fields = {"ok": {"type": "boolean"}, "error": {"type": "string"}}
    content = {"application/json": {"schema": {"type": "object", "properties": fields}}}
    responses = {"200": {"description": "OK", "content": content}}
    new_vendor.paths["/horns"] = {"post": build_operation("Sound.", responses=responses)}
    vendor = new_vendor.add_area()
    assert vendor.read_overlay()["responses"][0]["operations"] == ["POST /horns"]
    vendor.paths["/bells"] = vendor.paths.pop("/horns")
    vendor.redraft_area()
    assert vendor.read_overlay()["responses"][0]["operations"] == ["POST /bells"]


def test_filters_are_remembered_and_add_appends_more(new_vendor):
    vendor = new_vendor.add_area("--include", "boats", "--exclude", "/boats/purge")
    vendor.paths["/boats/purge/all"] = {"post": build_operation("Purge all.")}
    vendor.paths["/hulls"] = {"post": build_operation("Add a hull.")}
    vendor.paths["/albums"] = {"post": build_operation("Add an album.", tag="photos")}
    names = set(vendor.project.read_commands())
    # An update without --redraft does not stop the operation from being new.
    vendor.project.run_report("update", "--document", vendor.publish_document())
    original = vendor.read_text()
    vendor.project.assert_success("add", "harbour", "--include", "photos")
    assert vendor.read_text().startswith(original)
    names |= {"album create", "boat-photo create"}
    assert set(vendor.project.read_commands()) == names
    vendor.paths["/frames"] = {"post": build_operation("Add a frame.", tag="photos")}
    vendor.redraft_area()
    assert set(vendor.project.read_commands()) == names | {"hull create", "frame create"}


def test_add_restores_a_removed_command_and_rejects_unknown_patterns(vendor):
    vendor.delete_command("boat purge")
    vendor.project.assert_success("add", "harbour", vendor.publish_document(), "--include", "boats")
    assert vendor.project.read_commands()["boat purge"]["effect"] == "delete"
    files = vendor.read_files()
    assert "boats" in vendor.project.assert_failure("add", "harbour", "--include", "bots")
    assert "already exists" in vendor.project.assert_failure(
        "add", "harbour", vendor.publish_document()
    )
    assert vendor.read_files() == files


def test_draft_from_other_rules_is_redrafted_without_renaming(new_vendor, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("toil_generator.scaffold.flags._LONG_TEXT_NAMES", ())
        patch.setattr("toil_generator.scaffold.names.to_singular", lambda word: word)
        vendor = new_vendor.add_area()
    assert vendor.read_overlay()["commands"]["boats update"]["flags"]["description"] == {}
    vendor.redraft_area()
    flags = vendor.read_overlay()["commands"]["boats update"]["flags"]
    assert flags["description"] == {"long": True}


def test_overlay_without_state_retains_differences_and_omissions(new_vendor):
    vendor = new_vendor.add_area("--exclude", "photos")
    (vendor.project.specs / "draft.json").unlink()
    vendor.delete_command("boat purge")
    vendor.project.edit_spec(
        "state: {}}\n    examples: [{}]", "at: {to: state}}\n    examples: [{}]"
    )
    vendor.project.edit_spec("description: {long: true}", "description: {}")
    vendor.remove_parameter("state")
    vendor.paths["/berths"] = {"post": build_operation("Add a berth.", tag="berths")}
    vendor.paths["/albums"] = {"post": build_operation("Add an album.", tag="photos")}
    names = set(vendor.read_overlay()["commands"])
    for _ in range(2):
        vendor.redraft_area()
        commands = vendor.read_overlay()["commands"]
        assert set(commands) == names | {"berth create"}
        assert commands["boat list"]["flags"] == {"ids": {}}
        assert commands["boat update"]["flags"]["description"] == {}


def test_released_overlay_gets_a_new_command(generator_project, monkeypatch):
    monkeypatch.syspath_prepend(RELEASED_ROOT.parent / "code")
    shutil.copytree(RELEASED_ROOT, generator_project.root)
    vendor = Vendor(generator_project, generator_project.specs / "harbour.yaml")
    commands = vendor.read_overlay()["commands"]
    vendor.paths["/hulls"] = {"post": build_operation("Add a hull.")}
    vendor.redraft_area()
    merged_commands = vendor.read_overlay()["commands"]
    assert merged_commands.pop("hull create")["operation"] == "POST /hulls"
    assert merged_commands == commands


@pytest.mark.parametrize(
    ("changes", "message"),
    [({"version": 2}, "`version` is 2"), ({"filters": [{"include": "boats"}]}, "'boats'")],
)
def test_invalid_state_is_an_error(vendor, changes, message):
    path = vendor.project.specs / "draft.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes), encoding="utf-8")
    (failure,) = vendor.redraft_area(status=1).sections["Failed"]
    assert "draft.json" in failure
    assert message in failure


def test_edit_made_during_the_run_is_not_overwritten(vendor, monkeypatch):
    render_area = build.render_area

    def edit_and_render(compiled_area):
        vendor.project.edit_spec("version: 1\n", "version: 1  # Just typed.\n")
        return render_area(compiled_area)

    monkeypatch.setattr(build, "render_area", edit_and_render)
    vendor.remove_parameter("state")
    assert "changed during the run" in vendor.redraft_area(status=1)
    assert "# Just typed." in vendor.read_text()


def test_update_reports_overlay_edits_that_were_not_built(vendor):
    vendor.project.edit_spec("  me get:", "  me show:")
    vendor.project.edit_spec("{ids: {}, ", "{")
    sections = vendor.project.run_report("update").sections
    assert sections["Breaking"] == [
        "`harbour boat list`: `--ids` was removed",
        "`harbour me get`: was removed from the overlay",
    ]
    assert "`harbour me show`" in sections["New inputs and commands"][0]
