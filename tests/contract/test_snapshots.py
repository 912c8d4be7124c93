"""Snapshots of each area's command tree and tool definitions, so that reviewers see changes."""

import json
import re

import pytest
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from tests.support.examples import AREAS
from toil._internal.naming import to_tool_name
from toil.registry.builtin import CORE_SUMMARIES
from toil.registry.loader import AreaRegistry
from toil_generator.testing.snapshots import (
    describe_budget_excess,
    fetch_tool_list,
    format_command_tree,
)

CORE_AREAS = [AreaRegistry(list).get_area(name) for name in CORE_SUMMARIES]
AREAS_BY_GROUP = {area.name: [area] for area in AREAS} | {"core": CORE_AREAS}
parametrize_groups = pytest.mark.parametrize("name", AREAS_BY_GROUP)


class TextSnapshotExtension(SingleFileSnapshotExtension):
    file_extension = "txt"
    _write_mode = WriteMode.TEXT


@pytest.fixture
def text_snapshot(snapshot):
    return snapshot.use_extension(TextSnapshotExtension)


@parametrize_groups
def test_command_tree(name, text_snapshot):
    assert format_command_tree(AREAS_BY_GROUP[name]) == text_snapshot


@parametrize_groups
def test_tools(name, server, text_snapshot):
    tool_list = fetch_tool_list(AREAS_BY_GROUP[name], server.url)
    assert tool_list.format_snapshot() == text_snapshot
    if name != "core":
        [area] = AREAS_BY_GROUP[name]
        assert area.info.token_budget, f"The overlay of {name} has no `tokenBudget`."
        budget_error = describe_budget_excess(area, tool_list.token_count)
        assert budget_error is None, budget_error


@parametrize_groups
def test_tools_load_in_every_client(name, server):
    def assert_portable_schema(schema):
        assert "$ref" not in schema
        assert isinstance(schema.get("type", ""), str)
        assert schema.get("type") != "array" or "items" in schema
        subschemas = [*schema.get("properties", {}).values(), *schema.get("anyOf", [])]
        if "items" in schema:
            subschemas.append(schema["items"])
        for subschema in subschemas:
            assert_portable_schema(subschema)

    tools = fetch_tool_list(AREAS_BY_GROUP[name], server.url).tools
    for tool, definition in tools.items():
        schema = definition["inputSchema"]
        assert re.fullmatch(r"[a-z0-9_]{1,48}", tool)
        assert all(re.fullmatch(r"[a-zA-Z0-9_]{1,64}", field) for field in schema["properties"])
        assert schema.keys() <= {"type", "properties", "required"}
        assert len(json.dumps(schema).encode()) < 4000
        assert "outputSchema" not in definition
        assert_portable_schema(schema)
    delete_commands = [
        command
        for area in AREAS_BY_GROUP[name]
        for command in area.list_commands()
        if command.effect == "delete"
    ]
    assert not tools.keys() & {to_tool_name(command.name) for command in delete_commands}
