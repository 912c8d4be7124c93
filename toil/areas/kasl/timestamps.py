"""Parses and formats kasl's timestamps, most of which are in local time without a zone."""

from datetime import UTC, date, datetime, timedelta
from typing import Any

from toil.extension import Inputs, InvalidInputError, ToilError, format_input_name


def get_current_time() -> datetime:
    """Return the local time, without a zone."""
    return datetime.now()


def parse_date_input(inputs: Inputs) -> date | None:
    """Return the `date` in `inputs`, or None if there is none."""
    try:
        return date.fromisoformat(inputs["date"]) if "date" in inputs else None
    except ValueError:
        message = f"{format_input_name('date')} must be a valid date, not {inputs['date']!r}."
        raise InvalidInputError(message, "Use the format YYYY-MM-DD.") from None


def parse_local_time(value: Any) -> datetime:
    """Parse the stored `value`, and return it in local time without a zone."""
    timestamp = _parse_timestamp(value)
    return timestamp.astimezone().replace(tzinfo=None) if timestamp.tzinfo else timestamp


def parse_utc_time(value: Any) -> datetime:
    """Parse the stored `value` of a column that is in UTC, with or without an offset."""
    timestamp = _parse_timestamp(value)
    return timestamp if timestamp.tzinfo else timestamp.replace(tzinfo=UTC)


def _parse_timestamp(value: Any) -> datetime:
    try:
        return datetime.fromisoformat(value)
    except (TypeError, ValueError):
        message = f"kasl's database contains the invalid timestamp {value!r:.60}."
        raise ToilError("CONFIG_INVALID", message, "Fix or remove that row in kasl.") from None


def format_timestamp(timestamp: datetime | str | None) -> str | None:
    """Format `timestamp`, which may be a stored string, as ISO 8601 to the second."""
    if timestamp is not None and not isinstance(timestamp, datetime):
        timestamp = parse_local_time(timestamp)
    return timestamp.isoformat(timespec="seconds") if timestamp else None


def format_short_date(timestamp: datetime) -> str:
    """Format the date of `timestamp` like `Oct 5`."""
    return f"{timestamp:%b} {timestamp.day}"


def to_seconds(duration: timedelta) -> int:
    """Return `duration` in seconds, truncated to an integer."""
    return int(duration.total_seconds())


def get_text_range(first: date, last: date) -> tuple[str, str]:
    """Return string bounds for all timestamps on the dates `first` to `last`.

    Unlike `date(column)`, a comparison with these bounds can use an index.
    """
    return first.isoformat(), f"{last.isoformat()}Z"
