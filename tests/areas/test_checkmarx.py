import base64
import json
import uuid
from urllib.parse import parse_qsl

import pytest

from tests.support.interfaces import (
    assert_error,
    assert_success,
    call_cli,
    get_warning_codes,
    run_command_line,
)
from tests.support.loopback import LoopbackServer, Reply
from toil.areas.checkmarx import authentication

TOKEN_PATH = "/auth/realms/acme/protocol/openid-connect/token"


def build_api_key(issuer="http://127.0.0.1/auth/realms/acme"):
    claims = {"iss": issuer, "azp": "ast-app", "jti": str(uuid.uuid4())}
    return f"e30.{base64.urlsafe_b64encode(json.dumps(claims).encode()).decode().rstrip('=')}.c2ln"


class MockCheckmarx:
    """Accepts only the latest token that it issued."""

    def __init__(self):
        self.key = build_api_key()
        self.exchanges = 0
        self.valid = None
        self.response = {"projects": [], "filteredTotalCount": 0}

    def __call__(self, request):
        if request.path == TOKEN_PATH:
            self.exchanges += 1
            self.valid = f"short-lived-{self.exchanges}"
            return {"access_token": self.valid, "expires_in": 1800}
        if request.headers["authorization"] != f"Bearer {self.valid}":
            return Reply({"message": "expired"}, 401)
        return self.response(request) if callable(self.response) else self.response


@pytest.fixture
def checkmarx(server, connect):
    server.response = MockCheckmarx()
    connect("checkmarx", server.url, token=server.response.key)
    return server.response


def test_api_key_is_exchanged_once_and_never_stored(checkmarx, server, home):
    for _ in range(2):
        assert_success(call_cli("checkmarx", "project", "list"))

    exchange, *reads = server.requests
    assert dict(parse_qsl(exchange.body.decode())) == {
        "grant_type": "refresh_token",
        "client_id": "ast-app",
        "refresh_token": checkmarx.key,
    }
    assert [request.headers["authorization"] for request in reads] == ["Bearer short-lived-1"] * 2
    saved = "".join(path.read_text() for path in home.rglob("*") if path.is_file())
    assert "checkmarx" in saved
    assert "short-lived" not in saved
    assert checkmarx.key not in saved


def test_rejected_access_token_is_renewed(checkmarx):
    assert_success(call_cli("checkmarx", "project", "list"))
    checkmarx.valid = None

    assert_success(call_cli("checkmarx", "project", "list"))

    assert checkmarx.exchanges == 2


def test_access_token_is_renewed_only_once(checkmarx):
    checkmarx.response = Reply({"message": "no"}, 401)
    assert_error(call_cli("checkmarx", "project", "list"), "AUTH")
    assert checkmarx.exchanges == 2


def test_revoked_api_key_is_an_auth_error_and_is_redacted(checkmarx, server):
    server.response = Reply({"error": "invalid_grant", "error_description": checkmarx.key}, 400)
    envelope = call_cli("connections", "test", "checkmarx")
    assert "invalid_grant" in assert_error(envelope, "AUTH")["message"]
    assert checkmarx.key not in str(envelope)


def test_issuer_host_in_the_api_key_is_not_contacted(checkmarx, server, connect):
    with LoopbackServer() as other:
        connect("checkmarx", server.url, token=build_api_key(f"{other.url}/auth/realms/acme"))
        assert_success(call_cli("checkmarx", "project", "list"))
    assert not other.requests


@pytest.mark.parametrize(
    ("host", "issuer", "expected_host"),
    [
        ("ast.checkmarx.net", "iam.checkmarx.net", "iam.checkmarx.net"),
        ("eu-2.ast.checkmarx.net", "eu-2.iam.checkmarx.net", "eu-2.iam.checkmarx.net"),
        ("acme.ast.checkmarx.net", "acme.ast.checkmarx.net", "acme.ast.checkmarx.net"),
        ("eu.ast.checkmarx.net", "iam.checkmarx.net", "eu.ast.checkmarx.net"),
        ("ast.checkmarx.net", "iam.checkmarx.net.example.com", "ast.checkmarx.net"),
        ("ast.example.com", "iam.example.com", "ast.example.com"),
    ],
)
def test_only_the_multi_tenant_cloud_authenticates_at_another_host(host, issuer, expected_host):
    url = authentication.get_authentication_url(
        f"https://{host}", f"https://{issuer}/auth/realms/acme"
    )
    assert url == f"https://{expected_host}"


def test_api_key_and_access_token_are_sent_to_separate_hosts(checkmarx, server, monkeypatch):
    with LoopbackServer() as iam_server:
        iam_server.response = checkmarx
        monkeypatch.setattr(
            authentication, "get_authentication_url", lambda base_url, issuer: iam_server.url
        )
        assert_success(call_cli("checkmarx", "project", "list"))

    [exchange], [read] = iam_server.requests, server.requests
    assert (exchange.path, exchange.headers.get("authorization")) == (TOKEN_PATH, None)
    assert (read.headers["authorization"], read.body) == ("Bearer short-lived-1", b"")


@pytest.mark.parametrize("token", ["plain-text", "a.b.c", "e30.e30.e30", "e30.W10.e30"])
def test_malformed_api_key_is_rejected_without_a_request(server, connect, token):
    connect("checkmarx", server.url, token=token)
    assert "API key" in assert_error(call_cli("checkmarx", "project", "list"), "AUTH")["message"]
    assert not server.requests


def build_scan(state, **engine_states):
    details = [{"name": name, "status": status} for name, status in engine_states.items()]
    return {"id": "s1", "status": state, "statusDetails": details or None}


def serve_results(checkmarx, scan, results):
    page = {"results": results or None, "totalCount": len(results)}
    checkmarx.response = lambda request: scan if request.path == "/api/scans/s1" else page


def test_results_are_paginated_and_have_source_and_sink(checkmarx):
    nodes = [{"fileName": f"/{name}.java", "line": 7, "name": "id"} for name in "abc"]

    def build_response(request):
        if request.path == "/api/scans/s1":
            return build_scan("Completed", sast="Completed")
        start = int(request.query.get("offset", 0))
        numbers = range(start, min(start + int(request.query.get("limit", 20)), 450))
        results = [
            {"resultHash": f"r{index}", "status": "NEW", "nodes": nodes} for index in numbers
        ]
        return {"results": results, "totalCount": 450}

    checkmarx.response = build_response
    rows = assert_success(call_cli("checkmarx", "result", "list", "s1", "--all"))

    assert [row["id"] for row in rows] == [f"r{number}" for number in range(450)]
    assert (rows[0]["source"], rows[0]["sink"], rows[0]["new"]) == ("/a.java:7", "/c.java:7", True)
    assert (
        len(assert_success(call_cli("checkmarx", "result", "get", "r1", "--scan", "s1"))["flow"])
        == 3
    )
    assert_error(call_cli("checkmarx", "result", "get", "other", "--scan", "s1"), "NOT_FOUND")


@pytest.mark.parametrize(
    ("scan", "code"),
    [
        (Reply({"message": "scan not found"}, 404), "NOT_FOUND"),
        (Reply({"message": "forbidden"}, 403), "AUTH"),
        (build_scan("Queued"), "HTTP"),
        (build_scan("Running", general="Running"), "HTTP"),
        (build_scan("Running", sast="Running"), "HTTP"),
        (build_scan("Failed", general="Failed"), "NOT_FOUND"),
        (build_scan("Canceled"), "NOT_FOUND"),
        (build_scan("Partial", sast="Failed", sca="Completed"), "NOT_FOUND"),
        (build_scan("Completed", general="Completed", sca="Completed"), "NOT_FOUND"),
        (build_scan("Completed") | {"engines": ["kics"]}, "NOT_FOUND"),
    ],
)
def test_result_list_is_an_error_without_a_completed_sast_scan(checkmarx, scan, code):
    serve_results(checkmarx, scan, [])
    assert_error(run_command_line("checkmarx result list s1"), code)


@pytest.mark.parametrize(
    "scan",
    [
        build_scan("Completed"),
        build_scan("Partial", sast="Completed", sca="Failed"),
        build_scan("Running", sast="Completed", sca="Running"),
    ],
)
def test_completed_sast_scan_may_have_no_results(checkmarx, scan):
    serve_results(checkmarx, scan, [])
    envelope = run_command_line("checkmarx result list s1")
    assert (assert_success(envelope), get_warning_codes(envelope)) == ([], [])


@pytest.mark.parametrize("scan", [build_scan("Running", sast="Running"), Reply({}, 403)])
def test_results_warn_unless_the_scan_is_complete(checkmarx, scan):
    serve_results(checkmarx, scan, [{"resultHash": "r1"}])
    envelope = run_command_line("checkmarx result list s1")
    assert (len(assert_success(envelope)), get_warning_codes(envelope)) == (1, ["INCOMPLETE"])


def test_wait_repeats_a_result_list_that_is_not_ready(checkmarx):
    serve_results(checkmarx, build_scan("Running", sast="Running"), [])
    condition = "length(@) == `0`"
    envelope = run_command_line(
        "wait --timeout 1s --until", condition, "--", "checkmarx", "result", "list", "s1"
    )
    assert_error(envelope, "TIMEOUT")


def test_query_filter_requests_a_substring_match(checkmarx, server):
    serve_results(checkmarx, build_scan("Completed"), [])
    assert_success(run_command_line("checkmarx result list s1 --query SQL"))
    assert server.requests[-1].query.items() >= {("query", "SQL"), ("query-operation", "CONTAINS")}


@pytest.fixture
def project_with_one_scan(checkmarx):
    def build_response(request):
        if request.path == "/api/projects/branches":
            return Reply(b"null", headers={"Content-Type": "application/json"})
        if request.path.startswith("/api/projects/"):
            exists = request.path.endswith(("/p1", "/unscanned"))
            return {"id": "p1", "name": "pay"} if exists else Reply({"message": "no"}, 404)
        values = {"project-id": "p1", "branches": "main", "statuses": "Completed"}
        is_match = all(request.query.get(name, value) == value for name, value in values.items())
        return {"scans": [{"id": "s1"}] if is_match else None, "filteredTotalCount": int(is_match)}

    checkmarx.response = build_response


@pytest.mark.parametrize(
    "command",
    [
        "branch list --project pay",
        "scan list --project pay",
        "scan list --project p1 --branch mian",
        "scan list --project p1 --branch mian --state Failed",
    ],
)
def test_list_of_an_unknown_project_or_branch_is_not_found(project_with_one_scan, command):
    assert_error(run_command_line(f"checkmarx {command}"), "NOT_FOUND")


@pytest.mark.parametrize(
    "command",
    [
        "branch list --project unscanned",
        "scan list --project unscanned",
        "scan list --project p1 --branch main --state Failed",
    ],
)
def test_list_of_an_existing_scope_may_be_empty(project_with_one_scan, command):
    assert assert_success(run_command_line(f"checkmarx {command}")) == []
