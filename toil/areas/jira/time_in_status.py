"""The handler for `issue time-in-status`."""

from collections import Counter, defaultdict
from datetime import UTC, datetime
from typing import Any

from toil.areas.jira.api import JiraApi, Json
from toil.extension import Call, Inputs


def compute_time_in_status(call: Call, inputs: Inputs) -> Json:
    """Return the elapsed hours and visit count for each status of the issue `inputs["key"]`."""
    jira = JiraApi(call)
    issue = jira.get_issue(inputs["key"], ["created", "status"], "changelog")
    created, status = issue["fields"]["created"], issue["fields"]["status"]
    transitions = [
        (change["created"], _get_previous_status(item, status))
        for change in jira.list_changes(issue)
        for item in change.get("items") or []
        if item.get("fieldId", item.get("field")) == "status"
    ]
    transitions.sort(key=lambda transition: datetime.fromisoformat(transition[0]))
    timestamps = [created, *(timestamp for timestamp, _ in transitions)]
    starts = [datetime.fromisoformat(timestamp) for timestamp in timestamps]
    is_done = (status.get("statusCategory") or {}).get("key") == "done"
    ends = [*starts[1:], starts[-1] if is_done else datetime.now(UTC)]
    status_names = [*(previous_status for _, previous_status in transitions), status["name"]]

    hours: dict[str, float] = defaultdict(float)
    for name, start, end in zip(status_names, starts, ends, strict=True):
        hours[name] += (end - start).total_seconds() / 3600
    return {
        "status": status["name"],
        "since": timestamps[-1],
        "statuses": [
            {"status": name, "hours": round(hours[name], 2), "visits": visit_count}
            for name, visit_count in Counter(status_names).items()
        ],
    }


def _get_previous_status(item: Json, current_status: Json) -> Any:
    """Return the status name before the change `item`.

    The history has the name at that time, which may be untranslated or outdated, so the name of
    `current_status` is preferred.
    """
    is_current = "id" in current_status and item.get("from") == current_status["id"]
    return current_status["name"] if is_current else item.get("fromString")
