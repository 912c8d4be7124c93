"""Formats timestamps for Jira's platform and agile APIs."""

from datetime import datetime

from toil.extension import InvalidInputError


def to_iso_timestamp(text: str) -> str:
    """Format the ISO timestamp `text` for a sprint: 2026-03-02T09:00:00.000+01:00."""
    try:
        timestamp = datetime.fromisoformat(text)
    except ValueError:
        timestamp = None
    if timestamp is None or timestamp.tzinfo is None:
        fix = "Write it as 2026-03-02T09:00+01:00, or end it in Z for UTC."
        raise InvalidInputError(f"{text!r} is not an ISO timestamp with a UTC offset.", fix)
    return timestamp.isoformat(timespec="milliseconds")


def to_jira_timestamp(text: str) -> str:
    """Format the ISO timestamp `text` for an issue: 2026-03-02T09:00:00.000+0100."""
    return "".join(to_iso_timestamp(text).rsplit(":", 1))
