"""Maps timestamps to kasl's days, which from schema 31 may start after midnight."""

from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from typing import Any

from toil.areas.kasl import schemas, timestamps
from toil.areas.kasl.config import read_config
from toil.areas.kasl.database import Database
from toil.extension import Call, ToilError

_ONE_DAY = timedelta(days=1)
_DEFAULT_BOUNDARY = "03:00"
_MAX_BOUNDARY = time(12)


@dataclass(frozen=True)
class DayBounds:
    """The times at which days start.

    Each of `boundaries` applies from its date onward. Each of `delayed_starts` applies to one date.
    """

    boundaries: dict[date, time] = field(default_factory=dict)
    delayed_starts: dict[date, time] = field(default_factory=dict)

    def get_start(self, day: date) -> datetime:
        """Return the timestamp at which `day` starts."""
        effective_date = max((key for key in self.boundaries if key <= day), default=None)
        boundary = self.boundaries[effective_date] if effective_date else time.min
        return datetime.combine(day, max(boundary, self.delayed_starts.get(day, time.min)))

    def get_end(self, day: date) -> datetime:
        """Return the timestamp at which `day` ends, which is the start of the next day."""
        return self.get_start(day + _ONE_DAY)

    def get_day(self, timestamp: datetime) -> date:
        """Return the day to which `timestamp` belongs."""
        day = timestamp.date()
        if timestamp.time() < _MAX_BOUNDARY and timestamp < self.get_start(day):
            return day - _ONE_DAY
        return day

    def build_condition(self, column: str, first: date, last: date) -> tuple[str, list[str]]:
        """Return SQL and parameters that match a `column` in the days `first` to `last`."""
        start, end = self.get_start(first), self.get_end(last)
        # The first range uses the index. The second is exact for either date-time separator.
        normalized_column = f"replace({column}, 'T', ' ')"
        condition = " AND ".join(
            f"{expression} >= ? AND {expression} < ?" for expression in (column, normalized_column)
        )
        return condition, [
            *timestamps.get_text_range(first, (end - timedelta.resolution).date()),
            *(f"{bound:%Y-%m-%d %H:%M}".removesuffix(" 00:00") for bound in (start, end)),
        ]


def read_day_bounds(call: Call, database: Database, now: datetime) -> DayBounds:
    """Return the bounds in `database`, and the configured boundary from the day after `now`."""
    bounds = DayBounds()
    if database.schema < schemas.DAY_BOUNDS:
        return bounds
    for day, text, is_delay in database.fetch_rows(
        "SELECT date, begins, only_this FROM day_bounds"
    ):
        if (boundary := _parse_boundary(text)) is None:
            message = f"kasl's day_bounds row for {day} has {text!r:.60}, not 00:00 to 12:00."
            raise ToilError("CONFIG_INVALID", message, "Run kasl doctor.")
        start_times = bounds.delayed_starts if is_delay else bounds.boundaries
        start_times[timestamps.parse_local_time(day).date()] = boundary

    # kasl applies a changed setting from the next date, and stores it on its next read.
    # It ignores a setting that does not parse.
    monitor = read_config(call).get_section("monitor")
    setting = (
        monitor.get_string("day_boundary") if monitor.has_key("day_boundary") else _DEFAULT_BOUNDARY
    )
    if (boundary := _parse_boundary(setting)) is not None:
        bounds.boundaries[now.date() + _ONE_DAY] = boundary
    return bounds


def _parse_boundary(text: Any) -> time | None:
    try:
        boundary = datetime.strptime(str(text).strip(), "%H:%M").time()
    except ValueError:
        return None
    return boundary if boundary <= _MAX_BOUNDARY else None
