"""Fetches the rows of a list command, from its cursor up to its limit."""

from functools import partial
from typing import Any

from toil._internal.rows import InMemoryRows, PagedRows, RowReader, verify_if_empty
from toil.core.call import Call
from toil.core.preconditions import check_preconditions
from toil.core.resource_checks import validate_omitted_row, validate_rows
from toil.core.result_pipeline import CommandResult, ResultPipeline
from toil.core.routing import get_view_function, run_lookup, run_lookups, run_route
from toil.registry.inputs import DEFAULT_LIMIT, SHARED_INPUT_NAMES
from toil.registry.model import EmptyListCheck, Route
from toil.results.cursors import CursorCodec


def fetch_list_result(call: Call, route: Route, pipeline: ResultPipeline) -> CommandResult:
    """Run `route` for `call`, read its rows into `pipeline`, and set `meta.page`."""
    filters = {name: value for name, value in call.inputs.items() if name not in SHARED_INPUT_NAMES}
    server = [call.connection.name, call.connection.get_string("baseUrl")] if call.target else None
    cursors = CursorCodec([call.command.name, server, filters])
    start_position = cursors.decode(call.inputs.get("cursor"))

    call, route = run_lookups(call, route)
    reads_all = call.inputs.get("all") or "summaryFile" in call.inputs
    limit = call.inputs.get("limit", None if reads_all else DEFAULT_LIMIT)
    row_filter = partial(_is_row_included, call, route) if route.row_filter else None
    reader = RowReader(_build_paged_rows(call, route), limit, row_filter)
    data = pipeline.collect_rows(reader.iter_batches(start_position))

    call.state.meta["page"] = {"nextCursor": cursors.encode(reader.next_position)}
    if reader.total is not None:
        call.state.meta["page"]["total"] = reader.total
    if not pipeline.preserves_rows:
        return CommandResult(data)
    return CommandResult(data, lambda count: cursors.encode(reader.get_position_after(count)))


def _build_paged_rows(call: Call, route: Route) -> PagedRows[Any]:
    """Return the rows of `route`, which are validated and mapped through the view when read."""
    result = run_route(call, route)
    rows: PagedRows[Any] = result if isinstance(result, PagedRows) else InMemoryRows(result or [])
    if route.if_empty:
        rows = verify_if_empty(rows, partial(_verify_empty_list, call, route.if_empty))
    if route.view is not None and call.target:
        rows = rows.then(partial(validate_rows, call, route.view))
    view = get_view_function(call, route)
    return rows.then(lambda batch: [view(row) for row in batch]) if view else rows


def _verify_empty_list(call: Call, check: EmptyListCheck) -> None:
    for lookup in check.lookups:
        call = run_lookup(call, lookup)
    check_preconditions(call, check.preconditions)


def _is_row_included(call: Call, route: Route, row: Any) -> bool:
    if call.evaluator.evaluate_condition(route.row_filter or "", row, "`keep`"):
        return True
    if call.target:
        validate_omitted_row(call, route.view, row)
    return False
