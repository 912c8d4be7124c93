"""kasl's tasks and inbox."""

from datetime import timedelta

import pytest

from tests.areas.kasl_fixtures import NOW, create_data_directory, for_legacy_schemas  # noqa: F401
from tests.support.interfaces import assert_error, assert_success, call_cli, get_warning_codes
from tests.vendors.kasl import build_issue, write_config, write_records


def format_time_ago(**length):
    return str(NOW - timedelta(**length))


def build_task(number, chain, days_ago, completeness=100):
    written = {"timestamp": format_time_ago(days=days_ago), "completeness": completeness}
    return {"id": number, "task_id": chain, "name": "T", **written}


def list_task_ids(*flags):
    return [task["id"] for task in assert_success(call_cli("kasl", "tasks", *flags))["tasks"]]


@pytest.mark.parametrize(("schema", "tagged"), [(18, [1]), (19, [1]), (20, [1, 2]), (21, [1, 2])])
def test_tag_applies_to_a_row_and_from_schema_20_to_its_chain(data_directory, schema, tagged):
    write_records(
        data_directory,
        schema,
        tasks=[
            build_task(1, 1, 0) | {"issue_key": "KA-1"},
            build_task(2, 1, 0),
            build_task(3, 3, 1),
        ],
        tags=[{"id": 1, "name": "pay'"}, {"id": 2, "name": "api"}],
        task_tags=[{"task_id": 1, "tag_id": 1}, {"task_id": 1, "tag_id": 2}],
    )

    assert list_task_ids("--tag", "pay'") == tagged
    assert (list_task_ids(), list_task_ids("--all"), list_task_ids("--no-all")) == (
        [1, 2],
        [1, 2, 3],
        [1, 2],
    )
    assert assert_success(call_cli("kasl", "day"))["tasks"][0] == {
        "id": 1,
        "chain_id": 1,
        "created_at": "2026-10-21T15:00:00",
        "name": "T",
        "comment": None,
        "completeness": 100,
        "tags": ["api", "pay'"],
        "issue_key": "KA-1",
    }


def test_incomplete_tasks_are_those_left_in_the_last_two_weeks(data_directory):
    unfinished = [build_task(1, 1, 3, 20), build_task(2, 1, 2, 60)]
    finished = [build_task(3, 3, 3, 20), build_task(4, 3, 2)]
    resumed_today = [build_task(5, 5, 1, 20), build_task(6, 5, 0, 30)]
    at_range_start = [build_task(7, 7, 14, 0), build_task(8, 8, 15, 0)]
    write_records(data_directory, tasks=unfinished + finished + resumed_today + at_range_start)
    assert list_task_ids("--incomplete") == [2, 7]


def test_missing_tasks_are_an_error_only_when_all_are(data_directory):
    write_records(data_directory, tasks=[build_task(1, 1, 0)])
    assert_error(call_cli("kasl", "tasks", "--ids", 9, "--ids", 10**30), "NOT_FOUND")
    assert get_warning_codes(call_cli("kasl", "tasks", "--ids", 1, "--ids", 9)) == ["NOT_FOUND"]


@pytest.mark.parametrize(
    "command",
    ["tasks --all --tag a", "tasks --ids []", "inbox --new --since 1d", "inbox --since 0d"],
)
def test_invalid_and_exclusive_inputs_are_rejected(command):
    assert_error(call_cli("kasl", *command.split()), "INVALID_INPUT")


HIGH, LOW = {"priority": "Высокий", "priority_rank": 2}, {"priority": "Low", "priority_rank": 4}
ISSUES = [
    build_issue("GONE", gone_at=format_time_ago(days=2), left_reason="resolved", pinned=1),
    build_issue("DISMISSED", dismissed=1, ruled_by="no epics", sort_value=99),
    build_issue("ASLEEP", snoozed_until="2026-11-05 09:00:00"),
    build_issue("BACK", snoozed_until=format_time_ago(hours=1), woke_at=format_time_ago(hours=1)),
    build_issue("NEW", format_time_ago(hours=2) + ".123456789", issue_type="Bug", **HIGH),
    build_issue(
        "CHANGED",
        sort_value=0,
        changed_at=format_time_ago(hours=3),
        last_change="status: Open",
        **HIGH,
    ),
    build_issue(
        "TAKEN",
        format_time_ago(hours=5),
        sort_value=8,
        taken_at=format_time_ago(hours=1),
        status_id="3",
        **LOW,
    ),
    build_issue(
        "PINNED", format_time_ago(days=3), pinned=1, project="KA", priority="Top", priority_rank=1
    ),
]


def write_inbox(data_directory, schema=21):
    ranks = [
        {"name": name, "rank": rank} for name, rank in [("Top", 1), ("Высокий", 2), ("Low", 4)]
    ]
    statuses = [{"id": "3", "name": "In Progress"}]
    write_records(
        data_directory, schema, inbox=ISSUES, inbox_priorities=ranks, inbox_statuses=statuses
    )


@for_legacy_schemas
def test_inbox_has_its_order_badges_and_counts(data_directory, schema):
    write_inbox(data_directory, schema)

    inbox = assert_success(call_cli("kasl", "inbox", "--all", "--snoozed", "--dismissed"))

    assert [(row["key"], row["badge"]) for row in inbox["issues"]] == [
        ("PINNED", None),
        ("TAKEN", "taken"),
        ("CHANGED", "status: Open"),
        ("NEW", "NEW"),
        ("ASLEEP", "zzz Nov 5"),
        ("BACK", "back"),
        ("DISMISSED", "ruled out: no epics"),
        ("GONE", "resolved"),
    ]
    assert {row["source"] for row in inbox["issues"]} == {"jira"}
    assert assert_success(call_cli("kasl", "day"))["inbox"] == {"total": 5, "fresh": 1, "taken": 1}


@pytest.mark.parametrize(
    ("flags", "keys", "descriptions"),
    [
        ("--limit=2", "PINNED TAKEN", []),
        ("--since=3", "PINNED TAKEN NEW", ["since 3"]),
        ("--since=4h", "NEW", ["since 4h"]),
        ("--type=bug,--new", "NEW", ["new", "type bug"]),
        ("--changed=1w", "CHANGED", ["changed 1w"]),
        ("--min-score=0", "TAKEN CHANGED", ["score ≥ 0"]),
        ("--priority=высокий", "CHANGED NEW", ["priority высокий"]),
        ("--priority=Высокий+", "PINNED CHANGED NEW", ["priority Высокий+"]),
        ("--status=in progress,--status=Done", "TAKEN", ["status in progress or Done"]),
        ("--status=3", "TAKEN", ["status 3"]),
        ("--project=ka", "PINNED", ["project ka"]),
        ("--sort=priority", "PINNED CHANGED NEW TAKEN BACK", ["by priority"]),
        ("--sort=new", "PINNED NEW TAKEN CHANGED BACK", ["by new"]),
        ("--sort=changed", "PINNED CHANGED TAKEN NEW BACK", ["by changed"]),
    ],
)
def test_filters_narrow_the_list_and_not_its_total(data_directory, flags, keys, descriptions):
    write_inbox(data_directory)
    inbox = assert_success(call_cli("kasl", "inbox", *flags.split(",")))
    assert [row["key"] for row in inbox["issues"]] == keys.split()
    assert (inbox["total"], inbox["filter"]) == (5, descriptions)


def test_all_adds_only_gone_issues(data_directory):
    write_inbox(data_directory)
    assert assert_success(call_cli("kasl", "inbox", "--all"))["total"] == 6


def test_unknown_priority_error_lists_the_valid_names(data_directory):
    write_inbox(data_directory)
    failure = assert_error(call_cli("kasl", "inbox", "--priority", "High"), "INVALID_INPUT")
    assert failure["fix"] == "Use one of: Top, Высокий, Low."


@for_legacy_schemas
def test_issue_lookup_is_case_sensitive_and_includes_hidden_issues(data_directory, schema):
    write_inbox(data_directory, schema)

    result = assert_success(call_cli("kasl", "issue", "GONE"))

    assert (result["issue"]["left"], result["why"]) == ("resolved", None)
    assert " ".join(result["issue"]) == (
        "key summary status status_id priority score type project source url pinned dismissed "
        "ruled_by badge first_seen last_seen changed_at taken_at snoozed_until gone_at "
        "left resolution"
    )
    assert_error(call_cli("kasl", "issue", "gone"), "NOT_FOUND")


def explain_issue(key):
    return assert_success(call_cli("kasl", "issue", key, "--why"))["why"]


@pytest.mark.parametrize(
    ("key", "further"),
    [
        ("GONE", [("pinned", "yes"), ("gone", "Oct 19")]),
        ("DISMISSED", [("dismissed", "yes")]),
        ("ASLEEP", [("snoozed", "Nov 5 09:00")]),
        ("BACK", []),
        ("CHANGED", [("changed", "status: Open")]),
    ],
)
def test_why_names_each_state(data_directory, key, further):
    write_inbox(data_directory)
    assert [(row["what"], row["value"]) for row in explain_issue(key)[2:]] == further


@pytest.mark.parametrize("section", ["inbox", "jira_inbox"])
def test_why_names_the_score_field_and_the_valid_rules_that_match(data_directory, section):
    pin = {"pin": True}
    rules = [
        {"when": {"prority": "Low"}, "then": pin},
        {"when": {"priority": "Unseen"}, "then": pin},
        {"when": {"priority": "+"}, "then": pin},
        {"when": {"status": [3]}, "then": pin},
        {"when": {"type": "Bug"}, "then": pin},
        {"then": {"dismiss": True}},
        {"when": {"status": "3"}, "then": {"dismiss": True, "urgent": True}},
        {"then": {"tag": " "}},
        {"then": {}},
        "pin",
        {"name": "all", "then": {"tag": "pay"}},
        {"when": {"min_score": 5.0, "priority": "Low+", "status": "3"}, "then": pin},
    ]
    fields = [{"id": "f1", "label": "Scoring"}]
    write_config(
        data_directory,
        **{section: {"sort_by_field": "f1", "custom_fields": fields, "rules": rules}},
    )
    write_inbox(data_directory)

    reasons = explain_issue("TAKEN")

    assert [(row["what"], row["value"]) for row in reasons] == [
        ("score", "8"),
        ("priority", "Low"),
        ("taken", "Oct 21"),
        ("rule", "all"),
        ("rule", "priority Low+, score ≥ 5, status 3"),
    ]
    assert "Scoring" in reasons[0]["because"]
    assert reasons[3]["because"] == "Rule 11 matches it: tag pay."


def test_unknown_tag_is_not_found_and_an_unused_one_is_empty(data_directory):
    write_records(data_directory, tags=[{"id": 1, "name": "payments"}])
    assert list_task_ids("--tag", "payments") == []
    assert (
        "payments"
        in assert_error(call_cli("kasl", "tasks", "--tag", "paymets"), "NOT_FOUND")["fix"]
    )


def test_inbox_warns_of_a_name_that_no_issue_has(data_directory):
    hidden_bug = build_issue(
        "KA-1", format_time_ago(days=2), issue_type="Bug", project="KA", dismissed=1
    )
    write_records(data_directory, inbox=[hidden_bug])
    assert get_warning_codes(call_cli("kasl", "inbox", "--type", "bug", "--project", "KA")) == []

    envelope = call_cli("kasl", "inbox", "--type", "Bugg", "--project", "AK", "--status", "Open")

    assert get_warning_codes(envelope) == ["NOT_FOUND"] * 3
    assert "Did you mean Bug?" in str(envelope["meta"]["warnings"])
