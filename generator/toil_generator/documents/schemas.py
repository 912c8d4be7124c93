"""Converts JSON Schemas of any dialect to `TypeSchema`, tolerating their common mistakes."""

import json
import re
from typing import Any

from toil._internal.json_codec import to_text
from toil_generator.api.record import dump_schema
from toil_generator.api.schemas import SCALAR_TYPES, Discriminator, TypeSchema, TypeTable
from toil_generator.documents.constraints import parse_number, read_constraints, read_default
from toil_generator.documents.references import DocumentNode, ReferenceResolver
from toil_generator.documents.subtypes import SubtypeFinder
from toil_generator.text import extract_first_sentence

_MAX_DEPTH = 64  # Of inline schemas. A reference starts at depth 0 again.
_MULTI_TYPE_DEPTH_STEP = 12
_TYPE_ALIASES = {name: name for name in (*SCALAR_TYPES, "array", "object", "file")} | {
    "int": "integer",
    "long": "integer",
    "float": "number",
    "double": "number",
    "bool": "boolean",
}
_VALUE_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean"}
_FORMATS = ("binary", "date", "date-time", "email", "uri", "url", "uuid")
_MAX_BOUND = 2**31 - 1  # A minimum or maximum this large only restates the integer's width.
_SCHEMA_PREFIX_PATTERN = re.compile(r"^#/(components/schemas|definitions)/")


class SchemaReader:
    """Reads schemas, resolving references with `resolver`, and collects the named ones in `types`.

    Descriptions are omitted unless `include_prose` is true. `broken_references` maps each schema
    whose `$ref` cannot be resolved to that reference.
    """

    def __init__(self, resolver: ReferenceResolver, include_prose: bool) -> None:
        self._resolver = resolver
        self._subtype_finder = SubtypeFinder(resolver)
        self._include_prose = include_prose
        self._pending: list[tuple[str, DocumentNode]] = []
        self.types = TypeTable({})
        self.broken_references: dict[TypeSchema, str] = {}

    def read_schema(self, node: DocumentNode) -> TypeSchema:
        """Convert `node`, and add every named schema that is reachable from it to `types`."""
        schema = self._convert_node(node, 0)
        while self._pending:
            name, target = self._pending.pop()
            self.types.named_schemas[name] = self._convert_node(target, 0)
        return schema

    def read_help(self, node: DocumentNode) -> str:
        """Return the first sentence of the description in `node`, if prose is included."""
        return extract_first_sentence(node.get_value("description")) if self._include_prose else ""

    def _convert_node(self, node: DocumentNode, depth: int) -> TypeSchema:
        keywords = node.value
        if not isinstance(keywords, dict) or depth > _MAX_DEPTH:
            return TypeSchema()
        schema = TypeSchema(
            nullable=keywords.get("nullable") is True or keywords.get("x-nullable") is True,
            read_only=keywords.get("readOnly") is True,
            help=self.read_help(node),
            default=read_default(keywords),
            example=keywords.get("example"),
        )
        is_reference = isinstance(keywords.get("$ref"), str)
        if is_reference:
            self._read_reference(schema, node)
        if not is_reference or "properties" in keywords:
            self._read_structure(schema, node, depth)
        schema.constraints = read_constraints(keywords, schema)
        return schema

    def _read_structure(self, schema: TypeSchema, node: DocumentNode, depth: int) -> None:
        """Read the composition and the types of `node` into `schema`."""
        keywords = node.value
        if "discriminator" in keywords:
            schema.discriminator = self._read_discriminator(node)
        self._read_composition(schema, node, depth + 1)
        declared_types = [name.strip().lower() for name in node.get_strings("type")]
        schema.nullable |= "null" in declared_types
        types = sorted({_TYPE_ALIASES[name] for name in declared_types if name in _TYPE_ALIASES})
        if len(types) > 1:
            shared = {key: keywords[key] for key in keywords.keys() - {"description", "allOf"}}
            # Each type converts the same children again, so reach the depth limit sooner.
            schema.any_of = [
                self._convert_node(
                    DocumentNode(shared | {"type": name}, node.file), depth + _MULTI_TYPE_DEPTH_STEP
                )
                for name in types
            ]
        elif keywords.get("format") == "int-or-string":
            schema.any_of = [TypeSchema(type="integer"), TypeSchema(type="string")]
        else:
            schema.type = types[0] if types else _infer_type(keywords)
            self._read_type_keywords(schema, node, depth + 1)

    def _read_discriminator(self, node: DocumentNode) -> Discriminator | None:
        """Return the discriminator of the schema `node`. In Swagger 2.0, it is a field name."""
        child = node.get_child("discriminator")
        property_name = child.get_string("propertyName") or node.get_string("discriminator")
        if not property_name:
            return None
        mapping = {
            value: self._convert_node(reference, 0).ref
            for value, reference in sorted(self._subtype_finder.find_subtypes(node).items())
        }
        return Discriminator(property_name, {tag: name for tag, name in mapping.items() if name})

    def _read_reference(self, schema: TypeSchema, node: DocumentNode) -> None:
        reference, target = self._resolver.resolve_reference(node)
        if target.value is None:
            self.broken_references[schema] = node.value["$ref"]
            return
        schema.ref = _SCHEMA_PREFIX_PATTERN.sub("", reference)
        if schema.ref not in self.types.named_schemas:
            # Add a placeholder and convert the target later, so that recursive schemas terminate.
            self.types.named_schemas[schema.ref] = TypeSchema()
            self._pending.append((schema.ref, target))

    def _read_composition(self, schema: TypeSchema, node: DocumentNode, depth: int) -> None:
        """Read `allOf`, `oneOf` and `anyOf`. Alternatives are deduplicated and sorted."""
        if "allOf" in node.value:
            schema.all_of = [
                self._convert_node(part, depth) for part in node.get_child("allOf").list_items()
            ]
        if "oneOf" in node.value or "anyOf" in node.value:
            options = node.get_child("oneOf").list_items() + node.get_child("anyOf").list_items()
            alternatives = [
                self._convert_node(option, depth)
                for option in options
                if option.get_value("type") != "null"
            ]
            schema.nullable |= len(alternatives) < len(options)
            by_json = {json.dumps(dump_schema(option)): option for option in alternatives}
            schema.any_of = [by_json[text] for text in sorted(by_json)]

    def _read_type_keywords(self, schema: TypeSchema, node: DocumentNode, depth: int) -> None:
        """Read the keywords of `node` that are specific to `schema.type`."""
        if "required" in node.value:
            schema.required = sorted(set(node.get_strings("required")))
        if schema.type == "array":
            schema.items = self._convert_node(node.get_child("items"), depth)
        elif schema.type == "object":
            properties = node.get_child("properties").list_entries()
            schema.fields = {name: self._convert_node(child, depth) for name, child in properties}
            # Many documents still put `required: true` on the property, as Swagger 1 did.
            required = [name for name, child in properties if child.get_value("required") is True]
            schema.required = sorted({*schema.required, *required})
            additional = node.get_child("additionalProperties")
            if (
                additional.value is True
                or isinstance(additional.value, dict)
                or "patternProperties" in node.value
            ):
                schema.values = self._convert_node(additional, depth)
        else:
            _read_scalar_keywords(schema, node.value)


def _infer_type(keywords: dict[str, Any]) -> str:
    if "properties" in keywords or "additionalProperties" in keywords:
        return "object"
    return "array" if "items" in keywords else ""


def _read_scalar_keywords(schema: TypeSchema, keywords: dict[str, Any]) -> None:
    if keywords.get("format") in _FORMATS:
        schema.format = keywords["format"]
    if schema.type == "file" or keywords.get("contentMediaType") == "application/octet-stream":
        schema.type, schema.format = "string", "binary"
    if schema.type in ("integer", "number"):
        schema.minimum = _parse_bound(keywords.get("minimum"))
        schema.maximum = _parse_bound(keywords.get("maximum"))
    enum = [keywords["const"]] if "const" in keywords else keywords.get("enum")
    if not isinstance(enum, list):
        return
    schema.nullable |= None in enum
    values = [value for value in enum if value is not None]
    value_types = {_VALUE_TYPES.get(type(value), "") for value in values}
    if not schema.type and len(value_types) == 1:
        schema.type = next(iter(value_types))
    if schema.type == "string" and "" not in value_types:
        schema.enum = sorted({to_text(value) for value in values})
    elif value_types == {schema.type} and schema.type in ("integer", "number"):
        schema.enum = sorted(set(values))


def _parse_bound(value: Any) -> float | None:
    """Return the minimum or maximum `value` as a number, or None if it is invalid or too large."""
    number = parse_number(value)
    return number if number is not None and abs(number) < _MAX_BOUND else None
