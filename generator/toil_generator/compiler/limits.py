"""Checks that a command's tool definition is within the limits of common MCP clients."""

import json
from collections.abc import Iterator
from typing import Any

from toil._internal.naming import to_tool_name
from toil.registry.inputs import TARGET_INPUTS
from toil.registry.model import Command
from toil.registry.tools import build_tool_definition, is_tool

MAX_TOOL_NAME_LENGTH = 48
MAX_TOOL_BYTES = 4000

# A tool is measured at its largest, with all of these inputs.
_TARGET_INPUT_NAMES = [spec.name for spec in TARGET_INPUTS]


def is_within_size_limit(command: Command) -> bool:
    """Return whether the tool for `command` is small enough even as JSON that has spaces."""
    return len(json.dumps(build_tool_definition(command, _TARGET_INPUT_NAMES))) < MAX_TOOL_BYTES


def find_limit_violations(command: Command) -> Iterator[str]:
    """Yield an error message for each limit that the tool for `command` exceeds."""
    if not is_tool(command):
        return
    name = to_tool_name(command.name)
    if len(name) > MAX_TOOL_NAME_LENGTH:
        yield f"The tool's name, {name}, is over {MAX_TOOL_NAME_LENGTH} characters. Shorten it."
    definition = build_tool_definition(command, _TARGET_INPUT_NAMES)
    byte_count = len(json.dumps(definition, separators=(",", ":")))
    if byte_count >= MAX_TOOL_BYTES:
        yield (
            f"The tool's definition is {byte_count} bytes, and must be under {MAX_TOOL_BYTES}. "
            "Remove flags or shorten their `help`."
        )
    for spec in command.inputs:
        for construct in _find_unsupported_constructs(spec.schema):
            yield f"The schema of `{spec.name}` has {construct}, which some MCP clients reject."


def _find_unsupported_constructs(schema: Any) -> Iterator[str]:
    if not isinstance(schema, dict):
        return
    if "$ref" in schema:
        yield "a `$ref`"
    if isinstance(schema.get("type"), list):
        yield "a list of types"
    if schema.get("type") == "array" and "items" not in schema:
        yield "an array with no `items`"
    children = [
        schema.get("items"),
        schema.get("additionalProperties"),
        *schema.get("properties", {}).values(),
        *(branch for key in ("anyOf", "oneOf", "allOf") for branch in schema.get(key, [])),
    ]
    for child in children:
        yield from _find_unsupported_constructs(child)
