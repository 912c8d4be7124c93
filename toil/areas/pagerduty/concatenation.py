"""Joins several paginated lists into one, whose cursor resumes inside any of them."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from toil.extension import (
    InvalidInputError,
    PagedRows,
    Position,
    RowPage,
    Rows,
    ToilError,
    format_input_name,
    to_paged_rows,
)

_SEGMENT_KEY = "segment"


class Segment(NamedTuple):
    """One list of `rows`, whose pages pass through `filter_rows`.

    `handle_error` may suppress a failure, which then ends the segment.
    """

    rows: Rows[Any]
    filter_rows: Callable[[list[Any]], list[Any]] = list
    handle_error: Callable[[ToilError], None] | None = None


class ConcatenatedRows(PagedRows[Any]):
    """The rows of `segments`, in order. A cursor stores the key of its segment."""

    def __init__(self, segments: Mapping[int, Segment]) -> None:
        self._segments = segments

    def iter_pages(
        self, start: Position, get_row_limit: Callable[[], int | None]
    ) -> Iterator[RowPage]:
        """Yield the pages of the segment that `start` refers to, then those of the later ones."""
        keys, values = list(self._segments), dict(start.values)
        first_key = values.pop(_SEGMENT_KEY, keys[0])
        if first_key not in keys:
            raise InvalidInputError(
                f"This {format_input_name('cursor')} is not from this list.", "Omit it."
            )
        keys, position = keys[keys.index(first_key) :], start._replace(values=values)
        for key, next_key in zip(keys, [*keys[1:], None], strict=True):
            next_segment = None if next_key is None else _add_key(Position(), next_key)
            for page in self._read_segment(self._segments[key], position, get_row_limit):
                next_position = (
                    _add_key(page.next_position, key) if page.next_position else next_segment
                )
                yield RowPage(_add_key(page.position, key), page.rows, next_position)
            position = Position()

    def _read_segment(
        self, segment: Segment, start: Position, get_row_limit: Callable[[], int | None]
    ) -> Iterator[RowPage]:
        try:
            for page in to_paged_rows(segment.rows).iter_pages(start, get_row_limit):
                yield page._replace(rows=segment.filter_rows(page.rows))
        except ToilError as error:
            if segment.handle_error is None:
                raise
            segment.handle_error(error)
            yield RowPage(start, [])


def _add_key(position: Position, key: int) -> Position:
    return position._replace(values={**position.values, _SEGMENT_KEY: key})
