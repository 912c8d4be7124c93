"""Pages through a search whose index changes between requests.

An offset alone repeats or skips hits once documents are added or deleted before it. Each position
therefore also has the key of the previous hit, and the next page starts after that hit.
"""

from collections.abc import Callable, Iterator
from typing import Any

from toil.extension import (
    Client,
    PagedRows,
    Position,
    RowPage,
    ToilError,
    format_input_name,
    to_paged_rows,
)
from toil_generated.elasticsearch import doc

_MAX_RESULT_WINDOW = 10_000


class HitListing(PagedRows[Any]):
    """The hits of a search that `client` sends.

    `build_options` returns the search's arguments, with relative times counted from its argument.
    That is `start_time` for a new search, and the first page's time when a cursor resumes one.
    """

    def __init__(
        self, client: Client, build_options: Callable[[str], dict[str, Any]], start_time: str
    ) -> None:
        self._client = client
        self._build_options = build_options
        self._start_time = start_time

    def iter_pages(
        self, start: Position, get_row_limit: Callable[[], int | None]
    ) -> Iterator[RowPage]:
        """Yield each hit after `start` as a page, fetching `get_row_limit()` hits per request."""
        start_time = start.values.get("time", self._start_time)
        options = self._build_options(start_time)
        position: Position | None = start
        while position is not None:
            page, first_index = self._fetch_remaining_hits(options, position, get_row_limit())
            if first_index >= len(page.rows) and page.next_position is None:
                yield RowPage(position, [], None, page.total)
                return
            # One hit to a page, so that a cursor at any row has the key of the previous hit.
            for index in range(first_index, len(page.rows)):
                hit, offset = page.rows[index], page.position.offset + index + 1
                next_position = Position(
                    {"after": _get_key(hit), "time": start_time}, offset=offset
                )
                is_last = index == len(page.rows) - 1 and page.next_position is None
                yield RowPage(position, [hit], None if is_last else next_position, page.total)
                position = next_position
            if page.next_position is None:
                return

    def _fetch_remaining_hits(
        self, options: dict[str, Any], position: Position, row_count: int | None
    ) -> tuple[RowPage, int]:
        """Return a page, and the index in it of the hit at `position`."""
        previous_key = position.values.get("after")
        if previous_key is None:
            return self._fetch_page(options, position.offset + position.skip, row_count), 0
        page = self._fetch_page(options, max(0, position.offset - 1), row_count and row_count + 1)
        first_index = _find_next_index(page, previous_key)
        if first_index is None:
            page = self._fetch_page(options, self._find_offset(options, previous_key), None)
            first_index = _find_next_index(page, previous_key)
        if first_index is None:
            raise _build_conflict_error()
        return page, first_index

    def _fetch_page(self, options: dict[str, Any], offset: int, row_count: int | None) -> RowPage:
        pager = to_paged_rows(doc.search_3(self._client, **options))
        return next(pager.iter_pages(Position({"from": offset}, offset=offset), lambda: row_count))

    def _find_offset(self, options: dict[str, Any], key: list[str]) -> int:
        body = options["body"] | {"_source": False, "size": _MAX_RESULT_WINDOW}
        response = doc.search_3_json(self._client, **options | {"body": body})
        keys = [_get_key(hit) for hit in response["hits"]["hits"]]
        if key not in keys:
            raise _build_conflict_error()
        return keys.index(key)


def _get_key(hit: Any) -> list[str]:
    return [hit.get("_index"), hit.get("_id")]


def _find_next_index(page: RowPage, previous_key: list[str]) -> int | None:
    """Return None unless `page` has the previous hit and either the next one or the list's end."""
    keys = [_get_key(hit) for hit in page.rows]
    candidate_keys = keys[:-1] if page.next_position else keys
    return keys.index(previous_key) + 1 if previous_key in candidate_keys else None


def _build_conflict_error() -> ToilError:
    return ToilError(
        "CONFLICT",
        f"The index has changed: the last hit read is not among the first {_MAX_RESULT_WINDOW:,}.",
        f"Start again without {format_input_name('cursor')}. "
        f"For a growing index, pass {format_input_name('until')}.",
    )
