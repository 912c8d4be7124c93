"""The jenkins area, against mock responses that follow Jenkins' remote access API."""

import re
from urllib.parse import parse_qsl

import pytest

from tests.support.interfaces import (
    assert_error,
    assert_success,
    call_cli,
    get_warning_codes,
    iter_pages,
    serve_mcp,
)
from tests.support.loopback import Reply

JOB = ("--job", "team/pay")
START = ("jenkins", "run", "start", *JOB, "--allow-write")
PARAMETERS = {"property": [{}, {"parameterDefinitions": [{"name": "ENV"}, {"name": "NOTE"}]}]}


@pytest.fixture(autouse=True)
def add_connection(server, connect):
    connect("jenkins", f"{server.url}/ci", user="ana")


def build_checkout(sha, branch):
    return {"lastBuiltRevision": {"SHA1": sha, "branch": [{"name": branch}]}}


def create_history_responder(count):
    def build_response(request):
        first, end = map(int, re.search(r"\{(\d+),(\d+)\}$", request.query["tree"]).groups())
        numbers = range(count, 0, -1)[first:end]
        results = ("FAILURE", "SUCCESS", "UNSTABLE", "ABORTED")
        return {"allBuilds": [{"number": index, "result": results[index % 4]} for index in numbers]}

    return build_response


def test_branch_name_in_job_path_is_encoded_twice(server):
    server.response = Reply(b"one\ntwo\n")
    log = assert_success(
        call_cli("jenkins", "run", "logs", "--job", "team/pay/fix%2Fround", "--tail", 1)
    )
    assert log == "two\n"
    assert server.requests[0].path == "/ci/job/team/job/pay/job/fix%252Fround/lastBuild/consoleText"


def test_job_list_distinguishes_jobs_from_folders(server):
    running = {"number": 3, "building": True, "result": None}
    server.response = {
        "jobs": [
            {"fullName": "team"},
            {"fullName": "new", "color": "notbuilt", "lastBuild": None},
            {"fullName": "pay", "color": "red_anime", "lastBuild": running},
        ]
    }
    assert [list(row.values()) for row in assert_success(call_cli("jenkins", "job", "list"))] == [
        ["team", "folder", None, None],
        ["new", "job", None, None],
        ["pay", "job", 3, "running"],
    ]


def test_job_shows_its_parameters(server):
    choice = {"name": "ENV", "choices": ["a", "b"], "defaultParameterValue": {"value": "a"}}
    server.response = {"property": [{}, {"parameterDefinitions": [choice | {"description": ""}]}]}
    inputs = assert_success(call_cli("jenkins", "job", "get", *JOB))["inputs"]
    assert inputs == [{"name": "ENV", "default": "a", "choices": ["a", "b"]}]


@pytest.mark.parametrize(("count", "limit"), [(250, 70), (200, 100), (250, 130), (0, 5)])
def test_cursors_cover_the_complete_history(server, count, limit):
    server.response = create_history_responder(count)
    arguments, run_ids = ["jenkins", "run", "list", *JOB, "--limit", limit], []
    for page in iter_pages(lambda cursor: call_cli(*arguments, "--cursor", cursor)):
        assert assert_success(page) or not count
        run_ids += [row["id"] for row in assert_success(page)]
    assert run_ids == list(range(count, 0, -1))


def test_unstable_run_is_a_failure_and_a_filter_resumes(server):
    server.response = create_history_responder(250)
    arguments = ("jenkins", "run", "list", *JOB, "--state", "failure")
    first = call_cli(*arguments, "--limit", 60)
    rest = call_cli(*arguments, "--all", "--cursor", first["meta"]["page"]["nextCursor"])
    assert [row["id"] for row in assert_success(first) + assert_success(rest)] == list(
        range(250, 0, -2)
    )
    assert {row["state"] for row in assert_success(rest)} == {"failure"}


@pytest.mark.parametrize(
    ("checkouts", "branch", "sha"),
    [
        ([build_checkout("a1", "refs/remotes/origin/fix/origin/x")], "fix/origin/x", "a1"),
        ([build_checkout("a1", "main")], "main", "a1"),
        ([build_checkout("b2", "library"), build_checkout("a1", "main")], None, None),
        ([], None, None),
    ],
)
def test_run_has_a_commit_only_with_a_single_checkout(server, checkouts, branch, sha):
    causes = {"causes": [{"shortDescription": "Started by timer"}]}
    server.response = {"number": 4, "result": "ABORTED", "actions": [{}, causes, *checkouts]}
    run = assert_success(call_cli("jenkins", "run", "get", 4, *JOB))
    assert (run["branch"], run["sha"]) == (branch, sha)
    assert (run["state"], run["event"]) == ("cancelled", "Started by timer")


@pytest.mark.parametrize(
    "report",
    [
        lambda suites: {"suites": suites},
        lambda suites: {"childReports": [{"result": {"suites": suites}}]},
    ],
)
def test_only_failed_tests_are_listed(server, report):
    cases = [
        {"name": status, "status": status} for status in ("PASSED", "REGRESSION", "FIXED", "FAILED")
    ]
    server.response = report([{"cases": cases[:2]}, {"cases": cases[2:]}])
    rows = assert_success(call_cli("jenkins", "run", "tests", *JOB))
    assert [row["name"] for row in rows] == ["REGRESSION", "FAILED"]


@pytest.mark.parametrize("status", [201, 303])
def test_run_start_sends_a_form_and_returns_the_queue_id(server, status):
    queued = Reply(b"", status, {"Location": f"{server.url}/ci/queue/item/31/"})
    server.queue_responses(PARAMETERS, queued)
    assert assert_success(call_cli(*START, "--inputs", "NOTE=a&ENV=prod é")) == {"queueId": 31}
    assert server.requests[-1].target == "/ci/job/team/job/pay/buildWithParameters"
    assert parse_qsl(server.requests[-1].body.decode()) == [("NOTE", "a&ENV=prod é")]


@pytest.mark.parametrize(
    ("job", "action"),
    [(PARAMETERS, "buildWithParameters"), ({"_class": "hudson.model.FreeStyleProject"}, "build")],
)
def test_start_endpoint_depends_on_whether_the_job_has_parameters(server, job, action):
    server.queue_responses(job, Reply(b"", 201))
    assert_success(call_cli(*START))
    assert server.requests[-1].path == f"/ci/job/team/job/pay/{action}"


def test_unknown_parameter_is_rejected_before_the_write(server):
    server.response = PARAMETERS
    assert (
        "ENV" in assert_error(call_cli(*START, "--inputs", "env=staging"), "INVALID_INPUT")["fix"]
    )
    assert [request.method for request in server.requests] == ["GET"]


def test_stop_is_confirmed_by_a_redirect_even_for_a_job_named_auth(server):
    server.response = Reply(b"", 302, {"Location": "/ci/job/auth/42/"})
    stopped = call_cli("jenkins", "run", "cancel", 42, "--job", "auth", "--allow-write")
    assert (assert_success(stopped), stopped["meta"]) == ({"id": 42}, {})
    assert len(server.requests) == 1


def test_redirect_to_login_page_is_an_auth_error(server):
    server.response = Reply(b"", 302, {"Location": "/ci/login?from=x"})
    assert_error(call_cli("jenkins", "run", "cancel", 42, *JOB, "--allow-write"), "AUTH")


@pytest.mark.parametrize(
    ("tool", "path"),
    [
        ("write", "/job/team/job/pay/doDelete"),
        ("write", "/job/pay/doDelete/build"),
        ("write", "/job/pay/doDelete/stop"),
        ("write", "/job/pay/7/doDelete/build"),
        ("read", "/job/pay/build/api/json"),
        ("read", "/job/pay/buildWithParameters/7/consoleText"),
        ("read", "/job/pay/build"),
    ],
)
def test_action_segment_in_a_job_path_is_rejected(server, tool, path):
    permission = {"allowWrite": True} if tool == "write" else {}
    with serve_mcp(areas=["jenkins"]) as session:
        assert_error(
            session.call_tool(f"jenkins_api_{tool}", path=path, **permission), "INVALID_INPUT"
        )
        assert_success(session.call_tool("jenkins_api_read", path="/job/team/job/build/7/api/json"))
    assert [request.path for request in server.requests] == ["/ci/job/team/job/build/7/api/json"]


def test_stage_state_has_the_shared_values(server):
    states = {"FAILED": "failure", "NOT_EXECUTED": "skipped", "PAUSED_PENDING_INPUT": "queued"}
    server.response = {"stages": [{"status": stage} for stage in states]}
    stages = assert_success(call_cli("jenkins", "run", "stages", *JOB))
    assert [stage["state"] for stage in stages] == list(states.values())


@pytest.mark.parametrize(
    ("task", "expected_job"),
    [
        ({"url": "job/team/job/fix%252Fround%20up/42/"}, "team/fix%2Fround up"),
        ({"url": "job/job/job/7/42/"}, "job/7"),
        ({"fullName": "team/pay", "url": "https://ci.example.com/job/team/job/pay/"}, "team/pay"),
        ({"url": ""}, None),
    ],
)
def test_queued_pipeline_step_names_its_job(server, task, expected_job):
    item = {"id": 31, "why": "Waiting", "task": {"name": "part of team » pay #42", **task}}
    server.queue_responses({"items": [item]}, item)
    assert assert_success(call_cli("jenkins", "queue", "list"))[0]["job"] == expected_job
    assert assert_success(call_cli("jenkins", "queue", "get", 31))["job"] == expected_job
    assert all(re.search(r"task\[[^]]*url", request.query["tree"]) for request in server.requests)


@pytest.mark.parametrize(
    ("pair", "is_valid"),
    [
        ("DRY=yes", False),
        ("ENV=prd", False),
        ("ZIP=a", False),
        ("DRY=True", True),
        ("ENV=prod", True),
    ],
)
def test_parameter_value_that_jenkins_would_misread_is_rejected(server, pair, is_valid):
    definitions = [
        {"name": "DRY", "type": "BooleanParameterDefinition"},
        {"name": "ENV", "type": "ChoiceParameterDefinition", "choices": ["prod"]},
        {"name": "ZIP", "type": "FileParameterDefinition"},
    ]
    queued = Reply(b"", 201, {"Location": "/ci/queue/item/31/"})
    server.queue_responses({"property": [{"parameterDefinitions": definitions}]}, queued)
    assert call_cli(*START, "--inputs", pair)["ok"] is is_valid
    assert len(server.requests) == (2 if is_valid else 1)


@pytest.mark.parametrize(
    ("job", "expected_code"),
    [({"property": []}, "CONFLICT"), ({"jobs": [{"name": "main"}]}, "INVALID_INPUT")],
)
def test_start_that_queues_no_run_is_an_error(server, job, expected_code):
    server.queue_responses(job, Reply(b"", 302, {"Location": "/ci/job/team/job/pay/"}))
    assert_error(call_cli(*START), expected_code)


def test_empty_parameter_list_needs_the_parameterized_endpoint(server):
    server.queue_responses({"property": [{"parameterDefinitions": []}]}, Reply(b"", 201))
    assert_success(call_cli(*START))
    assert server.requests[-1].path.endswith("/buildWithParameters")


@pytest.mark.parametrize(
    ("status", "expected_code", "expected_advice"),
    [(500, "CONFLICT", "run cancel"), (422, "AUTH", "Job/Cancel"), (403, "AUTH", "permission")],
)
def test_failed_queue_cancel_names_its_cause(server, status, expected_code, expected_advice):
    server.response = Reply(b"<html>", status, {"Content-Type": "text/html", "X-Jenkins": "2.500"})
    failure = assert_error(
        call_cli("jenkins", "queue", "cancel", 31, "--allow-write"), expected_code
    )
    assert expected_advice in failure["fix"]
    assert "firewall" not in failure["fix"]


@pytest.mark.parametrize(("run_count", "expected_warnings"), [(99, []), (100, ["PARTIAL"])])
def test_api_read_reports_the_cap_on_builds(server, run_count, expected_warnings):
    server.response = {"builds": [{"number": number} for number in range(run_count)]}
    assert (
        get_warning_codes(call_cli("jenkins", "api", "read", "/job/pay/api/json"))
        == expected_warnings
    )
