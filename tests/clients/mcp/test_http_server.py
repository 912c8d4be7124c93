"""MCP servers over HTTP: redirects, errors, proxies, TLS and size limits."""

import gzip

import pytest

from tests.clients.mcp.asgi_server import serve_app
from tests.clients.mcp.automations import AutomationsServer
from tests.support.interfaces import TOKEN, assert_error, assert_success, run_command_line
from tests.support.loopback import DROP, LoopbackServer, Reply

pytestmark = pytest.mark.parametrize("source", ["http"], indirect=True)

FIND = "auto automation find"


@pytest.fixture
def non_mcp_server(source, server, monkeypatch):
    """An HTTP server that replaces the MCP server at the connection URL."""
    monkeypatch.setenv("TOIL_AUTO_BASE_URL", f"{server.url}/mcp/")
    return server


def test_cross_origin_redirect_is_not_followed(non_mcp_server):
    with LoopbackServer() as other:
        non_mcp_server.response = Reply(b"", 307, {"Location": f"{other.url}/mcp"})
        assert "redirects to" in assert_error(run_command_line(FIND), "HTTP")["message"]
    assert non_mcp_server.requests[0].target == "/mcp/"
    assert non_mcp_server.requests[0].headers["authorization"] == f"Bearer {TOKEN}"
    assert not other.requests


@pytest.mark.parametrize(
    ("reply", "code", "expected_text"),
    [
        (Reply({"message": f"No entry for {TOKEN}"}, 403), "AUTH", "No entry for "),
        (Reply(b"<p>Sign in", 200, {"Content-Type": "text/html"}), "AUTH", "a web page"),
        (Reply({}, 429, {"Retry-After": 1}), "RATE_LIMITED", "429"),
        (Reply({}, 404), "NOT_FOUND", "404"),
        (Reply({"hello": TOKEN}), "HTTP", "failed"),
        (DROP, "NETWORK", "failed"),
    ],
)
def test_failure_before_tool_call_does_not_report_unknown_outcome(
    non_mcp_server, caplog, reply, code, expected_text
):
    non_mcp_server.response = reply
    envelope = run_command_line("auto conversation start --message hi --allow-write")
    message = assert_error(envelope, code)["message"]
    assert expected_text in message
    assert "unknown" not in message
    assert TOKEN not in message + caplog.text
    assert not any(b"tools/call" in request.body for request in non_mcp_server.requests)


def test_proxy_is_used(non_mcp_server, monkeypatch):
    with LoopbackServer() as proxy:
        proxy.response = Reply({}, 502)
        monkeypatch.setenv("TOIL_AUTO_PROXY", proxy.url)
        assert_error(run_command_line(FIND), "HTTP")
    assert proxy.requests[0].target == f"{non_mcp_server.url}/mcp/"
    assert not non_mcp_server.requests


def test_private_certificate_authority_requires_ca_file(source, certificate_authority, monkeypatch):
    app = AutomationsServer(source.log).create_app(is_legacy=False)
    with serve_app(app, ssl_certfile=certificate_authority.issue_certificate()) as port:
        monkeypatch.setenv("TOIL_AUTO_BASE_URL", f"https://127.0.0.1:{port}/mcp")
        assert "caFile" in assert_error(run_command_line(FIND), "NETWORK")["fix"]
        monkeypatch.setenv("TOIL_AUTO_CA_FILE", str(certificate_authority.file))
        assert len(assert_success(run_command_line(FIND))) == 5


@pytest.mark.parametrize("status", [200, 500])
def test_response_that_decompresses_past_the_limit_is_rejected(non_mcp_server, monkeypatch, status):
    for module in ("http.responses", "mcp.http_server"):
        monkeypatch.setattr(f"toil.clients.{module}.MAX_RESPONSE_BYTES", 1 << 20)
    headers = {"Content-Type": "application/json", "Content-Encoding": "gzip, gzip"}
    non_mcp_server.response = Reply(gzip.compress(gzip.compress(b" " * (8 << 20))), status, headers)
    assert "over the limit of 1 MiB" in assert_error(run_command_line(FIND), "HTTP")["message"]


def test_connection_headers_are_sent_and_masked(non_mcp_server, monkeypatch):
    monkeypatch.setenv("TOIL_AUTO_HEADER_X_GATEWAY", "gateway-secret")
    non_mcp_server.response = Reply({"message": "Rejected gateway-secret"}, 403)
    message = assert_error(run_command_line(FIND), "AUTH")["message"]
    assert non_mcp_server.requests[0].headers.get("x-gateway") == "gateway-secret"
    assert "Rejected (hidden by toil)" in message
