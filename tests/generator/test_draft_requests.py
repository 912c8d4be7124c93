"""The requests that drafted commands send, and the failure flags in their responses."""

import pytest

from tests.generator.drafting import (
    BOOLEAN,
    INTEGER,
    STRING,
    build_entries,
    build_object,
    build_operation,
    build_parameter,
)
from tests.support.interfaces import TOKEN, assert_error, assert_success, run_command_line
from toil.clients.parameters import encode_form
from toil_generator.scaffold.credentials import find_token_parameters
from toil_generator.scaffold.failure_flags import draft_response_rules

FORM = "application/x-www-form-urlencoded"


def list_input_names(command):
    return [spec["name"] for spec in command.get("inputs", [])]


@pytest.mark.parametrize(
    ("fields", "success", "failure"),
    [
        ({"ok": BOOLEAN}, {"ok": True}, {"ok": False}),
        ({"is-success": BOOLEAN}, {"is-success": True}, {"is-success": False}),
        ({"status": STRING | {"enum": ["OK", "ERROR"]}}, {"status": "OK"}, {"status": "ERROR"}),
        ({"errcode": INTEGER}, {"errcode": 0}, {"errcode": 40001}),
    ],
)
def test_failure_flag_is_an_error(served_project, server, fields, success, failure):
    response = build_object(name=STRING, error=STRING, **fields)
    served_project.add_area({"/boats.info": {"get": build_operation(response=response)}})
    server.queue_responses(success | {"name": "Tern"}, failure | {"name": "Tern", "error": "sunk"})
    assert assert_success(run_command_line("harbour boat info"))["name"] == "Tern"
    assert "sunk" in assert_error(run_command_line("harbour boat info"), "HTTP")["message"]


def test_rare_failure_flag_applies_only_to_its_operation():
    responses = {
        "/boats": build_object(name=STRING),
        "/docks": build_object(status=STRING | {"enum": ["success", "running"]}),
        "/jobs": build_object(id=STRING, success=BOOLEAN, error=STRING),
        "/imports": build_object(success=BOOLEAN, error=STRING),
    }
    paths = {path: {"post": build_operation(response=body)} for path, body in responses.items()}
    assert draft_response_rules(build_entries(paths)) == [
        {"when": "success == `false`", "operations": ["POST /imports"]}
    ]


def test_connection_supplies_token_parameters(served_project, server):
    query_token = build_parameter("token", required=True)
    form = build_object(["token"], token=STRING, name=STRING)
    paths = {
        "/boats.info": {"get": build_operation(query_token)},
        "/docks.info": {"get": build_operation(build_parameter("token", "header", required=True))},
        "/tides.info": {"get": build_operation(build_parameter("token"))},
        "/boats.create": {"post": build_operation(body=form, media_type=FORM)},
        "/invitations.info": {
            "get": build_operation(query_token | {"description": "The invitation's token."})
        },
    }
    commands = served_project.add_area(paths, securitySchemes={"oauth": {"type": "oauth2"}})
    assert list_input_names(commands["tide info"]) == []
    server.response = lambda request: {"target": request.target}
    for command in ("boat info", "api read /boats.info", "dock info", "tide info"):
        assert TOKEN not in str(assert_success(run_command_line(f"harbour {command}")))
    assert TOKEN not in str(run_command_line("harbour boat create --name Tern --dry-run"))
    assert_success(run_command_line("harbour boat create --name Tern --allow-write"))
    assert_error(run_command_line("harbour invitation info"), "INVALID_INPUT")
    assert_success(run_command_line("harbour invitation info --token abc"))
    assert [
        (request.query.get("token"), request.headers.get("token"), request.body.decode())
        for request in server.requests
    ] == [
        (TOKEN, None, ""),
        (TOKEN, None, ""),
        (None, TOKEN, ""),
        (None, None, ""),
        (None, None, f"name=Tern&token={TOKEN}"),
        ("abc", None, ""),
    ]
    assert {request.headers["authorization"] for request in server.requests} == {f"Bearer {TOKEN}"}


def test_credential_parameter_is_the_auth_method_without_a_scheme(served_project, server):
    parameter = build_parameter("api_key", required=True)
    served_project.add_area({"/boats.info": {"get": build_operation(parameter)}})
    assert_success(run_command_line("harbour boat info"))
    assert server.requests[0].query == {"api_key": TOKEN}
    assert "authorization" not in server.requests[0].headers


@pytest.mark.parametrize(
    "operation",
    [
        build_operation(build_parameter("token", required=True)),
        build_operation(build_parameter("key", required=True)),
        build_operation(body=build_object(["token"], token=STRING | {"description": "API token"})),
    ],
)
def test_rare_secret_parameter_does_not_receive_the_token(operation):
    paths = {"/imports": {"post": operation}, "/boats": {"get": {}}, "/docks": {"get": {}}}
    assert find_token_parameters(build_entries(paths), []) == []


def test_token_to_revoke_is_not_the_credential():
    parameter = build_parameter("access_token", required=True) | {"description": "Access token."}
    paths = {f"/{name}": {"get": {}} for name in ("boats", "docks", "tides", "buoys")}
    paths["/tokens"] = {"delete": build_operation(parameter)}
    assert find_token_parameters(build_entries(paths), []) == []


def test_next_link_that_repeats_the_token_parameter_is_followed(served_project, server):
    rows = {"type": "array", "items": build_object(id=STRING)}
    page = build_object(items=rows, next=STRING | {"format": "uri"})
    operation = build_operation(build_parameter("token", required=True), response=page)
    paths = {"/boats": {"get": operation}, "/docks": {"get": operation}}
    served_project.add_area(paths, securitySchemes={"oauth": {"type": "oauth2"}})
    server.queue_responses(
        {"items": [{"id": "a"}], "next": f"https://harbour.example/boats?p=2&token={TOKEN}"},
        {"items": [{"id": "b"}]},
    )
    assert assert_success(run_command_line("harbour boat list")) == [{"id": "a"}, {"id": "b"}]
    assert server.requests[1].query == {"p": "2", "token": TOKEN}


def test_comparison_operators_are_spelled_out(served_project, server):
    parameters = [build_parameter(name) for name in ("Date", "Date<", "Date>", "size>=")]
    served_project.add_area({"/calls.info": {"get": build_operation(*parameters)}})
    flags = "--date a --date-before b --date-after c --size-at-least d"
    assert_success(run_command_line(f"harbour call info {flags}"))
    assert server.requests[0].query == {"Date": "a", "Date<": "b", "Date>": "c", "size>=": "d"}


def test_wrapped_body_has_a_flag_for_each_inner_field(served_project, server):
    boat = build_object(["name"], name=STRING, length=INTEGER)
    dock = build_object(["type"], type=STRING | {"enum": ["dock"]}, attributes=boat)
    buoy = build_object(colour=STRING) | {"additionalProperties": True}
    bodies = {
        "/boats": build_object(data=boat),
        "/docks": build_object(["data"], data=dock),
        "/buoys": build_object(["buoy"], buoy=buoy),
        "/tides": build_object(position=boat),
    }
    commands = served_project.add_area(
        {path: {"post": build_operation(body=body)} for path, body in bodies.items()}
    )
    assert list_input_names(commands["boat create"]) == ["name", "length"]
    assert list_input_names(commands["tide create"]) == ["position"]
    assert_error(run_command_line("harbour boat create --allow-write"), "INVALID_INPUT")
    for arguments in (
        ("boat", "create", "--name", "Tern", "--length", "9"),
        ("dock", "create", "--name", "North"),
        ("buoy", "create"),
        ("buoy", "create", "--colour", "red", "--buoy", '{"lit": true}'),
    ):
        assert_success(run_command_line("harbour", *arguments, "--allow-write"))
    assert [request.json for request in server.requests] == [
        {"data": {"name": "Tern", "length": 9}},
        {"data": {"type": "dock", "attributes": {"name": "North"}}},
        {"buoy": {}},
        {"buoy": {"colour": "red", "lit": True}},
    ]


@pytest.mark.parametrize("required", [[], ["page"]])
def test_nested_paging_fields_have_no_flags(served_project, server, required):
    page = build_object(offset=INTEGER, limit=INTEGER, order=STRING)
    rows = {"type": "array", "items": build_object(name=STRING)}
    operation = build_operation(body=build_object(required, page=page, name=STRING), response=rows)
    commands = served_project.add_area({"/boats/search": {"post": operation}})
    assert list_input_names(commands["boat search"]) == ["name", "order"]
    server.response = []
    assert_success(run_command_line("harbour boat search --order name --allow-write"))
    assert server.requests[0].json["page"].items() >= {"order": "name", "offset": 0}.items()


def test_empty_form_has_no_flag_and_deep_object_array_has_brackets(served_project, server):
    expand = build_parameter(
        "expand", schema={"type": "array", "items": STRING}, style="deepObject"
    )
    empty_form = {"content": {FORM: {"schema": build_object()}}}
    path_item = {
        "get": build_operation(expand, requestBody=empty_form),
        "post": {"requestBody": empty_form},
    }
    commands = served_project.add_area({"/balance": path_item})
    assert list_input_names(commands["balance get"]) == ["expand"]
    assert list_input_names(commands["balance create"]) == ["body"]
    assert_success(run_command_line("harbour balance get --expand a --expand b"))
    assert server.requests[0].target == "/balance?expand[]=a&expand[]=b"


@pytest.mark.parametrize(
    ("values", "style", "expected"),
    [
        ({"ids[]": [1, 2]}, "deepObject", "ids[]=1&ids[]=2"),
        ({"a": {"b": [1], "c": 2}}, "deepObject", "a[b][]=1&a[c]=2"),
        ({"a": [{"b": [1]}]}, "deepObject", "a[0][b][]=1"),
        ({"a": {"b": [1, 2], "c": {"d": 3}}}, "form*", "b=1&b=2&c[d]=3"),
    ],
)
def test_nested_array_encoding(values, style, expected):
    assert encode_form(values, {f"query.{name}": style for name in values}, "query") == expected
