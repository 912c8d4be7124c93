"""Converts schemas to Python type annotations, and collects the types that they refer to.

Users import the generated names, which depend on the order in which they are assigned: by depth,
and the subtypes of unions last.
"""

from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass, replace

from toil_generator.api.schemas import TypeSchema, TypeTable
from toil_generator.api.unions import ObjectUnion, find_object_union
from toil_generator.compiler.python_names import to_class_name
from toil_generator.render.definitions import TypedDictDefinition, mark_aliases
from toil_generator.render.literals import render_literal
from toil_generator.render.type_names import StructureIndex, shorten_reference
from toil_generator.text import make_unique_name

_SCALAR_ANNOTATIONS = {"string": "str", "integer": "int", "number": "float", "boolean": "bool"}
# Above this depth, every occurrence of a merged object has its own class name, and so does a union
# with its alternatives merged. Deeper objects with the same structure share one class.
_STABLE_NAME_DEPTH = 3
_MAX_CONTAINER_NESTING = 4
_MAX_INLINE_LITERAL_COUNT = 40  # A larger enum is defined once, under an alias.
# The names that `models.py` imports, and those that ruff finds ambiguous.
_RESERVED_CLASS_NAMES = ("Any", "Literal", "Required", "TypedDict", "Upload", "I", "O")


@dataclass(frozen=True)
class AnnotationContext:
    """Describes where a schema occurs.

    fallback_name: the basis of the class name for an object schema that has no name.
    accepts_files: whether binary strings are annotated as `Upload`.
    depth: the number of fields between the function's signature and the schema.
    optional_fields: required fields that the caller can omit, because paging sets them.
    """

    types: TypeTable
    fallback_name: str
    accepts_files: bool = False
    depth: int = 0
    optional_fields: frozenset[str] = frozenset()

    def build_key(self, identity: Hashable) -> Hashable:
        """Return the key of the type that is generated for the schema `identity` here."""
        return self.types, identity, self.accepts_files, self.optional_fields

    def qualify_name(self, name: str) -> str:
        """Return how the type `name` is written here: a signature is outside `models.py`."""
        return name if self.depth else f"models.{name}"


class AnnotationBuilder:
    """Builds the annotations of one client package.

    Call `build_annotation` for every function signature first, and then `build_definitions`.
    After that, `type_aliases` maps the name of each union and large enum to its annotation.
    """

    def __init__(self) -> None:
        self.type_aliases: dict[str, str] = {}
        self._names: dict[Hashable, str] = {}
        self._structures = StructureIndex()
        self._used_names = set(_RESERVED_CLASS_NAMES)
        self._schema_class_names: dict[TypeTable, set[str]] = {}
        self._pending: deque[tuple[TypedDictDefinition, TypeSchema, AnnotationContext]] = deque()
        self._pending_unions: deque[tuple[str, ObjectUnion, AnnotationContext]] = deque()

    def build_annotation(
        self, schema: TypeSchema | None, context: AnnotationContext, nesting: int = 0
    ) -> str:
        """Return the annotation for `schema` in `context`, inside `nesting` lists and dicts."""
        flat = context.types.flatten_schema(schema)
        if nesting > _MAX_CONTAINER_NESTING or not (flat.type or flat.any_of):
            return "Any"
        members = [
            self._annotate_object(schema, alternative, context)
            if alternative.type == "object" and alternative.fields
            else self._annotate_other_type(alternative, context, nesting)
            for alternative in flat.any_of or [flat]
        ]
        if flat.nullable:
            members.append("None")
        return "Any" if "Any" in members else " | ".join(members)

    def build_definitions(self) -> list[TypedDictDefinition]:
        """Return every TypedDict that the annotations refer to, directly or not, sorted by name."""
        definitions = []
        while self._pending or self._pending_unions:
            if self._pending:
                definitions.append(self._define_class(*self._pending.popleft()))
            else:
                self._define_union(*self._pending_unions.popleft())
        mark_aliases(definitions)
        return sorted(definitions, key=lambda definition: definition.name)

    def _define_class(
        self, definition: TypedDictDefinition, flat: TypeSchema, context: AnnotationContext
    ) -> TypedDictDefinition:
        for name, schema in flat.fields.items():
            field_context = AnnotationContext(
                context.types, f"{definition.name} {name}", context.accepts_files, context.depth + 1
            )
            annotation = self.build_annotation(schema, field_context)
            flat_field = context.types.flatten_schema(schema)
            is_required = name in flat.required and name not in context.optional_fields
            if is_required and not flat_field.read_only:
                annotation = f"Required[{annotation}]"
            definition.fields[name] = annotation
            if flat_field.help:
                definition.field_help[name] = flat_field.help
        return definition

    def _define_union(self, name: str, union: ObjectUnion, context: AnnotationContext) -> None:
        members = []
        for subtype in union.subtypes:
            structure = self._structures.get_key(subtype.schema) or subtype
            declared_tag = subtype.schema.fields.get(union.discriminator)
            is_narrow = (
                union.discriminator in subtype.schema.required
                and context.types.flatten_schema(declared_tag).enum == subtype.tags
            )
            key = context.build_key(structure if is_narrow else (structure, *subtype.tags))
            if key not in self._names:
                fallback_name = f"{context.fallback_name} {subtype.tags[0]}"
                self._names[key] = self._add_class(
                    shorten_reference(subtype.name) or fallback_name,
                    union.narrow_discriminator(subtype),
                    replace(context, depth=_STABLE_NAME_DEPTH),
                )
            members.append(self._names[key])
        self.type_aliases[name] = " | ".join(dict.fromkeys(members))

    def _annotate_other_type(
        self, flat: TypeSchema, context: AnnotationContext, nesting: int
    ) -> str:
        if flat.type == "array":
            return f"list[{self.build_annotation(flat.items, context, nesting + 1)}]"
        if flat.type == "object":
            return f"dict[str, {self.build_annotation(flat.values, context, nesting + 1)}]"
        if flat.format == "binary" and context.accepts_files:
            return "Upload"
        if not flat.enum or flat.type == "number":
            return _SCALAR_ANNOTATIONS.get(flat.type, "Any")
        literal = f"Literal[{', '.join(map(render_literal, flat.enum))}]"
        if len(flat.enum) <= _MAX_INLINE_LITERAL_COUNT:
            return literal
        if literal not in self._names:
            self._names[literal] = self._reserve_alias(flat, "Enum", context)
            self.type_aliases[self._names[literal]] = literal
        return context.qualify_name(self._names[literal])

    def _annotate_object(
        self, schema: TypeSchema | None, flat: TypeSchema, context: AnnotationContext
    ) -> str:
        """Return the class or the union for `flat`, which is the object type of `schema`."""
        if context.depth >= _STABLE_NAME_DEPTH and self._structures.get_key(flat) is None:
            return "dict[str, Any]"
        union = find_object_union(context.types, schema)
        if union is None or not union.discriminator:
            return context.qualify_name(self._get_class_name(flat, context))
        if context.depth < _STABLE_NAME_DEPTH:
            self._get_class_name(flat, context)
        subtypes = (
            (self._structures.get_key(subtype.schema) or subtype, *subtype.tags)
            for subtype in union.subtypes
        )
        key = context.build_key(frozenset(subtypes))
        if key not in self._names:
            self._names[key] = self._reserve_alias(flat, "Union", context)
            base_name = shorten_reference(flat.ref) or context.fallback_name
            self._pending_unions.append(
                (self._names[key], union, replace(context, fallback_name=base_name))
            )
        return context.qualify_name(self._names[key])

    def _get_class_name(self, flat: TypeSchema, context: AnnotationContext) -> str:
        key = context.build_key(flat.ref or tuple(flat.fields.items()))
        if key not in self._names:
            structure_key = context.build_key(self._structures.get_key(flat))
            if context.depth >= _STABLE_NAME_DEPTH and structure_key in self._names:
                return self._names[structure_key]
            base_name = shorten_reference(flat.ref) or context.fallback_name
            self._names[key] = self._add_class(base_name, flat, context)
            self._names.setdefault(structure_key, self._names[key])
        return self._names[key]

    def _add_class(self, base_name: str, flat: TypeSchema, context: AnnotationContext) -> str:
        name = make_unique_name(to_class_name(base_name), self._used_names)
        self._used_names.add(name)
        # The help of a reference describes the field that has it, and not the class.
        described = context.types.flatten_schema(context.types.named_schemas.get(flat.ref, flat))
        self._pending.append((TypedDictDefinition(name, described.help), flat, context))
        return name

    def _reserve_alias(self, flat: TypeSchema, suffix: str, context: AnnotationContext) -> str:
        """Return a name for `flat` that ends in `suffix`, and that no named schema can need."""
        types = context.types
        if types not in self._schema_class_names:
            names = map(shorten_reference, types.named_schemas)
            self._schema_class_names[types] = set(map(to_class_name, names))
        base_name = to_class_name(shorten_reference(flat.ref) or context.fallback_name) + suffix
        if base_name in self._schema_class_names[types]:
            base_name += "Type"
        name = make_unique_name(base_name, self._used_names)
        self._used_names.add(name)
        return name
