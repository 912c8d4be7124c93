"""Build the MCP tool definition of a command."""

from collections.abc import Collection
from typing import Any

from toil._internal.naming import to_tool_name
from toil.registry.inputs import TARGET_INPUTS, list_shared_inputs, list_specific_inputs
from toil.registry.model import Command
from toil.registry.portable_schemas import build_portable_schema

# Omitted to save tokens. toil validates them itself, and descriptions state the important ones.
_UNLISTED_KEYWORDS = ("pattern", "minimum", "maximum")
_DEFAULT_HINTS = {
    "readOnlyHint": False,
    "destructiveHint": True,
    "idempotentHint": False,
    "openWorldHint": True,
}


def is_tool(command: Command) -> bool:
    """Return whether `command` can be exposed as an MCP tool."""
    return command.tool and command.effect != "delete"


def build_input_schema(
    command: Command, target_choices: Collection[str] = (), supplied_names: Collection[str] = ()
) -> dict[str, Any]:
    """Return the JSON Schema of the inputs of `command`.

    Of `connection`, `dossier` and `env`, only those in `target_choices` are listed. The scope
    inputs in `supplied_names` are optional, because a connection or dossier can supply them.
    """
    specific_inputs = list_specific_inputs(command)
    properties = {
        spec.name: build_portable_schema(_omit_keywords(spec.schema, *_UNLISTED_KEYWORDS))
        for spec in specific_inputs
    }
    properties |= {
        spec.name: _omit_keywords(spec.schema, "description", *_UNLISTED_KEYWORDS)
        for spec in list_shared_inputs(command)
        if spec not in TARGET_INPUTS or spec.name in target_choices
    }
    # A long text can be passed through its file input instead, so neither is required.
    required = [
        spec.name
        for spec in specific_inputs
        if spec.required
        and spec.kind != "long"
        and not (spec.is_scope and spec.name in supplied_names)
    ]
    schema = {"type": "object", "properties": properties}
    return {**schema, "required": required} if required else schema


def build_tool_definition(
    command: Command, target_choices: Collection[str] = (), supplied_names: Collection[str] = ()
) -> dict[str, Any]:
    """Return the `tools/list` entry for `command`, omitting hints at the protocol's default.

    `target_choices` and `supplied_names` are as for `build_input_schema`.
    """
    is_read = command.effect == "read"
    hints = {
        "readOnlyHint": is_read,
        # The protocol ignores these two for a read-only tool.
        "destructiveHint": is_read or command.destructive,
        "idempotentHint": not is_read and command.idempotent,
        "openWorldHint": command.open_world,
    }
    return {
        "name": to_tool_name(command.name),
        "description": command.summary,
        "inputSchema": build_input_schema(command, target_choices, supplied_names),
        "annotations": {
            name: value for name, value in hints.items() if value != _DEFAULT_HINTS[name]
        },
    }


def _omit_keywords(schema: dict[str, Any], *keywords: str) -> dict[str, Any]:
    return {key: value for key, value in schema.items() if key not in keywords}
