"""`api`, which calls any catalogued operation subject to the write policy."""

import pytest

from tests.support.interfaces import assert_error, assert_success, run_command_line, serve_mcp
from tests.support.loopback import Reply
from toil.registry import catalogue
from toil.registry.model import CatalogueOperation


def test_api_calls_a_catalogued_operation(dock, connect):
    assert_success(
        run_command_line("dock api read '/boats?size=2' --query state=open --query state=closed")
    )
    assert_success(
        run_command_line(
            """dock api write boats//b%31/ --method PATCH --body '{"a":1}' --allow-write"""
        )
    )
    connect("dock", dock.url, writes="false")
    assert_success(run_command_line("dock api read /api/boats/search --method POST --body {}"))
    assert [(request.method, request.target, request.body) for request in dock.requests] == [
        ("GET", "/api/boats?size=2&state=open&state=closed", b""),
        ("PATCH", "/api/boats/b1/", b'{"a":1}'),
        ("POST", "/api/boats/search", b"{}"),
    ]


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        ("read /boats --method POST", "toil dock api write"),
        ("read /unknown --method POST", "toil dock api write"),
        ("write /boats/search --allow-write", "toil dock api read"),
        ("write /boats/scrap --allow-write", "toil dock api delete"),
        ("write //x/boats --allow-write", "only the operation's path"),
        ("write /boats//%73crap/ --allow-write", "toil dock api delete"),
        ("write /boats%2Fscrap --allow-write", "toil dock api delete"),
        ("write /boats/b1 --method DELETE --allow-write", "toil dock api delete"),
        ("write /vars/a --allow-write", "--method to PATCH"),
        ("read /boats/b1/../../me", "without them"),
        ("read /boats/%2e%2e/me", "without them"),
        ("read '/boats/{id}'", "Replace it with a value"),
        ("read /boats --query stat=open", "Did you mean state?"),
        ("""write /boats --body '{"a":1,}' --allow-write""", "trailing commas"),
        ("read /boats --query state", "key=value"),
    ],
)
def test_api_rejects_a_wrong_effect_or_invalid_input(dock, text, fix):
    assert fix in assert_error(run_command_line(f"dock api {text}"), "INVALID_INPUT")["fix"]
    assert dock.requests == []


def test_uncatalogued_paths_and_deletes_are_cli_only(dock):
    with serve_mcp() as session:
        for tool, arguments in [
            ("dock_api_read", {"path": "/unknown"}),
            ("dock_api_write", {"path": "/boats/scrap", "allowWrite": True}),
            ("dock_api_delete", {"path": "/boats/b1", "allowWrite": True}),
            ("dock_boat_delete", {"id": "b1", "allowWrite": True}),
            ("wait", {"tool": "dock_boat_delete", "input": {"id": "b1"}, "until": "a"}),
            ("wait", {"tool": "doctor", "until": "a"}),
            ("connections_writes", {"name": "dock", "state": "on"}),
        ]:
            assert_error(session.call_tool(tool, **arguments), "INVALID_INPUT")
    assert dock.requests == []
    assert_success(run_command_line("dock api read /unknown"))


def test_ambiguous_path_matches_the_operation_with_the_higher_effect():
    search = CatalogueOperation("POST", "/{index}/_search", "read")
    store = CatalogueOperation("POST", "/_x/{id}", "write")
    jobs = {"segments": ["name"], "patterns": {"name": "[^/]+(/job/[^/]+)*"}}
    build = CatalogueOperation("POST", "/job/{name}/build", "write", **jobs)
    operations = [search, store, build]
    assert catalogue.match_operation(operations, "POST", "/logs/_search") is search
    assert catalogue.match_operation(operations, "POST", "/_x/_search") is store
    assert catalogue.match_operation(operations, "POST", "/job/a/job/b/build") is build
    assert catalogue.match_operation(operations, "POST", "/job/a/doDelete/build") is None


def test_api_warns_of_a_next_page_and_saves_a_binary_response(dock, workspace):
    dock.response = Reply({"boats": []}, headers={"Link": '</api/boats?offset=2>; rel="next"'})
    assert "offset=2" in run_command_line("dock api read /boats")["meta"]["warnings"][0]["message"]
    dock.response = Reply(b"PK\x03\x04\x00\xff")
    assert assert_success(run_command_line("dock api read /boats/b1"))["file"] == "downloads/b1"
    assert (workspace / "downloads/b1").read_bytes() == b"PK\x03\x04\x00\xff"
    assert_error(run_command_line("dock boat log b1"), "UNSUPPORTED")
