"""Computes a workday's intervals and productivity, in the same steps as kasl."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from fractions import Fraction

from toil.areas.kasl import schemas, timestamps
from toil.areas.kasl.database import Database
from toil.areas.kasl.day_context import DayContext
from toil.areas.kasl.pauses import Pause

# A float reproduces kasl's rounding of halves. Legacy schemas use an exact fraction.
Percentage = float | Fraction


@dataclass(frozen=True)
class Workday:
    """The recorded `start` and `end` of `day`. `end` is None until the day is closed."""

    day: date
    start: datetime
    end: datetime | None


@dataclass(frozen=True)
class Interval:
    """A period of work from `start` to `end`."""

    start: datetime
    end: datetime

    @property
    def length(self) -> timedelta:
        """The interval's duration."""
        return self.end - self.start

    def to_json(self) -> dict[str, str | int | None]:
        """Return the result fields `start`, `end` and `seconds`."""
        return format_span(self.start, self.end) | {"seconds": timestamps.to_seconds(self.length)}


@dataclass(frozen=True)
class Work:
    """A day's computed work.

    `dropped` has the intervals below `min_work_interval`. `productivity` is not rounded.
    """

    intervals: list[Interval]
    dropped: list[Interval]
    productivity: Percentage
    long_pauses: list[Pause]


def sum_seconds(intervals: list[Interval]) -> int:
    """Return the total length of `intervals`."""
    return timestamps.to_seconds(sum((interval.length for interval in intervals), timedelta()))


def format_span(start: datetime, end: datetime | None) -> dict[str, str | None]:
    """Return `start` and `end` as result fields."""
    return {"start": timestamps.format_timestamp(start), "end": timestamps.format_timestamp(end)}


def round_percentage(percentage: Percentage) -> float:
    """Round `percentage` half up to one decimal. Python's `round` rounds half to even."""
    return int(10 * percentage + Fraction(1, 2)) / 10


def read_workdays(database: Database, first: date, last: date) -> dict[date, Workday]:
    """Return the workdays in `database` from `first` to `last`, by date."""
    rows = database.fetch_rows(
        "SELECT date, start, [end] FROM workdays WHERE date >= ? AND date < ? ORDER BY date",
        *timestamps.get_text_range(first, last),
    )
    workdays = (
        Workday(
            timestamps.parse_local_time(day).date(),
            timestamps.parse_local_time(start),
            end and timestamps.parse_local_time(end),
        )
        for day, start, end in rows
    )
    return {workday.day: workday for workday in workdays}


def clip_pauses(pauses: list[Pause], workday: Workday) -> list[Pause]:
    """Return the parts of `pauses` that are within `workday`."""
    clipped_pauses = (
        pause.replace_span(
            max(pause.start, workday.start), min(pause.end, workday.end or pause.end)
        )
        for pause in pauses
    )
    return [pause for pause in clipped_pauses if pause.end > pause.start]


def compute_work(workday: Workday, pauses: list[Pause], context: DayContext) -> Work:
    """Return the intervals and productivity of `workday`, from its `pauses` and `context`."""
    # A pause is classified by its length before it is clipped to the workday.
    threshold = context.min_pause_seconds
    long_pauses = clip_pauses([pause for pause in pauses if pause.is_long(threshold)], workday)
    short_pauses = clip_pauses([pause for pause in pauses if not pause.is_long(threshold)], workday)
    end = get_effective_end(workday, long_pauses + short_pauses, context)

    intervals = split_workday(workday, end, long_pauses, context)
    min_length = timedelta(seconds=context.min_interval_seconds)
    return Work(
        [interval for interval in intervals if interval.length >= min_length],
        [interval for interval in intervals if interval.length < min_length],
        _compute_productivity(Interval(workday.start, end), long_pauses, short_pauses, context),
        long_pauses,
    )


def split_workday(
    workday: Workday, end: datetime, pauses: list[Pause], context: DayContext
) -> list[Interval]:
    """Split `workday`, up to `end`, at those of `pauses` that do not count as work."""
    intervals, cursor = [], workday.start
    for pause in pauses:
        if pause.is_work:
            continue
        intervals.append(
            Interval(cursor, min(pause.start, end) if context.is_legacy else pause.start)
        )
        # Older versions of kasl move the cursor back after a pause that is nested in another.
        cursor = max(cursor, pause.end) if context.schema >= schemas.MANUAL_PAUSES else pause.end
    if context.schema < schemas.OPEN_PAUSES or end - cursor >= timedelta(seconds=1):
        intervals.append(Interval(cursor, end))
    return [interval for interval in intervals if interval.end > interval.start]


def _compute_productivity(
    span: Interval, long_pauses: list[Pause], short_pauses: list[Pause], context: DayContext
) -> Percentage:
    if context.is_legacy:
        available = timestamps.to_seconds(span.length) - sum(pause.seconds for pause in long_pauses)
        active = max(0, available - sum(pause.seconds for pause in short_pauses))
        return Fraction(100 * active, available) if available > 0 else Fraction(0)
    available_time = span.length - _sum_absences(long_pauses, span.end)
    available = timestamps.to_seconds(available_time)
    active = max(0, timestamps.to_seconds(available_time - _sum_absences(short_pauses, span.end)))
    return active / available * 100 if available > 0 else 0.0


def _sum_absences(pauses: list[Pause], end: datetime) -> timedelta:
    """Sum the time before `end` of those of `pauses` that do not count as work."""
    absences = (pause for pause in pauses if not pause.is_work and pause.start < end)
    return sum((min(pause.end, end) - pause.start for pause in absences), timedelta())


def get_effective_end(workday: Workday, pauses: list[Pause], context: DayContext) -> datetime:
    """Return the recorded end, else now for today, else the last activity in clipped `pauses`."""
    if workday.end:
        return workday.end
    if workday.day == context.today and context.now > workday.start:
        return context.now
    # The end of a pause that continues into the next day is that day's activity.
    day_end = datetime.max if context.is_legacy else context.bounds.get_end(workday.day)
    last_activity = max(
        (pause.end if pause.end < day_end else pause.start for pause in pauses),
        default=workday.start,
    )
    if context.schema < schemas.DAY_BOUNDS:
        return last_activity

    # After midnight, activity below `min_work_interval` does not extend the day.
    midnight = datetime.combine(workday.day + timedelta(days=1), time.min)
    absences = [
        (pause.start, pause.end)
        for pause in pauses
        if pause.end < day_end and pause.seconds >= context.min_pause_seconds and not pause.is_work
    ]
    for start, end in sorted(absences, reverse=True):
        if end < midnight or (last_activity - end).total_seconds() >= context.min_interval_seconds:
            break
        last_activity = start
    return last_activity
