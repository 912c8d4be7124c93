"""Lists that are read one page at a time, and can be resumed at any row."""

from collections.abc import Callable, Iterator, Mapping
from copy import copy
from typing import Any, NamedTuple, TypeVar

from toil.runtime import Rows

T = TypeVar("T")
U = TypeVar("U")

RowTransform = Callable[[list[Any]], list[Any]]


class Position(NamedTuple):
    """The position of a row, which is `skip` rows into a page.

    `values` and `size` are the paging parameters that request the page, and `offset` is the number
    of rows before the page.
    """

    values: Mapping[str, Any] = {}
    size: int | None = None
    offset: int = 0
    skip: int = 0


class RowPage(NamedTuple):
    """The `rows` at `position`. The last page has no `next_position`; `total` can be unknown."""

    position: Position
    rows: list[Any]
    next_position: Position | None = None
    total: int | None = None


class PagedRows(Rows[T]):
    """Base class for a paged list. Subclasses implement `iter_pages`."""

    transforms: tuple[RowTransform, ...] = ()
    empty_checks: tuple[Callable[[], object], ...] = ()

    def iter_pages(
        self, start: Position, get_row_limit: Callable[[], int | None]
    ) -> Iterator[RowPage]:
        """Yield the pages from `start`. `get_row_limit` returns the rows still needed, or None."""
        raise NotImplementedError

    def then(self, shape: Callable[[list[T]], list[U]]) -> "PagedRows[U]":
        """Return a copy of the list that maps each batch of rows, one to one, through `shape`."""
        transformed: PagedRows[Any] = copy(self)
        transformed.transforms = (*self.transforms, shape)
        return transformed

    def apply_transforms(self, rows: list[Any]) -> list[Any]:
        """Return `rows` mapped through the functions that were passed to `then`."""
        for transform in self.transforms if rows else ():
            rows = transform(rows)
        return rows

    def __iter__(self) -> Iterator[T]:
        for page in self.iter_pages(Position(), lambda: None):
            yield from self.apply_transforms(page.rows)


def to_paged_rows(rows: Rows[T]) -> PagedRows[T]:
    """Narrow the type of a client function's `rows`, so that its pages can be read."""
    assert isinstance(rows, PagedRows)
    return rows


def verify_if_empty(rows: Rows[T], verify_scope: Callable[[], object]) -> PagedRows[T]:
    """Return `rows`, whose `RowReader` calls `verify_scope` if the complete list is empty.

    `verify_scope` raises or warns. It is for the checks that an overlay's `ifEmpty` cannot express.
    """
    verified_rows = copy(to_paged_rows(rows))
    verified_rows.empty_checks += (verify_scope,)
    return verified_rows


class InMemoryRows(PagedRows[T]):
    """A list whose `rows` are already in memory, as a single page."""

    def __init__(self, rows: list[T]) -> None:
        self._rows = rows

    def iter_pages(
        self, start: Position, get_row_limit: Callable[[], int | None]
    ) -> Iterator[RowPage]:
        yield RowPage(start, self._rows, total=len(self._rows))


class RowReader:
    """Reads up to `limit` of the `rows` that pass `row_filter`, and tracks where to resume.

    `next_position` and `total` are updated with each batch.
    """

    def __init__(
        self, rows: PagedRows[Any], limit: int | None, row_filter: Callable[[Any], bool] | None
    ) -> None:
        self.next_position: Position | None = None
        self.total: int | None = None
        self._rows = rows
        self._remaining_row_count = limit
        self._row_filter = row_filter
        self._batches: list[tuple[Position, list[int]]] = []

    def iter_batches(self, start: Position) -> Iterator[list[Any]]:
        """Yield the transformed rows of each page from `start`. The caller can stop early."""
        row_filter = self._row_filter
        # After a cursor, an empty page is only the end of a list that had rows.
        is_empty = start == Position()
        # With a filter, the number of rows to request is unknown.
        for page in self._rows.iter_pages(
            start, lambda: None if row_filter else self._remaining_row_count
        ):
            matching_indexes = [
                index
                for index in range(page.position.skip, len(page.rows))
                if row_filter is None or row_filter(page.rows[index])
            ]
            batch_indexes = matching_indexes[: self._remaining_row_count]
            excess_indexes = matching_indexes[len(batch_indexes) :]
            is_empty = is_empty and not matching_indexes
            if is_empty and page.next_position is None:
                for verify_scope in self._rows.empty_checks:
                    verify_scope()
            self._batches.append((page.position, batch_indexes))
            self.total = None if row_filter else page.total
            self.next_position = (
                page.position._replace(skip=excess_indexes[0])
                if excess_indexes
                else page.next_position
            )
            if self._remaining_row_count is not None:
                self._remaining_row_count -= len(batch_indexes)
            yield self._rows.apply_transforms([page.rows[index] for index in batch_indexes])
            if self._remaining_row_count == 0:
                return

    def get_position_after(self, count: int) -> Position | None:
        """Return the position at which to resume if only the first `count` rows are returned."""
        for position, indexes in self._batches:
            if count < len(indexes):
                return position._replace(skip=indexes[count])
            count -= len(indexes)
        return self.next_position
