"""Tool schemas load in every client, and the tools accept more than their schemas declare."""

import json

import pytest

from tests.support.interfaces import (
    assert_error,
    assert_success,
    run_command_line,
    serve_mcp,
    write_json,
)
from toil.registry.loader import list_bundled_area_names
from toil_generator.cli import run as toil_gen

ADF = {"type": "doc", "version": 1, "content": [{"type": "paragraph", "content": []}]}
STRING, INTEGER = {"type": "string"}, {"type": "integer"}
FIELDS = {
    "level": {"type": "integer", "enum": [1, 2]},
    "levels": {"type": "array", "items": {"type": "number", "enum": [0.5, 1]}},
    "anything": {},
    "quota": {"oneOf": [INTEGER, {"type": "boolean"}]},
    "owner": {"oneOf": [STRING, INTEGER]},
    "mixed": {"type": "array", "items": {"oneOf": [STRING, {"type": "object"}]}},
    "options": {
        "type": "object",
        "properties": {"size": INTEGER | {"enum": [8]}, "note": STRING | {"nullable": True}},
    },
}


def list_violations(schema, path):
    violations = [] if isinstance(schema.get("type"), str) else [f"{path} has no type"]
    if not all(isinstance(value, str) for value in schema.get("enum", [])):
        violations.append(f"{path} has a non-string enum")
    if schema.get("type") == "array":
        violations += list_violations(schema.get("items", {}), f"{path}[]")
    for name, field in schema.get("properties", {}).items():
        violations += list_violations(field, f"{path}.{name}")
    return violations


@pytest.fixture(scope="module")
def drafted_root(tmp_path_factory):
    root = tmp_path_factory.mktemp("drafted")
    content = {"application/json": {"schema": {"type": "object", "properties": FIELDS}}}
    responses = {"200": {"description": "OK", "content": {"application/json": {"schema": {}}}}}
    operation = {"requestBody": {"content": content}, "responses": responses}
    paths = {"/items": {"post": operation | {"operationId": "createItem"}}}
    document = {"openapi": "3.0.3", "info": {"title": "Shop", "version": "1"}, "paths": paths}
    source = write_json(root / "shop.json", document)
    assert toil_gen(["add", "shop", str(source), "--root", str(root)]) == 0
    return root


@pytest.fixture
def shop(drafted_root, server, connect, monkeypatch):
    monkeypatch.setenv("TOIL_AREA_PATHS", str(drafted_root))
    connect("shop", server.url)
    server.response = {"id": 1}
    return server


def test_every_argument_has_one_type_and_only_string_enums(shop, connect):
    for area in list_bundled_area_names():
        connect(area, shop.url)
    with serve_mcp() as session:
        tools = session.list_tools()
    assert {"shop_item_create", "jira_api_write"} <= tools.keys()
    assert [
        violation
        for name, tool in tools.items()
        for violation in list_violations(tool["inputSchema"], name)
    ] == []
    properties = tools["shop_item_create"]["inputSchema"]["properties"]
    assert properties["level"] == {"type": "integer", "description": "One of: 1, 2"}
    assert properties["options"]["description"] == "Other fields: note"


@pytest.mark.parametrize("encode", [lambda value: value, json.dumps], ids=["value", "json-text"])
def test_drafted_tool_accepts_values_and_their_json_text(shop, encode):
    values = {"level": 2, "anything": {"a": [1]}, "quota": 5, "mixed": ["a", {"b": 1}]}
    values["options"] = {"size": 8, "note": None}
    arguments = {name: encode(value) for name, value in values.items()}
    with serve_mcp() as session:
        assert_success(
            session.call_tool("shop_item_create", **arguments, owner="007", allowWrite=True)
        )
        assert_error(
            session.call_tool("shop_item_create", level=3, allowWrite=True), "INVALID_INPUT"
        )
    assert [request.json for request in shop.requests] == [values | {"owner": "007"}]


@pytest.mark.parametrize(
    ("body", "expected"),
    [({"a": 1}, {"a": 1}), ([1], [1]), ('{"a": 1}', {"a": 1}), ("text", "text"), (5, 5)],
)
def test_api_body_accepts_any_json_value(dock, body, expected):
    with serve_mcp() as session:
        assert_success(
            session.call_tool("dock_api_write", path="/boats", body=body, allowWrite=True)
        )
    assert dock.requests[0].json == expected


def test_object_is_accepted_for_a_long_string_in_a_json_format(server, connect, workspace):
    connect("jira", server.url, deployment="cloud", user="kim@example.com")
    server.response = {"id": "1"}
    inputs = {"key": "OPS-1", "body": ADF, "format": "adf"}
    write_json(workspace / "inputs.json", inputs)
    assert_success(run_command_line("jira issue comment --input-file inputs.json --allow-write"))
    with serve_mcp() as session:
        assert_success(session.call_tool("jira_issue_comment", **inputs, allowWrite=True))
        for other_format in ("markdown", None):
            envelope = session.call_tool("jira_issue_comment", **inputs | {"format": other_format})
            assert "must be a string" in assert_error(envelope, "INVALID_INPUT")["message"]
    assert [request.json["body"] for request in server.requests] == [ADF, ADF]
