"""Days off, holidays, and the working time that kasl's calendar requires of each date."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from toil.areas.kasl import timestamps
from toil.areas.kasl.config import ConfigSection
from toil.areas.kasl.database import Database

_WEEKDAY_NAMES = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_DEFAULT_WEEKDAYS = frozenset(range(5))
_SHORT_DAY_REDUCTION_SECONDS = 3600
# kasl ignores other kinds, such as `work`, which marks a cancelled day off.
_DAY_OFF_KINDS = ("vacation", "sick", "day_off")
_EXCEPTION_KINDS = ("holiday", "short_day", "working_weekend")


class CalendarEntry(NamedTuple):
    """The `kind` of a day, such as `holiday`, and its optional `note`."""

    kind: str
    note: str | None


@dataclass(frozen=True)
class WorkCalendar:
    """`free_days` has days off and holidays. `exceptions` has the imported calendar's dates."""

    free_days: dict[date, CalendarEntry]
    exceptions: dict[date, CalendarEntry]
    working_weekdays: frozenset[int]
    workday_seconds: int
    first_recorded_day: date

    def get_norm_seconds(self, day: date) -> int:
        """Return the working time that is required on `day`."""
        if day in self.free_days or day < self.first_recorded_day:
            return 0
        if day not in self.exceptions:
            return self.workday_seconds if day.weekday() in self.working_weekdays else 0
        if self.exceptions[day].kind == "short_day":
            return max(0, self.workday_seconds - _SHORT_DAY_REDUCTION_SECONDS)
        return self.workday_seconds


def read_calendar(
    database: Database, config: ConfigSection, first: date, last: date, today: date
) -> WorkCalendar:
    """Return the calendar of the days `first` to `last`, from `database` and `config`.

    If no workday has been recorded, required working time starts `today`.
    """

    def read_entries(table: str, kinds: tuple[str, ...]) -> dict[date, CalendarEntry]:
        query = f"SELECT date, kind, note FROM {table} WHERE date >= ? AND date < ?"
        return {
            timestamps.parse_local_time(day).date(): CalendarEntry(kind, note)
            for day, kind, note in database.fetch_rows(
                query, *timestamps.get_text_range(first, last)
            )
            if kind in kinds
        }

    exceptions = read_entries("calendar_days", _EXCEPTION_KINDS)
    holidays = {day: entry for day, entry in exceptions.items() if entry.kind == "holiday"}
    [(first_recorded_day,)] = database.fetch_rows("SELECT min(date) FROM workdays")
    productivity = config.get_section("productivity")
    return WorkCalendar(
        holidays | read_entries("days_off", _DAY_OFF_KINDS),
        exceptions,
        _parse_weekdays(productivity),
        int(productivity.get_number("workday_hours", 8) * 3600),
        timestamps.parse_local_time(first_recorded_day).date() if first_recorded_day else today,
    )


def _parse_weekdays(productivity: ConfigSection) -> frozenset[int]:
    """Parse `workdays`, such as `sun-tue,thu`. Like kasl, use the default if it is invalid."""
    if not productivity.has_key("workdays"):
        return _DEFAULT_WEEKDAYS
    weekdays: set[int] = set()
    text = productivity.get_string("workdays").lower()
    for weekday_range in text.split(",") if text else ():
        try:
            indexes = [_WEEKDAY_NAMES.index(name) for name in weekday_range.split("-", 1)]
        except ValueError:
            return _DEFAULT_WEEKDAYS
        day_count = (indexes[-1] - indexes[0]) % 7 + 1
        weekdays.update((indexes[0] + offset) % 7 for offset in range(day_count))
    return frozenset(weekdays)
