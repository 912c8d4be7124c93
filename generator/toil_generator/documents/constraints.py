"""Reads the validation keywords of a JSON Schema, in one form for every dialect."""

import json
import math
from typing import Any

from toil_generator.api.schemas import TypeSchema
from toil_generator.documents.yaml_parser import parse_unquoted_scalar

_MINIMUM_SIZE_KEYWORDS = ("minLength", "minItems", "minProperties")
_NUMERIC_KEYWORDS = (
    *_MINIMUM_SIZE_KEYWORDS,
    *("maxLength", "maxItems", "maxProperties", "multipleOf"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"),
)
# The value with which each boolean keyword restricts a schema.
_BOOLEAN_KEYWORDS = {"uniqueItems": True, "writeOnly": True, "additionalProperties": False}
_EXCLUSIVE_KEYWORDS = {"minimum": "exclusiveMinimum", "maximum": "exclusiveMaximum"}
# These formats accept every value that a client sends in practice.
_UNRESTRICTED_FORMATS = ("int64", "float", "double", "password", "int-or-string")


def read_constraints(keywords: dict[str, Any], schema: TypeSchema) -> dict[str, Any]:
    """Return the valid constraints in `keywords` that no attribute of `schema` already stores."""
    constraints: dict[str, Any] = {
        keyword: number
        for keyword in _NUMERIC_KEYWORDS
        if keyword in keywords and (number := parse_number(keywords[keyword])) is not None
        if number or keyword not in _MINIMUM_SIZE_KEYWORDS
    }
    for keyword, exclusive_keyword in _EXCLUSIVE_KEYWORDS.items():
        # Before OpenAPI 3.1, the exclusive keyword is a boolean that modifies the inclusive one.
        if keywords.get(exclusive_keyword) is True and keyword in constraints:
            constraints[exclusive_keyword] = constraints.pop(keyword)
        elif getattr(schema, keyword) is not None:
            del constraints[keyword]
    for keyword, restricting_value in _BOOLEAN_KEYWORDS.items():
        if keywords.get(keyword) is restricting_value:
            constraints[keyword] = restricting_value
    pattern, format_name = keywords.get("pattern"), keywords.get("format")
    if isinstance(pattern, str) and pattern:
        constraints["pattern"] = pattern
    if isinstance(format_name, str) and format_name not in (schema.format, *_UNRESTRICTED_FORMATS):
        constraints["format"] = format_name
    enum = [keywords["const"]] if "const" in keywords else keywords.get("enum")
    if isinstance(enum, list) and not schema.enum:
        texts = {json.dumps(value, sort_keys=True) for value in enum if value is not None}
        if texts:
            constraints["enum"] = [_parse_json(text) for text in sorted(texts)]
    return constraints


def read_default(keywords: dict[str, Any]) -> Any:
    """Return the `default` in `keywords` with its keys sorted, or None if there is none."""
    default = keywords.get("default")
    return None if default is None else _parse_json(json.dumps(default, sort_keys=True))


def parse_number(value: Any) -> float | None:
    """Return `value`, which may be quoted, as a finite number, or None if it is not one."""
    value = parse_unquoted_scalar(value) if isinstance(value, str) else value
    if type(value) is float and math.isfinite(value):
        return int(value) if value.is_integer() else value
    return value if type(value) is int else None


def _parse_json(text: str) -> Any:
    # NaN and the infinities become strings, so that the record is valid JSON.
    return json.loads(text, parse_constant=str)
