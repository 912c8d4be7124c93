"""Cases that the integration tests' Gitea cannot produce: older versions and blocked runs."""

from urllib.parse import parse_qs, urlsplit

import pytest

from tests.support.interfaces import assert_error, assert_success, call_cli
from tests.support.loopback import Reply


@pytest.fixture
def run_command(server, connect):
    connect("gitea", server.url)
    return lambda *arguments: call_cli("gitea", *arguments, "--repo", "acme/pay")


def test_filters_that_an_older_server_ignores_still_apply(run_command, server):
    server.response = [
        {"number": 1, "base": {"ref": "main"}, "user": {"login": "Ana"}},
        {"number": 2, "base": {"ref": "next"}, "user": {"login": "bo"}},
    ]
    for flags in (["--base", "main"], ["--author", "ana"]):
        assert [row["number"] for row in assert_success(run_command("pr", "list", *flags))] == [1]


def test_missing_endpoint_names_the_minimum_version(run_command, server):
    server.response = Reply(b"404 page not found\n", 404, {"Content-Type": "text/plain"})
    assert "1.25" in assert_error(run_command("run", "list"), "UNSUPPORTED")["fix"]


def test_queued_filter_includes_blocked_runs(run_command, server):
    def list_runs(request):
        statuses = parse_qs(urlsplit(request.target).query)["status"]
        all_runs = [{"id": 2, "status": "waiting"}, {"id": 1, "status": "queued"}]
        runs = [run for run in all_runs if run["status"] in statuses]
        return {"total_count": len(runs), "workflow_runs": runs}

    server.response = list_runs
    rows = assert_success(run_command("run", "list", "--state", "queued"))
    assert [(row["id"], row["state"]) for row in rows] == [(2, "queued"), (1, "queued")]
