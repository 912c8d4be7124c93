"""How dossiers and git remotes supply a call's connection and scope inputs."""

import json

import pytest

from tests.support.git import create_repository
from tests.support.interfaces import (
    TOKEN,
    assert_error,
    assert_success,
    run_command_line,
    serve_mcp,
    write_json,
)
from toil.config.git import parse_remote

PAYMENTS = {
    "version": 1,
    "name": "payments",
    "repos": ["git.invalid/acme/pay"],
    "areas": {
        "dock": {"connection": "lab", "inputs": {"project": "PAY", "title": "no", "all": True}}
    },
    "environments": {"prod": {"dock": {"connection": "prod"}}, "empty": {}},
}
CREATE = "dock boat create --title T --allow-write"


@pytest.fixture
def shared_server(dock_area, server, config_file, monkeypatch):
    """The connections lab and prod. A request's path begins with its connection's name."""
    connections = {}
    for name in ("lab", "prod"):
        connections[name] = {"area": "dock", "baseUrl": f"{server.url}/{name}", "writes": True}
        monkeypatch.setenv(f"TOIL_CONN_{name.upper()}_TOKEN", TOKEN)
    connections["prod"]["project"] = "FALLBACK"
    write_json(
        config_file, {"connections": connections, "defaults": {"dock": {"connection": "prod"}}}
    )
    return server


def write_user_dossier(home, content, name="payments"):
    return write_json(home / ".toil" / "dossiers" / f"{name}.json", content)


def test_user_dossier_matches_origin_and_supplies_only_scope_inputs(shared_server, home, workspace):
    write_user_dossier(home, PAYMENTS)
    assert_success(run_command_line(CREATE))
    create_repository(workspace, "git@git.invalid:Acme/pay.git")
    envelope = run_command_line(CREATE)
    assert_success(run_command_line(f"{CREATE} --env prod"))
    assert_success(run_command_line(f"{CREATE} --project MINE --connection prod"))

    assert envelope["meta"]["context"] == {
        "dossier": "payments",
        "connection": "lab",
        "project": "PAY",
    }
    assert [(request.path.split("/")[1], request.json) for request in shared_server.requests] == [
        ("prod", {"title": "T", "project": "FALLBACK"}),
        ("lab", {"title": "T", "project": "PAY"}),
        ("prod", {"title": "T", "project": "PAY"}),
        ("prod", {"title": "T", "project": "MINE"}),
    ]


@pytest.mark.parametrize(
    ("entry", "flags", "code"),
    [
        ({}, "--dossier paymnts", "INVALID_INPUT"),
        ({}, "--env prod", "INVALID_INPUT"),
        ({}, "--dossier payments --env prd", "INVALID_INPUT"),
        ({}, "--dossier payments --env empty", "INVALID_INPUT"),
        ({"host": "127.0.0.1"}, "--dossier payments", "INVALID_INPUT"),
        ({"host": "elsewhere.invalid"}, "--dossier payments", "NOT_CONFIGURED"),
        ({"connection": "absent"}, "--dossier payments", "NOT_CONFIGURED"),
        ({"inputs": {"projetc": "PAY"}}, "--dossier payments", "CONFIG_INVALID"),
        ({"writes": True}, "--dossier payments", "CONFIG_INVALID"),
        ({"inputs": ["PAY"]}, "--dossier payments", "CONFIG_INVALID"),
    ],
)
def test_invalid_or_ambiguous_dossier_does_not_fall_back_to_the_default(
    shared_server, home, entry, flags, code
):
    write_user_dossier(home, PAYMENTS | {"areas": {"dock": entry}})
    assert_error(run_command_line(f"dock boat get b1 {flags}"), code)
    assert shared_server.requests == []


def test_several_matching_dossiers_require_a_selection(shared_server, home, workspace, monkeypatch):
    write_user_dossier(home, PAYMENTS)
    write_user_dossier(home, PAYMENTS, "other")
    create_repository(workspace, "https://git.invalid/acme/pay")
    assert_error(run_command_line(CREATE), "INVALID_INPUT")
    monkeypatch.setenv("TOIL_DOSSIER", "other")
    assert run_command_line(CREATE)["meta"]["context"]["dossier"] == "other"


@pytest.mark.parametrize("origin", [None, "https://git.invalid/acme/pay.git"])
def test_repository_dossier_applies_to_writes_only_after_import(shared_server, workspace, origin):
    shared = write_json(workspace / ".toil/dossiers/payments.json", PAYMENTS)
    create_repository(workspace, origin)
    assert run_command_line("dock boat list")["meta"]["context"]["project"] == "PAY"
    for flags in ("", "--dossier payments", "--project PAY", "--connection lab"):
        assert (
            "dossiers import"
            in assert_error(run_command_line(f"{CREATE} {flags}"), "WRITE_DISABLED")["fix"]
        )
    assert_success(run_command_line(f"{CREATE} --project PAY --connection lab"))

    assert_success(run_command_line("dossiers import"))
    assert_success(run_command_line(CREATE))
    assert_error(run_command_line("dossiers import"), "CONFLICT")
    shared.write_text(json.dumps(PAYMENTS).replace("PAY", "EDITED"))
    run_command_line(CREATE)
    assert {request.json["project"] for request in shared_server.requests if request.body} == {
        "PAY"
    }


def test_init_list_show_and_check(shared_server, workspace, home):
    create_repository(workspace, "https://kim:SECRET@git.invalid/acme/pay.git")
    assert assert_success(run_command_line("dossiers init"))["name"] == "pay"
    assert assert_success(run_command_line("dossiers show"))["repos"] == ["git.invalid/acme/pay"]
    assert assert_success(run_command_line("dossiers check")) == [
        {"name": "pay", "source": "user", "problems": []}
    ]
    assert_success(run_command_line("dossiers init team --shared"))
    assert assert_success(run_command_line("dossiers list --select '[].source'")) == [
        "user",
        "repository",
    ]

    write_user_dossier(home, PAYMENTS)
    assert (
        "title"
        in assert_error(run_command_line("dossiers check payments"), "CONFIG_INVALID")["message"]
    )


def test_tool_lists_target_inputs_only_if_they_have_alternatives(shared_server, home):
    def list_target_inputs():
        with serve_mcp(areas=["dock"]) as session:
            fields = session.list_tools()["dock_boat_get"]["inputSchema"]["properties"]
        return fields.keys() & {"connection", "dossier", "env"}

    assert list_target_inputs() == {"connection"}
    write_user_dossier(home, PAYMENTS)
    assert list_target_inputs() == {"connection", "dossier", "env"}


@pytest.mark.parametrize(
    ("origin", "repo"),
    [
        ("{url}/git/acme/pay.git", "acme/pay"),
        ("git@127.0.0.1:acme/pay.git", "acme/pay"),
        ("ssh://git@127.0.0.1:2222/acme/pay", "acme/pay"),
        ("https://elsewhere.invalid/acme/pay.git", "acme/default"),
        ("http://127.0.0.1:1/git/acme/pay.git", "acme/default"),
    ],
)
def test_repo_comes_from_a_remote_on_the_connections_host(server, connect, workspace, origin, repo):
    connect("gitea", f"{server.url}/git", repo="acme/default")
    create_repository(workspace, origin.format(url=server.url))
    envelope = run_command_line("gitea repo get")
    assert server.requests[0].path == f"/git/api/v1/repos/{repo}"
    assert ("context" in envelope["meta"]) is (repo == "acme/pay")


@pytest.mark.parametrize("url", ["/srv/git/pay.git", "https://[", "file:///srv/pay"])
def test_local_or_invalid_remote_is_not_parsed(url):
    assert parse_remote(url) is None
