"""`kasl inbox` and `kasl issue`."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from toil.areas.kasl import timestamps
from toil.areas.kasl.config import read_config
from toil.areas.kasl.database import Database, open_database
from toil.areas.kasl.explanations import explain_position
from toil.areas.kasl.filters import build_filters, describe_unknown_names
from toil.areas.kasl.issues import InboxIssue, read_issues, read_priorities
from toil.extension import Call, Inputs, ToilError, format_command_name

_SORT_KEYS: dict[str, Callable[[InboxIssue], Any]] = {
    "score": lambda issue: 0,
    "priority": lambda issue: issue.priority_rank,
    "new": lambda issue: datetime.max - issue.first_seen,
    "changed": lambda issue: datetime.max - (issue.changed_at or datetime.min),
}


def list_issues(call: Call, inputs: Inputs) -> dict[str, Any]:
    """Return the visible issues that match the filters in `inputs`, and their unfiltered total."""
    now = timestamps.get_current_time()
    with open_database(call) as database:
        visible_issues = _read_visible_issues(database, inputs, now)
        filters = build_filters(inputs, read_priorities(database), now)
        # kasl stores no list of valid names, so a name that no issue has is only a warning.
        if any(describe_unknown_names(inputs, visible_issues)):
            for message in describe_unknown_names(inputs, read_issues(database, "1")):
                call.warn("NOT_FOUND", message)
    matching_issues = [
        issue
        for issue in visible_issues
        if all(issue_filter.matches(issue) for issue_filter in filters)
    ]
    descriptions = [issue_filter.description for issue_filter in filters]
    if order := inputs.get("sort"):
        matching_issues.sort(key=lambda issue: (_get_sort_group(issue), _SORT_KEYS[order](issue)))
        descriptions.append(f"by {order}")
    return {
        "issues": [issue.to_json(now) for issue in matching_issues[: inputs.get("limit")]],
        "total": len(visible_issues),
        "filter": descriptions,
    }


def _get_sort_group(issue: InboxIssue) -> tuple[bool, int, bool]:
    """Return the primary sort key: pinned issues are first, and dismissed or gone ones last."""
    return issue.gone_at is not None, issue.dismissed, not issue.pinned


def _read_visible_issues(database: Database, inputs: Inputs, now: datetime) -> list[InboxIssue]:
    condition = "(? OR gone_at IS NULL) AND (? OR NOT dismissed)"
    issues = read_issues(database, condition, inputs.get("all", 0), inputs.get("dismissed", 0))
    return [issue for issue in issues if inputs.get("snoozed") or not issue.is_snoozed(now)]


def count_issues(database: Database, now: datetime) -> dict[str, int]:
    """Count the issues in `database` that are visible at `now`, and the new and taken ones."""
    issues = _read_visible_issues(database, {}, now)
    return {
        "total": len(issues),
        "fresh": sum(issue.is_new(now) and not issue.taken_at for issue in issues),
        "taken": sum(issue.taken_at is not None for issue in issues),
    }


def get_issue(call: Call, inputs: Inputs) -> dict[str, Any]:
    """Return the issue `key`, with an explanation of its position if the input `why` is set."""
    key, now = inputs["key"].strip(), timestamps.get_current_time()
    with open_database(call) as database:
        issues, priorities = read_issues(database, "issue_key = ?", key), read_priorities(database)
    if not issues:
        fix = f"Keys are case-sensitive. List them with {format_command_name('kasl inbox')}."
        raise ToilError("NOT_FOUND", f"kasl's inbox has no issue {key}.", fix)
    explanation = (
        explain_position(issues[0], read_config(call), priorities, now)
        if inputs.get("why")
        else None
    )
    return {"issue": issues[0].to_json(now), "why": explanation}
