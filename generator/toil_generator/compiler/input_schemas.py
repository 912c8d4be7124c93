"""Builds an input's JSON Schema: finite, self-contained, and never stricter than the vendor's."""

from dataclasses import dataclass
from typing import Any

from toil_generator.api.schemas import ANY_SCHEMA, SCALAR_TYPES, TypeSchema, TypeTable
from toil_generator.api.unions import collect_subtype_fields
from toil_generator.compiler.flags import RouteFlag
from toil_generator.documents.yaml_parser import parse_unquoted_scalar
from toil_generator.text import truncate_text

JsonSchema = dict[str, Any]

_CONSTRAINT_KEYWORDS = ("enum", "pattern", "minimum", "maximum")
_MAX_LIST_DEPTH = 3
_MAX_NESTED_ENUM_SIZE = 12


@dataclass(frozen=True)
class DetailLevel:
    """Limits how much of the document's information an input's schema contains.

    Longer help text is truncated. The fields of a larger object, or a larger enum, are omitted.
    If `strict`, a closed object rejects unlisted fields, as an MCP server's own schema does.
    """

    max_help_length: int
    max_field_count: int
    max_enum_size: int
    strict: bool = False


# A command uses the first level at which its tool definition is within the size limit.
DETAIL_LEVELS = (
    DetailLevel(160, 30, 200),
    DetailLevel(80, 12, 60),
    DetailLevel(60, 0, 30),
    DetailLevel(30, 0, 12),
    DetailLevel(0, 0, 12),
    DetailLevel(0, 0, 0),
)


def build_flag_schema(flag: RouteFlag, detail: DetailLevel) -> JsonSchema:
    """Return the JSON Schema of `flag` on its route, within the limits of `detail`."""
    if "schema" in flag.definition:
        schema = dict(flag.definition["schema"])
    elif flag.schema:
        schema = _apply_overrides(_convert_schema(flag.schema, flag.types, detail), flag)
    else:
        schema = _apply_overrides({"type": "string"}, flag)
    vendor_help = truncate_text(flag.types.flatten_schema(flag.schema).help, detail.max_help_length)
    if description := flag.definition.get("help", schema.get("description", vendor_help)):
        schema["description"] = description
    return schema


def is_file_flag(flag: RouteFlag) -> bool:
    """Return whether the value of `flag` is the path of a file to upload, or a list of paths."""
    if "type" in flag.definition or "schema" in flag.definition:
        return "file" in (flag.definition.get("type"), flag.definition.get("items"))
    flat = flag.types.flatten_schema(flag.schema)
    item_format = flag.types.flatten_schema(flat.items).format
    return flag.accepts_files and "binary" in (flat.format, item_format)


def merge_input_schemas(schemas: list[JsonSchema]) -> JsonSchema:
    """Merge `schemas`, those of one input on several routes, into one that accepts all values."""
    first = schemas[0]
    if all(schema == first for schema in schemas):
        return first
    merged = {
        key: value
        for key, value in first.items()
        if all(schema.get(key) == value for schema in schemas)
    }
    type_names = {schema.get("type") for schema in schemas}
    if len(type_names) > 1 and type_names <= set(SCALAR_TYPES):
        merged["type"] = "number" if type_names == {"integer", "number"} else "string"
    if len(type_names) == 1 and all("enum" in schema for schema in schemas):
        merged["enum"] = list(
            dict.fromkeys(value for schema in schemas for value in schema["enum"])
        )
    if type_names == {"array"}:
        merged["items"] = merge_input_schemas([schema["items"] for schema in schemas])
    descriptions = (schema["description"] for schema in schemas if "description" in schema)
    if description := next(descriptions, ""):
        merged["description"] = description
    return merged


def _convert_schema(
    type_schema: TypeSchema, types: TypeTable, detail: DetailLevel, depth: int = 0
) -> JsonSchema:
    flat = types.flatten_schema(type_schema)
    union_types = [branch.type for branch in flat.any_of]
    if not depth and union_types and {"", "string"}.isdisjoint(union_types):
        # The branches let toil decode the string "5" as a number, which is unambiguous only if no
        # branch is a string. The final, empty branch accepts any value.
        branches = (_convert_schema(TypeSchema(type=name), types, detail) for name in union_types)
        return {"anyOf": [*branches, {}]}
    # Some MCP clients reject a list of types, so a nested nullable value has no type.
    if not flat.type or (depth and flat.nullable):
        return {}
    schema: JsonSchema = {"type": flat.type}
    if 0 < len(flat.enum) <= detail.max_enum_size:
        schema["enum"] = flat.enum
    if flat.type == "array":
        item_schema = flat.items if flat.items and depth < _MAX_LIST_DEPTH else ANY_SCHEMA
        schema["items"] = _convert_schema(item_schema, types, detail, depth + 1)
    elif flat.type == "object":
        fields = {}
        if detail.max_field_count:
            fields = types.get_writable_fields(flat) | collect_subtype_fields(types, type_schema)
        if 0 < len(fields) <= detail.max_field_count:
            field_detail = DetailLevel(0, 0, min(detail.max_enum_size, _MAX_NESTED_ENUM_SIZE))
            schema["properties"] = {
                name: _convert_schema(field_schema, types, field_detail, depth + 1)
                for name, field_schema in fields.items()
            }
            if detail.strict and flat.is_closed:
                schema["additionalProperties"] = False
    elif not depth and not flat.enum and _has_valid_bounds(flat):
        bounds = {"minimum": flat.minimum, "maximum": flat.maximum}
        schema |= {key: bound for key, bound in bounds.items() if bound is not None}
    return schema


def _has_valid_bounds(schema: TypeSchema) -> bool:
    """Return False if `minimum` exceeds `maximum`, which is an error in the document."""
    return schema.minimum is None or schema.maximum is None or schema.minimum <= schema.maximum


def _apply_overrides(schema: JsonSchema, flag: RouteFlag) -> JsonSchema:
    """Apply the overlay's `type`, `items`, `values` and constraints for `flag` to `schema`."""
    definition = flag.definition
    if "values" in definition:
        is_array = schema.get("type") == "array"
        schema = {"type": "array", "items": {}} if is_array else {"type": "string"}
    type_name: Any = definition.get(
        "type", "array" if "items" in definition else schema.get("type")
    )
    if type_name == "file" and schema.get("type") == "array" and flag.accepts_files:
        return {"type": "array", "items": {"type": "string"}}
    if type_name in ("file", "pairs") or type_name != schema.get("type"):
        schema = {"type": {"file": "string", "pairs": "object"}.get(type_name, type_name)}
    if type_name == "array":
        items: Any = definition.get("items", schema.get("items", "string"))
        item_type = "string" if items == "file" else items
        schema["items"] = {"type": item_type} if isinstance(items, str) else dict(items)
    # For an array, `values` and the constraints apply to each item.
    constrained = schema["items"] if type_name == "array" else schema
    if "values" in definition and constrained.setdefault("type", "string") != "boolean":
        is_string = constrained["type"] == "string"
        constrained["enum"] = [
            name if is_string else parse_unquoted_scalar(name) for name in definition["values"]
        ]
    constrained.update({key: definition[key] for key in _CONSTRAINT_KEYWORDS if key in definition})
    return schema
