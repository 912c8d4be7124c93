"""Lists runs by a shared state, on hosts that filter by one native status at a time."""

import heapq
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from toil.extension import Call, PagedRows, Position, RowPage, Rows, ToilError, to_paged_rows

_BATCH_SIZE = 100
# GitLab's rejection of a status that is newer than the server, and that no run can have.
_UNKNOWN_STATUS_MESSAGE = "status does not have a valid value"


def list_runs_by_state(call: Call, list_runs: Callable[[Any], Rows[Any]]) -> Rows[Any]:
    """Return the runs that are in the input `state` of `call`.

    `list_runs` is called with each status that the table `run-state` maps to that state.
    """
    state = call.inputs.get("state")
    states_by_status = call.connection.area.info.tables["run-state"]
    statuses = [status for status in states_by_status if states_by_status[status] == state]
    if len(statuses) <= 1:
        return list_runs(next(iter(statuses), None))
    get_state = call.evaluator.compile_expression("translate(conclusion || status, 'run-state')")
    return _MergedRuns(list(map(list_runs, statuses)), lambda run: get_state(run) == state)


class _MergedRuns(PagedRows[Any]):
    """The runs of several lists, newest first. A position is an offset into the merged list."""

    def __init__(self, sources: list[Rows[Any]], has_state: Callable[[Any], bool]) -> None:
        self._sources = sources
        self._has_state = has_state
        self._totals: dict[int, int | None] = {}

    def iter_pages(
        self, start: Position, get_row_limit: Callable[[], int | None]
    ) -> Iterator[RowPage]:
        """Yield pages from `start`. Earlier rows of each source are fetched again and skipped."""
        offset, row_limit = start.offset + start.skip, get_row_limit()
        # One more row than the limit shows whether the list continues.
        source_limit = row_limit and offset + row_limit + 1
        runs = islice(self._iterate_runs(source_limit), offset, None)
        batch_size = row_limit or _BATCH_SIZE
        rows: list[Any] = []
        while True:
            rows += islice(runs, batch_size + 1 - len(rows))
            batch, rows = rows[:batch_size], rows[batch_size:]
            next_position = Position(offset=offset + len(batch)) if rows else None
            yield RowPage(Position(offset=offset), batch, next_position, self._get_total())
            if next_position is None:
                return
            offset = next_position.offset

    def _iterate_runs(self, row_limit: int | None) -> Iterator[Any]:
        iterators = (self._iterate_source(index, row_limit) for index in range(len(self._sources)))
        # A run whose status changes between two requests can be in both lists, or in the wrong one.
        run_ids = set()
        for run in heapq.merge(*iterators, key=lambda run: run["id"], reverse=True):
            if run["id"] not in run_ids and self._has_state(run):
                run_ids.add(run["id"])
                yield run

    def _iterate_source(self, index: int, row_limit: int | None) -> Iterator[Any]:
        source = to_paged_rows(self._sources[index])
        try:
            for page in source.iter_pages(Position(), lambda: row_limit):
                self._totals.setdefault(index, page.total)
                yield from page.rows
        except ToilError as error:
            if _UNKNOWN_STATUS_MESSAGE not in error.message:
                raise

    def _get_total(self) -> int | None:
        totals = self._totals.values()
        return None if None in totals else sum(filter(None, totals))
