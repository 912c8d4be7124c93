"""Infers where the rows are in a list operation's response."""

import re
from dataclasses import dataclass

from toil._internal.row_search import NON_ROW_FIELDS, ROW_FIELDS, normalize_key
from toil_generator.api.schemas import ANY_SCHEMA, TypeSchema
from toil_generator.compiler.catalogue import CatalogueEntry
from toil_generator.scaffold.paging import vocabulary
from toil_generator.scaffold.paging.responses import ResponseField, ResponseOutline
from toil_generator.scaffold.vocabulary import ALL_VERBS, is_plural, to_singular
from toil_generator.text import split_words

_EXTENSION_PATTERN = re.compile(r"\.(json|\{\w+\})$")
_MIN_ROW_FIELDS = 5
_LIST_WORDS = ALL_VERBS | {"all", "filter", "paginate"}


@dataclass
class InferredRows:
    """The rows at `path`, which `expression` selects. Both are empty for a bare array."""

    expression: str = ""
    path: tuple[str, ...] = ()
    row_schema: TypeSchema = ANY_SCHEMA


def infer_complete_rows(entry: CatalogueEntry, response: ResponseOutline) -> InferredRows | None:
    """Return the rows of `entry` if its `response` contains no other data, which would be lost."""
    if response.is_array:
        return InferredRows()
    resource = _get_resource_words(entry)
    data_fields = [
        field
        for field in response.fields
        if len(field.path) == 1 and field.is_documented
        if _is_named_after(field, resource) or field.keys[0] not in NON_ROW_FIELDS
        if field.schema.type == "array" or field.keys[0] not in vocabulary.METADATA_FIELDS
    ]
    # Beside other lists, `messages` are the service's remarks.
    if len(data_fields) > 1:
        data_fields = [
            field
            for field in data_fields
            if field.keys[0] != "messages" or _is_named_after(field, resource)
        ]
    if len(data_fields) == 1 and data_fields[0].schema.type == "array":
        return _build_rows(entry, data_fields[0], response)
    return None


def infer_paged_rows(
    entry: CatalogueEntry, response: ResponseOutline, has_page_size: bool
) -> InferredRows | None:
    """Return the rows in the `response` of `entry`, which is known to be paged.

    `has_page_size` says whether the operation has parameters for both a position and a size.
    """
    if response.is_array:
        return InferredRows(row_schema=entry.types.flatten_schema(response.schema.items))
    resource = _get_resource_words(entry)
    arrays = [
        field
        for field in response.fields
        if field.schema.type == "array"
        if _is_named_after(field, resource)
        or not (NON_ROW_FIELDS | vocabulary.METADATA_CONTAINERS).intersection(field.keys)
    ]
    is_wrapper = "id" not in response.schema.fields and (
        len(response.schema.fields) <= 2 or any(map(_is_page_metadata, response.fields))
    )
    # The lists of a single resource are its attributes, unless the path names one.
    candidates = [
        field
        for field in arrays
        if is_wrapper
        or (len(field.path) == 1 and (_is_named_after(field, resource) or _is_conventional(field)))
    ]
    if selected := _select_rows_field(entry, candidates, resource):
        return _build_rows(entry, selected, response)
    # Documents that are generated from code often describe only one row, or nothing.
    summary_words = split_words(entry.operation.summary)
    is_collection = is_plural(resource) or is_plural(summary_words[1:2]) or "all" in summary_words
    is_row = not is_wrapper and (is_collection or not arrays)
    is_undescribed = not arrays and not (response.schema.is_closed and not response.schema.fields)
    is_item = entry.path.rstrip("/").endswith("}") and response.schema.fields
    if has_page_size and not (candidates or is_item) and (is_row or is_undescribed):
        return InferredRows(_format_row_search(resource))
    return None


def _is_page_metadata(field: ResponseField) -> bool:
    return len(field.path) == 1 and (
        field.keys[0] in vocabulary.METADATA_FIELDS or field.keys[0].startswith(("total", "next"))
    )


def _is_conventional(field: ResponseField) -> bool:
    return field.keys[-1] in ROW_FIELDS


def _select_rows_field(
    entry: CatalogueEntry, arrays: list[ResponseField], resource: tuple[str, ...]
) -> ResponseField | None:
    """Return the one of `arrays` that has the rows, or None if several are equally likely."""

    def get_rank(field: ResponseField) -> tuple[int, ...]:
        item = entry.types.flatten_schema(field.schema.items)
        # Beside other lists, small `messages` are the service's remarks.
        is_remark = field.keys[-1] == "messages" and len(item.fields) < _MIN_ROW_FIELDS
        return (
            field.is_documented,
            -len(field.path) if not _is_conventional(field) else -max(1, len(field.path) - 1),
            _is_named_after(field, resource),
            _is_conventional(field) and len(field.path) == 1,
            _is_conventional(field),
            item.type == "object" and not is_remark,
            not is_remark,
        )

    ranked = sorted(arrays, key=get_rank, reverse=True)
    is_tied = len(ranked) > 1 and get_rank(ranked[0]) == get_rank(ranked[1])
    if is_tied and all(_is_conventional(field) and len(field.path) == 1 for field in ranked[:2]):
        return min(ranked[:2], key=lambda field: ROW_FIELDS.index(field.keys[-1]))
    return ranked[0] if ranked and not is_tied else None


def _build_rows(
    entry: CatalogueEntry, field: ResponseField, response: ResponseOutline
) -> InferredRows | None:
    expression = field.expression
    if not field.is_documented and response.schema.fields:
        # The build would reject an expression that contradicts the schema.
        if len(field.path) > 1:
            return None
        expression = _format_row_search(split_words(field.path[0]))
    return InferredRows(expression, field.path, entry.types.flatten_schema(field.schema.items))


def _format_row_search(words: tuple[str, ...]) -> str:
    """Return an expression that finds the rows at run time, preferably under the key `words`."""
    key = "_".join(words)
    if not key:
        return "find_rows(@)"
    return f"find_rows(@, '{key}')" if is_plural(words) else f"find_rows(@, '{key}s')"


def _get_resource_words(entry: CatalogueEntry) -> tuple[str, ...]:
    """Return the last noun phrase in the path of `entry`, as `boats` in `/boats/search.json`."""
    for segment in reversed(re.split(r"[/.:]", _EXTENSION_PATTERN.sub("", entry.path))):
        words = () if "{" in segment else split_words(segment)
        if words := tuple(word for word in words if word not in _LIST_WORDS):
            return words
    return ()


def _is_named_after(field: ResponseField, resource: tuple[str, ...]) -> bool:
    return to_singular(field.keys[-1]) == to_singular(normalize_key("".join(resource)))
