"""Lists the fields of an operation's response that may contain its rows or describe its page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from toil._internal.row_search import normalize_key
from toil_generator.api.schemas import TypeSchema
from toil_generator.compiler.catalogue import CatalogueEntry
from toil_generator.json_format import format_compact_json
from toil_generator.scaffold.paging import vocabulary

_MAX_DEPTH = 3
# A nested object with more fields than this is a resource, not a wrapper.
_MAX_WRAPPER_FIELDS = 16
_EXAMPLE_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number"}


@dataclass(eq=False)
class ResponseField:
    """The response field at `path`, whose normalized names are `keys`.

    `is_documented` is false if only the response's example has the field.
    """

    path: tuple[str, ...]
    keys: tuple[str, ...]
    schema: TypeSchema
    is_documented: bool = True

    @cached_property
    def names(self) -> tuple[str, str]:
        """The field's normalized name, alone and after that of its parent."""
        return self.keys[-1], "".join(self.keys[-2:])

    @property
    def expression(self) -> str:
        """The JMESPath expression that selects the field."""
        return ".".join(map(quote_key, self.path))

    def is_url(self) -> bool:
        """Return whether the field is documented as a URL."""
        schema = self.schema
        text = f"{self.expression} {schema.format} {schema.help} {schema.example}"
        return vocabulary.URL_PATTERN.search(text) is not None


def quote_key(name: str) -> str:
    """Return `name` as a JMESPath identifier."""
    return name if name.isascii() and name.isidentifier() else format_compact_json(name)


class ResponseOutline:
    """The response of `entry`: its `schema`, its `fields` outside arrays, and its `headers`."""

    def __init__(self, entry: CatalogueEntry) -> None:
        self._types = entry.types
        self.schema = self._types.flatten_schema(entry.operation.response_schema)
        # A quote in a header's name cannot be written in an expression.
        self.headers = [name for name in entry.operation.response_headers if "'" not in name]
        fields = {field.path: field for field in self._iter_fields(self.schema, (), ())}
        self.is_array = self.schema.type == "array"
        # The example of an array or of a single resource has no paging fields to add.
        if not self.is_array and "id" not in self.schema.fields:
            example = _convert_example(entry.operation.response_example, 0)
            for field in self._iter_fields(example, (), ()):
                field.is_documented = False
                fields.setdefault(field.path, field)
        self.fields = sorted(fields.values(), key=lambda field: len(field.path))

    def select_page_fields(self, rows_path: tuple[str, ...]) -> list[ResponseField]:
        """Return the fields that can describe the page whose rows are at `rows_path`.

        They are beside the rows or one of their parents, or in a container such as `meta` there.
        """

        def is_metadata(field: ResponseField) -> bool:
            return all(
                key in vocabulary.METADATA_CONTAINERS or field.path[:depth] == rows_path[:depth]
                for depth, key in enumerate(field.keys[:-1], 1)
            )

        return [field for field in self.fields if is_metadata(field)]

    def _iter_fields(
        self, parent: TypeSchema, path: tuple[str, ...], keys: tuple[str, ...]
    ) -> Iterator[ResponseField]:
        for name, schema in parent.fields.items():
            flat = self._types.flatten_schema(schema)
            field = ResponseField((*path, name), (*keys, normalize_key(name)), flat)
            yield field
            is_wrapper = len(flat.fields) <= _MAX_WRAPPER_FIELDS and "id" not in flat.fields
            if is_wrapper and len(field.path) < _MAX_DEPTH:
                yield from self._iter_fields(flat, field.path, field.keys)


def find_response_field(
    fields: list[ResponseField], names: Sequence[str], *type_names: str
) -> ResponseField | None:
    """Return the field with the earliest of `names` whose type is one of `type_names`.

    A name also matches a field together with its parent: `nextlink` matches `next.link`.
    """
    fields_by_name: dict[str, ResponseField] = {}
    expected_names = set(names)
    for field in fields:
        if expected_names.isdisjoint(field.names):
            continue
        options = field.schema.any_of or [field.schema]
        is_backward = any(key.startswith(("prev", "first", "self")) for key in field.keys[:-1])
        if not is_backward and any(option.type in type_names for option in options):
            for name in field.names:
                fields_by_name.setdefault(name, field)
    return next(filter(None, map(fields_by_name.get, names)), None)


def _convert_example(value: Any, depth: int) -> TypeSchema:
    """Return the schema of the example `value`, to the depth at which paging fields occur."""
    if depth > _MAX_DEPTH:
        return TypeSchema()
    if isinstance(value, dict):
        fields = {str(name): _convert_example(child, depth + 1) for name, child in value.items()}
        return TypeSchema("object", fields=fields)
    if isinstance(value, list):
        return TypeSchema("array", items=_convert_example(value[0] if value else None, depth + 1))
    return TypeSchema(_EXAMPLE_TYPES.get(type(value), ""), example=value)
