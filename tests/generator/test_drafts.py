"""The overlay that `toil-gen add` drafts from an OpenAPI document."""

import json
import subprocess
import sys

import pytest

from tests.support.git import create_repository
from tests.support.interfaces import TOIL_GEN_COMMAND
from toil_generator.documents.loader import read_document

STRING, INTEGER = {"type": "string"}, {"type": "integer"}
OBJECT_ARRAY = {"type": "array", "items": {"type": "object"}}


def build_object_schema(**properties):
    return {"type": "object", "properties": properties}


def read_overlay(generator_project):
    return read_document(str(generator_project.specs / "overlay.yaml"))


def draft_list_command(generator_project, parameters, response_schema, header):
    """Draft an area with one `GET /boats` operation, and return its command."""
    response = {
        "content": {"application/json": {"schema": response_schema}},
        "headers": {header: {}} if header else {},
    }
    operation = {
        "parameters": [
            {"name": name, "in": "query", "schema": schema} for name, schema in parameters.items()
        ],
        "responses": {"200": response},
    }
    (command,) = generator_project.add_area({"/boats": {"get": operation}}).values()
    return command


def test_command_names_and_effects_are_inferred_from_method_and_path(generator_project):
    expected = {
        "GET /api/v2/boats": ("boat list", "read"),
        "POST /api/v2/boats": ("boat create", "write"),
        "GET /api/v2/boats/{id}": ("boat get", "read"),
        "PATCH /api/v2/boats/{id}": ("boat update", "write"),
        "PUT /api/v2/boats/{id}": ("boat replace", "write"),
        "DELETE /api/v2/boats/{id}": ("boat delete", "delete"),
        "DELETE /api/v2/boats": ("boat delete-all", "delete"),
        "GET /api/v3/boats": ("boat list-v3", "read"),
        "GET /api/v2/boats/search": ("boat search", "read"),
        "GET /api/v2/boats/deleted": ("boat-deleted get", "read"),
        "POST /api/v2/boats/{id}:launch": ("boat launch", "write"),
        "POST /api/v2/boats/{id}/undelete": ("boat undelete", "write"),
        "POST /api/v2/boats/bulkDelete": ("boat bulk-delete", "delete"),
        "GET /api/v2/boats/{id}/merge_requests": ("boat-merge-request list", "read"),
        "GET /docks/{id}/log/entries": ("dock-log-entry list", "read"),
        "POST /crew.sendMessage": ("crew send-message", "write"),
        "GET /deleteBuoy": ("buoy delete", "delete"),
        "GET /timeseries/{id}": ("timeseries get", "read"),
        "GET /lfs/buildcaches": ("lfs-buildcache list", "read"),
        "GET /chaos/analytics/buses": ("chaos-analytics-bus list", "read"),
        "POST /api/v2/boats/{id}": ("boat create-by-id", "write"),
        "GET /pulls/{id}/merge": ("pull merge-get", "read"),
        "PUT /pulls/{id}/merge": ("pull merge", "write"),
        "DELETE /timers/delete": ("timer delete", "delete"),
        "GET /queue/api/json": ("queue get", "read"),
        "GET /": ("root get", "read"),
    }
    paths = {}
    for method, path in map(str.split, expected):
        paths.setdefault(path, {})[method.lower()] = {}
    commands = generator_project.add_area(paths)
    actual = {entry["operations"][0]: (name, entry["effect"]) for name, entry in commands.items()}
    assert actual == expected


@pytest.mark.parametrize(
    ("parameters", "response_schema", "header", "expected_rows", "expected_paging"),
    [
        ({"page": INTEGER}, OBJECT_ARRAY, "Link", None, {"style": "link", "param": "page"}),
        (
            {"page": INTEGER | {"minimum": 0}, "size": INTEGER | {"maximum": 25}},
            build_object_schema(content=OBJECT_ARRAY, totalElements=INTEGER),
            None,
            "content",
            {"style": "page", "param": "page", "first": 0, "size": "size", "max": 25}
            | {"total": "totalElements"},
        ),
        (
            {"offset": INTEGER},
            build_object_schema(
                boats=OBJECT_ARRAY, warnings=OBJECT_ARRAY, more={"type": "boolean"}
            ),
            None,
            "boats",
            {"style": "offset", "param": "offset", "last": "more == `false`"},
        ),
        (
            {"cursor": STRING},
            build_object_schema(data=OBJECT_ARRAY, meta=build_object_schema(next_cursor=STRING)),
            None,
            "data",
            {"style": "cursor", "param": "cursor", "next": "meta.next_cursor"},
        ),
        (
            {"continuationToken": STRING},
            OBJECT_ARRAY,
            "x-continuationtoken",
            None,
            {"style": "cursor", "param": "continuationToken"}
            | {"next": "header('x-continuationtoken')"},
        ),
        (
            {},
            build_object_schema(value=OBJECT_ARRAY, **{"@odata.nextLink": STRING}),
            None,
            "value",
            {"style": "link", "next": '"@odata.nextLink"'},
        ),
        ({}, build_object_schema(count=INTEGER, value=OBJECT_ARRAY), None, "value", None),
    ],
)
def test_paging_and_rows_are_inferred_from_parameters_and_response(
    generator_project, parameters, response_schema, header, expected_rows, expected_paging
):
    assert (
        draft_list_command(generator_project, parameters, response_schema, header)["returns"]
        == "rows"
    )
    overlay = read_overlay(generator_project)
    command = overlay["commands"]["boat list"]
    assert command.get("rows") == expected_rows
    assert overlay.get("paging", {}).get(command.get("paging")) == expected_paging
    assert "flags" not in command


@pytest.mark.parametrize(
    ("parameters", "response_schema"),
    [
        ({"cursor": STRING}, OBJECT_ARRAY),  # the response has no next-cursor field
        (
            {"from": INTEGER, "to": INTEGER, "limit": INTEGER},
            OBJECT_ARRAY,
        ),  # a time range, not an offset
        (
            {},
            build_object_schema(name=STRING, crew=OBJECT_ARRAY),
        ),  # returning only `crew` would drop `name`
    ],
)
def test_ambiguous_list_response_is_not_drafted_as_rows(
    generator_project, parameters, response_schema
):
    command = draft_list_command(generator_project, parameters, response_schema, None)
    assert "returns" not in command
    assert len(command.get("inputs", [])) == len(parameters)


@pytest.mark.parametrize(
    ("schemes", "expected_auth"),
    [
        ([], ["bearer", "none"]),
        ([{"type": "oauth2"}, {"type": "http", "scheme": "Basic"}], ["bearer", "basic"]),
        ([{"type": "apiKey", "in": "query", "name": "api_key"}], {"query": "api_key"}),
        (
            [
                {"type": "apiKey", "in": "header", "name": "Sudo"},
                {"type": "apiKey", "in": "header", "name": "X-Api-Key"},
            ],
            {"header": "X-Api-Key"},
        ),
        (
            [{"type": "apiKey", "in": "header", "name": "Authorization", "description": "SSWS t"}],
            {"header": "Authorization", "prefix": "SSWS "},
        ),
    ],
)
def test_auth_is_inferred_from_security_schemes(generator_project, schemes, expected_auth):
    generator_project.add_area(
        {"/boats": {"get": {}}}, securitySchemes=dict(zip("ab", schemes, strict=False))
    )
    assert read_overlay(generator_project)["auth"] == expected_auth


def test_include_and_exclude_filter_commands_but_not_catalogue(generator_project, harbour_document):
    add_arguments = ("add", "harbour", harbour_document)
    assert "Did you mean photos?" in generator_project.assert_failure(
        *add_arguments, "--include", "fotos"
    )
    output = generator_project.assert_success(
        *add_arguments, "--include", "Boats", "--exclude", "/boats/{id}"
    )
    assert set(generator_project.read_commands()) == {"boat create", "boat list", "boat purge"}
    assert len(json.loads((generator_project.package / "catalogue/default.json").read_bytes())) == 7
    assert f'"areaPaths": {json.dumps([str(generator_project.root)])}' in output


def test_base_url_is_common_prefix_of_document_servers(generator_project):
    document = generator_project.build_document({"/{id}": {"get": {}}})
    variables = {"region": {"default": "eu"}}
    document_paths = []
    for name in ("boats", "docks"):
        servers = [{"url": "https://{region}.example/api/" + name, "variables": variables}]
        document_paths.append(
            generator_project.write_file(document | {"servers": servers}, f"{name}.json")
        )
    generator_project.assert_success("add", "harbour", *document_paths)
    assert read_overlay(generator_project)["baseUrl"] == "https://eu.example/api"
    commands = generator_project.read_commands()
    assert {name: entry["operations"] for name, entry in commands.items()} == {
        "boat get": ["GET /boats/{id}"],
        "dock get": ["GET /docks/{id}"],
    }
    original_output = generator_project.read_output()
    generator_project.assert_success("update")
    assert generator_project.read_output() == original_output


def test_documents_with_different_hosts_produce_warning(generator_project):
    document = generator_project.build_document({"/boats": {"get": {}}})
    document_paths = [
        generator_project.write_file(
            document | {"servers": [{"url": f"https://{name}.example"}]}, f"{name}.json"
        )
        for name in "ab"
    ]
    output = generator_project.assert_success("add", "harbour", *document_paths)
    assert "meant for b.example go to a.example" in output


def test_document_path_is_relative_only_within_same_repository(generator_project):
    path = generator_project.write_file(generator_project.build_document({"/boats": {"get": {}}}))
    generator_project.assert_success("add", "harbour", path)
    assert read_overlay(generator_project)["documents"] == {"api": path.resolve().as_posix()}
    generator_project.remove_root()
    create_repository(generator_project.directory)
    generator_project.assert_success("add", "harbour", path)
    assert read_overlay(generator_project)["documents"] == {"api": "../../../api.json"}
    generator_project.assert_success("update")


@pytest.mark.skipif(sys.platform == "win32", reason="needs /dev/stdin")
def test_piped_document_path_is_not_recorded(generator_project, harbour_document):
    command = [*TOIL_GEN_COMMAND, "add", "harbour"]
    command += ["/dev/stdin", "--root", generator_project.root]
    subprocess.run(command, input=harbour_document.read_bytes(), check=True)
    assert "--document api=FILE" in generator_project.assert_failure("update", "harbour")


def test_document_path_expands_tilde(generator_project, home):
    original_output = generator_project.build_sample_area().read_output()
    (generator_project.specs / "harbour.yaml").rename(home / "harbour.yaml")
    generator_project.edit_spec("harbour.yaml", "~/harbour.yaml")
    generator_project.assert_success("update")
    assert generator_project.read_output() == original_output
