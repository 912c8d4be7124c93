"""The calculations that kasl changed in schemas 22 to 32, on each side of the change."""

import os
import shutil
import subprocess
import sys
from datetime import date, datetime, timedelta

import pytest

from tests.areas.kasl_fixtures import TODAY, YESTERDAY, create_data_directory  # noqa: F401
from tests.support.interfaces import assert_error, assert_success, call_cli, get_warning_codes
from tests.vendors.kasl import (
    build_history,
    build_pause,
    build_workday,
    write_config,
    write_records,
)

HOUR = 3600
MONDAY, THURSDAY, FRIDAY, SATURDAY = "2026-10-19", "2026-10-22", "2026-10-23", "2026-10-24"
BOUNDARY = {"date": "2026-10-01", "begins": "03:00"}

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs sleep and ps")


def run_kasl(command, *arguments):
    return assert_success(call_cli("kasl", command, *arguments))


def get_column(rows, name):
    return [row[name] for row in rows]


def build_task(task_id, chain_id, timestamp, completeness=100, **columns):
    row = {"id": task_id, "task_id": chain_id, "timestamp": timestamp, "name": "Task"}
    return row | {"completeness": completeness, **columns}


@pytest.mark.parametrize("schema", range(18, 33))
def test_supported_schema_has_no_warning(data_directory, schema):
    write_records(data_directory, schema, **build_history([TODAY]))
    for command in ("day", "pauses", "week", "month", "tasks", "inbox", "server queue"):
        envelope = call_cli("kasl", *command.split())
        assert assert_success(envelope)
        assert get_warning_codes(envelope) == []


@pytest.mark.parametrize(("schema", "expected_seconds"), [(21, 54300), (22, 53700)])
def test_unclosed_day_ends_at_start_of_overnight_pause(data_directory, schema, expected_seconds):
    pauses = [build_pause(YESTERDAY, "23:55", f"{TODAY} 00:05:00")]
    write_records(
        data_directory, schema, workdays=[build_workday(YESTERDAY, end=None)], pauses=pauses
    )
    assert run_kasl("day", "--date", YESTERDAY)["work_seconds"] == expected_seconds


@pytest.mark.parametrize(("schema", "expected_percentage"), [(21, 91.7), (22, 91.6)])
def test_half_is_rounded_in_floating_point(data_directory, schema, expected_percentage):
    # 21,996 of 24,000 seconds is 91.65%, which is slightly less as a float.
    pauses = [build_pause(TODAY, "10:00", "10:16:42"), build_pause(TODAY, "11:00", "11:16:42")]
    write_records(
        data_directory, schema, workdays=[build_workday(TODAY, end="15:40")], pauses=pauses
    )
    assert run_kasl("day")["productivity"] == expected_percentage


@pytest.mark.parametrize(
    ("seen", "expected_hours"), [(None, 6), (f"{TODAY} 13:00:00", 6), (f"{TODAY} 14:00:00", 5)]
)
def test_open_pause_without_watcher_ends_at_seen(data_directory, seen, expected_hours):
    pauses = [build_pause(TODAY, "13:00", None, seen=seen)]
    write_records(data_directory, 23, workdays=[build_workday(TODAY, end=None)], pauses=pauses)
    assert run_kasl("day")["work_seconds"] == expected_hours * HOUR


@pytest.fixture
def open_pause(data_directory):
    """Today has 5 hours of work if the pause ends at `seen`, and 4 if it ends now."""
    pauses = [build_pause(TODAY, "13:00", None, seen=f"{TODAY} 14:00:00")]
    write_records(data_directory, 23, workdays=[build_workday(TODAY, end=None)], pauses=pauses)


def write_pid_file(data_directory, content, start_time="08:00"):
    pid_file = data_directory / "kasl-watch.pid"
    pid_file.write_text(str(content))
    modified_at = datetime.fromisoformat(f"{TODAY} {start_time}").timestamp()
    os.utime(pid_file, (modified_at, modified_at))


@posix_only
@pytest.mark.parametrize(
    ("process_name", "start_time", "expected_hours"),
    [("kasl", "08:00", 4), ("ka", "13:00:00.5", 4), ("kasl", "14:30", 5), ("editor", "08:00", 5)],
)
def test_open_pause_ends_now_only_if_running_watcher_opened_it(
    data_directory, tmp_path, open_pause, process_name, start_time, expected_hours
):
    executable = tmp_path / process_name
    executable.symlink_to(shutil.which("sleep"))
    with subprocess.Popen([executable, "60"]) as process:
        try:
            write_pid_file(data_directory, process.pid, start_time)
            assert run_kasl("day")["work_seconds"] == expected_hours * HOUR
            assert run_kasl("month")["total_seconds"] == expected_hours * HOUR
        finally:
            process.kill()
    assert run_kasl("day")["work_seconds"] == 5 * HOUR


@pytest.mark.parametrize("content", ["", "-1", "not a pid", "9" * 30])
def test_invalid_pid_file_means_no_watcher(data_directory, open_pause, content):
    write_pid_file(data_directory, content)
    assert run_kasl("day")["work_seconds"] == 5 * HOUR


@posix_only
def test_unknown_watcher_state_is_an_error(data_directory, open_pause, monkeypatch):
    write_pid_file(data_directory, os.getpid())
    monkeypatch.setenv("PATH", str(data_directory))
    assert "ps" in assert_error(call_cli("kasl", "day"), "UNSUPPORTED")["fix"]


@pytest.mark.parametrize(
    ("output", "is_running"),
    [('"kasl.exe","42","Console","1","9,000 K"\n', True), ("INFO: No tasks.\n", False)],
)
def test_watcher_is_detected_from_tasklist_output(data_directory, monkeypatch, output, is_running):
    from toil.areas.kasl import watcher

    write_pid_file(data_directory, 42)
    with monkeypatch.context() as patch:
        patch.setattr(watcher, "_run_command", lambda command: output)
        patch.setattr(sys, "platform", "win32")
        assert (watcher.get_watcher_start(data_directory) is not None) is is_running


def test_week_has_stretches_and_task_counts(data_directory):
    pauses = [build_pause(MONDAY, "10:00", "10:04"), build_pause(MONDAY, "13:55", "14:00")]
    tasks = [
        build_task(1, 1, f"{MONDAY} 10:00:00", 50),
        build_task(2, 2, f"{MONDAY} 11:00:00", 50),
        build_task(3, 1, f"{YESTERDAY} 10:00:00"),
    ]
    write_records(data_directory, 24, workdays=[build_workday(MONDAY)], pauses=pauses, tasks=tasks)

    week = run_kasl("week")

    assert (week["worked_seconds"], week["tasks"], week["tasks_done"]) == (8 * HOUR, 2, 1)
    assert get_column(week["long_stretches"], "seconds") == [17700]
    assert (week["days"][0]["longest_stretch_seconds"], week["days"][0]["tasks"]) == (17700, 2)


@pytest.mark.parametrize("schema", [26, 32])
def test_work_pause_is_not_subtracted(data_directory, schema):
    pauses = [
        build_pause(
            YESTERDAY, "10:00", "11:00", True, work=True, reason="meeting", source="planner"
        ),
        build_pause(YESTERDAY, "12:00", "12:50", True, reason="Lunch"),
        build_pause(YESTERDAY, "13:00", "13:20", reason="lunch", source="screen-lock"),
        build_pause(YESTERDAY, "13:20", "13:25", work=True),
    ]
    write_records(data_directory, schema, workdays=[build_workday(YESTERDAY)], pauses=pauses)

    day, listing = (run_kasl(command, "--date", YESTERDAY) for command in ("day", "pauses"))

    assert (day["work_seconds"], day["productivity"]) == (8 * HOUR - 4200, 100.0)
    assert day["away"] == [
        {"reason": "Lunch", "work": False, "seconds": 4200},
        {"reason": "meeting", "work": True, "seconds": 3600},
    ]
    assert listing["total_seconds"] == 4200
    assert get_column(listing["pauses"], "from") == ["planner", None, None]
    assert get_column(listing["pauses"], "locked") == [False, False, True]
    assert run_kasl("week")["total_seconds"] == day["work_seconds"]


@pytest.mark.parametrize(
    ("schema", "expected_seconds"), [(25, [7200, 1800]), (26, [3600, 1800, 1800])]
)
def test_protected_pause_splits_detected_pause(data_directory, schema, expected_seconds):
    pauses = [build_pause(TODAY, "10:00", "12:00"), build_pause(TODAY, "11:00", "11:30", True)]
    write_records(data_directory, schema, pauses=pauses)
    assert get_column(run_kasl("pauses")["pauses"], "seconds") == expected_seconds


def test_nested_protected_pause_adds_no_work(data_directory):
    pauses = [
        build_pause(TODAY, "10:00", "12:00", True),
        build_pause(TODAY, "10:30", "11:00", True),
    ]
    write_records(data_directory, 26, workdays=[build_workday(TODAY)], pauses=pauses)
    assert run_kasl("day")["work_seconds"] == 6 * HOUR


def test_open_protected_pause_ends_now(data_directory):
    pauses = [build_pause(TODAY, "14:55", None, True)]
    write_records(data_directory, 26, workdays=[build_workday(TODAY, end=None)], pauses=pauses)
    assert run_kasl("day")["work_seconds"] == 6 * HOUR - 300


@pytest.mark.parametrize(("schema", "expected_seconds"), [(25, 0), (26, 1800)])
def test_default_merge_gap_applies_without_config(data_directory, schema, expected_seconds):
    pauses = [build_pause(TODAY, "10:00", "10:15"), build_pause(TODAY, "10:15:30", "10:30")]
    write_records(data_directory, schema, pauses=pauses)
    assert run_kasl("pauses")["total_seconds"] == expected_seconds


def test_days_off_are_listed_and_excluded_from_average(data_directory):
    write_records(
        data_directory,
        27,
        workdays=[build_workday(MONDAY, end="15:00"), build_workday(YESTERDAY, end="11:00")],
        days_off=[
            {"date": YESTERDAY, "kind": "sick"},
            {"date": TODAY, "kind": "vacation", "note": "Trip"},
            {"date": FRIDAY, "kind": "work"},
        ],
        calendar_days=[
            {"date": TODAY, "kind": "holiday"},
            {"date": THURSDAY, "kind": "holiday"},
            {"date": FRIDAY, "kind": "short_day"},
            {"date": SATURDAY, "kind": "working_weekend"},
        ],
    )

    week = run_kasl("week")

    assert get_column(week["days"], "kind") == ["work", "sick", "vacation", "holiday"]
    assert get_column(week["days"], "note") == [None, None, "Trip", None]
    assert (week["total_seconds"], week["average_seconds"]) == (8 * HOUR, 4 * HOUR)
    assert (week["norm_seconds"], week["balance_seconds"]) == (23 * HOUR, 0)
    # The month adds five weekdays after this week, and none before the first workday.
    assert run_kasl("month")["norm_seconds"] == 63 * HOUR


def test_rest_day_overrides_day_off_and_not_workday(data_directory, monkeypatch):
    rest_days = {date.fromisoformat(day) for day in (MONDAY, YESTERDAY)}
    monkeypatch.setattr("toil.areas.kasl.rest_days.fetch_rest_days", lambda *_: rest_days)
    write_config(data_directory, si={}, productivity={"workday_hours": 6})
    days_off = [{"date": YESTERDAY, "kind": "vacation"}]
    write_records(
        data_directory, 27, workdays=[build_workday(MONDAY, end="11:00")], days_off=days_off
    )

    week = run_kasl("week")

    assert get_column(week["days"], "kind") == ["work", "rest_day"]
    assert (week["total_seconds"], week["worked_seconds"]) == (10 * HOUR, 2 * HOUR)
    assert (week["norm_seconds"], week["balance_seconds"]) == (32 * HOUR, -4 * HOUR)


@pytest.mark.parametrize(
    ("weekdays", "expected_count"), [("Sat-Mon,wed", 4), ("tue", 1), ("", 0), ("someday", 5)]
)
def test_norm_uses_configured_weekdays(data_directory, weekdays, expected_count):
    write_config(data_directory, productivity={"workdays": weekdays})
    write_records(data_directory, 27, workdays=[build_workday(MONDAY)])
    assert run_kasl("week")["norm_seconds"] == expected_count * 8 * HOUR


@pytest.mark.parametrize(("schema", "expected_ids"), [(27, [1]), (28, [5, 4, 2])])
def test_incomplete_tasks_use_latest_row(data_directory, schema, expected_ids):
    def format_days_ago(day_count):
        return f"{date.fromisoformat(TODAY) - timedelta(day_count)} 10:00:00"

    rows = [
        (1, 1, 3, 60),
        (2, 1, 1, 20),
        (3, 3, 3, 100),
        (4, 3, 2, 50),
        (5, 5, 15, 0),
        (6, 6, 16, 0),
    ]
    tasks = [
        build_task(task_id, chain_id, format_days_ago(age), completeness)
        for task_id, chain_id, age, completeness in rows
    ]
    write_records(data_directory, schema, tasks=tasks)
    assert get_column(run_kasl("tasks", "--incomplete")["tasks"], "id") == expected_ids


def test_day_has_import_source_note_and_task_times(data_directory):
    write_records(
        data_directory,
        32,
        imports=[{"id": 1, "source": "toggl"}],
        workdays=[build_workday(TODAY) | {"import_id": 1}],
        day_notes=[{"date": TODAY, "note": "Release"}],
        tasks=[build_task(1, 1, f"{TODAY} 10:00:00", estimate_minutes=30)],
    )
    day = run_kasl("day")
    assert (day["imported_from"], day["note"]) == ("toggl", "Release")
    assert (day["tasks"][0]["estimate_seconds"], day["tasks"][0]["spent_seconds"]) == (1800, None)


@pytest.mark.parametrize(
    ("day_bounds", "expected_hours", "expected_task_ids"),
    [
        ([], 8, []),
        ([BOUNDARY | {"date": THURSDAY}], 8, []),
        ([BOUNDARY], 7, [1]),
        ([BOUNDARY, {"date": TODAY, "begins": "05:00", "only_this": 1}], 6, [1, 2]),
    ],
)
def test_records_before_boundary_belong_to_previous_day(
    data_directory, day_bounds, expected_hours, expected_task_ids
):
    write_records(
        data_directory,
        31,
        day_bounds=day_bounds,
        workdays=[build_workday(YESTERDAY, "21:00", f"{TODAY} 05:00:00")],
        pauses=[build_pause(TODAY, "01:00", "02:00"), build_pause(TODAY, "03:00", "04:00")],
        tasks=[build_task(1, 1, f"{TODAY}T02:59:59"), build_task(2, 2, f"{TODAY} 03:00:00")],
    )
    day = run_kasl("day", "--date", YESTERDAY)
    assert day["work_seconds"] == run_kasl("month")["total_seconds"] == expected_hours * HOUR
    assert get_column(day["tasks"], "id") == expected_task_ids
    assert len(run_kasl("tasks")["tasks"]) == 2 - len(expected_task_ids)


def test_today_is_previous_date_until_boundary(data_directory, monkeypatch):
    monkeypatch.setattr(
        "toil.areas.kasl.timestamps.get_current_time", lambda: datetime(2027, 2, 1, 1, 30)
    )
    workdays = [build_workday("2027-01-31", "20:00", None)]
    write_records(data_directory, 31, day_bounds=[BOUNDARY], workdays=workdays)
    assert run_kasl("day")["date"] == run_kasl("pauses")["date"] == "2027-01-31"
    assert run_kasl("week")["total_seconds"] == run_kasl("month")["total_seconds"] == 5.5 * HOUR


@pytest.mark.parametrize(
    ("setting", "expected_seconds"), [(None, HOUR), ("00:30", 0), ("13:00", 0), ("late", 0)]
)
def test_configured_boundary_applies_from_tomorrow(data_directory, setting, expected_seconds):
    write_config(data_directory, monitor={"day_boundary": setting})
    write_records(data_directory, 31, pauses=[build_pause(THURSDAY, "01:00", "02:00")])
    assert run_kasl("pauses")["total_seconds"] == expected_seconds


@pytest.mark.parametrize(("activity_end", "expected_seconds"), [("01:09", 0), ("01:10", 600)])
def test_short_activity_after_midnight_does_not_extend_day(
    data_directory, activity_end, expected_seconds
):
    pauses = [
        build_pause(YESTERDAY, "18:00", f"{TODAY} 01:00:00"),
        build_pause(TODAY, "01:02", "01:04"),
        build_pause(TODAY, activity_end, "09:00"),
    ]
    workdays = [build_workday(YESTERDAY, end=None)]
    write_records(data_directory, 31, day_bounds=[BOUNDARY], workdays=workdays, pauses=pauses)
    day = run_kasl("day", "--date", YESTERDAY)
    assert day["work_seconds"] == 9 * HOUR + expected_seconds
    assert day["productivity"] == (99.6 if expected_seconds else 100.0)


def test_invalid_stored_boundary_is_an_error(data_directory):
    write_records(data_directory, 31, day_bounds=[BOUNDARY | {"begins": "dawn"}])
    assert "dawn" in assert_error(call_cli("kasl", "day"), "CONFIG_INVALID")["message"]
