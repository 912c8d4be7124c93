"""Finds the alternatives of a union, which `TypeTable.flatten_schema` merges into one object."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from toil_generator.api.schemas import TypeSchema, TypeTable


@dataclass(eq=False)
class Subtype:
    """One alternative of an `ObjectUnion`.

    name: the name of its schema, or an empty string if it has none.
    schema: its flattened schema, including the fields that all alternatives share.
    tags: the values of the discriminator that select it.
    """

    name: str
    schema: TypeSchema
    tags: list[Any] = field(default_factory=list)


@dataclass(eq=False)
class ObjectUnion:
    """An object that is one of `subtypes`, as selected by the field `discriminator` if any."""

    subtypes: list[Subtype]
    discriminator: str = ""

    def narrow_discriminator(self, subtype: Subtype) -> TypeSchema:
        """Return the schema of `subtype`, whose discriminator accepts only its tags."""
        if not self.discriminator:
            return subtype.schema
        type_name = "string" if isinstance(subtype.tags[0], str) else "integer"
        tag_schema = TypeSchema(type_name, enum=subtype.tags)
        return replace(
            subtype.schema,
            fields=subtype.schema.fields | {self.discriminator: tag_schema},
            required=sorted({*subtype.schema.required, self.discriminator}),
        )


@lru_cache(maxsize=4096)
def find_object_union(types: TypeTable, schema: TypeSchema | None) -> ObjectUnion | None:
    """Return the object alternatives of `schema` in `types`, or None if it has fewer than two.

    They are those of a `oneOf` or `anyOf`, or the schemas that extend one with a discriminator.
    """
    match = _find_union_schema(types, schema, set()) if schema else None
    # Only a named schema can be extended. An unnamed one has merely inherited its discriminator.
    if match is None or not (match.schema.any_of or match.path):
        return None
    subtypes = [
        Subtype(alternative.ref, types.flatten_schema(match.combine_with_shared(alternative)))
        for alternative in _list_alternatives(types, match)
    ]
    if len(subtypes) < 2:
        return None
    return ObjectUnion(subtypes, _assign_tags(types, match.schema, subtypes))


def collect_subtype_fields(types: TypeTable, schema: TypeSchema | None) -> dict[str, TypeSchema]:
    """Return the writable fields that only some subtypes of `schema` in `types` have.

    The help of each field names the values of the discriminator with which it is valid.
    """
    union = find_object_union(types, schema)
    if union is None or not union.discriminator:
        return {}
    base_fields = types.flatten_schema(schema).fields
    schemas_by_name: dict[str, list[TypeSchema]] = {}
    for subtype in union.subtypes:
        for name in types.get_writable_fields(subtype.schema):
            if name not in base_fields:
                schemas_by_name.setdefault(name, []).append(subtype.schema.fields[name])
    fields = {}
    for name, schemas in sorted(schemas_by_name.items()):
        flat = types.flatten_schema(TypeSchema(any_of=schemas))
        tags = " or ".join(map(str, list_field_tags(union, name)))
        fields[name] = replace(flat, help=f"For {union.discriminator} {tags}. {flat.help}".strip())
    return fields


def list_field_tags(union: ObjectUnion, field_name: str) -> list[Any]:
    """Return the tags of the subtypes of `union` that have the field `field_name`."""
    subtypes = (subtype for subtype in union.subtypes if field_name in subtype.schema.fields)
    return [tag for subtype in subtypes for tag in subtype.tags]


@dataclass
class _UnionMatch:
    """A `schema` with alternatives or subtypes, and how another schema is composed of it.

    path: the names of the schemas that lead to it, outermost first.
    shared_parts: the schemas that are combined with it, whose fields each alternative also has.
    """

    schema: TypeSchema
    path: list[str] = field(default_factory=list)
    shared_parts: list[TypeSchema] = field(default_factory=list)

    def combine_with_shared(self, alternative: TypeSchema) -> TypeSchema:
        if not self.shared_parts:
            return alternative
        return TypeSchema(all_of=[*self.shared_parts, alternative])


def _find_union_schema(
    types: TypeTable, schema: TypeSchema, seen: set[TypeSchema]
) -> _UnionMatch | None:
    if schema in seen:
        return None
    seen.add(schema)
    objects = [part for part in schema.any_of if _has_fields(types, part)]
    if len(objects) > 1:
        shared = replace(schema, any_of=[])
        return _UnionMatch(schema, shared_parts=[shared] if _has_fields(types, shared) else [])
    # A flattened schema has its parent's discriminator, so a `ref` takes precedence.
    if schema.discriminator and schema.discriminator.mapping and not (schema.ref or schema.any_of):
        return _UnionMatch(schema)
    parts = [*schema.all_of, *objects]
    referenced = types.named_schemas.get(schema.ref)
    if referenced:
        parts.append(referenced)
    for part in parts:
        if match := _find_union_schema(types, part, seen):
            others = [other for other in parts if other is not part]
            others.append(TypeSchema(fields=schema.fields, required=schema.required))
            match.shared_parts += [other for other in others if _has_fields(types, other)]
            match.path[:0] = [schema.ref] if part is referenced else []
            return match
    return None


def _has_fields(types: TypeTable, schema: TypeSchema) -> bool:
    return bool(types.flatten_schema(schema).fields)


def _list_alternatives(types: TypeTable, match: _UnionMatch) -> list[TypeSchema]:
    """Return the alternatives of `match`. If its path starts at a subtype, only those below it."""
    if match.schema.any_of:
        alternatives = _expand_alternatives(types, match.schema, set())
    else:
        mapping = match.schema.discriminator.mapping if match.schema.discriminator else {}
        names = dict.fromkeys(name for name in mapping.values() if name in types.named_schemas)
        alternatives = [TypeSchema(ref=name) for name in names]
        if not all(_is_derived(types, part, match.path[-1], set()) for part in alternatives):
            match.shared_parts.append(match.schema)
    subtype_names = {alternative.ref for alternative in alternatives}
    # The last name in the path is that of the union itself.
    ancestors = [name for name in match.path[:-1] if name in subtype_names]
    if not ancestors:
        return alternatives
    match.shared_parts = []  # The subtypes below the ancestor inherit its fields already.
    return [part for part in alternatives if _is_derived(types, part, ancestors[0], set())]


def _expand_alternatives(types: TypeTable, schema: TypeSchema, seen: set[str]) -> list[TypeSchema]:
    """Return the object alternatives of `schema`, with those of nested unions in their place."""
    alternatives = []
    for part in schema.any_of:
        if part.ref in seen:
            continue
        seen.update(filter(None, [part.ref]))
        target = types.named_schemas.get(part.ref, part)
        if target.any_of and not (target.fields or target.all_of or target.discriminator):
            alternatives += _expand_alternatives(types, target, seen)
        elif _has_fields(types, part):
            alternatives.append(part)
    return alternatives


def _is_derived(types: TypeTable, schema: TypeSchema, ancestor: str, seen: set[str]) -> bool:
    parts = list(schema.all_of)
    if schema.ref in types.named_schemas and schema.ref not in seen:
        seen.add(schema.ref)
        parts.append(types.named_schemas[schema.ref])
    return schema.ref == ancestor or any(_is_derived(types, part, ancestor, seen) for part in parts)


def _assign_tags(types: TypeTable, schema: TypeSchema, subtypes: list[Subtype]) -> str:
    """Set the tags of `subtypes`, and return their discriminator, or "" if there is none."""
    mapping = schema.discriminator.mapping if schema.discriminator else {}
    # Without a declared discriminator, any field whose enums are disjoint serves as one.
    names = [schema.discriminator.property_name] if schema.discriminator else []
    for name in names or subtypes[0].schema.fields:
        enums = [types.flatten_schema(subtype.schema.fields.get(name)).enum for subtype in subtypes]
        values = [value for enum in enums for value in enum]
        if all(enums) and len(set(values)) == len(values):
            tag_lists = enums
        elif schema.discriminator:
            tag_lists = [
                _select_tags(subtype.name, mapping, enum)
                for subtype, enum in zip(subtypes, enums, strict=True)
            ]
        else:
            continue
        if all(tag_lists):
            for subtype, tags in zip(subtypes, tag_lists, strict=True):
                subtype.tags = tags
            return name
    return ""


def _select_tags(schema_name: str, mapping: dict[str, str], enum: list[Any]) -> list[Any]:
    """Return the values that select `schema_name`, spelled as in the discriminator's `enum`."""
    tags = [value for value, name in mapping.items() if name == schema_name]
    tags = tags or list(filter(None, [schema_name.rpartition("/")[2]]))
    if not enum:
        return tags
    folded_tags = {tag.casefold() for tag in tags}
    return [value for value in enum if str(value).casefold() in folded_tags] or enum
