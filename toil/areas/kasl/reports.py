"""`kasl day` and `kasl pauses`."""

from datetime import date, datetime
from typing import Any

from toil.areas.kasl import inbox, schemas, tasks, timestamps, workdays
from toil.areas.kasl.config import ConfigSection, read_config
from toil.areas.kasl.database import Database, open_database
from toil.areas.kasl.day_context import read_day_context
from toil.areas.kasl.pauses import Pause, read_pause_rows, resolve_pauses
from toil.areas.kasl.workdays import Work, Workday, format_span, round_percentage, sum_seconds
from toil.extension import Call, Inputs

_NO_WORK = Work([], [], 0.0, [])
_SCREEN_LOCK_SOURCE = "screen-lock"


def get_day(call: Call, inputs: Inputs) -> dict[str, Any]:
    """Return the report of the input `date`, by default today."""
    requested_day, config = timestamps.parse_date_input(inputs), read_config(call)
    with open_database(call) as database:
        context = read_day_context(call, database, config)
        day = requested_day or context.today
        workday = workdays.read_workdays(database, day, day).get(day)
        pause_rows = read_pause_rows(database, context, day, day)
        day_tasks = tasks.read_day_tasks(database, context.bounds, day)
        inbox_counts = inbox.count_issues(database, context.now)
        annotations = _read_annotations(database, day)
    pauses = resolve_pauses(call, pause_rows, context)[day]
    work = workdays.compute_work(workday, pauses, context) if workday else _NO_WORK
    if context.schema >= schemas.MANUAL_PAUSES:
        annotations["away"] = _sum_by_reason(work.long_pauses)
    return {
        "date": day.isoformat(),
        "workday": workday and format_span(workday.start, workday.end),
        "intervals": [interval.to_json() for interval in work.intervals],
        "work_seconds": sum_seconds(work.intervals),
        "productivity": workday and round_percentage(work.productivity),
        "below_threshold": bool(
            workday and _is_below_threshold(workday, work, config, context.now)
        ),
        "dropped": {"count": len(work.dropped), "seconds": sum_seconds(work.dropped)},
        "tasks": day_tasks,
        "inbox": inbox_counts,
        **annotations,
    }


def _read_annotations(database: Database, day: date) -> dict[str, Any]:
    def read_value(query: str) -> Any:
        return next((value for (value,) in database.fetch_rows(query, day.isoformat())), None)

    annotations = {}
    if database.schema >= schemas.IMPORTS:
        annotations["imported_from"] = read_value(
            "SELECT source FROM workdays JOIN imports ON imports.id = import_id WHERE date = ?"
        )
    if database.schema >= schemas.DAY_NOTES:
        annotations["note"] = read_value("SELECT note FROM day_notes WHERE date = ?")
    return annotations


def _sum_by_reason(pauses: list[Pause]) -> list[dict[str, Any]]:
    """Group the pauses that have a reason or count as work, ignoring case. Longest first."""
    totals: dict[tuple[bool, str | None], dict[str, Any]] = {}
    for pause in pauses:
        if pause.is_work or pause.reason is not None:
            key = pause.is_work, pause.reason and pause.reason.lower()
            totals.setdefault(key, {"reason": pause.reason, "work": pause.is_work, "seconds": 0})
            totals[key]["seconds"] += pause.seconds
    return sorted(totals.values(), key=lambda total: -total["seconds"])


def _is_below_threshold(workday: Workday, work: Work, config: ConfigSection, now: datetime) -> bool:
    """Return whether productivity is too low, once the configured part of the day has elapsed."""
    section = config.get_section("productivity")
    hours = section.get_number("workday_hours", 8)
    min_fraction = section.get_number("min_workday_fraction_before_suggest", 0.5)
    is_low = work.productivity < section.get_number("min_productivity_threshold", 75)
    return is_low and (now - workday.start).total_seconds() >= 3600 * hours * min_fraction


def list_pauses(call: Call, inputs: Inputs) -> dict[str, Any]:
    """Return the pauses of the input `date` that are protected or last at least `minMinutes`."""
    requested_day, config = timestamps.parse_date_input(inputs), read_config(call)
    minutes = inputs.get(
        "minMinutes", config.get_section("monitor").get_number("min_pause_duration", 20)
    )
    with open_database(call) as database:
        context = read_day_context(call, database, config)
        day = requested_day or context.today
        workday = workdays.read_workdays(database, day, day).get(day)
        pause_rows = read_pause_rows(database, context, day, day)
    pauses = resolve_pauses(call, pause_rows, context)[day]
    pauses = [pause for pause in pauses if pause.is_long(60 * minutes)]
    if workday:
        pauses = workdays.clip_pauses(pauses, workday)
    return {
        "date": day.isoformat(),
        "min_minutes": minutes,
        "pauses": [_format_pause(pause, context.schema) for pause in pauses],
        "total_seconds": sum(pause.seconds for pause in pauses if not pause.is_work),
    }


def _format_pause(pause: Pause, schema: int) -> dict[str, Any]:
    fields = {
        "id": pause.id,
        **format_span(pause.start, pause.end),
        "seconds": pause.seconds,
        "kept": pause.is_protected,
    }
    if schema < schemas.MANUAL_PAUSES:
        return fields
    is_locked = pause.source == _SCREEN_LOCK_SOURCE
    return fields | {
        "reason": pause.reason,
        "work": pause.is_work,
        "from": None if is_locked else pause.source,
        "locked": is_locked,
    }
