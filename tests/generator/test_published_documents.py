"""Irregularities of published OpenAPI documents, from `toil-gen add` to the HTTP request."""

import ast
import json

import pytest

import toil
from tests.support.interfaces import assert_error, assert_success, call_cli, run_cli, serve_mcp
from tests.support.loopback import Reply

STRING, INTEGER = {"type": "string"}, {"type": "integer"}
PERSIAN_WITH_ZWNJ = "\u0642\u0627\u06cc\u0642\u200c\u0647\u0627"


def build_ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


def build_object_schema(*required, **fields):
    return {"type": "object", "required": list(required), "properties": fields}


def build_content(schema, media_type="application/json"):
    return {"content": {media_type: {"schema": schema}}}


def build_request_body(schema):
    return {"requestBody": build_content(schema)}


def build_responses(schema):
    return {"responses": {"200": build_content(schema)}}


def build_query_parameter(name, schema=STRING, **extra_fields):
    return {"name": name, "in": "query", "schema": schema, **extra_fields}


def run_write_command(command, **inputs):
    return assert_success(toil.run(f"harbour {command}", allowWrite=True, **inputs))


def read_input_schemas(generator_project, command):
    input_specs = generator_project.read_commands()[command]["inputs"]
    return {spec["name"]: spec["schema"] for spec in input_specs}


def test_recursive_schema_accepts_deeply_nested_input(served_project, server):
    recursive_schema = build_object_schema(name=STRING, parent=build_ref("Folder"))
    served_project.add_area(
        {"/folders": {"post": build_request_body(build_ref("Folder"))}},
        schemas={"Folder": recursive_schema},
    )
    parent = {"name": "top", "unlisted": None}
    for _ in range(30):
        parent = {"parent": parent}
    run_write_command("folder create", parent=parent)
    assert server.requests[0].json == {"parent": parent}
    assert "$ref" not in json.dumps(read_input_schemas(served_project, "folder create"))


@pytest.mark.parametrize("extra_fields", [{"operationId": "List"}, {}])
def test_duplicate_or_missing_operation_ids_are_accepted(generator_project, extra_fields):
    paths = {"/boats": {"get": extra_fields}, "/docks": {"get": extra_fields}}
    assert set(generator_project.add_area(paths)) == {"boat list", "dock list"}
    generator_project.remove_root()
    commands = generator_project.add_area({"/anchors": {"get": extra_fields}, **paths})
    assert set(commands) == {"anchor list", "boat list", "dock list"}


def test_top_level_rows_rule_unwraps_responses_declared_as_arrays(served_project, server):
    served_project.add_area(
        {
            "/boats": {
                "get": build_responses({"type": "array", "items": build_object_schema(id=INTEGER)})
            }
        }
    )
    served_project.edit_spec("commands:", "rows: value\ncommands:")
    served_project.assert_success("build")
    server.response = {"count": 1, "value": [{"id": 7}]}
    assert assert_success(call_cli("harbour", "boat", "list")) == [{"id": 7}]


def test_response_that_violates_its_schema_is_returned_unchanged(served_project, server):
    served_project.add_area(
        {
            "/people": {
                "post": build_responses(build_object_schema("bio", "city", bio=STRING, city=STRING))
            }
        }
    )
    server.response = {"bio": None, "extra": 1}
    assert run_write_command("person create") == server.response


def test_names_differing_only_in_case_or_punctuation_stay_distinct(served_project, server):
    enum = ["move", "Move", "+1", "-1"]
    parameters = [
        build_query_parameter("class"),
        build_query_parameter("kind", STRING | {"enum": enum}),
    ]
    body = build_object_schema(a=build_ref("Dock-Item"), b=build_ref("DockItem"))
    schemas = {
        "Dock-Item": build_object_schema(x=STRING),
        "DockItem": build_object_schema(y=STRING),
    }
    served_project.add_area(
        {"/docks": {"post": {"parameters": parameters, **build_request_body(body)}}},
        schemas=schemas,
    )
    for kind in enum:
        run_write_command("dock create", kind=kind, **{"class": "c"})
    assert [request.query for request in server.requests] == [
        {"class": "c", "kind": kind} for kind in enum
    ]
    models = (served_project.package / "models.py").read_text()
    assert "class DockItem(TypedDict, total=False):\n    x: str" in models
    assert "class DockItem2(TypedDict, total=False):\n    y: str" in models


def test_yaml_boolean_number_and_date_literals_stay_strings(served_project, server):
    document = """
openapi: 3.0.0
paths:
  /boats:
    get:
      parameters:
        - {name: flag, in: query, schema: {type: string, enum: [NO, off, =, 1.10, 007]}}
        - {name: since, in: Query, schema: {type: string, default: 2024-02-03}}
      responses:
        200: {content: {application/json: {schema: {type: array}}}}
"""
    served_project.assert_success("add", "harbour", served_project.write_file(document, "api.yaml"))
    flag_schema = read_input_schemas(served_project, "boat list")["flag"]
    assert flag_schema["enum"] == ["007", "1.10", "=", "NO", "off"]
    served_project.edit_spec(
        "flag: {}, since: {}", "flag: {default: NO}, since: {default: 2024-02-03}"
    )
    served_project.assert_success("build")
    server.response = []
    assert call_cli("harbour", "boat", "list")["meta"]["page"]["nextCursor"] is None
    assert server.requests[0].query == {"flag": "NO", "since": "2024-02-03"}


def test_required_read_only_property_is_not_an_input(served_project, server):
    tag = build_object_schema("id", "label", id=build_ref("Id"), label=STRING)
    served_project.add_area(
        {"/tags": {"post": build_request_body(tag)}}, schemas={"Id": INTEGER | {"readOnly": True}}
    )
    assert list(read_input_schemas(served_project, "tag create")) == ["label"]
    assert_error(toil.run("harbour tag create", allowWrite=True), "INVALID_INPUT")
    run_write_command("tag create", label="new")
    assert [request.json for request in server.requests] == [{"label": "new"}]


def test_swagger_2_generates_same_output_as_openapi_3(served_project, server):
    integer_array = {"type": "array", "items": INTEGER}
    boat = build_object_schema("name", name=STRING)
    photo = build_object_schema("file", file=STRING | {"format": "binary"}, by=STRING)
    array_parameters = [
        build_query_parameter("a", integer_array, explode=False),
        build_query_parameter("b", integer_array, style="pipeDelimited"),
        build_query_parameter("c", integer_array),
    ]
    served_project.add_area(
        {
            "/boats": {
                "get": {"parameters": array_parameters},
                "post": build_request_body(build_ref("Boat")),
            },
            "/photos": {"post": {"requestBody": build_content(photo, "multipart/form-data")}},
        },
        schemas={"Boat": boat},
    )
    openapi_output = served_project.read_output()
    served_project.remove_root()
    array_parameters = [
        {"name": "a", "in": "query", **integer_array},
        {"name": "b", "in": "query", "collectionFormat": "pipes", **integer_array},
        {"name": "c", "in": "query", "collectionFormat": "multi", **integer_array},
    ]
    body = [{"name": "boat", "in": "body", "schema": {"$ref": "#/definitions/Boat"}}]
    form = [
        {"name": "file", "in": "formData", "type": "file", "required": True},
        {"name": "by", "in": "formData", "type": "string"},
    ]
    paths = {
        "/boats": {"get": {"parameters": array_parameters}, "post": {"parameters": body}},
        "/photos": {"post": {"parameters": form}},
    }
    swagger = {"swagger": "2.0", "info": {"title": "Harbour"}, "definitions": {"Boat": boat}}
    served_project.assert_success(
        "add", "harbour", served_project.write_file(swagger | {"paths": paths})
    )
    assert served_project.read_output() == openapi_output
    assert_success(toil.run("harbour boat list", a=[1, 2], b=[3, 4], c=[5, 6]))
    assert server.requests[0].target == "/boats?a=1,2&b=3%7C4&c=5&c=6"


def test_add_accepts_bom_external_ref_and_missing_example(generator_project):
    generator_project.write_file(
        "Boat: {properties: {berth: {$ref: '#/Berth'}}}\nBerth: {type: integer}", "s/b.yml"
    )
    media = {"schema": {"$ref": "s/b.yml#/Boat"}, "examples": {"one": {"$ref": "gone.json"}}}
    paths = {"/boats": {"post": {"requestBody": {"content": {"application/json": media}}}}}
    document = generator_project.build_document(paths) | {"info": {"version": ""}}
    output = generator_project.assert_success(
        "add", "harbour", generator_project.write_file("\ufeff" + json.dumps(document))
    )
    assert "warning" not in output
    assert read_input_schemas(generator_project, "boat create") == {"berth": INTEGER}


@pytest.mark.parametrize("target", ["gone.json#/Boat", "#/nowhere", "../outside.json", "{url}/b"])
@pytest.mark.parametrize("in_field", [False, True])
def test_unresolvable_or_disallowed_ref_fails_only_operations_that_need_it(
    generator_project, server, target, in_field
):
    generator_project.write_file(build_object_schema(name=STRING), "../outside.json")
    server.response = build_object_schema(name=STRING)
    target = target.format(url=server.url)
    schema = {"$ref": target}
    paths = {
        "/boats": {
            "post": build_request_body(build_object_schema(a=schema) if in_field else schema)
        }
    }
    path = generator_project.write_file(
        generator_project.build_document(paths | {"/docks": {"get": build_responses(schema)}})
    )
    assert f"POST /boats needs `{target}`" in generator_project.assert_failure(
        "add", "harbour", path
    )
    output = generator_project.assert_success("add", "harbour", path, "--exclude", "/boats")
    assert f"warning: {path}: The reference `{target}`" in output
    assert not server.requests


def test_irregular_schemas_and_names_produce_valid_mcp_tool(served_project, server):
    operation = {
        "operationId": "x" * 70,
        "parameters": [
            build_query_parameter("$top", INTEGER),
            build_query_parameter("filter[a]"),
            build_query_parameter("tags", {"type": "array"}),
        ],
        **build_request_body(
            {
                "oneOf": [
                    build_object_schema("sail", sail=STRING),
                    build_object_schema("motor", motor=INTEGER),
                ]
            }
        ),
    }
    served_project.add_area({"/" + "very-long-" * 7 + "boats": {"post": operation}})
    with serve_mcp(areas=["harbour"]) as session:
        tools = session.list_tools()
        (name,) = (tool_name for tool_name in tools if tool_name.endswith("create"))
        assert_success(
            session.call_tool(name, top=2, filterA="x", tags=["t"], motor=5, allowWrite=True)
        )
    assert len(name) <= 48
    input_schema = tools[name]["inputSchema"]
    assert input_schema["properties"]["tags"] == {"type": "string", "description": "JSON array"}
    assert "required" not in input_schema
    assert server.requests[0].query == {"$top": "2", "filter[a]": "x", "tags": "t"}
    assert server.requests[0].json == {"motor": 5}


def test_quotes_and_template_syntax_in_descriptions_are_preserved(served_project):
    description = 'Say """ \\ {{ 7*7 }} \\N'
    operation = {
        "summary": description,
        "parameters": [build_query_parameter("q", description=description)],
    }
    served_project.add_area({"/boats": {"get": operation}})
    function = ast.parse((served_project.package / "boat.py").read_text()).body[-1]
    assert ast.get_docstring(function).startswith(f"GET /boats: {description}\n")
    assert run_cli("harbour", "boat", "list", "--help").stdout.count(description) == 2


@pytest.mark.parametrize(
    ("summary", "expected"),
    [
        ("<p>Boats &amp; docks.&nbsp;</p>", "Boats & docks."),
        ("Takes ?a=1&copy=2 or &lt;b&gt;", "Takes ?a=1&copy=2 or <b>"),
        ("\x1b[32mBoats\x1b[0m", "Boats"),
        ("Boats\r\n\r\nMore", "Boats"),
        ("Cafe\u0301 \u202eboats", "Caf\xe9 boats"),
        (PERSIAN_WITH_ZWNJ, PERSIAN_WITH_ZWNJ),
    ],
)
def test_summary_markup_and_control_characters_are_normalized(generator_project, summary, expected):
    commands = generator_project.add_area({"/boats": {"get": {"summary": summary}}})
    assert commands["boat list"]["summary"] == expected
    function = ast.parse((generator_project.package / "boat.py").read_bytes()).body[-1]
    assert ast.get_docstring(function) == f"GET /boats: {expected}"


def test_colliding_input_names_are_sent_in_correct_locations(served_project, server):
    parameters = [
        build_query_parameter("limit"),
        build_query_parameter("select"),
        build_query_parameter("noCache"),
        build_query_parameter("cache", {"type": "boolean"}),
    ]
    operation = {"parameters": parameters, **build_request_body(build_object_schema(name=STRING))}
    served_project.add_area({"/vars/{name}": {"patch": operation}})
    flags = ["--body-name", "b", "--query-limit", "1", "--query-select", "s", "--no-cache"]
    assert_success(
        call_cli("harbour", "var", "update", "a", *flags, "--query-no-cache", "n", "--allow-write")
    )
    (request,) = server.requests
    assert (request.path, request.json) == ("/vars/a", {"name": "b"})
    assert request.query == {"limit": "1", "select": "s", "cache": "false", "noCache": "n"}


def test_parameters_with_json_content_are_serialized(served_project, server):
    parameters = [
        {"name": "id", "in": "path", **build_content(STRING)},
        {"name": "where", "in": "query", **build_content(build_object_schema(kind=STRING))},
    ]
    served_project.add_area({"/boats/{id}": {"get": {"parameters": parameters}}})
    assert_success(toil.run("harbour boat get", id="b1", where={"kind": "x"}))
    assert server.requests[0].path == "/boats/b1"
    assert server.requests[0].query == {"where": '{"kind":"x"}'}


def test_update_requires_a_query_or_body_input(served_project, server):
    served_project.add_area(
        {
            "/boat": {
                "put": {
                    "parameters": [build_query_parameter("berth")],
                    **build_request_body(build_object_schema(name=STRING)),
                }
            }
        }
    )
    assert_error(toil.run("harbour boat update", allowWrite=True), "INVALID_INPUT")
    run_write_command("boat update", berth="7")
    assert [(request.target, request.body) for request in server.requests] == [
        ("/boat?berth=7", b"")
    ]


def test_patch_accepts_merge_patch_fields_or_json_patch_body(served_project, server):
    json_patch = build_content({"type": "array"}, "application/json-patch+json")["content"]
    merge_patch = build_content(build_object_schema(name=STRING), "application/merge-patch+json")[
        "content"
    ]
    served_project.add_area(
        {"/boat": {"patch": {"requestBody": {"content": json_patch | merge_patch}}}}
    )
    run_write_command("boat update", name="Tern")
    run_write_command("boat update", body=[{"op": "remove", "path": "/name"}])
    assert [(request.headers["content-type"], request.json) for request in server.requests] == [
        ("application/merge-patch+json", {"name": "Tern"}),
        ("application/json-patch+json", [{"op": "remove", "path": "/name"}]),
    ]


def test_large_operation_has_compact_tool_that_accepts_all_inputs(served_project, server):
    large_schema = STRING | {
        "description": "A long story " * 20,
        "enum": [f"v{index}" for index in range(99)],
    }
    fields = {f"field_{index:03}": large_schema for index in range(300)}
    parameters = [build_query_parameter(f"q_{index:03}", large_schema) for index in range(300)]
    served_project.add_area(
        {
            "/boats": {
                "post": {
                    "parameters": parameters,
                    **build_request_body(build_object_schema(**fields)),
                }
            }
        }
    )
    with serve_mcp(areas=["harbour"]) as session:
        assert len(json.dumps(session.list_tools()["harbour_boat_create"])) < 4000
    run_write_command(
        "boat create", q000="v1", otherQuery={"q_299": "v2"}, body={"field_299": "v3"}
    )
    assert server.requests[0].query == {"q_000": "v1", "q_299": "v2"}
    assert server.requests[0].json == {"field_299": "v3"}


def test_add_and_update_fetch_document_from_url(served_project, server, harbour_document):
    text = harbour_document.read_text().replace("https://harbour.example", "")
    server.response = Reply(text.encode())
    served_project.assert_success("add", "harbour", f"{server.url}/docs/openapi")
    assert f"baseUrl: {server.url}/api/v1\n" in (served_project.specs / "overlay.yaml").read_text()
    original_output = served_project.read_output()
    served_project.assert_success("update")
    server.response = Reply(status=404)
    assert "returned HTTP 404" in served_project.assert_failure("update")
    assert len(server.requests) == 3
    assert served_project.read_output() == original_output
