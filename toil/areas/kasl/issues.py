"""Reads the issues in kasl's inbox, and converts them to JSON."""

from dataclasses import dataclass, fields
from datetime import datetime, timedelta
from typing import Any

from toil.areas.kasl import schemas, timestamps
from toil.areas.kasl.database import Database

_RECENT_PERIOD = timedelta(days=1)
_TIMESTAMP_FIELDS = (
    "first_seen",
    "last_seen",
    "changed_at",
    "taken_at",
    "snoozed_until",
    "gone_at",
)


@dataclass(frozen=True)
class InboxIssue:
    """A row of the inbox table. `status` is the name that `status_id` refers to."""

    issue_key: str
    summary: str
    status: str | None
    status_id: str | None
    priority: str | None
    priority_rank: int
    sort_value: float | None
    issue_type: str | None
    project: str | None
    source: str
    url: str
    pinned: int
    dismissed: int
    ruled_by: str | None
    last_change: str | None
    left_reason: str | None
    resolution: str | None
    first_seen: datetime
    last_seen: datetime
    changed_at: datetime | None
    taken_at: datetime | None
    snoozed_until: datetime | None
    gone_at: datetime | None
    woke_at: datetime | None

    def is_snoozed(self, now: datetime) -> bool:
        """Return whether the issue is snoozed at `now`."""
        return self.snoozed_until is not None and self.snoozed_until > now

    def is_new(self, now: datetime) -> bool:
        """Return whether kasl first saw the issue less than a day before `now`."""
        return now - self.first_seen < _RECENT_PERIOD

    def get_badge(self, now: datetime) -> str | None:
        """Return the label that kasl displays beside the issue at `now`, if any."""
        if self.gone_at:
            return "resolved" if self.left_reason == "resolved" else "gone"
        if self.dismissed:
            return f"ruled out: {self.ruled_by}" if self.ruled_by else "dismissed"
        if self.snoozed_until and self.is_snoozed(now):
            return f"zzz {timestamps.format_short_date(self.snoozed_until)}"
        if self.taken_at:
            return "taken"
        if self.woke_at and now - self.woke_at < _RECENT_PERIOD:
            return "back"
        if self.is_new(now):
            return "NEW"
        return (
            self.last_change if self.changed_at and now - self.changed_at < _RECENT_PERIOD else None
        )

    def to_json(self, now: datetime) -> dict[str, Any]:
        """Return the issue's result fields, with its badge at `now`."""
        return {
            "key": self.issue_key,
            "summary": self.summary,
            "status": self.status,
            "status_id": self.status_id,
            "priority": self.priority,
            "score": self.sort_value,
            "type": self.issue_type,
            "project": self.project,
            "source": self.source,
            "url": self.url,
            "pinned": bool(self.pinned),
            "dismissed": bool(self.dismissed),
            "ruled_by": self.ruled_by,
            "badge": self.get_badge(now),
            **{
                name: timestamps.format_timestamp(getattr(self, name)) for name in _TIMESTAMP_FIELDS
            },
            "left": self.left_reason,
            "resolution": self.resolution,
        }


def read_issues(database: Database, condition: str, *values: Any) -> list[InboxIssue]:
    """Return the issues in `database` that match the SQL `condition`, in kasl's default order.

    `values` are the condition's parameters.
    """
    has_jira_tables = database.schema < schemas.GENERIC_INBOX
    inbox_table, status_table = (
        ("jira_inbox", "jira_statuses") if has_jira_tables else ("inbox", "inbox_statuses")
    )
    expressions = {"status": "statuses.name", "source": "'jira'" if has_jira_tables else "source"}
    columns = (
        f"{expressions.get(field.name, field.name)} AS {field.name}" for field in fields(InboxIssue)
    )
    rows = database.fetch_rows(
        f"""SELECT {", ".join(columns)}
        FROM {inbox_table} LEFT JOIN {status_table} AS statuses ON statuses.id = status_id
        WHERE {condition}
        ORDER BY gone_at IS NOT NULL, dismissed, pinned DESC, sort_value IS NULL, sort_value DESC,
            priority_rank, replace(last_seen, 'T', ' ') DESC, issue_key""",
        *values,
    )
    return [_parse_issue(dict(row)) for row in rows]


def _parse_issue(row: dict[str, Any]) -> InboxIssue:
    for name in (*_TIMESTAMP_FIELDS, "woke_at"):
        row[name] = None if row[name] is None else timestamps.parse_local_time(row[name])
    return InboxIssue(**row)


def read_priorities(database: Database) -> list[tuple[str, int]]:
    """Return the name and rank of each priority in `database`. A lower rank is more urgent."""
    table = "jira_priorities" if database.schema < schemas.GENERIC_INBOX else "inbox_priorities"
    return [
        tuple(row) for row in database.fetch_rows(f"SELECT name, rank FROM {table} ORDER BY rank")
    ]
