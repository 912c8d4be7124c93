"""Expands a schema to its alternatives, each with all the keywords that apply to it.

`TypeTable.flatten_schema` merges the alternatives of a union, which hides a change to one of them.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from toil._internal.json_codec import to_text
from toil_generator.api.schemas import SCALAR_TYPES, TypeSchema, TypeTable

# Schemas that all apply to one value, as in `allOf`. An empty tuple accepts any value.
Conjunction = tuple[TypeSchema, ...]

# An `allOf` of several unions has exponentially many combinations.
_MAX_COMBINATIONS = 256


class _Branch(NamedTuple):
    """One choice in every union. The `ref`, `all_of` and `any_of` of `parts` are expanded."""

    parts: Conjunction = ()
    name: str = ""


@dataclass(eq=False, slots=True)
class Alternative:
    """A schema without unions: the intersection of the keywords of `parts`.

    `name` is the name of its schema in the document, if it has one. `enum` is keyed by the text of
    each value, because a vendor may quote a number in one version and not in the next.
    """

    parts: Conjunction
    name: str
    type: str
    enum: dict[str, Any]

    @property
    def fields(self) -> dict[str, Conjunction]:
        """The schemas of each field."""
        fields: dict[str, Conjunction] = {}
        for part in self.parts:
            for name, schema in part.fields.items():
                fields[name] = (*fields.get(name, ()), schema)
        return fields

    @property
    def items(self) -> Conjunction:
        """The schemas of an array's items."""
        return tuple(part.items for part in self.parts if part.items)

    @property
    def values(self) -> Conjunction:
        """The schemas of an object's additional properties."""
        return tuple(part.values for part in self.parts if part.values)

    @property
    def required(self) -> set[str]:
        """The names of the required fields."""
        return {name for part in self.parts for name in part.required}

    @property
    def default(self) -> Any:
        """The outermost default, or None."""
        defaults = (part.default for part in reversed(self.parts))
        return next((default for default in defaults if default is not None), None)

    def list_values(self, keyword: str) -> list[Any]:
        """Return the value of the JSON Schema `keyword` in each part that has it."""
        values = [part.constraints.get(keyword) for part in self.parts]
        if keyword in ("minimum", "maximum", "format"):
            values += [getattr(part, keyword) for part in self.parts]
        return [value for value in values if value not in (None, "")]


class SchemaExpander:
    """Expands schemas whose references are resolved in `types`."""

    def __init__(self, types: TypeTable) -> None:
        self._named_schemas = types.named_schemas
        self._branches_by_name: dict[str, list[_Branch]] = {}
        self._alternatives: dict[Conjunction, list[Alternative]] = {}

    def list_alternatives(self, schemas: Conjunction) -> list[Alternative]:
        """Return the alternatives of a value that is valid against all of `schemas`."""
        if schemas not in self._alternatives:
            branches = _intersect_unions(self._expand_schema(schema, None) for schema in schemas)
            # Keep contradictory branches only if the document leaves no other.
            branches = [branch for branch in branches if len(_list_types(branch)) < 2] or branches
            self._alternatives[schemas] = _merge_enums(map(_build_alternative, branches))
        return self._alternatives[schemas]

    def _expand_schema(
        self, schema: TypeSchema, visited: dict[str, list[_Branch]] | None
    ) -> list[_Branch]:
        unions = [self._expand_schema(part, visited) for part in schema.all_of]
        if schema.ref:
            unions.append(self._expand_reference(schema.ref, visited))
        if schema.any_of:
            options = (self._expand_schema(option, visited) for option in schema.any_of)
            unions.append(list(dict.fromkeys(branch for option in options for branch in option)))
        if _has_keywords(schema):
            unions.append([_Branch((schema,))])
        return _intersect_unions(unions)

    def _expand_reference(
        self, name: str, visited: dict[str, list[_Branch]] | None
    ) -> list[_Branch]:
        """Expand the schema `name`. `visited` is None unless a reference is being expanded."""
        if visited is None:
            # Only outermost results are cached, because those inside a cycle depend on its start.
            if name not in self._branches_by_name:
                self._branches_by_name[name] = self._expand_reference(name, {})
            return self._branches_by_name[name]
        if name not in visited:
            visited[name] = [_Branch()]  # Ends the recursion of a schema composed of itself.
            branches = self._expand_schema(self._named_schemas[name], visited)
            visited[name] = [branches[0]._replace(name=name)] if len(branches) == 1 else branches
        return visited[name]


def _has_keywords(schema: TypeSchema) -> bool:
    """Return whether `schema` specifies anything apart from references and descriptions."""
    return schema.default is not None or any(
        (
            *(schema.type, schema.format, schema.enum, schema.required, schema.items),
            *(schema.nullable, schema.read_only, schema.constraints, schema.discriminator),
        )
    )


def _intersect_unions(unions: Iterable[list[_Branch]]) -> list[_Branch]:
    """Return every combination of one branch from each of `unions`."""
    branches = [_Branch()]
    for union in unions:
        if min(len(branches), len(union)) > 1 and len(branches) * len(union) > _MAX_COMBINATIONS:
            branches = [*branches, *union]  # Each branch is still compared, but on its own.
            continue
        branches = [
            _Branch(
                tuple(dict.fromkeys(first.parts + second.parts)),
                second.name if len(union) > 1 else first.name or second.name,
            )
            for first in branches
            for second in union
        ]
    return branches


def _list_types(branch: _Branch) -> list[str]:
    """Return the distinct types of the parts of `branch`, of which a valid one has at most one."""
    types = list(dict.fromkeys(part.type for part in branch.parts if part.type))
    return [name for name in types if name != "number" or "integer" not in types]


def _build_alternative(branch: _Branch) -> Alternative:
    type_name = next(iter(_list_types(branch)), "")
    enum: dict[str, Any] = {}
    for part in branch.parts:
        scalar_values = [] if type_name in ("array", "object") else part.enum
        values = {
            to_text(value): value for value in scalar_values or part.constraints.get("enum", [])
        }
        enum = {text: value for text, value in enum.items() if text in values} or enum or values
    return Alternative(branch.parts, branch.name, type_name, enum)


def _merge_enums(alternatives: Iterable[Alternative]) -> list[Alternative]:
    """Merge the scalar enums of each type, because a union of constants is one enum."""
    merged: list[Alternative] = []
    enums_by_type: dict[str, Alternative] = {}
    for alternative in alternatives:
        if not (alternative.enum and alternative.type in SCALAR_TYPES):
            merged.append(alternative)
        elif first := enums_by_type.get(alternative.type):
            first.enum |= alternative.enum
            first.parts += alternative.parts
        else:
            enums_by_type[alternative.type] = replace(alternative, name="")
    return [*merged, *enums_by_type.values()]
