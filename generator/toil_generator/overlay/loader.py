"""Parses an overlay and validates it against `overlay.schema.json`."""

import json
from collections.abc import Collection
from functools import cache
from importlib.resources import files
from typing import Any

import fastjsonschema

from toil.errors import find_closest_match, format_suggestion
from toil_generator.diagnostics import Diagnostics, GeneratorError, YamlMapping
from toil_generator.documents.yaml_parser import parse_yaml

SCHEMA_FILE = files("toil_generator.overlay") / "overlay.schema.json"

_TYPE_DESCRIPTIONS = {
    "object": "a mapping",
    "array": "a list",
    "string": "a string",
    "boolean": "true or false",
    "integer": "an integer",
    "number": "a number",
    "null": "empty",
}


def load_overlay(text: str, diagnostics: Diagnostics) -> YamlMapping:
    """Parse the overlay `text`, and add its schema violations to `diagnostics`.

    Unknown keys and invalid commands are removed, so that the rest of the overlay can be checked
    in the same run. Any other violation raises `OverlayError`.
    """
    overlay = parse_yaml(text, diagnostics.file, is_overlay=True)
    if not isinstance(overlay, YamlMapping):
        raise GeneratorError(
            f"{diagnostics.file}:1: An overlay must be a mapping that starts with `version: 1`."
        )
    while not _is_valid(overlay):
        _remove_invalid_parts(overlay, diagnostics)
    return overlay


def _load_schema() -> Any:
    # Not cached, because fastjsonschema rewrites the references of a schema that it compiles.
    return json.loads(SCHEMA_FILE.read_text(encoding="utf-8"))


@cache
def _compile_validator() -> Any:
    return fastjsonschema.compile(_load_schema(), use_default=False)


def _is_valid(overlay: YamlMapping) -> bool:
    try:
        _compile_validator()(overlay)
    except fastjsonschema.JsonSchemaException:
        return False
    return True


def _remove_invalid_parts(overlay: YamlMapping, diagnostics: Diagnostics) -> None:
    # jsonschema is slower than fastjsonschema, but reports every error rather than the first.
    from jsonschema import Draft7Validator

    errors = list(Draft7Validator(_load_schema()).iter_errors(overlay))
    if key_errors := [error for error in errors if error.validator == "additionalProperties"]:
        for error in key_errors:
            _fix_unknown_keys(error.instance, error.schema["properties"], diagnostics)
        return
    invalid_commands = set()  # None stands for an error outside any command
    for error in errors:
        path = list(error.absolute_path)
        if "propertyNames" in error.absolute_schema_path:
            path.append(str(error.instance))
        mapping, key = _locate_path(overlay, path)
        diagnostics.add_error(mapping, key, _describe_error(error, key))
        invalid_commands.add(path[1] if len(path) > 1 and path[0] == "commands" else None)
    if not errors:
        # The validators disagree only on whether `$` in a pattern matches before a final newline.
        diagnostics.add_error(overlay, None, "A name in the overlay ends with a line break.")
    if None in invalid_commands or not errors:
        raise diagnostics.build_exception()
    for name in invalid_commands:
        del overlay["commands"][name]


def _fix_unknown_keys(
    mapping: YamlMapping, valid_keys: Collection[str], diagnostics: Diagnostics
) -> None:
    """Rename each unknown key of `mapping` to the closest of `valid_keys`, or else remove it."""
    for key in [key for key in mapping if key not in valid_keys]:
        diagnostics.add_unknown_name(mapping, key, "key", key, valid_keys)
        value = mapping.pop(key)
        closest_key = find_closest_match(key, valid_keys)
        if closest_key and closest_key not in mapping:
            mapping[closest_key] = value
            mapping.key_lines[closest_key] = mapping.get_line(key)


def _locate_path(overlay: YamlMapping, path: list[Any]) -> tuple[YamlMapping, str | None]:
    """Return the innermost mapping and key on `path`, which determine an error's line."""
    node: Any = overlay
    location: tuple[YamlMapping, str | None] = (overlay, None)
    for key_or_index in path:
        if isinstance(node, YamlMapping):
            location = (node, key_or_index)
        node = node[key_or_index]
        if isinstance(key_or_index, int) and isinstance(node, YamlMapping):
            location = (node, None)
    return location


def _describe_error(error: Any, key: str | None) -> str:
    """Return the message for a jsonschema `error` at `key`."""
    subject = f"`{key}`" if key else "This entry"
    expected = error.validator_value
    if error.validator == "type":
        type_names = [expected] if isinstance(expected, str) else expected
        description = " or ".join(_TYPE_DESCRIPTIONS[name] for name in type_names)
        needs_quotes = "string" in type_names and isinstance(error.instance, int | float)
        return f"{subject} must be {description}." + (" Put it in quotes." if needs_quotes else "")
    if error.validator == "const":
        return f"{subject} must be {json.dumps(expected)}, without quotes."
    if error.validator == "enum":
        suggestion = format_suggestion(str(error.instance), expected)
        return f"{subject} cannot be `{error.instance}`. {suggestion}"
    if error.validator == "required":
        missing_keys = ", ".join(f"`{name}`" for name in expected if name not in error.instance)
        return f"{subject} needs {missing_keys}."
    if error.validator == "pattern" and list(error.absolute_path) == ["commands"]:
        return f"A command's name must be `<resource> <action>` in lower case, not {subject}."
    if error.validator == "pattern" and "description" in error.schema:
        return f"{subject} cannot be `{error.instance}`. {error.schema['description']}"
    return f"{subject}: {error.message}."
