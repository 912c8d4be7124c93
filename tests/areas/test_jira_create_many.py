"""`issue create-many` reports which items exist now, and which to send again."""

import json

import pytest

from tests.support.interfaces import assert_error, assert_success, run_cli
from tests.support.loopback import Reply
from tests.vendors import jira

site = jira.site


def run_create_many(issues, *flags):
    shared_flags = ["--project", "PAY", "--type", "Bug", "--issues", json.dumps(issues)]
    return run_cli("jira", "issue", "create-many", *shared_flags, "--allow-write", *flags)


def create_many(issues, *flags):
    return run_create_many(issues, *flags).envelope


def build_items(count):
    return [{"summary": f"S{index}"} for index in range(count)]


def build_item_error(index):
    return {"failedElementNumber": index, "elementErrors": {"errors": {"priority": f"Bad {index}"}}}


def test_lookups_are_made_once_and_items_are_sent_in_batches(site):
    items = [item | {"assignee": "kim", "field": {"Tier": "Gold"}} for item in build_items(51)]
    assert len(assert_success(create_many(items))) == 51
    assert [len(request.json["issueUpdates"]) for request in site.writes] == [50, 1]
    assert len(site.server.requests) == 5


def test_dry_run_lists_every_batch(site):
    assert len(assert_success(create_many(build_items(51), "--dry-run"))["requests"]) == 2


@pytest.mark.parametrize("status", [201, 400])
def test_rejected_item_is_a_partial_write(site, status):
    response = {"issues": [{"key": "PAY-7"}, {"key": "PAY-8"}], "errors": [build_item_error(1)]}
    site.add_route("POST /bulk$", Reply(response, status))
    result = run_create_many(build_items(3))
    failure = assert_error(result.envelope, "PARTIAL_WRITE")
    assert result.status == 1
    assert failure["details"] == {
        "completed": [{"index": 0, "key": "PAY-7"}, {"index": 2, "key": "PAY-8"}],
        "failed": [{"index": 1, "status": "failed", "message": "priority: Bad 1"}],
    }
    assert "Correct issues[1] " in failure["fix"]


@pytest.mark.parametrize("status", [201, 400])
def test_no_created_item_is_not_a_partial_write(site, status):
    response = {"issues": [], "errors": [build_item_error(0), build_item_error(1)]}
    site.add_route("POST /bulk$", Reply(response, status))
    rows = assert_error(create_many(build_items(2)), "HTTP")["details"]["issues"]
    assert [row["error"] for row in rows] == ["priority: Bad 0", "priority: Bad 1"]


@pytest.mark.parametrize(
    ("response", "expected_status"),
    [
        (Reply({}, 403), "failed"),
        (Reply({}, 500), "unknown"),
        ({"message": "maintenance"}, "unknown"),
        ({"gateway": {}}, "unknown"),
    ],
)
def test_keys_are_reported_when_a_later_batch_fails(site, response, expected_status):
    keys = [f"PAY-{number}" for number in range(50)]
    responses = iter([{"issues": [{"key": key} for key in keys]}, response])
    site.add_route("POST /bulk$", lambda request: next(responses))
    failure = assert_error(create_many(build_items(101)), "PARTIAL_WRITE")
    assert [item["key"] for item in failure["details"]["completed"]] == keys
    statuses = [item["status"] for item in failure["details"]["failed"]]
    assert statuses == [expected_status] * 50 + ["not sent"]
    assert "issues[50] to issues[99]" in failure["fix"]
    assert failure["fix"].endswith("Then send issues[100].")


def test_item_with_neither_key_nor_error_is_unknown(site):
    site.add_route("POST /bulk$", Reply({"issues": [{"key": "PAY-7"}], "errors": []}, 201))
    [item] = assert_error(create_many(build_items(2)), "PARTIAL_WRITE")["details"]["failed"]
    assert (item["index"], item["status"]) == (1, "unknown")


@pytest.mark.parametrize(
    "item",
    [
        {},
        {"summary": 5},
        {"summary": " "},
        {"sumary": "b"},
        {"summary": "b", "project": ""},
        {"summary": "b", "parent": ""},
        {"summary": "b", "field": {"Teir": "Gold"}},
    ],
)
def test_invalid_item_prevents_every_write(site, item):
    assert (
        "issues[1]"
        in assert_error(create_many([{"summary": "a"}, item]), "INVALID_INPUT")["message"]
    )
    assert site.writes == []


def test_empty_optional_content_of_an_item_is_absent(site):
    empty_inputs = {"description": "", "assignee": "", "priority": "", "labels": [], "field": {}}
    assert_success(create_many([{"summary": "a"} | empty_inputs]))
    [issue] = site.written_body["issueUpdates"]
    assert issue["fields"].keys() == {"project", "issuetype", "summary"}
