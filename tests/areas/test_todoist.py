import pytest

from tests.support.interfaces import assert_error, assert_success, call_cli, run_command_line
from tests.support.loopback import Reply, route_request
from toil.clients.redaction import REDACTION_MASK


@pytest.fixture(autouse=True)
def add_connection(server, connect):
    connect("todoist", server.url)


@pytest.mark.parametrize(
    ("app_priority", "api_priority"), [("p1", 4), ("p2", 3), ("p3", 2), ("p4", 1)]
)
def test_priorities_are_converted_in_both_directions(server, app_priority, api_priority):
    server.response = {"id": "t1", "priority": api_priority}

    assert_success(
        call_cli(
            "todoist", "task", "create", "--title", "T", "--priority", app_priority, "--allow-write"
        )
    )

    assert server.requests[0].json == {"content": "T", "priority": api_priority}
    assert assert_success(call_cli("todoist", "task", "get", "t1"))["priority"] == app_priority


def test_search_repeats_its_filter_on_each_page(server):
    server.queue_responses(
        {"results": [{"id": "a", "due": {"date": "2030-01-31"}}], "next_cursor": "c1"},
        {"results": [{"id": "b", "due": None}], "next_cursor": None},
    )

    rows = assert_success(call_cli("todoist", "task", "search", "today & #Work", "--all"))

    assert [(row["id"], row["due"]) for row in rows] == [("a", "2030-01-31"), ("b", None)]
    assert server.requests[1].query == {"query": "today & #Work", "cursor": "c1", "limit": "200"}


def test_clear_sends_the_empty_value_of_each_date_field(server):
    flags = ["--clear", "due", "--clear", "deadline", "--allow-write"]
    assert_success(call_cli("todoist", "task", "update", "t1", *flags))
    assert server.requests[0].json == {"due_string": "no date", "deadline_date": None}


def test_move_ignores_the_default_project(server, connect):
    connect("todoist", server.url, project="p1")
    assert_success(call_cli("todoist", "task", "move", "t1", "--section", "s1", "--allow-write"))
    assert server.requests[0].json == {"section_id": "s1"}


def test_default_project_does_not_hide_another_projects_section(server, connect):
    connect("todoist", server.url, project="p1")
    server.response = {"results": [{"id": "t1"}]}
    assert_success(call_cli("todoist", "task", "list"))
    assert_success(call_cli("todoist", "task", "list", "--section", "s1"))
    assert [request.query.get("project_id") for request in server.requests] == ["p1", None]


def test_account_token_is_redacted(server):
    server.response = {"id": "1", "token": "the-personal-token"}
    assert assert_success(call_cli("todoist", "api", "read", "/user")) == {
        "id": "1",
        "token": REDACTION_MASK,
    }


@pytest.mark.parametrize(
    "command",
    ["get t1", "update t1 --title T --allow-write", "move t1 --project p1 --allow-write"],
)
def test_deleted_task_is_not_found(server, command):
    server.response = {"id": "t1", "content": "Pay", "checked": False, "is_deleted": True}
    assert_error(run_command_line(f"todoist task {command}"), "NOT_FOUND")


@pytest.mark.parametrize(
    "command",
    [
        "task list --project x1",
        "task list --section x1",
        "task list --parent x1",
        "task completed --since 2030-01-01T00:00:00Z --until 2030-01-02T00:00:00Z --project x1",
        "task comments x1",
        "section list --project x1",
    ],
)
def test_empty_list_of_a_missing_item_is_not_found(server, command):
    def run_with_item(item):
        empty_page = {"results": [], "items": [], "next_cursor": None}
        server.response = lambda request: item if request.path.endswith("/x1") else empty_page
        return run_command_line(f"todoist {command}")

    assert_error(run_with_item(Reply({"error": "Not found"}, 404)), "NOT_FOUND")
    assert_error(run_with_item({"id": "x1", "is_deleted": True}), "NOT_FOUND")
    assert assert_success(run_with_item({"id": "x1", "is_deleted": False})) == []


def test_unknown_label_is_not_found(server):
    responses = {
        "GET /tasks$": {"results": []},
        "GET /labels$": {"results": [{"id": "1", "name": "waiting"}]},
        "GET /labels/shared$": {"results": ["team"]},
    }
    server.response = lambda request: route_request(request, responses)
    assert (
        "waiting"
        in assert_error(run_command_line("todoist task list --label wating"), "NOT_FOUND")["fix"]
    )
    for name in ("waiting", "team"):
        assert assert_success(run_command_line(f"todoist task list --label {name}")) == []


@pytest.mark.parametrize("due", ["friday", "day after tomorrow"])
def test_due_date_does_not_silently_end_a_recurrence(server, due):
    server.response = {"id": "t1", "due": {"is_recurring": True, "string": "every monday"}}
    envelope = run_command_line("todoist task update t1 --allow-write --due", due)
    assert "--allow-loss" in assert_error(envelope, "INVALID_INPUT")["fix"]
    assert [request.method for request in server.requests] == ["GET"]


@pytest.mark.parametrize(
    ("is_recurring", "flags"),
    [
        (False, "--due friday"),
        (True, "--due friday --allow-loss"),
        (True, "--due 'every! 2 weeks'"),
        (True, "--clear due"),
        (True, "--title Pay"),
    ],
)
def test_update_that_loses_no_recurrence_is_sent(server, is_recurring, flags):
    server.response = {"id": "t1", "due": {"is_recurring": is_recurring, "string": "monday"}}
    assert_success(run_command_line(f"todoist task update t1 {flags} --allow-write"))
    assert server.requests[-1].method == "POST"
