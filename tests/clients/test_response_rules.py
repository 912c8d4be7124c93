"""An overlay's `responses`, `omitsEmpty`, `empty` and `resultFields`, and bugs in an area."""

import json
import re
import sys

import pytest

from tests.support.interfaces import (
    assert_error,
    assert_success,
    get_warning_codes,
    run_cli,
    run_command_line,
)
from tests.support.loopback import Reply, route_request
from toil_generator.cli import run

OVERLAY = """
version: 1
area: yard
documents: {api: api.json}
whoami: {operation: GET /me, take: login}
commands:
  boat list:
    {summary: List., operation: GET /boats, rows: boats, view: {id: id}, examples: [{}]}
  boat get:
    summary: Get.
    operation: GET /boat
    view: {id: id, code: lower(code), tags: "join(',', tags)"}
    examples: [{}]
  boat update:
    summary: Change.
    operation: POST /boat
    flags: {note: {to: body.note, type: string}, tags: {to: body.tags, type: array, items: string}}
    view: {id: id, done: "state == 'done'"}
    examples: [{note: N}]
  boat launch:
    summary: Launch.
    handler: yard_handlers:launch_boat
    uses: [{operation: POST /boat, name: update}, {operation: POST /boats, name: create}]
    flags: {mode: {type: string}}
    resultFields: [id]
    examples: [{}]
"""
HANDLERS = """
def launch_boat(call, inputs):
    from toil_generated.yard import boat

    call.start_write_step("the boat")
    created = boat.create(call.client, body={})
    if inputs.get("mode") == "typo":
        inputs["mdoe"]
    call.start_write_step("its launch", "Launch it with boat update.")
    boat.update(call.client, body={"id": created["id"] if inputs.get("mode") else 1})
    return {"id": 1}

def select_fallback(error):
    if error.response_body == {"message": "Too new."}:
        return lambda request: request._replace(query={"version": "1"})
"""
RULES = """
omitsEmpty: [GET /boats]
responses:
  - {when: ok == `false`, message: "It failed: {error}"}
  - {when: timed_out, operations: [GET /boats], warning: INCOMPLETE, message: It timed out.}
  - status: 400
    when: matches(error_text(), 'unknown parameter')
    error: UNSUPPORTED
    fix: Upgrade to 2.1.
  - {status: 404, checkToken: true}
  - status: 401
    when: contains(error_text(), 'too narrow')
    fix: The token lacks a scope.
    details: {reason: "'missing scope'"}
  - {status: 401, operations: [POST /boat], checkToken: true, error: CONFLICT}
  - {status: 429, when: "matches(error_text(), 'secondary')", error: RATE_LIMITED, retryAfter: 60}
  - status: 202
    operations: [POST /boat]
    poll: {until: status == 'SUCCESS', failed: status == 'FAILED', take: result}
"""
UPDATE = "yard boat update --note N --allow-write"


@pytest.fixture
def build_area(tmp_path, server, connect, monkeypatch, capsys):
    """Return a function that builds the area with extra keys, and returns toil-gen's output."""
    content = {"content": {"application/json": {"schema": {}}}}
    operation = {"responses": {"200": content}}
    methods = {"get": operation, "post": operation | {"requestBody": content}}
    paths = {"/boats": methods, "/boat": methods, "/me": {"get": operation}}
    root = tmp_path / "root"
    directory = root / "specs" / "yard"
    directory.mkdir(parents=True)
    (directory / "api.json").write_text(
        json.dumps({"openapi": "3.1.0", "info": {}, "paths": paths})
    )
    (tmp_path / "yard_handlers.py").write_text(HANDLERS)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "yard_handlers", raising=False)
    monkeypatch.setenv("TOIL_AREA_PATHS", str(root))
    connect("yard", server.url)

    def build_overlay(extra_keys="", overlay=OVERLAY):
        (directory / "overlay.yaml").write_text(overlay + extra_keys)
        run(["update", "--root", str(root)])
        return "".join(capsys.readouterr())

    return build_overlay


@pytest.fixture
def yard(build_area, server, monkeypatch):
    monkeypatch.setattr("toil.clients.polling.FIRST_INTERVAL_SECONDS", 0.001)
    assert "4 commands" in build_area(RULES)
    return server


def test_failure_flag_is_an_error_on_every_route(yard):
    yard.response = {"ok": False, "error": "no_access", "id": 1, "boats": []}
    for command in ("boat get", "boat list", "api read /me"):
        envelope = run_command_line(f"yard {command}")
        assert assert_error(envelope, "HTTP")["message"] == "It failed: no_access"
    assert "outcome is unknown" in assert_error(run_command_line(UPDATE), "HTTP")["message"]


def test_explicit_error_code_does_not_report_unknown_outcome(build_area, server):
    build_area("responses: [{when: rejected, error: HTTP, message: It was rejected.}]")
    server.response = {"rejected": True}
    assert assert_error(run_command_line(UPDATE), "HTTP")["message"] == "It was rejected."


def test_rule_reads_the_query_of_the_request(build_area, server):
    build_area("""responses: [{when: "!query('limit')", warning: PARTIAL, message: Limited.}]""")
    server.response = {"id": 1}
    assert get_warning_codes(run_command_line("yard api read /other")) == ["PARTIAL"]
    assert get_warning_codes(run_command_line("yard api read /other --query limit=5")) == []


def test_warning_rule_applies_only_to_its_operations(yard):
    yard.response = {"timed_out": True, "id": 1, "boats": []}
    assert get_warning_codes(run_command_line("yard boat list")) == ["INCOMPLETE"]
    assert get_warning_codes(run_command_line("yard api read /boats")) == ["INCOMPLETE"]
    assert get_warning_codes(run_command_line("yard boat get")) == []


def test_omitted_list_is_empty_only_where_declared(yard):
    yard.response = {}
    assert assert_success(run_command_line("yard boat list")) == []
    assert_error(run_command_line("yard boat get"), "HTTP")
    yard.response = {"message": "maintenance"}
    assert_error(run_command_line("yard boat list"), "HTTP")


def test_error_rule_replaces_the_code_and_the_fix(yard):
    yard.response = Reply({"message": "unknown parameter q"}, 400)
    envelope = run_command_line("yard boat get")
    assert assert_error(envelope, "UNSUPPORTED")["fix"] == "Upgrade to 2.1."
    yard.response = Reply({"message": "bad value"}, 400)
    assert_error(run_command_line("yard boat get"), "HTTP")


def test_error_rule_adds_details_from_the_body(build_area, server):
    details = "{completed: 'items[?!error].id', failed: 'items[?error]'}"
    build_area(f"responses: [{{when: errors, error: PARTIAL_WRITE, details: {details}}}]")
    server.response = {"errors": True, "items": [{"id": 1}, {"id": 2, "error": "full"}]}
    envelope = run_command_line(UPDATE)
    assert assert_error(envelope, "PARTIAL_WRITE")["details"] == {
        "status": 200,
        "completed": [1],
        "failed": [{"id": 2, "error": "full"}],
    }


def test_rate_limit_rule_reports_delay_without_retry(yard):
    yard.response = Reply({"message": "A secondary limit."}, 429)
    envelope = run_command_line("yard boat get")
    assert assert_error(envelope, "RATE_LIMITED")["details"]["retryAfterSeconds"] == 60
    assert len(yard.requests) == 1


@pytest.mark.parametrize(
    ("whoami", "read_code", "write_code"),
    [
        ({"login": "kim"}, "NOT_FOUND", "CONFLICT"),
        ({"login": None}, "AUTH", "AUTH"),
        (Reply({}, 403), "AUTH", "AUTH"),
    ],
)
def test_token_check_separates_a_bad_token_from_other_causes(yard, whoami, read_code, write_code):
    responses = {"GET /me": whoami, "GET /boat": Reply({}, 404), "POST /boat": Reply({}, 401)}
    yard.response = lambda request: route_request(request, responses)
    assert_error(run_command_line("yard boat get"), read_code)
    assert_error(run_command_line(UPDATE), write_code)


def test_token_check_on_a_2xx_rejects_only_a_bad_token(build_area, server):
    build_area("responses: [{operations: [GET /boats], when: '!boats', checkToken: true}]")
    server.queue_responses({"boats": []}, {"login": "kim"}, {"boats": []}, Reply({}, 401))
    assert assert_success(run_command_line("yard boat list")) == []
    assert_error(run_command_line("yard boat list"), "AUTH")


@pytest.mark.parametrize(
    ("rejection", "expected_targets"),
    [
        (Reply({"message": "Too new."}, 400), ["/boats", "/boats?version=1", "/boat?version=1"]),
        (Reply({"message": "Too new."}, 500), ["/boats"]),
        (Reply({"message": "No name."}, 400), ["/boats"]),
    ],
)
def test_fallback_rewrites_the_rejected_request_and_later_ones(
    build_area, server, rejection, expected_targets
):
    build_area("hooks: yard_handlers")
    server.queue_responses(rejection, {"id": 1})
    assert run_command_line("yard boat launch --allow-write")["ok"] is (len(expected_targets) > 1)
    assert [request.target for request in server.requests] == expected_targets


def test_token_without_the_scope_for_whoami_is_not_a_bad_token(yard):
    scope_error = Reply({"message": "The token is too narrow."}, 401)
    yard.queue_responses(Reply({}, 404), scope_error)
    assert_error(run_command_line("yard boat get"), "NOT_FOUND")
    assert "lacks a scope" in assert_error(run_command_line("yard boat get"), "AUTH")["fix"]


ACCEPTED = Reply(b"", 202, {"Location": "https://other.invalid/tasks/5?a=b"})


def test_task_is_polled_on_connection_origin(yard):
    result = {"status": "SUCCESS", "result": {"id": 1, "state": "done"}}
    yard.queue_responses(ACCEPTED, {"status": "PENDING"}, result)
    envelope = run_command_line(UPDATE)
    assert (assert_success(envelope), get_warning_codes(envelope)) == ({"id": 1, "done": True}, [])
    assert [request.target for request in yard.requests] == ["/boat", *["/tasks/5?a=b"] * 2]


def test_failed_task_is_an_error(yard):
    yard.queue_responses(ACCEPTED, {"status": "FAILED", "message": "A conflict."})
    assert "A conflict." in assert_error(run_command_line(UPDATE), "HTTP")["message"]


@pytest.mark.parametrize("task", [{"status": "PENDING"}, Reply({}, 404), Reply({}, 400)])
def test_unfinished_task_reports_no_outcome(yard, monkeypatch, task):
    monkeypatch.setenv("TOIL_TIMEOUT", "1")
    yard.queue_responses(ACCEPTED, task)
    envelope = run_command_line(UPDATE)
    assert (assert_success(envelope), get_warning_codes(envelope)) == (
        {"pending": True},
        ["NOT_READY"],
    )


@pytest.mark.parametrize(
    ("rule", "expected_message"),
    [
        ("{error: AUTH}", "needs `status`"),
        ("{status: 400, warning: X, message: M}", "only to a 2xx"),
        ("{when: a, warning: X}", "needs a `message`"),
        ("{operations: [GET /bots]}", "GET /boats"),
        ("{when: lowr(a)}", "lower"),
        ("{when: a, details: {failed: lowr(a)}}", "lower"),
    ],
)
def test_invalid_rule_fails_the_build(build_area, rule, expected_message):
    assert expected_message in build_area(f"responses: [{rule}]")


def test_update_command_has_implicit_clear_flag(yard):
    yard.response = {"id": 1}
    envelope = run_command_line("yard boat update --note '' --allow-write")
    assert "--clear" in assert_error(envelope, "INVALID_INPUT")["fix"]
    assert_success(run_command_line("yard boat update --clear note --clear tags --allow-write"))
    assert yard.requests[0].json == {"note": "", "tags": []}


def test_empty_key_overrides_the_derived_meaning(build_area, server):
    build_area(overlay=OVERLAY.replace("body.note,", "body.note, empty: valid,"))
    server.response = {"id": 1}
    assert_success(run_command_line("yard boat update --note '' --allow-write"))
    assert server.requests[0].json == {"note": ""}


def test_result_fields_are_checked_before_a_write(yard):
    assert_error(run_command_line("yard boat launch --allow-write --select idd"), "INVALID_INPUT")
    assert yard.requests == []


def test_nested_result_fields_are_checked(build_area, server):
    build_area(overlay=OVERLAY.replace("[id]", '[id, owner.name, "tags[].name", "extra.*"]'))
    for expression in ("owner.nme", "tags[].nme", "tags.name"):
        envelope = run_command_line("yard boat launch --allow-write --select", expression)
        assert_error(envelope, "INVALID_INPUT")
    assert server.requests == []
    server.response = {"id": 7}
    envelope = run_command_line(
        "yard boat launch --allow-write --select '[id.a, owner.name, tags[].name, extra.b]'"
    )
    assert_success(envelope)


def test_partial_write_names_the_steps(yard):
    yard.queue_responses({"id": 7}, Reply({"message": "No berth."}, 422))
    result = run_cli("yard", "boat", "launch", "--allow-write")
    error = assert_error(result.envelope, "PARTIAL_WRITE")
    assert result.status == 1
    assert error["details"]["completed"] == [
        {"step": "the boat", "request": "POST /boats", "id": 7}
    ]
    assert error["details"]["failed"][0]["step"] == "its launch"
    assert "Do not repeat the command or the boat" in error["fix"]
    assert error["fix"].endswith("Launch it with boat update.")


OVERLAY_WITHOUT_FIELDS = OVERLAY.replace("    resultFields: [id]\n", "")


def test_view_expression_that_raises_is_internal(build_area, server):
    build_area(overlay=OVERLAY_WITHOUT_FIELDS)
    server.response = {"id": 1, "code": 7}
    message = assert_error(run_command_line("yard boat get"), "INTERNAL")["message"]
    assert "yard boat get" in message
    assert "view field code" in message
    server.response = {"id": 1, "code": None}
    envelope = run_command_line("yard boat get")
    assert assert_success(envelope) == {"id": 1, "code": None, "tags": None}


@pytest.mark.parametrize("flags", ["--allow-write", "--dry-run"])
def test_bug_in_a_handler_is_internal(build_area, server, tmp_path, monkeypatch, flags):
    source = re.sub(r"call\.start_write_step.*", "pass", HANDLERS)
    (tmp_path / "yard_handlers.py").write_text(source)
    build_area(overlay=OVERLAY_WITHOUT_FIELDS)
    server.response = {"id": 7}
    monkeypatch.setenv("TOIL_DEBUG", "1")
    result = run_cli("yard", "boat", "launch", "--mode", "typo", flags)
    error = result.envelope["error"]
    assert "yard boat launch failed: KeyError in yard_handlers.py:8" in error["message"]
    codes = [
        error["code"],
        *(write["code"] for write in error.get("details", {}).get("failed", [])),
    ]
    assert codes == (["INTERNAL"] if flags == "--dry-run" else ["PARTIAL_WRITE", "INTERNAL"])
    assert "Traceback" in result.stderr


def test_dry_run_stops_at_a_write_that_needs_a_response(yard):
    envelope = run_command_line("yard boat launch --mode chained --dry-run")
    assert (len(assert_success(envelope)["requests"]), get_warning_codes(envelope)) == (
        1,
        ["DRY_RUN"],
    )


def test_dry_run_shows_a_write_that_depends_on_an_earlier_success(build_area, tmp_path):
    source = HANDLERS.replace("    boat.update(", "    created and boat.update(")
    (tmp_path / "yard_handlers.py").write_text(source)
    build_area()
    assert len(assert_success(run_command_line("yard boat launch --dry-run"))["requests"]) == 2


READ_AFTER_WRITE = """
from toil_generated.yard import boat


def launch_boat(call, inputs):
    boat.create(call.client, body={})
    boat.update(call.client, body={})
    return boat.read(call.client)
"""


def test_failed_read_after_the_last_write_is_a_warning(build_area, server, tmp_path):
    (tmp_path / "yard_handlers.py").write_text(READ_AFTER_WRITE)
    build_area(overlay=OVERLAY.replace("uses: [", "uses: [{operation: GET /boat, name: read}, "))
    server.queue_responses({"id": 1}, {"id": 1}, Reply({}, 404))
    envelope = run_command_line("yard boat launch --allow-write")
    assert (envelope["ok"], get_warning_codes(envelope)) == (True, ["NOT_FOUND"])


def test_empty_list_is_not_dropped_from_a_bulk_write(build_area, server):
    build_area(
        overlay=OVERLAY.replace("boat update:", "boat archive:").replace("tags: {to", "ids: {to")
    )
    envelope = run_command_line("yard boat archive --note N --ids [] --allow-write")
    assert_error(envelope, "INVALID_INPUT")
    assert server.requests == []


def test_optional_number_does_not_identify_the_resource(build_area, server):
    build_area(overlay=OVERLAY.replace("{id: id, code: lower(code)", "{name: name, number: phone"))
    server.response = {"name": "Kim", "phone": None}
    assert assert_success(run_command_line("yard boat get"))["number"] is None
