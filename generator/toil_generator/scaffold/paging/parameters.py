"""Identifies an operation's paging parameters by their names, types and descriptions."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from toil._internal.row_search import normalize_key
from toil_generator.api.schemas import TypeSchema
from toil_generator.compiler.catalogue import CatalogueEntry
from toil_generator.scaffold.paging import vocabulary
from toil_generator.text import split_words

_NUMERIC_TYPES = ("integer", "number")
_MAX_DESCRIPTION_LENGTH = 1000
# A qualified name, such as `criteria.$top` or `query[limit]`.
_QUALIFIED_NAME_PATTERN = re.compile(r".+[.\[](?P<name>[^.\[\]]+)\]?")
# The object parameters and body fields that can contain the paging parameters.
_PARENT_NAMES = frozenset(
    "page paging pagination options cursor pagerequest pageinfo query params pageable".split()
)
# A number with one of these words in its name selects rows, and does not page them.
_FILTER_WORDS = frozenset(
    "id ids year month day days hour time timestamp date version status type state depth".split()
)


@dataclass(eq=False)
class RequestField:
    """A parameter or body field that may control paging.

    location: `query` or `body`, followed by a dot and the name of its parent object if it has one.
    keys: the normalized forms of `name`, with and without its qualifier.
    """

    location: str
    name: str
    keys: tuple[str, ...]
    schema: TypeSchema
    description: str
    required: bool

    @property
    def is_number(self) -> bool:
        """Whether the document types the value as a number."""
        return _has_type(self.schema, _NUMERIC_TYPES)

    @property
    def is_string(self) -> bool:
        """Whether the value can be any string, as opposed to a number, an enum or a date."""
        is_open = not (self.schema.enum or self.schema.format.startswith("date"))
        return is_open and not self.is_number and _has_type(self.schema, ("string", ""))

    @property
    def has_numeric_sample(self) -> bool:
        """Whether the default or the example is a small number."""
        samples = map(str, (self.schema.default, self.schema.example))
        return any(sample.isdecimal() and len(sample) < 5 for sample in samples)


def _has_type(schema: TypeSchema, type_names: tuple[str, ...]) -> bool:
    return any(option.type in type_names for option in schema.any_of or [schema])


class PagingParameters:
    """The `fields` of one location, by role. A role that no field has is None.

    cursor: takes a token from the previous response.
    after: takes such a token, or the id of the last row.
    """

    def __init__(self, fields: list[RequestField]) -> None:
        self.fields = fields
        self._strings = [field for field in fields if field.is_string]
        self._numbers = [field for field in fields if field.is_number]
        self.size = self._find_size()
        self.offset = self._find_offset()
        self.page = self._find_page()
        if self.offset and not self.page and _is_described_as_page(self.offset):
            self.offset, self.page = None, self.offset
        self.after = self._find_after()
        self.cursor = self._find_cursor()

    @property
    def positions(self) -> list[RequestField]:
        """The fields that can select a page."""
        return list(filter(None, (self.cursor, self.after, self.offset, self.page)))

    def find_field(self, names: Iterable[str]) -> RequestField | None:
        """Return the field with the earliest of `names`."""
        return _find_by_name(self.fields, names)

    def find_hint(self) -> RequestField | None:
        """Return a field which suggests that a response may be only part of a list."""
        described = (
            field
            for field in self._strings + self._numbers
            if vocabulary.PAGING_PATTERN.search(" ".join(split_words(field.name)))
            or vocabulary.CURSOR_PATTERN.search(field.schema.help)
        )
        names = vocabulary.HINT_PARAMETERS + vocabulary.CURSOR_PARAMETERS
        candidates = (*self.positions, self.size, self.find_field(names), *described)
        return next(filter(None, candidates), None)

    def find_unexplained_number(self) -> RequestField | None:
        """Return a numeric field that is not known to be a filter, and so may page the list."""
        return next(
            (
                field
                for field in self._numbers
                if not field.schema.enum and _FILTER_WORDS.isdisjoint(split_words(field.name))
                if not field.schema.help or vocabulary.QUANTITY_PATTERN.search(field.schema.help)
            ),
            None,
        )

    def _find_size(self) -> RequestField | None:
        # Some documents type every parameter as a string.
        sizes = [field for field in self.fields if field.is_number or field.schema.type == "string"]
        numbers = [field for field in sizes if field.is_number or field.has_numeric_sample]
        # `first` is a size beside a cursor, and an offset beside another size.
        weak_fields = [
            field for field in numbers if not vocabulary.OFFSET_PATTERN.search(field.schema.help)
        ]
        described_fields = [
            field for field in sizes if vocabulary.SIZE_PATTERN.search(field.schema.help)
        ]
        return (
            _find_by_name(sizes + self._strings, vocabulary.SIZE_PARAMETERS)
            or _find_by_name(weak_fields, vocabulary.WEAK_SIZE_PARAMETERS)
            or _find_by_description(weak_fields, vocabulary.SIZE_PATTERN)
            or _find_by_name(described_fields, vocabulary.WEAK_SIZE_PARAMETERS)
        )

    def _find_offset(self) -> RequestField | None:
        if offset := _find_by_name(self._numbers + self._strings, vocabulary.OFFSET_PARAMETERS):
            is_time = vocabulary.TIME_PATTERN.search(offset.schema.help)
            if not is_time or vocabulary.OFFSET_PATTERN.search(offset.schema.help):
                return offset
        numbers = [field for field in self._numbers if field is not self.size]
        if offset := _find_by_description(numbers, vocabulary.OFFSET_PATTERN):
            return offset
        offset = _find_by_name(numbers, vocabulary.WEAK_OFFSET_PARAMETERS)
        if not (offset and self.size) or vocabulary.TIME_PATTERN.search(offset.schema.help):
            return None
        range_end = _find_by_name(self._numbers, vocabulary.RANGE_END_PARAMETERS)
        return None if range_end or vocabulary.ID_PATTERN.search(offset.schema.help) else offset

    def _find_page(self) -> RequestField | None:
        fields = [field for field in self._numbers + self._strings if field is not self.size]
        numbers = [
            field
            for field in fields
            if (field.is_number or field.has_numeric_sample) and field is not self.offset
        ]
        return (
            _find_by_name(fields, vocabulary.PAGE_PARAMETERS)
            or _find_by_name(numbers if self.size else [], vocabulary.WEAK_PAGE_PARAMETERS)
            or _find_by_description(numbers if self.size else [], vocabulary.PAGE_PATTERN)
        )

    def _find_after(self) -> RequestField | None:
        candidates = [
            field
            for field in self._strings + self._numbers
            # A qualified name, such as `created.after`, filters by that attribute.
            if field.keys[0] in vocabulary.AFTER_PARAMETERS
            if vocabulary.TOKEN_PATTERN.search(field.schema.help)
            or vocabulary.ID_PATTERN.search(field.schema.help)
            or not vocabulary.TIME_PATTERN.search(field.schema.help)
        ]
        return _find_by_name(candidates, vocabulary.AFTER_PARAMETERS)

    def _find_cursor(self) -> RequestField | None:
        reserved = (self.size, self.offset, self.page, self.after)
        strings = [field for field in self._strings if field not in reserved]
        forward_fields = [
            field for field in strings if not vocabulary.BACKWARD_PATTERN.search(field.name)
        ]
        return (
            _find_by_name(strings, vocabulary.CURSOR_PARAMETERS)
            or _find_by_name(self._numbers, ["cursor", "marker"])
            or _find_by_description([] if self.after else forward_fields, vocabulary.CURSOR_PATTERN)
        )


def _is_described_as_page(field: RequestField) -> bool:
    return bool(
        vocabulary.PAGE_PATTERN.search(field.schema.help)
        and not vocabulary.OFFSET_PATTERN.search(field.schema.help)
    )


def _find_by_name(fields: list[RequestField], names: Iterable[str]) -> RequestField | None:
    fields_by_key = {key: field for field in reversed(fields) for key in field.keys}
    # An exact name takes precedence over the last part of a qualified one.
    fields_by_key |= {field.keys[0]: field for field in fields}
    return next(filter(None, map(fields_by_key.get, names)), None)


def _find_by_description(
    fields: list[RequestField], pattern: re.Pattern[str]
) -> RequestField | None:
    """Return the only one of `fields` whose first sentence matches `pattern`."""
    matches = [field for field in fields if pattern.search(field.schema.help)]
    return matches[0] if len(matches) == 1 else None


def find_paging_parameters(entry: CatalogueEntry) -> PagingParameters:
    """Return the parameters of the location in `entry` that has the most paging roles."""
    fields_by_location: dict[str, list[RequestField]] = {}
    for field in _iter_request_fields(entry):
        fields_by_location.setdefault(field.location, []).append(field)
    candidates = list(map(PagingParameters, fields_by_location.values() or [[]]))
    if len(candidates) == 1:
        return candidates[0]
    return max(
        candidates,
        key=lambda candidate: (
            bool(candidate.positions),
            bool(candidate.size),
            bool(candidate.find_hint()),
        ),
    )


def _iter_request_fields(entry: CatalogueEntry) -> Iterator[RequestField]:
    """Yield the body fields of `entry` and then its query parameters, so that the body wins."""
    types, body = entry.types, entry.operation.body
    fields: list[RequestField] = []
    if body and entry.operation.method != "GET":
        fields += _build_object_fields(entry, "body", body.schema)
    for parameter in entry.get_parameters("query"):
        schema = types.flatten_schema(parameter.schema)
        fields.append(
            _build_field("query", parameter.name, schema, parameter.required, parameter.description)
        )
    yield from fields
    for field in fields:
        if field.keys[0] in _PARENT_NAMES:
            yield from _build_object_fields(entry, f"{field.location}.{field.name}", field.schema)


def _build_object_fields(
    entry: CatalogueEntry, location: str, schema: TypeSchema
) -> list[RequestField]:
    required_names = entry.types.flatten_schema(schema).required
    return [
        _build_field(location, name, field_schema, name in required_names, "")
        for name, field_schema in entry.types.get_writable_fields(schema).items()
    ]


def _build_field(
    location: str, name: str, schema: TypeSchema, required: bool, description: str
) -> RequestField:
    keys = [normalize_key(name)]
    if match := _QUALIFIED_NAME_PATTERN.fullmatch(name):
        keys.append(normalize_key(match["name"]))
    elif keys[0] == "number" and "." in location:
        keys.append("page")
    description = description[:_MAX_DESCRIPTION_LENGTH] or schema.help
    return RequestField(location, name, tuple(keys), schema, description, required)
