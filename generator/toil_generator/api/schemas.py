"""The subset of JSON Schema that the generator uses, and the resolution of composite schemas."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any, NamedTuple

SCALAR_TYPES = ("string", "integer", "number", "boolean")


class Discriminator(NamedTuple):
    """The field `property_name`, whose value selects an alternative of a union.

    `mapping` maps a value to the name of a schema. It contains the document's explicit entries, and
    the schemas that extend the one with the discriminator.
    """

    property_name: str
    mapping: dict[str, str]


@dataclass(eq=False, slots=True)
class TypeSchema:
    """The type of a value. A schema with no attribute set accepts any value.

    type: one of `SCALAR_TYPES`, `array`, `object` or `file`.
    ref: the name of a schema in the document's `TypeTable`.
    fields: an object's `properties`.
    values: an object's `additionalProperties`, if the document specifies that it has any.
    constraints: the validation keywords that no other attribute stores, by their JSON Schema
        names. They do not affect generated code, and `flatten_schema` does not merge them.
    """

    type: str = ""
    ref: str = ""
    format: str = ""
    enum: list[Any] = field(default_factory=list)
    minimum: float | None = None
    maximum: float | None = None
    nullable: bool = False
    read_only: bool = False
    help: str = ""
    items: "TypeSchema | None" = None
    values: "TypeSchema | None" = None
    required: list[str] = field(default_factory=list)
    any_of: "list[TypeSchema]" = field(default_factory=list)
    all_of: "list[TypeSchema]" = field(default_factory=list)
    fields: "dict[str, TypeSchema]" = field(default_factory=dict)
    discriminator: Discriminator | None = None
    constraints: dict[str, Any] = field(default_factory=dict)
    default: Any = None
    # Used to draft an overlay, and not stored in the record.
    example: Any = None

    def iter_children(self) -> "Iterator[TypeSchema]":
        """Yield the directly nested schemas, without following `ref`."""
        yield from filter(None, (self.items, self.values))
        yield from self.any_of
        yield from self.all_of
        yield from self.fields.values()
        if self.discriminator:
            yield from (TypeSchema(ref=name) for name in self.discriminator.mapping.values())

    @property
    def is_closed(self) -> bool:
        """Whether a value can have only the listed `fields`. The schema must be flattened."""
        if self.any_of:
            return all(alternative.is_closed for alternative in self.any_of)
        if self.type == "object":
            return bool(self.fields) and self.values is None
        return bool(self.type)


ANY_SCHEMA = TypeSchema()


class TypeTable:
    """A document's `named_schemas`. References are resolved lazily, so they can be recursive.

    If `has_constraints` is false, the `constraints`, `default` and `discriminator` of the
    document's schemas are unknown, because they were loaded from a record of format 1.
    """

    def __init__(self, named_schemas: dict[str, TypeSchema], has_constraints: bool = True) -> None:
        self.named_schemas = named_schemas
        self.has_constraints = has_constraints
        self._flat_schemas: dict[TypeSchema, TypeSchema] = {}

    def flatten_schema(self, schema: TypeSchema | None) -> TypeSchema:
        """Return `schema` with its top-level `ref`, `all_of` and `any_of` merged into it.

        Alternatives of the same type become one schema that accepts all their values. If several
        types remain, `any_of` has one alternative for each. The result keeps its `ref` if it adds
        no fields to the named schema. None is flattened to `ANY_SCHEMA`.
        """
        if schema is None:
            return ANY_SCHEMA
        if not (schema.ref or schema.all_of or schema.any_of):
            return schema
        if schema not in self._flat_schemas:
            # The placeholder ends the recursion for a schema that is composed of itself.
            self._flat_schemas[schema] = ANY_SCHEMA
            self._flat_schemas[schema] = self._merge_parts(schema)
        return self._flat_schemas[schema]

    def get_writable_fields(self, schema: TypeSchema | None) -> dict[str, TypeSchema]:
        """Return the flattened fields of `schema` that are not read-only."""
        fields = {
            name: self.flatten_schema(field_schema)
            for name, field_schema in self.flatten_schema(schema).fields.items()
        }
        return {name: flat for name, flat in fields.items() if not flat.read_only}

    def _merge_parts(self, schema: TypeSchema) -> TypeSchema:
        parts = [self.flatten_schema(part) for part in schema.all_of]
        if schema.ref:
            referenced = self.flatten_schema(self.named_schemas.get(schema.ref))
            parts.append(replace(referenced, ref=schema.ref))
        if schema.any_of:
            parts.append(_build_union([self.flatten_schema(part) for part in schema.any_of]))
        return reduce(_intersect_schemas, [*parts, replace(schema, ref="", all_of=[], any_of=[])])


def _intersect_schemas(first: TypeSchema, second: TypeSchema) -> TypeSchema:
    """Combine two flattened schemas as `allOf` does. In a conflict, `second` usually wins."""
    fields = first.fields | second.fields
    for name in first.fields.keys() & second.fields.keys():
        fields[name] = TypeSchema(all_of=[first.fields[name], second.fields[name]])
    if second.fields or second.required:
        ref = "" if first.fields or first.required else second.ref
    else:
        ref = first.ref or second.ref
    type_names = {first.type, second.type} - {""}
    if len(type_names) > 1 and type_names != {"integer", "number"}:
        # The type of `first` wins, and the values of `second` are not valid for it.
        second = replace(second, enum=[], minimum=None, maximum=None, default=None, example=None)
    elif first.type == "integer":
        second = replace(second, enum=[value for value in second.enum if value == int(value)])
    return TypeSchema(
        type=first.type or second.type,
        ref=ref,
        format=second.format or first.format,
        enum=second.enum or first.enum,
        minimum=first.minimum if second.minimum is None else second.minimum,
        maximum=first.maximum if second.maximum is None else second.maximum,
        nullable=first.nullable or second.nullable,
        read_only=first.read_only or second.read_only,
        help=second.help or first.help,
        items=second.items or first.items,
        values=second.values or first.values,
        required=sorted({*first.required, *second.required}),
        any_of=[] if first.type or second.type else first.any_of or second.any_of,
        fields=dict(sorted(fields.items())),
        discriminator=second.discriminator or first.discriminator,
        default=first.default if second.default is None else second.default,
        example=first.example if second.example is None else second.example,
    )


def _build_union(alternatives: list[TypeSchema]) -> TypeSchema:
    """Combine flattened `alternatives` as `anyOf` does, leaving one alternative for each type."""
    by_type: dict[str, list[TypeSchema]] = {}
    for alternative in alternatives:
        for schema in alternative.any_of or [alternative]:
            by_type.setdefault(schema.type, []).append(schema)
    if "number" in by_type:
        by_type["number"] += by_type.pop("integer", [])
    merged = [_merge_alternatives(type_name, by_type[type_name]) for type_name in sorted(by_type)]
    nullable = any(alternative.nullable for alternative in alternatives)
    if len(merged) == 1:
        return replace(merged[0], nullable=nullable)
    fields = next((schema.fields for schema in merged if schema.fields), {})
    return TypeSchema(any_of=merged, fields=fields, nullable=nullable)


def _merge_alternatives(type_name: str, schemas: list[TypeSchema]) -> TypeSchema:
    """Return one schema of `type_name` that accepts every value that any of `schemas` accepts."""
    if len(schemas) == 1:
        return schemas[0]
    schemas_by_field: dict[str, list[TypeSchema]] = {}
    for schema in schemas:
        for name, field_schema in schema.fields.items():
            schemas_by_field.setdefault(name, []).append(field_schema)
    enums = [schema.enum for schema in schemas]
    is_open = type_name == "object" and not all(schema.is_closed for schema in schemas)
    return TypeSchema(
        type=type_name,
        enum=list(dict.fromkeys(value for enum in enums for value in enum)) if all(enums) else [],
        read_only=all(schema.read_only for schema in schemas),
        help=next((schema.help for schema in schemas if schema.help), ""),
        items=TypeSchema(any_of=[schema.items or ANY_SCHEMA for schema in schemas])
        if type_name == "array"
        else None,
        values=ANY_SCHEMA if is_open else None,
        required=sorted(set.intersection(*(set(schema.required) for schema in schemas))),
        fields={
            name: alternatives[0] if len(alternatives) == 1 else TypeSchema(any_of=alternatives)
            for name, alternatives in sorted(schemas_by_field.items())
        },
    )
