import pytest

from tests.support.interfaces import (
    assert_error,
    assert_success,
    call_cli,
    get_warning_codes,
    run_command_line,
)
from tests.support.loopback import Reply, route_request

EMPTY_LISTS = {
    "GET /api/spaces/space$": [{"id": "default"}, {"id": "pay"}],
    "GET /api/saved_objects/_find$": {"total": 0, "saved_objects": []},
    "GET /api/data_views$": {"data_view": []},
    "GET /api/alerting/rules/_find$": {"total": 0, "data": []},
    "GET /api/cases/_find$": {"total": 0, "cases": []},
}


def test_space_is_part_of_the_url_of_every_page(server, connect):
    connect("kibana", f"{server.url}/s/pay")
    dashboards = [
        {"id": f"d{index}", "attributes": {"title": f"Board {index}"}} for index in range(130)
    ]

    def build_response(request):
        size, number = int(request.query["per_page"]), int(request.query["page"])
        return {
            "total": len(dashboards),
            "saved_objects": dashboards[size * (number - 1) : size * number],
        }

    server.response = build_response
    rows = assert_success(call_cli("kibana", "dashboard", "list", "--all"))

    assert [row["title"] for row in rows] == [f"Board {index}" for index in range(130)]
    assert rows[0]["url"] == f"{server.url}/s/pay/app/dashboards#/view/d0"
    assert [request.path for request in server.requests] == ["/s/pay/api/saved_objects/_find"] * 2


def test_case_is_updated_at_its_current_version(server, connect):
    connect("kibana", server.url)
    server.queue_responses({"version": "v7"}, [{"id": "c1", "status": "closed"}])

    updated = call_cli("kibana", "case", "update", "c1", "--state", "closed", "--allow-write")

    assert assert_success(updated) == {"id": "c1", "state": "closed"}
    assert server.requests[1].json == {"cases": [{"id": "c1", "version": "v7", "status": "closed"}]}
    assert server.requests[1].headers["kbn-xsrf"]


@pytest.mark.parametrize("resource", ["dashboard", "dataview", "rule", "case"])
def test_list_in_an_unknown_space_is_not_found(server, connect, resource):
    server.response = lambda request: route_request(request, EMPTY_LISTS)
    connect("kibana", f"{server.url}/s/pya")
    assert "pay" in assert_error(call_cli("kibana", resource, "list"), "NOT_FOUND")["fix"]

    connect("kibana", f"{server.url}/s/pay")
    assert assert_success(call_cli("kibana", resource, "list")) == []


@pytest.mark.parametrize(
    "command", ["connections test", "kibana case create --title T --body B --allow-write"]
)
def test_unknown_space_fails_before_any_write(server, connect, command):
    server.response = lambda request: route_request(request, EMPTY_LISTS)
    connect("kibana", f"{server.url}/s/pya")
    assert_error(run_command_line(command), "NOT_FOUND")
    assert [request.method for request in server.requests] == ["GET"]

    connect("kibana", f"{server.url}/s/pay")
    assert_success(run_command_line(command))


def test_comments_of_an_unknown_case_are_not_found(server, connect):
    connect("kibana", server.url)
    server.queue_responses({"total": 0, "comments": []}, Reply({"message": "Not found"}, 404))
    assert_error(run_command_line("kibana case comments c9"), "NOT_FOUND")


def test_disabled_rule_is_not_reported_as_firing(server, connect):
    connect("kibana", server.url)
    rule = {"id": "r1", "enabled": False, "execution_status": {"status": "active"}}
    server.response = rule
    assert assert_success(run_command_line("kibana rule get r1"))["state"] == "disabled"

    server.response = {"total": 1, "data": [rule]}
    assert (
        assert_success(run_command_line("kibana rule list --state disabled"))[0]["state"]
        == "disabled"
    )
    assert server.requests[-1].query["filter"] == "alert.attributes.enabled:false"
    run_command_line("kibana rule list --state active")
    assert "alert.attributes.enabled:true and " in server.requests[-1].query["filter"]


def test_update_that_changes_nothing_succeeds_without_a_write(server, connect):
    connect("kibana", server.url)
    server.queue_responses(
        {"id": "c1", "version": "v7", "status": "closed"}, Reply({"message": "identical"}, 406)
    )
    envelope = run_command_line("kibana case update c1 --state closed --allow-write")
    assert assert_success(envelope) == {"id": "c1", "state": "closed"}
    assert len(server.requests) == 1


def test_api_that_the_deployment_lacks_is_unsupported(server, connect):
    connect("kibana", server.url)
    message = (
        "uri [/x] with method [get] exists but is not available with the current configuration"
    )
    server.response = Reply({"statusCode": 400, "message": message}, 400)
    assert_error(run_command_line("kibana dashboard list"), "UNSUPPORTED")


WRITTEN_OBJECT = {"type": "dashboard", "id": "a"}
FAILED_OBJECT = {"type": "dashboard", "id": "b", "error": {"statusCode": 409}}


@pytest.mark.parametrize(
    ("effect", "operation", "response"),
    [
        ("write", "_bulk_create", {"saved_objects": [WRITTEN_OBJECT, FAILED_OBJECT]}),
        ("delete", "_bulk_delete", {"statuses": [WRITTEN_OBJECT, FAILED_OBJECT]}),
        (
            "write",
            "_import",
            {"success": False, "successResults": [WRITTEN_OBJECT], "errors": [FAILED_OBJECT]},
        ),
    ],
)
def test_bulk_write_with_a_failed_object_is_partial(server, connect, effect, operation, response):
    connect("kibana", server.url)
    server.response = response
    command = f"kibana api {effect} /api/saved_objects/{operation} --method POST --allow-write"
    details = assert_error(run_command_line(command), "PARTIAL_WRITE")["details"]
    assert (details["completed"], details["failed"]) == ([WRITTEN_OBJECT], [FAILED_OBJECT])


def test_failures_inside_a_200_are_reported(server, connect):
    connect("kibana", server.url)
    server.response = {"saved_objects": [FAILED_OBJECT]}
    envelope = run_command_line("kibana api read /api/saved_objects/_bulk_get --method POST")
    assert get_warning_codes(envelope) == ["INCOMPLETE"]

    server.response = {"connector_id": "c", "status": "error", "message": "no route"}
    envelope = run_command_line(
        "kibana api delete /api/actions/connector/c/_execute --method POST --allow-write"
    )
    assert "no route" in assert_error(envelope, "HTTP")["message"]


def test_api_read_of_one_page_is_partial(server, connect):
    connect("kibana", server.url)
    server.response = {"page": 1, "per_page": 1, "total": 2, "cases": [{"id": "c1"}]}
    assert get_warning_codes(run_command_line("kibana api read /api/cases/_find")) == ["PARTIAL"]
