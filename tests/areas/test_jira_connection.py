"""Area-wide behaviour: authentication, the write policy and the token cost of the tools."""

import json

import pytest

from tests.support.interfaces import TOKEN, assert_error, assert_success, call_cli, serve_mcp
from tests.support.loopback import LoopbackServer, Reply
from tests.vendors import jira
from toil._internal import json_codec
from toil_generator.report.tokens import count_tokens

site = jira.site


def test_mcp_client_cannot_remove_comment_through_raw_edit(site):
    path = site.select_variant("/rest/api/3/issue/PAY-1", "/api/2/issue/PAY-1")
    body = {"update": {"comment": [{"remove": {"id": "1"}}]}}
    with serve_mcp(areas=["jira"]) as session:
        error_response = session.call_tool(
            "jira_api_write", path=path, method="PUT", body=body, allowWrite=True
        )
    assert "delete" in error_response["error"]["message"]
    assert site.server.requests == []


def test_tool_list_is_within_6400_tokens(server, connect):
    connect("jira", server.url, deployment="cloud")
    with serve_mcp(areas=["jira"]) as session:
        tools, instructions = session.list_tools(), session.client.instructions
    assert {"wait", "jira_api_read", "jira_api_write", "jira_issue_create"} <= tools.keys()
    text = json_codec.dump_json(list(tools.values())) + instructions
    assert count_tokens(text) <= 6400


@pytest.fixture
def gateway(monkeypatch, store):
    """A mock of Atlassian's API gateway."""
    with LoopbackServer() as loopback:
        monkeypatch.setattr("toil.areas.atlassian.gateway.GATEWAY_URL", loopback.url)
        loopback.response = jira.ISSUE | {"displayName": "Kim"}
        yield loopback


def reject_tokens(server, tenant, error_response=None):
    error_response = error_response or Reply({}, 401)
    server.response = lambda request: (
        tenant if request.path == "/_edge/tenant_info" else error_response
    )


def add_connection(server, deployment="cloud"):
    flags = ["--base-url", server.url, "--deployment", deployment, "--user", "kim@example.com"]
    command = ["connections", "add", "work", "--area", "jira", "--token-stdin"]
    return call_cli(*command, *flags, stdin=TOKEN.encode())


def read_saved_connection(home):
    return json.loads((home / ".toil" / "config.json").read_text())["connections"]["work"]


@pytest.mark.parametrize(
    "error_response", [None, Reply({}, headers={"X-Seraph-LoginReason": "AUTHENTICATED_FAILED"})]
)
def test_scoped_token_uses_gateway(server, gateway, home, error_response):
    reject_tokens(server, {"cloudId": "c-1"}, error_response)
    assert assert_success(add_connection(server))["user"] == "Kim"
    assert (read_saved_connection(home)["baseUrl"], read_saved_connection(home)["site"]) == (
        f"{gateway.url}/ex/jira/c-1",
        server.url,
    )

    assert (
        assert_success(call_cli("jira", "issue", "get", "PAY-1"))["url"]
        == f"{server.url}/browse/PAY-1"
    )
    assert gateway.requests[-1].path == "/ex/jira/c-1/rest/api/3/issue/PAY-1"


def test_classic_token_uses_site(server, gateway, home):
    server.response = {"displayName": "Kim"}
    assert_success(add_connection(server))
    assert read_saved_connection(home)["baseUrl"] == server.url
    assert gateway.requests == []


@pytest.mark.parametrize(
    ("deployment", "tenant"),
    [
        ("server", {"cloudId": "c-1"}),
        ("cloud", Reply({}, 404)),
        ("cloud", Reply(b"<html>")),
        ("cloud", {"cloudId": "../x"}),
    ],
)
def test_only_token_of_cloud_site_is_sent_to_gateway(server, gateway, deployment, tenant):
    reject_tokens(server, tenant)
    assert_error(add_connection(server, deployment), "AUTH")
    assert gateway.requests == []


def test_token_rejected_by_site_and_gateway_saves_no_connection(server, gateway, home):
    reject_tokens(server, {"cloudId": "c-1"})
    gateway.response = Reply({"message": "scope does not match"}, 401)
    assert "scope does not match" in assert_error(add_connection(server), "AUTH")["message"]
    assert not (home / ".toil" / "config.json").exists()
