"""The inputs `since` and `until`, each a duration such as `2h` or an ISO time."""

from toil.extension import FUNCTIONS


def parse_time(text: str) -> int:
    """Convert `text`, a duration before now or an ISO time, to epoch seconds."""
    return int(FUNCTIONS["ago"](text))


def format_time(epoch_seconds: int) -> str:
    """Format `epoch_seconds` as an ISO time in UTC."""
    return str(FUNCTIONS["time"](epoch_seconds))


def parse_time_range(since: str | None, until: str | None, default_seconds: int) -> tuple[int, int]:
    """Return `since` and `until` as epoch seconds.

    The default end is now, and the default start is `default_seconds` before the end.
    """
    end = parse_time(until or "0s")
    return parse_time(since) if since else end - default_seconds, end


def format_relative_time(text: str) -> str:
    """Format the duration `text` like `now-2h`. Any other form is returned unchanged."""
    return text if "-" in text else f"now-{text}"
