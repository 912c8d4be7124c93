"""The calculations of a day. The first three tests use examples from kasl's test suite."""

import sqlite3
from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.areas.kasl_fixtures import TODAY, YESTERDAY, create_data_directory, for_legacy_schemas  # noqa: F401
from tests.support.interfaces import assert_error, assert_success, call_cli
from tests.vendors.kasl import (
    build_history,
    build_pause,
    build_workday,
    write_config,
    write_records,
)


def store_and_get_day(
    data_directory, pauses=(), start="09:00", end="17:00", day=YESTERDAY, schema=21
):
    pauses = [build_pause(day, *span) for span in pauses]
    write_records(data_directory, schema, workdays=[build_workday(day, start, end)], pauses=pauses)
    return assert_success(call_cli("kasl", "day", "--date", day))


def get_durations(rows):
    return [row["seconds"] for row in rows]


@for_legacy_schemas
def test_short_interval_between_protected_pauses_is_dropped(data_directory, schema):
    day = store_and_get_day(
        data_directory, [("12:00", "12:30", True), ("12:35", "13:00", True)], schema=schema
    )

    assert day == {
        "date": YESTERDAY,
        "workday": {"start": f"{YESTERDAY}T09:00:00", "end": f"{YESTERDAY}T17:00:00"},
        "intervals": [
            {"start": f"{YESTERDAY}T09:00:00", "end": f"{YESTERDAY}T12:00:00", "seconds": 10800},
            {"start": f"{YESTERDAY}T13:00:00", "end": f"{YESTERDAY}T17:00:00", "seconds": 14400},
        ],
        "work_seconds": 25200,
        "productivity": 100.0,
        "below_threshold": False,
        "dropped": {"count": 1, "seconds": 300},
        "tasks": [],
        "inbox": {"total": 0, "fresh": 0, "taken": 0},
    }
    assert assert_success(call_cli("kasl", "pauses", "--date", YESTERDAY))["total_seconds"] == 3300
    assert assert_success(call_cli("kasl", "week"))["total_seconds"] == 25200
    assert assert_success(call_cli("kasl", "month"))["total_seconds"] == 25200


@for_legacy_schemas
def test_unclosed_day_ends_with_its_last_pause(data_directory, schema):
    pauses = [("12:00", "13:00"), ("18:00", "18:05"), ("18:30", "18:32")]
    day = store_and_get_day(data_directory, pauses, end=None, schema=schema)

    assert day["intervals"][-1]["end"] == f"{YESTERDAY}T18:32:00"
    assert (day["work_seconds"], day["productivity"], day["workday"]["end"]) == (30720, 98.6, None)


@for_legacy_schemas
def test_short_pause_lowers_productivity_and_not_the_time(data_directory, schema):
    pauses = [("10:00", "10:15"), ("12:00", "13:00", True)]
    day = store_and_get_day(data_directory, pauses, day="2024-01-15", schema=schema)
    assert (day["work_seconds"], day["productivity"]) == (25200, 96.4)


def test_productivity_is_rounded_half_up(data_directory):
    assert store_and_get_day(data_directory, [("10:00", "10:18")])["productivity"] == 96.3


def test_today_runs_until_now_and_an_open_pause_is_ignored(data_directory):
    assert (
        store_and_get_day(data_directory, [("14:00", None)], end=None, day=TODAY)["work_seconds"]
        == 6 * 3600
    )


def test_old_unclosed_day_with_no_pause_has_no_length(data_directory):
    day = store_and_get_day(data_directory, end=None)
    assert (day["intervals"], day["productivity"]) == ([], 0.0)
    assert assert_success(call_cli("kasl", "week"))["productivity"] is None


def test_day_with_no_record_is_not_an_error(data_directory):
    write_records(data_directory, pauses=[build_pause(TODAY, "07:00", "07:30")])
    day = assert_success(call_cli("kasl", "day"))
    assert (day["workday"], day["productivity"], day["below_threshold"]) == (None, None, False)
    assert get_durations(assert_success(call_cli("kasl", "pauses"))["pauses"]) == [1800]


def test_pause_is_long_by_its_length_before_it_is_clipped(data_directory):
    day = store_and_get_day(
        data_directory, [("07:00", "08:00"), ("08:40", "09:05"), ("16:58", "17:03")]
    )
    assert (day["work_seconds"], day["productivity"]) == (8 * 3600 - 300, 99.6)
    listed = assert_success(call_cli("kasl", "pauses", "--date", YESTERDAY, "--min-minutes", 0))
    assert get_durations(listed["pauses"]) == [300, 120]


@pytest.mark.parametrize(
    ("config", "is_protected", "listed"),
    [
        ({}, False, []),
        ({"monitor": {}}, False, [1800]),
        ({"monitor": {"pause_merge_gap": 29}}, False, []),
        ({"monitor": {"min_pause_duration": 15, "pause_merge_gap": 0}}, False, [900]),
        ({"monitor": {}}, True, [870]),
    ],
)
def test_adjacent_pauses_merge_within_the_configured_gap(
    data_directory, config, is_protected, listed
):
    write_config(data_directory, **config)
    store_and_get_day(data_directory, [("10:15:30", "10:30", is_protected), ("10:00", "10:15")])
    assert (
        get_durations(assert_success(call_cli("kasl", "pauses", "--date", YESTERDAY))["pauses"])
        == listed
    )


@pytest.mark.parametrize(("start", "expected"), [("11:00", True), ("11:01", False)])
def test_day_is_not_below_the_threshold_until_half_of_it_has_passed(
    data_directory, start, expected
):
    pauses = [(f"{hour}:{tens}0", f"{hour}:{tens}9") for hour in (12, 13) for tens in range(6)]
    assert (
        store_and_get_day(data_directory, pauses, start, None, TODAY)["below_threshold"] is expected
    )


def test_timestamps_may_have_a_t_separator_and_fractional_seconds(data_directory):
    rows = [
        {"start": f"{TODAY}T23:00:00.123456789", "end": f"{TODAY}T23:30:00.5", "duration": 1800}
    ]
    write_records(
        data_directory, workdays=[build_workday(TODAY, "09:00:00.250", "23:59:00.250")], pauses=rows
    )
    day = assert_success(call_cli("kasl", "day"))
    assert day["intervals"][0]["start"] == f"{TODAY}T09:00:00"
    assert day["intervals"][0]["end"] == f"{TODAY}T23:00:00"


@pytest.mark.parametrize(
    ("day", "heading"),
    [
        ("2001-02-14", ["2001-W07", "2001-02-12", "2001-02-18"]),
        ("2027-01-03", ["2026-W53", "2026-12-28", "2027-01-03"]),
    ],
)
def test_weeks_are_iso_weeks(data_directory, day, heading):
    write_records(data_directory)
    assert assert_success(call_cli("kasl", "week", "--date", day)) == {
        **dict(zip(["week", "from", "to"], heading, strict=True)),
        "days": [],
        "total_seconds": 0,
        "average_seconds": 0,
        "productivity": None,
    }


def test_month_averages_unrounded_values_of_only_its_days(data_directory):
    days = ["2024-01-31", "2024-02-01", "2024-02-29", "2024-03-01"]
    workdays = [build_workday(day) for day in days[:2] + days[3:]] + [
        build_workday(days[2], end="17:00:01")
    ]
    write_records(
        data_directory, workdays=workdays, pauses=[build_pause(days[1], "10:00", "10:18")]
    )

    month = assert_success(call_cli("kasl", "month", "--month", "2024-02"))

    assert [(day["date"], day["productivity"]) for day in month.pop("days")] == [
        (days[1], 96.3),
        (days[2], 100.0),
    ]
    assert month == {
        "month": "2024-02",
        "total_seconds": 57601,
        "average_seconds": 28800,
        "productivity": 98.1,
    }


@pytest.mark.parametrize(
    "command", ["day --date 2026-02-30", "week --date 20261021", "month --month 2026-13"]
)
def test_invalid_date_is_rejected(command):
    assert_error(call_cli("kasl", *command.split()), "INVALID_INPUT")


TIMES = st.times().map(str)
SPANS = st.lists(TIMES, min_size=2, max_size=2).map(sorted)
DAYS = st.tuples(SPANS, st.booleans(), st.lists(st.tuples(SPANS, st.booleans()), max_size=8))


@settings(max_examples=40)
@given(
    st.dictionaries(st.dates(date(2026, 10, 19), date(2026, 10, 25)).map(str), DAYS, min_size=1),
    st.sampled_from([18, 21, 23, 28, 32]),
    st.fixed_dictionaries(
        dict.fromkeys(
            ["min_pause_duration", "min_work_interval", "pause_merge_gap"], st.integers(0, 90)
        )
    ),
)
def test_work_seconds_are_equal_in_day_week_and_month(data_directory, days, schema, monitor):
    workdays = [
        build_workday(day, start, end if is_closed else None)
        for day, ((start, end), is_closed, _) in days.items()
    ]
    pauses = [
        build_pause(day, *span, is_protected)
        for day, (*_, spans) in days.items()
        for span, is_protected in spans
    ]
    write_records(data_directory, schema, workdays=workdays, pauses=pauses)
    write_config(data_directory, monitor=monitor)

    by_day = {
        day: assert_success(call_cli("kasl", "day", "--date", day))["work_seconds"] for day in days
    }

    for period in ("week", "month"):
        totals = assert_success(call_cli("kasl", period))
        assert {row["date"]: row["work_seconds"] for row in totals["days"]} == by_day
        assert totals["total_seconds"] == sum(by_day.values())


@pytest.mark.parametrize("schema", [21, 32])
def test_sqlite_step_count_is_independent_of_history_length(data_directory, monkeypatch, schema):
    def count_steps(first, count):
        write_records(
            data_directory,
            schema,
            **build_history(first + timedelta(index) for index in range(count)),
        )
        steps = []

        def connect_with_counter(*arguments, **options):
            connection = real_connect(*arguments, **options)
            connection.set_progress_handler(lambda: steps.append(1), 1)
            return connection

        with monkeypatch.context() as patch:
            patch.setattr(sqlite3, "connect", connect_with_counter)
            month = assert_success(call_cli("kasl", "month", "--month", "2021-03"))
            day = assert_success(call_cli("kasl", "day", "--date", "2021-03-15"))
        return (month, day["work_seconds"], len(day["tasks"])), len(steps)

    real_connect = sqlite3.connect
    baseline_result, baseline_steps = count_steps(date(2021, 3, 1), 31)
    long_history_result, steps = count_steps(date(2016, 1, 1), 3653)

    assert long_history_result == baseline_result
    assert len(baseline_result[0]["days"]) == 31
    assert 1000 < steps <= baseline_steps + 10
