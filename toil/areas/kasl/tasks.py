"""`kasl tasks`. A task that spans several days is a chain, with one row for each day."""

from datetime import date, timedelta
from typing import Any, NamedTuple

from toil.areas.kasl import schemas, timestamps
from toil.areas.kasl.database import Database, open_database
from toil.areas.kasl.day_bounds import DayBounds, read_day_bounds
from toil.extension import Call, Inputs, ToilError, format_input_name, format_suggestion

Task = dict[str, Any]

# Each chain's first row with its highest completeness in a range, unless it has a row today.
_INCOMPLETE_BY_MAX_COMPLETENESS = """tasks.id IN (
    SELECT min(id) FROM tasks WHERE completeness < 100
    AND (task_id, completeness) IN (
        SELECT task_id, max(completeness) FROM tasks
        WHERE timestamp >= ? AND timestamp < ? GROUP BY task_id)
    AND task_id NOT IN (SELECT task_id FROM tasks WHERE timestamp >= ? AND timestamp < ?)
    GROUP BY task_id)"""
_INCOMPLETE_BY_LATEST_ROW = """completeness < 100 AND tasks.id = (
    SELECT id FROM tasks AS chain WHERE chain.task_id = tasks.task_id
    ORDER BY chain.timestamp DESC, chain.id DESC LIMIT 1)"""


class Progress(NamedTuple):
    """Whether the task `chain_id` was done in a row of `day`."""

    day: date
    chain_id: int
    is_done: bool


def list_tasks(call: Call, inputs: Inputs) -> dict[str, list[Task]]:
    """Return the tasks that one of `inputs` selects, by default today's."""
    requested_day, now = timestamps.parse_date_input(inputs), timestamps.get_current_time()
    with open_database(call) as database:
        if "ids" in inputs:
            return {"tasks": _read_tasks_by_id(call, database, inputs["ids"])}
        if "tag" in inputs:
            return {"tasks": _read_tasks_by_tag(database, inputs["tag"].strip())}
        if inputs.get("all"):
            return {"tasks": _read_tasks(database, "1")}
        bounds = read_day_bounds(call, database, now)
        day = requested_day or bounds.get_day(now)
        if inputs.get("incomplete"):
            return {"tasks": _read_incomplete_tasks(database, bounds, day)}
        return {"tasks": read_day_tasks(database, bounds, day)}


def read_day_tasks(database: Database, bounds: DayBounds, day: date) -> list[Task]:
    """Return the tasks in `database` that were recorded on `day`, as delimited by `bounds`."""
    condition, parameters = bounds.build_condition("timestamp", day, day)
    return _read_tasks(database, condition, *parameters)


def read_progress(database: Database, bounds: DayBounds, first: date, last: date) -> list[Progress]:
    """Return the task rows of the days `first` to `last`, sorted by day and then by id."""
    condition, parameters = bounds.build_condition("timestamp", first, last)
    rows = database.fetch_rows(
        "SELECT timestamp, task_id, coalesce(completeness, 100) FROM tasks"
        f" WHERE {condition} ORDER BY +id",
        *parameters,
    )
    progress = (
        Progress(
            bounds.get_day(timestamps.parse_local_time(timestamp)), chain_id, completeness >= 100
        )
        for timestamp, chain_id, completeness in rows
    )
    return sorted(progress, key=lambda row: row.day)


def _read_incomplete_tasks(database: Database, bounds: DayBounds, today: date) -> list[Task]:
    yesterday = today - timedelta(days=1)
    if database.schema < schemas.INCOMPLETE_BY_LATEST_ROW:
        date_range = timestamps.get_text_range(today - timedelta(days=14), yesterday)
        today_range = timestamps.get_text_range(today, today)
        return _read_tasks(database, _INCOMPLETE_BY_MAX_COMPLETENESS, *date_range, *today_range)
    date_condition, parameters = bounds.build_condition(
        "timestamp", today - timedelta(days=15), yesterday
    )
    incomplete_tasks = _read_tasks(
        database, f"{date_condition} AND {_INCOMPLETE_BY_LATEST_ROW}", *parameters
    )
    return sorted(incomplete_tasks, key=lambda task: task["created_at"])


def _read_tasks_by_id(call: Call, database: Database, ids: list[int]) -> list[Task]:
    tasks = _read_tasks(database, f"tasks.id IN ({','.join(f'{task_id:d}' for task_id in ids)})")
    if missing_ids := sorted(set(ids) - {task["id"] for task in tasks}):
        message = f"kasl has no task {', '.join(map(str, missing_ids))}."
        if not tasks:
            raise ToilError("NOT_FOUND", message, f"List them with {format_input_name('all')}.")
        call.warn("NOT_FOUND", message)
    return tasks


def _read_tasks_by_tag(database: Database, tag: str) -> list[Task]:
    tag_names = [name for (name,) in database.fetch_rows("SELECT name FROM tags ORDER BY name")]
    if tag not in tag_names:
        fix = (
            format_suggestion(tag, tag_names)
            if tag_names
            else f"Omit {format_input_name('tag')}: there are no tags."
        )
        raise ToilError("NOT_FOUND", f"kasl has no tag {tag}.", fix)
    return _read_tasks(
        database,
        f"{_get_tagged_column(database)} IN"
        " (SELECT task_id FROM task_tags JOIN tags ON tags.id = tag_id WHERE tags.name = ?)",
        tag,
    )


def _get_tagged_column(database: Database) -> str:
    """Return the column to which `task_tags.task_id` refers: from schema 20, the chain's id."""
    return "tasks.task_id" if database.schema >= schemas.CHAIN_TAGS else "tasks.id"


def _read_tasks(database: Database, condition: str, *values: Any) -> list[Task]:
    issue_key = "issue_key" if database.schema >= schemas.GENERIC_INBOX else "jira_key"
    time_columns = database.format_columns(schemas.TASK_TIMES, "estimate_minutes", "spent_minutes")
    rows = database.fetch_rows(
        f"""SELECT tasks.id, tasks.task_id, timestamp, tasks.name, comment, completeness,
            {issue_key}, tags.name, {time_columns}
        FROM tasks
        LEFT JOIN task_tags ON task_tags.task_id = {_get_tagged_column(database)}
        LEFT JOIN tags ON tags.id = tag_id
        WHERE {condition} ORDER BY +tasks.id, tags.name""",
        *values,
    )
    tasks_by_id: dict[int, Task] = {}
    for task_id, chain_id, timestamp, name, comment, completeness, key, tag, *minutes in rows:
        if task_id not in tasks_by_id:
            tasks_by_id[task_id] = {
                "id": task_id,
                "chain_id": chain_id,
                "created_at": timestamps.format_timestamp(timestamp),
                "name": name,
                "comment": comment,
                "completeness": 100 if completeness is None else completeness,
                "tags": [],
                "issue_key": key,
            }
            if database.schema >= schemas.TASK_TIMES:
                estimate, spent = (None if value is None else 60 * value for value in minutes)
                tasks_by_id[task_id] |= {"estimate_seconds": estimate, "spent_seconds": spent}
        if tag is not None:
            tasks_by_id[task_id]["tags"].append(tag)
    return list(tasks_by_id.values())
