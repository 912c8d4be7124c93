"""`kasl week` and `kasl month`."""

from calendar import monthrange
from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from fractions import Fraction
from itertools import chain
from sqlite3 import Row
from typing import Any

from toil.areas.kasl import schemas, tasks, timestamps, workdays
from toil.areas.kasl.config import ConfigSection, read_config
from toil.areas.kasl.database import Database, open_database
from toil.areas.kasl.day_context import DayContext, read_day_context
from toil.areas.kasl.pauses import Pause, read_pause_rows, resolve_pauses
from toil.areas.kasl.work_calendar import CalendarEntry, WorkCalendar, read_calendar
from toil.areas.kasl.workdays import Interval, Percentage, Workday, round_percentage
from toil.extension import Call, Inputs

# kasl counts a rest day as eight hours, whatever `workday_hours` is.
_REST_DAY_SECONDS = 28_800
_MIN_BREAK_SECONDS = 300
_LONG_STRETCH = timedelta(hours=3)


def get_week(call: Call, inputs: Inputs) -> dict[str, Any]:
    """Return the totals of the ISO week that contains the input `date`, by default today."""
    requested_day, config = timestamps.parse_date_input(inputs), read_config(call)
    with open_database(call) as database:
        context = read_day_context(call, database, config)
        year, week_number, _ = (requested_day or context.today).isocalendar()
        monday = date.fromisocalendar(year, week_number, 1)
        sunday = monday + timedelta(days=6)
        period = _read_period(database, config, context, monday, sunday)
        has_details = context.schema >= schemas.WEEK_DETAILS
        progress = (
            tasks.read_progress(database, context.bounds, monday, sunday) if has_details else []
        )
    pauses = resolve_pauses(call, period.pause_rows, context)
    week = {
        "week": f"{year}-W{week_number:02}",
        "from": monday.isoformat(),
        "to": sunday.isoformat(),
        **_compute_totals(call, config, period, pauses),
    }
    if has_details:
        _add_week_details(week, period, pauses, progress)
    return week


def get_month(call: Call, inputs: Inputs) -> dict[str, Any]:
    """Return the totals of the input `month`, by default the current one."""
    config = read_config(call)
    with open_database(call) as database:
        context = read_day_context(call, database, config)
        year, month = map(int, inputs.get("month", f"{context.today:%Y-%m}").split("-"))
        last = date(year, month, monthrange(year, month)[1])
        period = _read_period(database, config, context, last.replace(day=1), last)
    pauses = resolve_pauses(call, period.pause_rows, context)
    return {"month": f"{last:%Y-%m}"} | _compute_totals(call, config, period, pauses)


@dataclass(frozen=True)
class _Period:
    """The records of the days `first` to `last`. `calendar` is None before schema 27."""

    first: date
    last: date
    context: DayContext
    workdays: dict[date, Workday]
    pause_rows: list[Row]
    calendar: WorkCalendar | None


def _read_period(
    database: Database, config: ConfigSection, context: DayContext, first: date, last: date
) -> _Period:
    has_calendar = database.schema >= schemas.CALENDAR
    return _Period(
        first,
        last,
        context,
        workdays.read_workdays(database, first, last),
        read_pause_rows(database, context, first, last),
        read_calendar(database, config, first, last, context.today) if has_calendar else None,
    )


def _compute_totals(
    call: Call, config: ConfigSection, period: _Period, pauses: dict[date, list[Pause]]
) -> dict[str, Any]:
    rest_days = _fetch_rest_days(call, config, period) - period.workdays.keys()
    seconds_by_day = dict.fromkeys(rest_days, _REST_DAY_SECONDS)
    productivity_by_day: dict[date, Percentage] = {}
    # Not `sum`, which from Python 3.12 compensates for float error where kasl does not.
    productivity_sum: Percentage = Fraction(0)
    for day, workday in period.workdays.items():
        work = workdays.compute_work(workday, pauses[day], period.context)
        seconds_by_day[day] = workdays.sum_seconds(work.intervals)
        productivity_by_day[day] = work.productivity
        productivity_sum += work.productivity

    calendar = period.calendar
    days = [
        {
            "date": day.isoformat(),
            **(_describe_day(day, calendar, rest_days)._asdict() if calendar else {}),
            "work_seconds": seconds_by_day.get(day, 0),
            "productivity": round_percentage(productivity_by_day.get(day, 0.0)),
            "rest_day": day in rest_days,
        }
        for day in sorted({*seconds_by_day, *(calendar.free_days if calendar else ())})
    ]
    total_seconds = sum(seconds_by_day.values())
    totals = {
        "days": days,
        "total_seconds": total_seconds,
        # A day off or holiday without a workday is listed, and is not part of the average.
        "average_seconds": total_seconds // max(1, len(seconds_by_day)),
        "productivity": (
            round_percentage(productivity_sum / len(period.workdays)) if productivity_sum else None
        ),
    }
    if calendar is None:
        return totals
    dates = map(date.fromordinal, range(period.first.toordinal(), period.last.toordinal() + 1))
    norms = {
        day: _REST_DAY_SECONDS if day in rest_days else calendar.get_norm_seconds(day)
        for day in dates
    }
    past_days = (day for day in norms if day < period.context.today)
    return totals | {
        "norm_seconds": sum(norms.values()),
        "balance_seconds": sum(seconds_by_day.get(day, 0) - norms[day] for day in past_days),
    }


def _describe_day(day: date, calendar: WorkCalendar, rest_days: set[date]) -> CalendarEntry:
    if day in rest_days:
        return CalendarEntry("rest_day", None)
    return calendar.free_days.get(day, CalendarEntry("work", None))


def _fetch_rest_days(call: Call, config: ConfigSection, period: _Period) -> set[date]:
    if not config.has_key("si"):
        return set()
    from toil.areas.kasl.rest_days import fetch_rest_days

    return fetch_rest_days(call, config, period.first, period.last)


def _add_week_details(
    week: dict[str, Any],
    period: _Period,
    pauses: dict[date, list[Pause]],
    progress: list[tasks.Progress],
) -> None:
    stretches = {
        day.isoformat(): _compute_stretches(workday, pauses[day], period.context)
        for day, workday in period.workdays.items()
    }
    task_counts = Counter(row.day.isoformat() for row in progress)
    for day in week["days"]:
        lengths = (
            timestamps.to_seconds(stretch.length) for stretch in stretches.get(day["date"], ())
        )
        day["longest_stretch_seconds"] = max(lengths, default=None)
        day["tasks"] = task_counts[day["date"]]
    is_done_by_chain = {row.chain_id: row.is_done for row in progress}
    week["worked_seconds"] = sum(day["work_seconds"] for day in week["days"] if not day["rest_day"])
    week["tasks"] = len(is_done_by_chain)
    week["tasks_done"] = sum(is_done_by_chain.values())
    week["long_stretches"] = [
        stretch.to_json()
        for stretch in chain.from_iterable(stretches.values())
        if stretch.length > _LONG_STRETCH
    ]


def _compute_stretches(
    workday: Workday, pauses: list[Pause], context: DayContext
) -> list[Interval]:
    """Split `workday` at every protected pause and every pause of five minutes or more."""
    pauses = workdays.clip_pauses(pauses, workday)
    end = workdays.get_effective_end(workday, pauses, context)
    breaks = [pause for pause in pauses if pause.is_long(_MIN_BREAK_SECONDS)]
    return workdays.split_workday(workday, end, breaks, context)
