"""The fields of each command's result, so that a misspelt one is rejected before it runs."""


def _prefix_names(prefix: str, names: str) -> list[str]:
    return [f"{prefix}.{name}" for name in names.split()]


_TASKS = [
    *_prefix_names("tasks[]", "id chain_id created_at name comment completeness tags issue_key"),
    *_prefix_names("tasks[]", "estimate_seconds spent_seconds"),
]
_ISSUE = (
    "key summary status status_id priority score type project source url pinned dismissed ruled_by"
    " badge first_seen last_seen changed_at taken_at snoozed_until gone_at left resolution"
)
_TOTALS = [
    *_prefix_names("days[]", "date kind note work_seconds productivity rest_day"),
    *["total_seconds", "average_seconds", "productivity", "norm_seconds", "balance_seconds"],
]

RESULT_FIELDS = {
    "day": [
        *["date", "work_seconds", "productivity", "below_threshold"],
        *_prefix_names("workday", "start end"),
        *_prefix_names("intervals[]", "start end seconds"),
        *_prefix_names("dropped", "count seconds"),
        *_TASKS,
        *_prefix_names("inbox", "total fresh taken"),
        *["imported_from", "note"],
        *_prefix_names("away[]", "reason work seconds"),
    ],
    "pauses": [
        *["date", "min_minutes", "total_seconds"],
        *_prefix_names("pauses[]", "id start end seconds kept reason work from locked"),
    ],
    "week": [
        *["week", "from", "to", *_TOTALS, "worked_seconds", "tasks", "tasks_done"],
        *_prefix_names("days[]", "longest_stretch_seconds tasks"),
        *_prefix_names("long_stretches[]", "start end seconds"),
    ],
    "month": ["month", *_TOTALS],
    "tasks": _TASKS,
    "inbox": [*_prefix_names("issues[]", _ISSUE), "total", "filter"],
    "issue": [*_prefix_names("issue", _ISSUE), *_prefix_names("why[]", "what value because")],
    "server status": [
        *["connected", "url", "token", "reachable", "server_version", "api_version"],
        *["user", "agent", "problem"],
        *_prefix_names("pulse", "enabled sent_at state attempted_at error warnings"),
    ],
    "server queue": _prefix_names("days[]", "date queued_at attempts last_attempt_at last_error"),
}
