"""Filters for inbox issues, which are built from a command's inputs or from a config rule."""

import operator
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from toil.areas.kasl.issues import InboxIssue
from toil.extension import InvalidInputError, format_suggestion

_HOURS_BY_UNIT = {"h": 1, "d": 24, "w": 168}

_NAME_GETTERS: dict[str, Callable[[InboxIssue], list[str | None]]] = {
    "status": lambda issue: [issue.status, issue.status_id],
    "type": lambda issue: [issue.issue_type],
    "project": lambda issue: [issue.project],
}


class IssueFilter(NamedTuple):
    """The predicate `matches`, and its `description` in kasl's format."""

    description: str
    matches: Callable[[InboxIssue], bool]


def build_filters(
    conditions: Mapping[str, Any], priorities: list[tuple[str, int]], now: datetime
) -> list[IssueFilter]:
    """Return a filter for each of `conditions`, whose keys are inputs of `kasl inbox`.

    `priorities` has the name and rank of each priority. Ages are measured from `now`.
    """
    filters = []
    if "since" in conditions:
        max_age = conditions["since"]
        filters.append(_build_age_filter(f"since {max_age}", "first_seen", max_age, now))
    if conditions.get("new"):
        filters.append(_build_age_filter("new", "first_seen", "1d", now))
    if "changed" in conditions:
        max_age = conditions["changed"]
        filters.append(_build_age_filter(f"changed {max_age}", "changed_at", max_age, now))
    if "minScore" in conditions:
        filters.append(_build_score_filter(conditions["minScore"]))
    if "priority" in conditions:
        filters.append(_build_priority_filter(conditions["priority"].strip(), priorities))
    return filters + [
        _build_name_filter(field, conditions[field])
        for field in _NAME_GETTERS
        if conditions.get(field)
    ]


def describe_unknown_names(inputs: Mapping[str, Any], issues: list[InboxIssue]) -> Iterator[str]:
    """Yield a message for each status, type or project in `inputs` that none of `issues` has."""
    for field, get_names in _NAME_GETTERS.items():
        valid_names = sorted({name for issue in issues for name in get_names(issue) if name})
        for name in inputs.get(field, ()):
            if _normalize_name(name) not in map(_normalize_name, valid_names):
                suggestion = f" {format_suggestion(name, valid_names)}" if valid_names else ""
                yield f"No issue in the inbox, hidden or not, has the {field} {name}.{suggestion}"


def format_score(score: float) -> str:
    """Format `score`, without a fractional part if it is an integer."""
    return str(score).removesuffix(".0")


def _build_age_filter(description: str, field: str, max_age: str, now: datetime) -> IssueFilter:
    """Match a timestamp `field` within `max_age`, such as `12h` or `2w`. A number means days."""
    hours = int(max_age.rstrip("hdw")) * _HOURS_BY_UNIT.get(max_age[-1], 24)

    def is_recent(issue: InboxIssue) -> bool:
        timestamp: datetime | None = getattr(issue, field)
        return timestamp is not None and now - timestamp <= timedelta(hours=hours)

    return IssueFilter(description, is_recent)


def _build_score_filter(min_score: float) -> IssueFilter:
    return IssueFilter(
        f"score ≥ {format_score(min_score)}",
        lambda issue: issue.sort_value is not None and issue.sort_value >= min_score,
    )


def _build_priority_filter(priority: str, priorities: list[tuple[str, int]]) -> IssueFilter:
    name = _normalize_name(priority.removesuffix("+"))
    rank = min((rank for label, rank in priorities if _normalize_name(label) == name), default=None)
    if rank is None:
        valid_names = ", ".join(label for label, _ in priorities)
        fix = f"Use one of: {valid_names}." if priorities else "Omit it: no issue has a priority."
        raise InvalidInputError(f"The inbox has no priority that matches {priority!r}.", fix)
    # A trailing `+` includes the more urgent priorities, which have lower ranks.
    compare = operator.le if priority.endswith("+") else operator.eq
    return IssueFilter(f"priority {priority}", lambda issue: compare(issue.priority_rank, rank))


def _build_name_filter(field: str, names: list[str]) -> IssueFilter:
    normalized_names = set(map(_normalize_name, names))
    return IssueFilter(
        f"{field} {' or '.join(name.strip() for name in names)}",
        lambda issue: any(
            name and _normalize_name(name) in normalized_names
            for name in _NAME_GETTERS[field](issue)
        ),
    )


def _normalize_name(name: str) -> str:
    return name.strip().lower()
