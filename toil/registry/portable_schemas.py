"""Input schemas in the subset of JSON Schema that every MCP client loads.

Every schema in it has one `type`, and every `enum` has only strings. Only the listing is rewritten:
values are validated against the original, and JSON text is decoded wherever that rejects a string.
"""

from typing import Any

from toil._internal.json_codec import to_text

Schema = dict[str, Any]

_UNION_KEYWORDS = ("anyOf", "oneOf")


def get_schema_types(schema: Schema) -> set[str]:
    """Return the JSON types that `schema` or the branches of its union declare."""
    declared = schema.get("type", [])
    branches = (branch for keyword in _UNION_KEYWORDS for branch in schema.get(keyword, []))
    types = {declared} if isinstance(declared, str) else set(declared)
    return types.union(*map(get_schema_types, branches))


def build_portable_schema(schema: Schema) -> Schema:
    """Return `schema` in the portable subset. Without a single type, it becomes JSON text."""
    if portable := _convert_schema(schema):
        return portable
    description = schema.get("description", "")
    note = "JSON array" if schema.get("type") == "array" else "JSON"
    notes = [description, "" if note in description else note, _describe_enum(schema)]
    return {"type": "string", "description": _join_notes(notes)}


def _convert_schema(schema: Schema) -> Schema | None:
    """Return the portable form of `schema`, or None if it or its `items` has no single type."""
    types = get_schema_types(schema) - {"null"}
    if types == {"integer", "number"}:
        types = {"number"}
    if len(types) != 1:
        return None
    portable = {key: value for key, value in schema.items() if key not in _UNION_KEYWORDS}
    portable["type"] = types.pop()
    notes = []
    if portable["type"] == "array":
        if not (items := _convert_schema(schema.get("items", {}))):
            return None
        portable["items"] = items
    if not all(isinstance(value, str) for value in schema.get("enum", [])):
        del portable["enum"]
        notes.append(_describe_enum(schema))
    if "properties" in schema:
        fields = {name: _convert_schema(field) for name, field in schema["properties"].items()}
        portable["properties"] = {name: field for name, field in fields.items() if field}
        if untyped_names := [name for name, field in fields.items() if not field]:
            # As additional properties, these still accept any value.
            portable.pop("additionalProperties", None)
            portable.pop("required", None)
            notes.append(f"Other fields: {', '.join(untyped_names)}")
    if notes:
        portable["description"] = _join_notes([schema.get("description", ""), *notes])
    return portable


def _describe_enum(schema: Schema) -> str:
    return f"One of: {', '.join(map(to_text, schema['enum']))}" if "enum" in schema else ""


def _join_notes(notes: list[str]) -> str:
    return ". ".join(note.rstrip(".") for note in notes if note)
