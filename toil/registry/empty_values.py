"""Decide what an empty string, list or object means as the value of an input.

An unset shell variable and a client that fills unused arguments both produce empty values, and
services interpret those as "no filter" or "erase the field". The meaning is derived from the
registry entry, so that it also applies to areas that were built by an earlier version.
"""

import re
from typing import Any, Literal

from toil.registry.model import Command, Input

# valid: it is sent. absent: it is dropped. clear: it is rejected, and `clear` sends it.
EmptyMeaning = Literal["valid", "absent", "clear", "invalid"]

_EMPTY_VALUES: dict[str, Any] = {"string": "", "array": [], "object": {}}
_UPDATE_ACTION = re.compile(
    r"\b(update|edit|set|patch|put|replace|modify|change|rename|assign|save|upsert)\b"
)
_CREATE_ACTION = re.compile(r"\b(create|add|new|open|post|insert|submit)\b")
_ADD_OR_REMOVE = re.compile(r"(add|remove)[A-Z_]")
_GIT_TARGET_NAME = re.compile(r"(?i:ref|sha|from|to|base|head|branch)|.*(Ref|Branch)")
# These set a new resource's location or visibility, so an empty value must not select a default.
_REFERENCE_NAME = re.compile(
    r"(?i:parent|project|space|repo|namespace|path|workflow|type|version|role|visibility|user"
    r"|dashboard|node|section|anchor|replyTo|before|after|expires|id)|.*(Id|_id)"
)
_MANDATORY_FIELD_NAMES = ("title", "name", "summary", "subject", "fields")
_CONTENT_NAMES = (
    "comment message note description labels tags assignees reviewers inputs variables field"
).split()


def is_empty(name: str, value: Any) -> bool:
    """Return whether `value` is empty, as the value of the input `name`."""
    if isinstance(value, str):
        # Whitespace is a valid search term.
        return not (value if name in ("find", "grep") else value.strip())
    if isinstance(value, list):
        return all(isinstance(item, str) and not item.strip() for item in value)
    return isinstance(value, dict) and not value


def get_empty_value(spec: Input) -> Any:
    """Return the empty value of the type of `spec`."""
    return _EMPTY_VALUES[spec.schema.get("type", "string")]


def get_empty_meaning(command: Command, spec: Input) -> EmptyMeaning:
    """Return what an empty value means for the input `spec` of `command`."""
    if spec.empty:
        return spec.empty
    if spec.name in ("cursor", "clear") or _ADD_OR_REMOVE.match(spec.name):
        return "absent"
    if _is_empty_valid(command, spec):
        return "valid"
    if command.effect == "read" or spec not in command.inputs or _is_target(command, spec):
        return "invalid"
    if _is_update(command):
        return "clear" if _is_clearable(command, spec) else "invalid"
    if _REFERENCE_NAME.fullmatch(spec.name):
        return "invalid"
    is_additive = command.effect == "write" and not (command.destructive or command.idempotent)
    is_content = not spec.required and _is_content(command, spec)
    return "absent" if is_additive and is_content else "invalid"


def _is_content(command: Command, spec: Input) -> bool:
    """Any field of a new resource is content. In other writes, a list may be a filter."""
    is_create = bool(_CREATE_ACTION.search(command.name.split()[-1]))
    is_free_text = spec.kind == "long" and spec.schema.get("type") == "string"
    return has_emptiable_type(spec) and (is_create or is_free_text or spec.name in _CONTENT_NAMES)


def _is_empty_valid(command: Command, spec: Input) -> bool:
    if spec.name == "replace" or "" in spec.schema.get("enum", ()):
        return True
    if spec.name == "content":
        return "file" in command.name or any(other.name == "path" for other in command.inputs)
    if spec.required and spec.schema.get("type") == "object":
        # It cannot be omitted, so `{}` is the only way to pass no settings.
        return not _is_update(command) and not spec.is_scope and not spec.positional
    if spec.name == "input":
        return not command.needs_connection
    return spec.name == "body" and _is_api_command(command)


def _is_api_command(command: Command) -> bool:
    return command.name.split()[1:2] == ["api"]


def _is_update(command: Command) -> bool:
    action = command.name.split()[-1]
    return command.effect == "write" and bool(_UPDATE_ACTION.search(action))


def _is_target(command: Command, spec: Input) -> bool:
    """Return whether `spec` selects what `command` acts on, as opposed to providing content."""
    return (
        spec.is_scope
        or spec.positional
        or spec.kind == "file"
        or "enum" in spec.schema
        or bool(_GIT_TARGET_NAME.fullmatch(spec.name))
        or not command.needs_connection
        or _is_api_command(command)
    )


def has_emptiable_type(spec: Input) -> bool:
    """Return whether `spec` is a string, an array or an object."""
    return spec.schema.get("type") in tuple(_EMPTY_VALUES)


def _is_batch(command: Command, spec: Input) -> bool:
    """Whether `spec` lists the resources to change, as in `task update --tasks`."""
    *_, resource, action = command.name.split()
    return action == "update" and spec.name == f"{resource}s"


def _is_clearable(command: Command, spec: Input) -> bool:
    schema = spec.schema
    has_constraint = schema.keys() & {"pattern", "format", "minLength", "minItems"}
    is_mandatory = spec.name in _MANDATORY_FIELD_NAMES or (
        spec.required and (schema.get("type") != "array" or _is_batch(command, spec))
    )
    if has_constraint or is_mandatory or spec.kind == "pairs" or not has_emptiable_type(spec):
        return False
    steps = [route.step for route in command.routes if route.step]
    destinations = {
        binding.argument_path[0]
        for step in steps
        for binding in step.bindings
        if binding.input == spec.name
    }
    if destinations:
        return destinations == {"body"}
    # A handler or an expression reads it, so only its name indicates whether it is a field.
    return spec.name != "message" and not _REFERENCE_NAME.fullmatch(spec.name)
