"""The settings and the clock that one call's calculations depend on."""

from dataclasses import dataclass
from datetime import date, datetime

from toil.areas.kasl import schemas, timestamps
from toil.areas.kasl.config import ConfigSection
from toil.areas.kasl.database import Database
from toil.areas.kasl.day_bounds import DayBounds, read_day_bounds
from toil.extension import Call


@dataclass(frozen=True)
class DayContext:
    """The schema version, the current time, the day bounds and the configured thresholds."""

    schema: int
    now: datetime
    today: date
    bounds: DayBounds
    min_pause_seconds: float
    min_interval_seconds: float
    merge_gap_seconds: float

    @property
    def is_legacy(self) -> bool:
        """Whether the calculations for schemas up to `MAX_LEGACY` apply."""
        return self.schema <= schemas.MAX_LEGACY


def read_day_context(call: Call, database: Database, config: ConfigSection) -> DayContext:
    """Return the context of `call`, from `database`, `config` and the clock."""
    now, monitor = timestamps.get_current_time(), config.get_section("monitor")
    bounds = read_day_bounds(call, database, now)
    # Older versions of kasl apply the default gap only if the config has a `monitor` section.
    has_default_gap = config.has_key("monitor") or database.schema >= schemas.MANUAL_PAUSES
    return DayContext(
        database.schema,
        now,
        bounds.get_day(now),
        bounds,
        60 * monitor.get_number("min_pause_duration", 20),
        60 * monitor.get_number("min_work_interval", 10),
        monitor.get_number("pause_merge_gap", 30 if has_default_gap else 0),
    )
