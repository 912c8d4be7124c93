"""How deployments, cases and handlers are compiled into routes and services."""

import json

import pytest

from toil.registry.area import GeneratedArea

OVERLAY = """
version: 1
area: harbour
hooks: harbour_handlers
deployments:
  cloud:
    documents: {api: harbour.yaml}
    auth: [basic, bearer, none]
    effects: {purgeBoats: delete}
  server:
    documents: {old: {url: harbour.yaml, strip: /boats, prefix: /rest/ships}}
commands:
  boat get:
    flags: {id: {}, state: {}}
    view: {name: shout(name)}
    cloud:
      cases:
        - {when: id, operation: getBoat, flags: {state: unsupported}}
        - {operation: listBoats, flags: {id: unsupported}, view: {name: "items[0].name"}}
    server:
      operation: GET /rest/ships/{id}
      flags: {state: unsupported}
    examples: [{id: b1}]
  boat count:
    summary: Count boats.
    handler: harbour_handlers:count
    uses: [getBoat, {operation: listBoats, rows: items, name: all_boats}]
    server: unsupported
    examples: [{}]
"""


@pytest.fixture
def project(generator_project, harbour_document, monkeypatch):
    generator_project.write_file(OVERLAY, "root/specs/harbour/overlay.yaml")
    generator_project.write_file(harbour_document.read_bytes(), "root/specs/harbour/harbour.yaml")
    source = "import not_built_yet\nFUNCTIONS = {'shout': str.upper}\ndef count(call, inputs): ..."
    monkeypatch.syspath_prepend(
        generator_project.write_file(source, "code/harbour_handlers.py").parent
    )
    generator_project.assert_success("update")
    return generator_project


def test_each_deployment_and_case_is_a_route(project):
    command = project.read_commands()["boat get"]
    assert [
        (route["deployment"], route.get("when"), route["step"]["function"], route["unused"])
        for route in command["routes"]
    ] == [
        ("cloud", "id", "cloud.boat:get_boat", ["state"]),
        ("cloud", None, "cloud.boat:list_boats", ["id"]),
        ("server", None, "server.boat:get_boat", ["state"]),
    ]
    assert not any(spec.get("required") for spec in command["inputs"])
    assert '"/rest/ships/{id}"' in (project.package / "server/boat.py").read_text()


def test_uses_generates_functions_for_a_handler(project):
    (route,) = project.read_commands()["boat count"]["routes"]
    assert route == {"deployment": "cloud", "handler": "harbour_handlers:count"}
    assert "def all_boats(" in (project.package / "cloud/boat.py").read_text()


def test_handler_route_can_have_lookups(project):
    lookup = "lookups: {first: {operation: getBoat, fixed: {id: b1}, take: name}}"
    project.edit_spec("    uses:", f"    {lookup}\n    uses:")
    project.assert_success("build")
    bindings = [{"to": ["id"], "value": "b1"}]
    assert project.read_commands()["boat count"]["routes"][0]["lookups"] == [
        {"function": "cloud.boat:get_boat", "bindings": bindings, "name": "first", "take": "name"}
    ]


def test_path_patterns_and_redirect_confirms_are_compiled(project):
    keys = "pathPatterns: {id: '[0-9]+'}\nredirectConfirms: true"
    project.edit_spec("deployments:", f"{keys}\ndeployments:")
    project.assert_success("build")
    operations = json.loads((project.package / "catalogue/cloud.json").read_bytes())
    patterns = {operation["path"]: operation.get("patterns") for operation in operations}
    assert (patterns["/boats"], patterns["/boats/{id}"]) == (None, {"id": "[0-9]+"})
    services = json.loads((project.package / "area.json").read_bytes())["services"]
    assert services["cloud"]["redirect_confirms"]
    project.edit_spec("{id: '[0-9]+'}", "{idd: '['}")
    output = project.assert_failure("build")
    assert "Did you mean id?" in output
    assert "`[` is not a valid regular expression for `idd`" in output


def test_command_without_a_connection_has_no_deployment(project):
    command = "boat rules: {summary: R., handler: 'harbour_handlers:count', connected: false, "
    project.edit_spec("commands:", f"commands:\n  {command}examples: [{{}}]}}")
    project.assert_success("build")
    assert project.read_commands()["boat rules"]["routes"] == [
        {"handler": "harbour_handlers:count"}
    ]


def test_service_has_auth_methods_and_overlapping_operations(project):
    services = json.loads((project.package / "area.json").read_bytes())["services"]
    assert services["cloud"] == {
        "auth": [{"place": "basic"}, {"place": "header", "prefix": "Bearer "}],
        "token_optional": True,
        # An update of the boat with the id `purge` would reach this operation.
        "shadowing": [["POST", "/boats/purge", "delete"]],
    }
    assert "shadowing" not in services["server"]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            "      flags: {state: unsupported}\n",
            "",
            "mark it `unsupported`. (in boat get, on server)",
        ),
        ('{name: "items', '{title: "items', "These differ: name, title."),
        ("handlers:count", "handlers:cont", "Did you mean count?"),
        ("shout(", "shot(", "Did you mean shout?"),
        ("when: id, ", "", "must be the last"),
        ("{old: {url: harbour", "{api: {url: other", "Two different documents are named `api`."),
    ],
)
def test_build_rejects_an_invalid_overlay(project, old, new, expected):
    project.edit_spec(old, new)
    assert expected in project.assert_failure("build")


def test_update_skips_documents_that_are_not_passed(project, harbour_document):
    (project.specs / "harbour.yaml").unlink()
    assert "as NAME=FILE" in project.assert_failure("update", "--document", harbour_document)
    project.assert_success("update", "--document", f"old={harbour_document}")
    project.assert_success("build", "--check")


@pytest.mark.parametrize(
    ("server_keys", "module_prefixes"),
    [
        ("{apiPrefix: /v3}", [""]),
        ("{effects: {purgeBoats: write}}", ["cloud.", "server."]),
        ("{query: {ids: 1}}", ["cloud.", "server."]),
    ],
)
def test_deployments_of_one_api_share_a_client_and_routes(
    generator_project, server_keys, module_prefixes
):
    generator_project.build_sample_area().edit_spec(
        "paging:", f"deployments: {{cloud: {{}}, server: {server_keys}}}\npaging:"
    )
    generator_project.assert_success("build")
    routes = generator_project.read_commands()["boat list"]["routes"]
    assert [route["step"]["function"] for route in routes] == [
        f"{prefix}boat:list_boats" for prefix in module_prefixes
    ]
    assert len(list(generator_project.package.rglob("boat.py"))) == len(module_prefixes)
    assert len(list(generator_project.package.glob("catalogue/*"))) == len(module_prefixes)
    assert len(GeneratedArea(generator_project.package).get_catalogue("server")) == 7
