"""The results of `find`: matching, ranking, availability and row format."""

import re
import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.interfaces import (
    assert_error,
    assert_success,
    call_cli,
    get_warning_codes,
    run_command_line,
    serve_mcp,
    write_json,
)
from toil._internal.json_codec import dump_json
from toil.search.stemming import stem_text, stem_word
from toil_generator.cli import run as toil_gen
from toil_generator.report.tokens import count_tokens


def find_rows(query, *flags):
    return assert_success(call_cli("find", query, *flags))


def list_tool_names(rows):
    return [row["tool"] for row in rows]


def list_operation_keys(rows):
    return [key for row in rows for key in row["operations"]]


def get_area_names(rows):
    return {row["usage"].split()[1] for row in rows}


@pytest.mark.parametrize(
    "forms",
    [
        "close closes closed closing",
        "policy policies",
        "run runs running ran",
        "status statuses",
        "repo repos repository repositories",
        "index indexes indices",
        "label labels labelled",
    ],
)
def test_inflections_share_a_stem(forms):
    assert len(set(map(stem_word, forms.split()))) == 1


@pytest.mark.parametrize("name", ["listPullRequests", "list_merge-requests", "List PRs"])
def test_stems_ignore_case_and_separators(name):
    assert stem_text(name) == ["list", "pr"]


@pytest.mark.parametrize(
    ("query", "tool"),
    [
        ("show a gitea ticket", "gitea_issue_get"),
        ("list github merge requests", "github_pr_list"),
        ("stop a gitlab build", "gitlab_run_cancel"),
        ("close a sentry issue", "sentry_issue_update"),
        ("jira_issue_watchers", "jira_issue_watchers"),
    ],
)
def test_synonyms_and_tool_names_match(query, tool):
    assert list_tool_names(find_rows(query))[0] == tool


@pytest.mark.parametrize(
    ("name", "area"),
    [
        ("GitLab", "gitlab"),
        ("sauce labs", "saucelabs"),
        ("k8s", "kubernetes"),
        ("Azure DevOps", "ado"),
        ("SonarQube", "sonar"),
    ],
)
def test_area_name_restricts_the_search(name, area):
    assert get_area_names(find_rows(f"list the jobs and projects in {name}", "--limit", 20)) == {
        area
    }
    assert get_area_names(find_rows(name)) == {area}


def test_area_and_limit_inputs():
    rows = find_rows("list comments", "--area", "figma", "--limit", 2)
    assert (get_area_names(rows), len(rows)) == ({"figma"}, 2)
    assert len(find_rows("list comments")) == 5
    assert len(find_rows("list comments", "--limit", 100)) == 100
    assert "figma" in assert_error(call_cli("find", "x", "--area", "figna"), "INVALID_INPUT")["fix"]


@pytest.mark.parametrize("query", ["xyzzy", "the", "???"])
def test_no_match_adds_a_warning(query):
    envelope = call_cli("find", query)
    assert (assert_success(envelope), get_warning_codes(envelope)) == ([], ["NO_MATCH"])


@settings(max_examples=40)
@given(st.text(min_size=1) | st.just("list webhooks " * 10_000))
def test_arbitrary_text_succeeds(query):
    assert len(assert_success(call_cli("find", "--", query))) <= 5


@pytest.mark.parametrize(
    ("query", "operation"),
    [
        ("show the config of a jenkins job", "GET /job/{name}/config.xml"),
        ("list a gitlab project's variables", "GET /projects/{id}/variables"),
    ],
)
def test_read_query_finds_a_get_with_write_effect(query, operation):
    best = find_rows(query)[0]
    assert (best["operations"], best["effect"]) == ([operation], "write")


def test_command_replaces_its_operation():
    rows = find_rows("merge a pull request in github", "--limit", 30)
    assert rows[0]["tool"] == "github_pr_merge"
    assert (
        list_operation_keys(rows).count("PUT /repos/{owner}/{repo}/pulls/{pull_number}/merge") == 1
    )


@pytest.mark.parametrize("area", ["gitea", "sentry"])
def test_connected_area_ranks_first(area, connect, server):
    connect(area, server.url)
    rows = find_rows("list issues")
    assert rows[0]["tool"] == f"{area}_issue_list"
    assert len(get_area_names(find_rows("list issues", "--limit", 30))) > 1


@pytest.mark.parametrize(("deployment", "prefix"), [("cloud", "/rest/api/3"), ("server", "/api/2")])
def test_search_uses_the_connections_deployment(deployment, prefix, connect, server):
    connect("jira", server.url, deployment=deployment)
    assert (
        list_operation_keys(find_rows("jira issue votes"))[0]
        == f"GET {prefix}/issue/{{issueIdOrKey}}/votes"
    )
    assert all(prefix in key for key in find_rows("jira issue get")[0]["operations"])
    can_move = "jira_issue_move" in list_tool_names(
        find_rows("move a jira issue to another project")
    )
    assert can_move is (deployment == "cloud")


def test_operation_in_both_deployments_is_returned_once():
    rows = find_rows("jira issue votes", "--limit", 20)
    assert len([key for key in list_operation_keys(rows) if re.fullmatch("GET .*/votes", key)]) == 1
    assert find_rows("reindex jira")[0]["deployment"] == "server"


def test_usage_runs_with_placeholders_replaced(connect, server):
    connect("gitea", server.url)
    server.response = {}
    [row] = find_rows("edit a milestone in gitea", "--limit", 1)
    assert "title" in row["optional"][0]
    usage = re.sub(r"\{\w+\}", "1", row["usage"]).replace("JSON", shlex.quote('{"title":"T"}'))
    assert_success(run_command_line(usage.removeprefix("toil ")))
    [request] = server.requests
    assert (request.method, request.path) == ("PATCH", "/api/v1/repos/1/1/milestones/1")


def test_cli_only_command_has_usage_and_null_tool(dock):
    [row] = find_rows("delete a boat", "--limit", 1)
    assert (row["tool"], row["effect"]) == (None, "delete")
    assert row["usage"] == "toil dock boat delete <id> --allow-write"


def test_input_names_are_formatted_for_each_interface(connect, server):
    connect("jira", server.url)
    assert "--newest-first: boolean" in find_rows("jira issue comments")[0]["optional"]
    with serve_mcp() as session:
        row = assert_success(session.call_tool("find", words="jira issue comments"))[0]
        vote = assert_success(session.call_tool("find", words="create a jira filter"))[0]
    assert row["required"] == ["key"]
    assert "newestFirst: boolean" in row["optional"]
    assert "usage" not in row
    assert (vote["tool"], vote["required"][0]) == ("jira_api_write", "path (filled in)")


@pytest.mark.parametrize(("writes", "effects"), [("true", {"read", "write"}), ("false", {"read"})])
def test_mcp_results_contain_only_listed_tools(writes, effects, connect, server):
    connect("gitea", server.url, writes=writes)
    with serve_mcp() as session:
        rows = assert_success(
            session.call_tool("find", words="delete or update an issue", limit=40)
        )
        assert set(list_tool_names(rows)) <= session.list_tools().keys()
        unserved_result = session.call_tool("find", words="list gitlab issues")
    assert {row["effect"] for row in rows} == effects
    assert not [key for key in list_operation_keys(rows) if key.startswith("DELETE")]
    assert (assert_success(unserved_result), get_warning_codes(unserved_result)) == (
        [],
        ["NOT_SERVED"],
    )


def add_user_area(tmp_path, monkeypatch, paths):
    document = {"openapi": "3.0.3", "info": {"title": "Zoo", "version": "1"}, "paths": paths}
    file = write_json(tmp_path / "zoo.json", document | {"servers": [{"url": "http://127.0.0.1"}]})
    assert toil_gen(["add", "zoo", str(file), "--root", str(tmp_path), "--include", "/keep"]) == 0
    monkeypatch.setenv("TOIL_AREA_PATHS", str(tmp_path))


def build_get_operation(summary, **fields):
    return {"get": {"summary": summary, "responses": {"200": {"description": ""}}, **fields}}


def test_user_area_matches_by_summary_and_ranks_deprecated_last(tmp_path, monkeypatch):
    paths = {
        "/keep": build_get_operation("Count the keepers"),
        "/a": build_get_operation("Weigh the giraffes", deprecated=True),
        "/later/b": build_get_operation("Weigh the giraffes"),
    }
    add_user_area(tmp_path, monkeypatch, paths)
    rows = find_rows("weighing a giraffe")
    assert list_operation_keys(rows) == ["GET /later/b", "GET /a"]
    assert [row.get("deprecated") for row in rows] == [None, True]


def test_long_texts_are_truncated_to_the_token_budget(tmp_path, monkeypatch):
    parameters = [
        {
            "name": f"filter{index}Xq",
            "in": "query",
            "required": index % 2 == 0,
            "schema": {"type": "string"},
        }
        for index in range(400)
    ]
    long_operation = build_get_operation(
        "Giraffes " + "長い首のキリン" * 200, parameters=parameters
    )
    add_user_area(
        tmp_path,
        monkeypatch,
        {"/keep": build_get_operation("Keepers")}
        | {f"/g{index}": long_operation for index in range(6)},
    )
    envelope = call_cli("find", "giraffes")
    assert list_operation_keys(assert_success(envelope)) == [f"GET /g{index}" for index in range(5)]
    assert count_tokens(dump_json(envelope)) <= 1200
