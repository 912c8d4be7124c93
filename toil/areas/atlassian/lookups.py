"""Auxiliary reads that prepare or verify another request."""

from collections.abc import Callable
from typing import TypeVar

from toil.extension import Position, Rows, ToilError, to_paged_rows

T = TypeVar("T")


def read_optional(read: Callable[[], T]) -> T | None:
    """Return the result of `read`, or None if the resource is missing or forbidden.

    A token that can create issues does not necessarily have permission to read their metadata.
    """
    try:
        return read()
    except ToilError as error:
        is_forbidden = error.details.get("reason") in ("forbidden", "missing scope")
        is_missing = error.code != "AUTH" and error.details.get("status") in (400, 404)
        if is_forbidden or is_missing:
            return None
        raise


def read_first_row(rows: Rows[T]) -> T | None:
    """Return the first of `rows` or None, requesting one row instead of a full page."""
    page = next(to_paged_rows(rows).iter_pages(Position(), lambda: 1))
    return page.rows[0] if page.rows else None
