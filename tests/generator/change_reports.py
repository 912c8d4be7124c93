"""Builds the change report for two versions of a small document, without writing any file."""

import json

from toil_generator.api import record
from toil_generator.diagnostics import Diagnostics
from toil_generator.documents.normalize import normalize_document
from toil_generator.overlay.loader import load_overlay
from toil_generator.report.area import AreaState, compare_areas
from toil_generator.report.json_report import render_json_report

COMMAND = "harbour boat create"
FUNCTION = "the typed function `harbour.boat.create_boat`: "
STRING, INTEGER = {"type": "string"}, {"type": "integer"}


def build_object(required=(), **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


def build_array(items):
    return {"type": "array", "items": items}


def build_reference(name):
    return {"$ref": f"#/components/schemas/{name}"}


def build_document(*, body=None, response=None, parameters=(), schemas=None, media_types=None):
    """Return a document whose only operation, `createBoat`, has the specified schemas."""
    operation = {
        "operationId": "createBoat",
        "parameters": list(parameters),
        "responses": {"200": {"content": {"application/json": {"schema": response or {}}}}},
    }
    if body:
        content = {name: {"schema": body} for name in media_types or ["application/json"]}
        operation["requestBody"] = {"required": False, "content": content}
    return {
        "openapi": "3.1.0",
        "paths": {"/boats": {"post": operation}},
        "components": {"schemas": schemas or {}},
    }


def load_area_state(document, command):
    """Record `document`, and compile an overlay whose one command has the keys in `command`."""
    api = normalize_document(document, "api.json")
    required_flags = [name for name, flag in command.get("flags", {}).items() if "required" in flag]
    examples = [dict.fromkeys(required_flags, 1)]
    overlay = {
        "version": 1,
        "area": "harbour",
        "documents": {"api": None},
        "commands": {
            "boat create": {"summary": "Create.", "operation": "createBoat", "examples": examples}
            | command
        },
    }
    return AreaState.from_overlay(
        load_overlay(json.dumps(overlay), Diagnostics("overlay.yaml")),
        {"api": record.load_record(record.dump_record(api), "api")},
    )


def list_changes(old_document, new_document, **command):
    """Return the `changes` of the JSON report, for an overlay that is valid for `old_document`."""
    old_state = load_area_state(old_document, command)
    assert not old_state.broken_commands
    report = compare_areas("harbour", old_state, load_area_state(new_document, command))
    return json.loads(render_json_report([report]))["changes"]


def split_breaking_messages(changes):
    """Return the breaking messages for the command, and those for the typed function."""
    breaking = [change for change in changes if change["severity"] == "breaking"]
    command_messages = [change["message"] for change in breaking if change["commands"] == [COMMAND]]
    function_messages = [
        change["message"].removeprefix(FUNCTION)
        for change in breaking
        if change["message"].startswith(FUNCTION)
    ]
    assert len(command_messages) + len(function_messages) == len(breaking), breaking
    return command_messages, function_messages
