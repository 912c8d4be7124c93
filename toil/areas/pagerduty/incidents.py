"""Lists incidents over any time range.

PagerDuty completes a range that lacks one end to a month, and rejects one of over six months.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from toil.areas.pagerduty.concatenation import ConcatenatedRows, Segment
from toil.areas.time_ranges import format_time, parse_time
from toil.extension import Call, Inputs, Rows
from toil_generated.pagerduty import incident

_MAX_RANGE_SECONDS = 179 * 86_400
# An open range ends this long after the local time, in case the local clock is behind.
_CLOCK_SKEW_SECONDS = 60
_STATUSES_BY_STATE: dict[str, Any] = {"open": ["triggered", "acknowledged"], "all": None}
_NEWEST_FIRST = ["created_at:desc"]


def list_incidents(call: Call, inputs: Inputs) -> Rows[Any]:
    """Return the incidents that match `inputs`, newest first."""
    query_incidents = partial(
        incident.list_incidents,
        call.client,
        statuses=_STATUSES_BY_STATE.get(inputs["state"], [inputs["state"]]),
        service_ids=[inputs["service"]] if "service" in inputs else None,
        user_ids=[inputs["assignee"]] if "assignee" in inputs else None,
        urgencies=inputs.get("urgency"),
    )
    if "since" in inputs or "until" in inputs:
        return _query_range(query_incidents, inputs)
    return query_incidents(date_range="all", sort_by=_NEWEST_FIRST)


def _query_range(query_incidents: Callable[..., Rows[Any]], inputs: Inputs) -> Rows[Any]:
    def query_window(start: int, end: int) -> Rows[Any]:
        since, until = format_time(start), format_time(end)
        return query_incidents(since=since, until=until, sort_by=_NEWEST_FIRST)

    start = parse_time(inputs["since"]) if "since" in inputs else 0
    default_end = parse_time("0s") + _CLOCK_SKEW_SECONDS
    end = parse_time(inputs["until"]) if "until" in inputs else default_end
    if end - start > _MAX_RANGE_SECONDS:
        oldest: Any = next(iter(query_incidents(date_range="all", sort_by=["created_at:asc"])), {})
        oldest_time = parse_time(oldest["created_at"]) if oldest.get("created_at") else end
        start = max(start, min(oldest_time, end) - 1)
    if end - start <= _MAX_RANGE_SECONDS:
        return query_window(start, end)
    # The windows are aligned to the epoch, so a cursor stays valid as a relative range moves.
    segments = {}
    for boundary in reversed(range(start - start % _MAX_RANGE_SECONDS, end, _MAX_RANGE_SECONDS)):
        window_end = min(boundary + _MAX_RANGE_SECONDS, end)
        filter_rows = partial(_drop_created_at, window_end) if window_end < end else list
        segments[boundary] = Segment(query_window(max(boundary, start), window_end), filter_rows)
    return ConcatenatedRows(segments)


def _drop_created_at(boundary: int, rows: list[Any]) -> list[Any]:
    """Drop the incidents of the second `boundary`, which the newer window has returned."""
    timestamp = format_time(boundary)
    return [row for row in rows if row.get("created_at") != timestamp]
