"""Builds a value that is valid for a schema, for the example of a drafted command."""

import math
from typing import Any

from toil_generator.api.schemas import TypeSchema, TypeTable
from toil_generator.text import split_words

_FORMAT_EXAMPLES = {
    "binary": "example.txt",
    "date": "2025-01-31",
    "date-time": "2025-01-31T09:00:00Z",
    "email": "someone@example.com",
    "uri": "https://example.com",
    "url": "https://example.com",
    "uuid": "00000000-0000-4000-8000-000000000000",
}
_MAX_DEPTH = 2
_MAX_STRING_LENGTH = 60


def build_example(name: str, schema: TypeSchema | None, types: TypeTable, depth: int = 0) -> Any:
    """Return an example value for the input `name`, whose `schema` may refer to `types`.

    `depth` is the current nesting level, which limits the size of the example.
    """
    flat = types.flatten_schema(schema)
    if flat.any_of:
        flat = flat.any_of[-1]
    if flat.enum:
        return next((value for value in flat.enum if value == flat.default), flat.enum[0])
    if flat.type == "array":
        return [build_example(name, flat.items, types, depth + 1)] if depth <= _MAX_DEPTH else []
    if flat.type == "object":
        fields = types.get_writable_fields(flat) if depth < _MAX_DEPTH else {}
        keys = [key for key in flat.required if key in fields]
        if not keys and depth == 0:
            keys = list(fields)[:1]
        return {key: build_example(key, fields[key], types, depth + 1) for key in keys}
    if flat.type == "boolean":
        return True
    if flat.type in ("integer", "number"):
        return _choose_number(flat)
    # Leading punctuation or a slash could be mistaken for a flag, a path segment or a template.
    if (
        isinstance(flat.example, str)
        and len(flat.example) <= _MAX_STRING_LENGTH
        and flat.example.isprintable()
        and flat.example[:1].isalnum()
        and "/" not in flat.example
        and flat.format != "binary"
    ):
        return flat.example
    return _FORMAT_EXAMPLES.get(flat.format) or f"my-{'-'.join(split_words(name)[-3:]) or 'value'}"


def _choose_number(schema: TypeSchema) -> float:
    """Return the number within the bounds of `schema` that is closest to 1."""
    value: float = 1
    if schema.maximum is not None and schema.maximum < value:
        value = math.floor(schema.maximum) if schema.type == "integer" else schema.maximum
    if schema.minimum is not None and schema.minimum > value:
        value = math.ceil(schema.minimum) if schema.type == "integer" else schema.minimum
    return int(value) if value == int(value) else value
