"""Converts recorded schemas to a normal form that openapi-python-client parses completely.

Every object and enum is a named schema, `allOf` is merged, and a union remains a union. A schema
that describes a response is lenient, because the generated parser raises an exception for any
deviation, and vendors omit required fields, send null and extend enums.
"""

from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

from toil_generator.api.schemas import TypeSchema, TypeTable
from toil_generator.api.unions import ObjectUnion, Subtype, find_object_union
from toil_generator.render.type_names import StructureIndex, shorten_reference
from toil_generator.sdk.names import ClassNamer, build_identifiers

JsonSchema = dict[str, Any]

_MAX_CONTAINER_NESTING = 4
_NULL_SCHEMA = {"type": "null"}


@dataclass(frozen=True)
class SchemaContext:
    """Describes where a schema of `types` occurs.

    fallback_name: the basis of the class name for a schema that has no name.
    accepts_files: whether a binary string is a file.
    """

    types: TypeTable
    fallback_name: str
    is_response: bool = False
    accepts_files: bool = False


@dataclass
class _PendingModel:
    """A named schema whose fields are not converted yet. `key_fields` identify it in a union."""

    name: str
    flat: TypeSchema
    context: SchemaContext
    key_fields: frozenset[str]


class SchemaConverter:
    """Converts schemas, and collects the named ones in `components`.

    Convert all responses before any request, so that a class that both use is lenient.
    `wire_names` maps each class name and field name to the field's name in the document.
    """

    def __init__(self) -> None:
        self.components: dict[str, JsonSchema] = {}
        self.wire_names: dict[str, dict[str, str]] = {}
        self._structures = StructureIndex()
        self._namer = ClassNamer()
        self._names: dict[Hashable, str] = {}
        self._pending: deque[_PendingModel] = deque()

    def convert_schema(self, schema: TypeSchema | None, context: SchemaContext) -> JsonSchema:
        """Return the normal form of `schema` in `context`, and add the schemas that it needs."""
        converted = self._convert_value(schema, context, is_lenient=context.is_response)
        while self._pending:
            self._define_model(self._pending.popleft())
        return converted

    def _convert_value(
        self, schema: TypeSchema | None, context: SchemaContext, is_lenient: bool, nesting: int = 0
    ) -> JsonSchema:
        """With `is_lenient`, an object or a list is nullable.

        The generated parser of a nullable value returns the decoded JSON if no alternative matches.
        """
        flat = context.types.flatten_schema(schema)
        alternatives = flat.any_of or [flat]
        if nesting > _MAX_CONTAINER_NESTING:
            return {}
        members = [
            member
            for alternative in alternatives
            for member in self._convert_type(schema, alternative, context, nesting)
        ]
        is_container = any(alternative.type in ("object", "array") for alternative in alternatives)
        if members != [{}] and (flat.nullable or (is_lenient and is_container)):
            members.append(_NULL_SCHEMA)
        return members[0] if len(members) == 1 else {"anyOf": members}

    def _convert_type(
        self, schema: TypeSchema | None, flat: TypeSchema, context: SchemaContext, nesting: int
    ) -> list[JsonSchema]:
        """Return the alternatives for `flat`, which is one of the types of `schema`."""
        if flat.type == "array":
            item_context = replace(context, fallback_name=f"{context.fallback_name} item")
            items = self._convert_value(flat.items, item_context, False, nesting + 1)
            return [{"type": "array", "items": items}]
        if flat.type == "object":
            if self._structures.get_key(flat) is None:
                return [{}]
            if union := find_object_union(context.types, schema):
                return self._convert_union(union, flat, context)
            has_typed_values = context.types.flatten_schema(flat.values).type
            return [self._hoist_object(flat, context) if flat.fields or has_typed_values else {}]
        if flat.format == "binary" and context.accepts_files:
            return [{"type": "string", "format": "binary"}]
        scalar = {"type": flat.type} if flat.type else {}
        if not flat.enum or flat.type == "number":
            return [scalar]
        return [self._hoist_enum(flat, context), *([scalar] if context.is_response else [])]

    def _convert_union(
        self, union: ObjectUnion, flat: TypeSchema, context: SchemaContext
    ) -> list[JsonSchema]:
        def get_key_fields(subtype: Subtype) -> frozenset[str]:
            names = [union.discriminator] if union.discriminator else subtype.schema.required
            return frozenset(names)

        key_field_sets = set(map(get_key_fields, union.subtypes))
        if not union.discriminator and len(key_field_sets) < len(union.subtypes):
            # Nothing distinguishes the alternatives, so one class has the fields of all of them.
            return [self._hoist_object(flat, context)]
        base_name = shorten_reference(flat.ref) or context.fallback_name
        members = []
        # The parser selects the first alternative whose key fields are present and valid.
        for subtype in sorted(union.subtypes, key=lambda subtype: -len(get_key_fields(subtype))):
            suffix = subtype.tags[0] if subtype.tags else "option"
            name = shorten_reference(subtype.name) or f"{base_name} {suffix}"
            key_fields = get_key_fields(subtype)
            structure = self._structures.get_key(subtype.schema) or subtype
            identity = (structure, key_fields, *subtype.tags)
            narrowed = union.narrow_discriminator(subtype)
            members.append(self._hoist_model(identity, name, narrowed, context, key_fields))
        # The empty schema accepts a subtype that the vendor adds later, as decoded JSON.
        return [*members, {}] if context.is_response else members

    def _hoist_object(self, flat: TypeSchema, context: SchemaContext) -> JsonSchema:
        name = shorten_reference(flat.ref) or context.fallback_name
        return self._hoist_model(self._structures.get_key(flat), name, flat, context, frozenset())

    def _hoist_model(
        self,
        identity: Hashable,
        base_name: str,
        flat: TypeSchema,
        context: SchemaContext,
        key_fields: frozenset[str],
    ) -> JsonSchema:
        key = (context.types, identity, context.accepts_files)
        if key not in self._names:
            self._names[key] = self._namer.reserve_name(base_name)
            self._pending.append(_PendingModel(self._names[key], flat, context, key_fields))
        return _build_reference(self._names[key])

    def _hoist_enum(self, flat: TypeSchema, context: SchemaContext) -> JsonSchema:
        key = (flat.ref, *flat.enum)
        if key not in self._names:
            base_name = shorten_reference(flat.ref) or context.fallback_name
            self._names[key] = self._namer.reserve_name(base_name)
            self.components[self._names[key]] = {"type": flat.type, "enum": flat.enum}
        return _build_reference(self._names[key])

    def _define_model(self, model: _PendingModel) -> None:
        flat, context = model.flat, model.context
        wire_names = dict(zip(build_identifiers(flat.fields), flat.fields, strict=True))
        properties, required = {}, []
        for name, wire_name in wire_names.items():
            schema = flat.fields[wire_name]
            flat_field = context.types.flatten_schema(schema)
            is_key = wire_name in model.key_fields
            field_context = replace(
                context,
                fallback_name=f"{model.name} {wire_name}",
                # The parser must reject another subtype's tag.
                is_response=context.is_response and not (is_key and flat_field.enum),
            )
            converted = self._convert_value(schema, field_context, context.is_response)
            properties[name] = describe_schema(converted, flat_field.help)
            is_required_input = wire_name in flat.required and not flat_field.read_only
            if is_key if context.is_response else is_required_input:
                required.append(name)
        value_context = replace(context, fallback_name=f"{model.name} value")
        # Every class retains unlisted fields, so that reading and writing an object loses nothing.
        values = self._convert_value(flat.values, value_context, context.is_response)
        self.wire_names[model.name] = wire_names
        self.components[model.name] = {
            "type": "object",
            "description": context.types.named_schemas.get(flat.ref, flat).help,
            "properties": properties,
            "required": required,
            "additionalProperties": values or True,
        }


def describe_schema(schema: JsonSchema, description: str) -> JsonSchema:
    """Return `schema` with `description`, unless it is a reference, which cannot have one."""
    return schema | {"description": description} if description and "$ref" not in schema else schema


def _build_reference(name: str) -> JsonSchema:
    return {"$ref": f"#/components/schemas/{name}"}
