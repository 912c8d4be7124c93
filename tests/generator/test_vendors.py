"""Unedited draft overlays of vendors' published OpenAPI documents."""

import json
import os
import re
from pathlib import Path
from urllib.parse import unquote

import pytest

import toil
from tests.support import requirements
from tests.support.interfaces import assert_error, assert_success, call_cli
from tests.support.loopback import Reply
from toil._internal.json_codec import to_text
from toil.registry.area import GeneratedArea
from toil.registry.tools import build_tool_definition, is_tool
from toil_generator.documents.loader import read_document
from toil_generator.documents.references import DocumentNode, ReferenceResolver

pytestmark = pytest.mark.real

METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace")
DOCUMENT_DIRECTORY = os.environ.get("TOIL_TEST_SPECS")
DOCUMENT_NAMES = ["any"]  # a placeholder, so that the test is reported as skipped without documents
if DOCUMENT_DIRECTORY:
    DOCUMENT_NAMES = sorted(path.name for path in Path(DOCUMENT_DIRECTORY).glob("*.gz"))


def get_operation_parameters(document):
    """Map each (method, path template) in `document` to the operation's parameters."""
    resolve_node = ReferenceResolver(document, None).resolve_node
    return {
        (method.upper(), path): [
            resolve_node(DocumentNode(parameter)).value
            for parameter in path_item.get("parameters", [])
            + path_item[method].get("parameters", [])
        ]
        for path, path_item in (document["paths"] | document.get("x-ms-paths", {})).items()
        for method in METHODS
        if method in path_item
    }


def is_object_parameter(parameter):
    """Return whether `parameter` is an object, whose properties are sent as separate parameters."""
    schema = parameter.get("schema", {})
    return schema.get("type") == "object" or "$ref" in schema


def matches_path_template(template, path):
    """Return whether `path` matches the vendor's `template`, which may have optional segments."""
    template = re.split(r"[?#]", template)[0].lstrip("/").replace("\\", "")
    pattern = ".+".join(map(re.escape, re.split(r"\{[^}]*\}|\*\w+", template)))
    pattern = re.sub(r"\\\(([^()]*/[^()]*)\\\)", r"(\1)?", pattern)
    return re.fullmatch(f"/{pattern}", path) is not None


def matches_parameters(request, parameters):
    """Return whether `request` sends all required `parameters` and no undeclared query key."""
    declared_names = {parameter["name"] for parameter in parameters} | {"api-version"}
    if not set(request.query) <= declared_names and not any(map(is_object_parameter, parameters)):
        return False
    required_names = {
        parameter["name"].lower()
        for parameter in parameters
        if parameter.get("required") and parameter["in"] in ("query", "header")
        if not is_object_parameter(parameter)
    }
    sent_names = {key.lower() for key in (*request.query, *request.headers)}
    return required_names - {"content-type"} <= sent_names


@pytest.mark.parametrize("document_name", DOCUMENT_NAMES)
def test_every_operation_is_sent_by_a_command_example(
    served_project, server, connect, workspace, document_name
):
    connect("harbour", server.url, user="someone")
    document = requirements.get_vendor_document(document_name)
    served_project.assert_success("add", "harbour", document)
    (workspace / "example.txt").write_text("an upload")
    server.response = Reply(status=204)
    operations = get_operation_parameters(read_document(str(document)))
    area = GeneratedArea(served_project.package)
    (service,) = area.info.services.values()
    all_commands = area.list_commands()
    commands = [command for command in all_commands if command.name.split()[1] != "api"]
    assert len(commands) == len(operations)
    unsent_operations = set(operations)
    for command in commands:
        assert not is_tool(command) or len(json.dumps(build_tool_definition(command))) < 4000
        (example,) = command.examples
        server.requests.clear()
        write_opt_in = {} if command.effect == "read" else {"allowWrite": True}
        envelope = toil.run(command.name, **example, **write_opt_in)
        if command.operations[0] in service.operation_servers:
            # The connection has its own baseUrl, so its token must not reach the vendor's server.
            assert_error(envelope, "UNSUPPORTED")
            assert not server.requests
            unsent_operations.remove(tuple(command.operations[0].split(" ", 1)))
            continue
        assert envelope["ok"], (command.name, example, envelope["error"])
        (request,) = server.requests

        method, template = command.operations[0].split(" ", 1)
        positionals = iter(example[spec.name] for spec in command.inputs if spec.positional)
        path_values = {
            key: next(positionals) for key in dict.fromkeys(re.findall(r"\{[^}]*\}", template))
        }
        for placeholder, value in path_values.items():
            values = value if isinstance(value, list) else [value]
            template = template.replace(placeholder, ",".join(map(to_text, values)))
        assert (request.method, unquote(request.path)) == (method, template)

        matching_operations = {
            (operation_method, operation_path)
            for (operation_method, operation_path), parameters in operations.items()
            if operation_method == method
            and matches_path_template(operation_path, template)
            and matches_parameters(request, parameters)
        }
        assert matching_operations, (command.name, request.target)
        unsent_operations -= matching_operations
        if "json" not in request.headers.get("content-type", ""):
            continue
        for binding in command.routes[0].step.bindings:
            location, *property_path = binding.argument_path
            if location == "body" and len(property_path) == 1 and binding.input in example:
                assert request.json[property_path[0]] == example[binding.input]
    assert not unsent_operations


def test_draft_of_gitea_document_works_against_real_server(
    generator_project, gitea_server, connect, monkeypatch
):
    monkeypatch.setenv("TOIL_AREA_PATHS", str(generator_project.root))
    generator_project.assert_success("add", "harbour", f"{gitea_server.url}/swagger.v1.json")
    connect("harbour", f"{gitea_server.url}/api/v1", token=gitea_server.token)
    assert_success(call_cli("harbour", "user-repo", "create", "--name", "drafted", "--allow-write"))
    repo = (gitea_server.user, "drafted")
    for index in range(120):
        assert_success(
            call_cli("harbour", "repo-issue", "create", *repo, "--title", index, "--allow-write")
        )
    rows = assert_success(call_cli("harbour", "repo-issue", "list", *repo, "--all"))
    assert sorted(int(row["title"]) for row in rows) == list(range(120))
