"""Decodes one input's value, and validates it against the input's JSON Schema."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from toil._internal import json_codec
from toil._internal.json_codec import to_text
from toil._internal.naming import format_input_name
from toil.errors import InvalidInputError, ToilError, format_suggestion
from toil.registry.model import Input
from toil.registry.portable_schemas import get_schema_types

_JSON_FORMATS = ("adf", "json")
_MAX_VALUE_CHARS = 80

_TYPE_DESCRIPTIONS = {
    "string": "a string",
    "integer": "an integer",
    "number": "a number",
    "boolean": "true or false",
    "array": "a list",
    "object": "a JSON object",
    "null": "null",
}


def validate_value(spec: Input, value: Any) -> Any:
    """Return `value` validated for `spec`. A string is parsed if `spec` declares another type."""
    from fastjsonschema import JsonSchemaValueException

    value = _parse_pairs(spec, value) if spec.kind == "pairs" else value
    value = _decode_value(spec.schema, value)
    try:
        value = json_codec.copy_json(value)
    except (TypeError, ValueError, RecursionError):
        raise InvalidInputError(
            f"{format_input_name(spec.name)} is not UTF-8 text or JSON data.",
            "Check its encoding and type.",
        ) from None
    if spec.is_scope and isinstance(value, str) and not value.strip():
        # An unset shell variable produces this, and some services interpret it as "no scope".
        raise InvalidInputError(
            f"{format_input_name(spec.name)} is empty.", "Pass a value, or omit it."
        )
    try:
        _compile_validator(json_codec.dump_json(spec.schema))(value)
    except JsonSchemaValueException as error:
        raise _build_validation_error(spec, error) from None
    return value


def encode_json_document(name: str, specs: Mapping[str, Input], inputs: Mapping[str, Any]) -> Any:
    """Return `inputs[name]`, serialized if it is a JSON document passed as an object.

    That applies to a long string in `specs`, when the `format` input is a JSON format.
    """
    value, spec = inputs[name], specs[name]
    if isinstance(value, dict) and spec.kind == "long" and spec.schema.get("type") == "string":
        format_spec = specs.get("format")
        if format_spec and (inputs.get("format") or format_spec.default) in _JSON_FORMATS:
            with suppress(TypeError, ValueError, RecursionError):  # validation reports these
                return json_codec.dump_json(json_codec.copy_json(value))
    return value


def _decode_value(schema: dict[str, Any], value: Any) -> Any:
    types = get_schema_types(schema)
    if isinstance(value, str) and "string" not in types:
        try:
            parsed = json_codec.parse_json(value)
        except ValueError:
            return value
        # With no declared type, "1.10" stays text.
        if parsed is not None and (types or isinstance(parsed, dict | list)):
            value = parsed
    if isinstance(value, float) and types == {"integer"} and value.is_integer():
        return int(value)
    if isinstance(value, list) and get_schema_types(schema.get("items", {})):
        return [_decode_value(schema["items"], item) for item in value]
    return value


def _parse_pairs(spec: Input, value: Any) -> Any:
    if isinstance(value, str):
        value = _decode_value({"type": "object"}, value) if value.lstrip()[:1] in "{[" else [value]
    if not isinstance(value, list):
        return value
    values_by_key: dict[str, list[str]] = {}
    for pair in value:
        key, separator, text = to_text(pair).partition("=")
        if not separator or not isinstance(pair, str):
            raise InvalidInputError(
                f"{format_input_name(spec.name)} has no = in {_format_value(pair)}.",
                "Write key=value.",
            )
        values_by_key.setdefault(key.strip(), []).append(text)
    return {key: texts[0] if len(texts) == 1 else texts for key, texts in values_by_key.items()}


@lru_cache(maxsize=4096)
def _compile_validator(schema_text: str) -> Callable[[Any], Any]:
    import fastjsonschema

    validator: Callable[[Any], Any] = fastjsonschema.compile(
        json_codec.parse_json(schema_text), use_default=False, use_formats=False
    )
    return validator


def _build_validation_error(spec: Input, error: Any) -> ToilError:
    name = format_input_name(spec.name) + re.sub(r"^data(\[\d+\]$)?", "", error.name)
    value_text, rule = _format_value(error.value), error.rule_definition
    if error.rule == "enum":
        return InvalidInputError(
            f"{name} cannot be {value_text}.",
            format_suggestion(to_text(error.value), map(to_text, rule)),
        )
    if error.rule == "type":
        types = [rule] if isinstance(rule, str) else rule
        expected = " or ".join(_TYPE_DESCRIPTIONS[type_name] for type_name in types)
        return InvalidInputError(
            f"{name} must be {expected}, not {value_text}.", f"Pass {expected}."
        )
    if error.rule == "additionalProperties":
        valid_names = error.definition.get("properties", {})
        unknown_name = next(key for key in error.value if key not in valid_names)
        return InvalidInputError(
            f"{name} has an unknown field, {unknown_name}.",
            format_suggestion(unknown_name, valid_names),
        )
    if error.rule == "pattern":
        return InvalidInputError(
            f"{name} has an invalid format: {value_text}.",
            f"Expected: {spec.schema.get('description') or rule}",
        )
    suffix = f", not {value_text}" if error.rule in ("minimum", "maximum") else ""
    return InvalidInputError(
        f"{name}{error.message.removeprefix(error.name)}{suffix}.", "Correct it."
    )


def _format_value(value: Any) -> str:
    text = json_codec.dump_json(value)
    return text if len(text) <= _MAX_VALUE_CHARS else text[:_MAX_VALUE_CHARS] + "…"
