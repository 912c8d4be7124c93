"""Reads pause rows and resolves them into the pauses that kasl lists for each day."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from sqlite3 import Row

from toil.areas.kasl import schemas, timestamps
from toil.areas.kasl.config import get_data_directory
from toil.areas.kasl.database import Database
from toil.areas.kasl.day_context import DayContext
from toil.extension import Call


@dataclass(frozen=True)
class Pause:
    """A period without activity.

    `is_protected` marks a pause that the user entered. `is_work` marks one such as a meeting.
    """

    id: int
    start: datetime
    end: datetime
    seconds: int
    is_protected: bool
    is_work: bool
    reason: str | None
    source: str | None

    def is_long(self, min_seconds: float) -> bool:
        """Return whether the pause is protected or lasts at least `min_seconds`."""
        return self.is_protected or self.seconds >= min_seconds

    def replace_span(self, start: datetime, end: datetime) -> "Pause":
        """Return a copy that lasts from `start` to `end`."""
        return replace(self, start=start, end=end, seconds=timestamps.to_seconds(end - start))


def read_pause_rows(database: Database, context: DayContext, first: date, last: date) -> list[Row]:
    """Return the rows of the pauses in `database` that start on the days `first` to `last`."""
    condition, parameters = context.bounds.build_condition("start", first, last)
    if database.schema < schemas.OPEN_PAUSES:
        condition += " AND [end] IS NOT NULL"
    optional_columns = [
        database.format_columns(schemas.OPEN_PAUSES, "seen"),
        database.format_columns(schemas.MANUAL_PAUSES, "work", "reason", "source"),
    ]
    # `end` is a keyword. In double quotes, SQLite would read a missing column as a string.
    return database.fetch_rows(
        f"SELECT id, start, [end], duration, protected, {', '.join(optional_columns)}"
        f" FROM pauses WHERE {condition}",
        *parameters,
    )


def resolve_pauses(call: Call, rows: list[Row], context: DayContext) -> dict[date, list[Pause]]:
    """Return each day's pauses, sorted and merged.

    This may start a subprocess, so call it after the transaction that read `rows` has ended.
    """
    pauses_by_day: dict[date, list[Pause]] = defaultdict(list)
    pauses = _parse_pauses(call, rows, context)
    for pause in sorted(pauses, key=lambda pause: (pause.start, pause.id)):
        pauses_by_day[context.bounds.get_day(pause.start)].append(pause)
    for day in pauses_by_day:
        if context.schema >= schemas.MANUAL_PAUSES:
            pauses_by_day[day] = _subtract_protected_pauses(pauses_by_day[day])
        pauses_by_day[day] = _merge_pauses(pauses_by_day[day], context.merge_gap_seconds)
    return pauses_by_day


def _parse_pauses(call: Call, rows: list[Row], context: DayContext) -> Iterator[Pause]:
    watcher_start = None
    if any(row["end"] is None and not row["protected"] for row in rows):
        from toil.areas.kasl.watcher import get_watcher_start

        watcher_start = get_watcher_start(get_data_directory(call))
    for pause_id, start_text, end_text, duration, protected, seen, work, reason, source in rows:
        start = timestamps.parse_local_time(start_text)
        if end_text is not None:
            end, seconds = timestamps.parse_local_time(end_text), duration or 0
        else:
            # `start` is truncated to a second, and `watcher_start` is not.
            is_watched = watcher_start and start >= watcher_start - timedelta(seconds=1)
            end = (
                context.now
                if protected or is_watched
                else timestamps.parse_local_time(seen or start_text)
            )
            if end <= start and not protected:
                continue
            end = max(start, end)
            seconds = timestamps.to_seconds(end - start)
        yield Pause(pause_id, start, end, seconds, bool(protected), bool(work), reason, source)


def _subtract_protected_pauses(pauses: list[Pause]) -> list[Pause]:
    """Remove the time of the protected pauses from the others. Fragments retain their `id`."""
    protected_pauses = [pause for pause in pauses if pause.is_protected]
    fragments = []
    for pause in pauses:
        remainder = [pause]
        for protected_pause in () if pause.is_protected else protected_pauses:
            remainder = [
                fragment
                for minuend in remainder
                for fragment in _subtract_pause(minuend, protected_pause)
            ]
        fragments += remainder
    return sorted(fragments, key=lambda pause: pause.start)


def _subtract_pause(pause: Pause, subtrahend: Pause) -> list[Pause]:
    if subtrahend.end <= pause.start or pause.end <= subtrahend.start:
        return [pause]
    spans = (pause.start, subtrahend.start), (subtrahend.end, pause.end)
    return [pause.replace_span(start, end) for start, end in spans if start < end]


def _merge_pauses(pauses: list[Pause], max_gap_seconds: float) -> list[Pause]:
    merged_pauses: list[Pause] = []
    for pause in pauses:
        if merged_pauses and _can_merge(previous := merged_pauses[-1], pause, max_gap_seconds):
            merged_pauses[-1] = replace(
                previous.replace_span(previous.start, max(previous.end, pause.end)),
                reason=previous.reason or pause.reason,
                source=previous.source or pause.source,
            )
        else:
            merged_pauses.append(pause)
    return merged_pauses


def _can_merge(previous: Pause, pause: Pause, max_gap_seconds: float) -> bool:
    return (
        timestamps.to_seconds(pause.start - previous.end) <= max_gap_seconds
        and not (previous.is_protected or pause.is_protected)
        and previous.is_work == pause.is_work
    )
