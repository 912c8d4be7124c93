"""Builds kasl data directories, with the tables that kasl's migrations create."""

import json
import sqlite3
from contextlib import closing
from datetime import datetime

_TABLES = """
CREATE TABLE migrations (id INTEGER PRIMARY KEY, version INTEGER NOT NULL UNIQUE, name TEXT);
CREATE TABLE workdays (
    id INTEGER PRIMARY KEY, date DATE NOT NULL UNIQUE, start TIMESTAMP NOT NULL, "end" TIMESTAMP);
CREATE TABLE pauses (
    id INTEGER PRIMARY KEY, start TIMESTAMP NOT NULL, "end" TIMESTAMP, duration INTEGER,
    protected INTEGER NOT NULL DEFAULT 0, reason TEXT);
CREATE TABLE tasks (
    id INTEGER PRIMARY KEY, task_id INTEGER NOT NULL, timestamp TIMESTAMP, name TEXT NOT NULL,
    comment TEXT, completeness INTEGER NOT NULL DEFAULT 100, issue_key TEXT);
CREATE TABLE tags (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
CREATE TABLE task_tags (task_id INTEGER, tag_id INTEGER, PRIMARY KEY (task_id, tag_id));
CREATE TABLE inbox (
    issue_key TEXT PRIMARY KEY, summary TEXT NOT NULL DEFAULT '', priority TEXT,
    priority_rank INTEGER NOT NULL DEFAULT 999, url TEXT NOT NULL DEFAULT '',
    first_seen TIMESTAMP NOT NULL, last_seen TIMESTAMP NOT NULL,
    pinned INTEGER NOT NULL DEFAULT 0, dismissed INTEGER NOT NULL DEFAULT 0, status_id TEXT,
    sort_value REAL, gone_at TIMESTAMP, last_change TEXT, changed_at TIMESTAMP, taken_at TIMESTAMP,
    snoozed_until TIMESTAMP, woke_at TIMESTAMP, left_reason TEXT, resolution TEXT, issue_type TEXT,
    project TEXT, ruled_by TEXT, source TEXT NOT NULL DEFAULT 'jira');
CREATE TABLE inbox_statuses (id TEXT PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE inbox_priorities (name TEXT PRIMARY KEY, rank INTEGER NOT NULL);
CREATE TABLE server_outbox (
    id INTEGER PRIMARY KEY, date DATE NOT NULL UNIQUE, queued_at TIMESTAMP NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0, last_attempt_at TIMESTAMP, last_error TEXT);
CREATE TABLE server_pulse (
    id INTEGER PRIMARY KEY, attempted_at TIMESTAMP NOT NULL, next_at TIMESTAMP NOT NULL,
    sent_at TIMESTAMP, state TEXT, stale_after_seconds INTEGER, clock_skew_seconds INTEGER,
    error TEXT);
CREATE INDEX idx_pauses_start ON pauses(start);
CREATE INDEX idx_tasks_timestamp ON tasks(timestamp);
CREATE INDEX idx_tasks_task_id ON tasks(task_id);
"""
_BEFORE_19 = """
ALTER TABLE inbox DROP COLUMN source;
ALTER TABLE inbox RENAME TO jira_inbox;
ALTER TABLE inbox_statuses RENAME TO jira_statuses;
ALTER TABLE inbox_priorities RENAME TO jira_priorities;
ALTER TABLE tasks RENAME COLUMN issue_key TO jira_key;
"""
_MIGRATIONS = {
    22: """CREATE TABLE imports (id INTEGER PRIMARY KEY, source TEXT NOT NULL);
        ALTER TABLE workdays ADD import_id INTEGER;""",
    23: "ALTER TABLE pauses ADD seen TIMESTAMP;",
    26: """ALTER TABLE pauses ADD work INTEGER NOT NULL DEFAULT 0;
        ALTER TABLE pauses ADD source TEXT;""",
    27: """CREATE TABLE calendar_days (date TEXT PRIMARY KEY, kind TEXT NOT NULL, note TEXT);
        CREATE TABLE days_off (date TEXT PRIMARY KEY, kind TEXT NOT NULL, note TEXT);""",
    28: "CREATE TABLE day_notes (date TEXT PRIMARY KEY, note TEXT NOT NULL);",
    31: """CREATE TABLE day_bounds (
        date TEXT, begins TEXT, only_this INTEGER DEFAULT 0, PRIMARY KEY (date, only_this));""",
    32: """ALTER TABLE tasks ADD estimate_minutes INTEGER;
        ALTER TABLE tasks ADD spent_minutes INTEGER;""",
}


def write_records(data_directory, schema=21, extra_sql="", **tables):
    """Create kasl.db from `tables`, which use the newest schema's names, then run `extra_sql`."""
    data_directory.mkdir(parents=True, exist_ok=True)
    (data_directory / "kasl.db").unlink(missing_ok=True)
    tables["migrations"] = [{"version": version} for version in range(1, schema + 1)]
    migrations = "".join(sql for version, sql in _MIGRATIONS.items() if version <= schema)
    with closing(sqlite3.connect(data_directory / "kasl.db")) as database:
        database.executescript(f"PRAGMA synchronous = OFF; BEGIN; {_TABLES} {migrations} COMMIT;")
        for table, rows in tables.items():
            for row in rows:
                columns, placeholders = '", "'.join(row), ", ".join("?" * len(row))
                insert = f'INSERT INTO {table} ("{columns}") VALUES ({placeholders})'
                database.execute(insert, list(row.values()))
        database.commit()
        database.executescript((_BEFORE_19 if schema < 19 else "") + extra_sql)


def write_config(data_directory, **sections):
    (data_directory / "config.json").write_text(json.dumps(sections))


def build_workday(day, start="09:00", end="17:00"):
    return {
        "date": day,
        "start": _format_timestamp(day, start),
        "end": end and _format_timestamp(day, end),
    }


def build_pause(day, start, end, is_protected=False, **columns):
    row = {
        "start": _format_timestamp(day, start),
        "end": end and _format_timestamp(day, end),
        "protected": is_protected,
    }
    if end:
        length = datetime.fromisoformat(row["end"]) - datetime.fromisoformat(row["start"])
        row["duration"] = int(length.total_seconds())
    return row | columns


def build_issue(key, seen="2026-01-01 09:00:00", **columns):
    return {"issue_key": key, "first_seen": seen, "last_seen": seen, **columns}


def build_history(days):
    """Return records with twenty pauses and five tasks on each of `days`."""
    days = [str(day) for day in days]
    spans = [
        (f"{hour:02}:{tens}0", f"{hour:02}:{tens}4") for hour in range(8, 18) for tens in (1, 4)
    ]
    task_times = [f"{day} 1{hour}:00:00" for day in days for hour in range(5)]
    return {
        "workdays": [build_workday(day, "08:00", "18:00") for day in days],
        "pauses": [build_pause(day, *span) for day in days for span in spans],
        "tasks": [
            {"task_id": index, "timestamp": timestamp, "name": "T"}
            for index, timestamp in enumerate(task_times, 1)
        ],
    }


def _format_timestamp(day, time):
    """`time` is a time on `day`, or a complete timestamp."""
    if " " in time:
        return time
    return f"{day} {time}{':00' * (len(time) == 5)}"
