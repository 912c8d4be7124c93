"""The effects and names of drafted commands, and the summary that `add` prints."""

import pytest

from tests.generator.drafting import (
    STRING,
    build_entries,
    build_object,
    build_operation,
    build_parameter,
)
from tests.support.interfaces import assert_error, assert_success, run_command_line
from toil_generator.scaffold.effects import infer_effect, is_probable_read
from toil_generator.scaffold.names import assign_command_names


@pytest.mark.parametrize(
    ("path", "operation_id", "summary", "expected"),
    [
        ("/auth.revoke", "", "", "delete"),
        ("/apps.uninstall", "", "", "delete"),
        ("/tokens/{id}/revoke", "getTokensIdRevoke", "", "delete"),
        ("/cart.delete.json", "", "", "delete"),
        ("/?Action=TerminateBoats", "", "", "delete"),
        ("/buoys/{id}", "deleteBuoy", "Delete a buoy", "delete"),
        ("/files.share", "", "", "write"),
        ("/files/{id}/share", "", "", "write"),
        ("/views.push", "", "", "write"),
        ("/messages.unpin", "", "", "write"),
        ("/users.anonymize", "", "", "write"),
        ("/boats.moor", "", "Moors boats", "write"),
        ("/boats/{id}:launch", "", "", "write"),
        ("/jobs/{id}/cancel", "", "", "write"),
        ("/updateSettings", "", "", "write"),
        ("/copyBoat", "copyBoatUsingGET", "", "write"),
        ("/password-reset", "", "", "write"),
        ("/oauth.access", "", "Exchanges a code for a token", "write"),
        ("/sms", "sendSms", "", "write"),
        ("/users.info", "", "", "read"),
        ("/users.identity", "", "", "read"),
        ("/conversations.replies", "", "Replies in a thread", "read"),
        ("/team.accessLogs", "", "", "read"),
        ("/auth.test", "", "", "read"),
        ("/builds/{id}.patch", "", "", "read"),
        ("/jobs/{id}/run", "", "", "read"),
        ("/orders/{id}/refund", "", "Refund details", "read"),
        ("/repos/{id}/archive", "", "Download an archive", "read"),
        ("/files/{id}/lock", "getLock", "", "read"),
        ("/refresh_tokens", "", "", "read"),
        ("/mergeRequests", "", "", "read"),
        ("/add-ons", "", "", "read"),
        ("/reset-status", "", "", "read"),
        ("/last_update", "", "", "read"),
        ("/rule-set", "", "", "read"),
        ("/design", "", "", "read"),
        ("/logins/{id}", "getLogin", "Login view", "read"),
        ("/boats/{id}/delete", "", "Check whether a boat can be deleted", "read"),
    ],
)
def test_effect_of_get(path, operation_id, summary, expected):
    (entry,) = build_entries({path: {"get": {"operationId": operation_id, "summary": summary}}})
    assert infer_effect(entry) == expected


def test_mutating_get_needs_write_permission(served_project, server, monkeypatch):
    paths = ("/auth.revoke", "/apps.uninstall", "/files.share", "/files.info")
    served_project.add_area({path: {"get": {}} for path in paths})
    monkeypatch.setenv("TOIL_HARBOUR_WRITES", "false")
    for command in ("auth revoke", "app uninstall", "file share"):
        assert_error(run_command_line(f"harbour {command} --allow-write"), "WRITE_DISABLED")
    assert_error(run_command_line("harbour api read /files.share"), "INVALID_INPUT")
    assert_success(run_command_line("harbour file info"))
    assert [request.path for request in server.requests] == ["/files.info"]


@pytest.mark.parametrize(
    ("path", "summary", "expected"),
    [
        ("/runs/filter", "", True),
        ("/runs/{id}/state", "Retrieves the state", True),
        ("/filter", "Create a filter", False),
        ("/notifications/read", "", False),
        ("/roles/{name}", "Read or write a role", False),
        ("/runs", "", False),
    ],
)
def test_post_is_proposed_as_read_only_if_named_like_a_search(path, summary, expected):
    (entry,) = build_entries({path: {"post": {"summary": summary}}})
    assert is_probable_read(entry) is expected


def test_proposed_read_is_a_write_until_uncommented(generator_project):
    paths = {"/runs/filter": {"post": build_operation(body=build_object(name=STRING))}}
    assert generator_project.add_area(paths)["run filter"]["effect"] == "write"
    generator_project.edit_spec("  # POST /runs/filter: read", "  POST /runs/filter: read")
    generator_project.assert_success("build")
    assert generator_project.read_commands()["run filter"]["effect"] == "read"


def test_names_ignore_versions_and_retain_singular_words():
    expected = {
        "GET /2019-01-01/accounts": "account list",
        "GET /2021-05-01-preview/berths": "berth list",
        "GET /api-v1_1/docks": "dock list",
        "GET /v1p2beta1/buoys": "buoy list",
        "GET /sys/seal-status": "sys-seal-status get",
        "POST /sys/seal": "sys seal",
        "GET /k8s/skus/{id}": "k8s-sku get",
        "GET /atlas/campuses/{id}": "atlas-campus get",
        "PUT /files/{id}#remove_link": "file remove-link",
        "DELETE /files/{id}": "file delete",
    }
    paths = {path: {method.lower(): {}} for method, path in map(str.split, expected)}
    names = assign_command_names("harbour", build_entries(paths), set(), "")
    assert {entry.key: name for entry, name in names.items()} == expected


def test_add_prints_what_to_confirm(generator_project):
    rows = {"type": "array", "items": build_object(name=STRING)}
    paths = {
        "/auth.revoke": {"get": {}},
        "/runs/search": {"post": {}},
        "/boats": {"get": build_operation(build_parameter("cursor"), response=rows)},
        "/photos": {"post": {"servers": [{"url": "https://upload.harbour.example/v1"}]}},
        "/charts": {"post": {"servers": [{"url": "https://{zone}.charts.example"}]}},
        **{f"/{noun}.share": {"get": {}} for noun in "abcdefg"},
    }
    servers = {"servers": [{"url": "https://harbour.example"}]}
    path = generator_project.write_file(generator_project.build_document(paths) | servers)
    output = generator_project.assert_success("add", "harbour", path)
    *lines, paging_line = output.partition("Confirm these in the overlay:\n")[2].splitlines()
    assert lines == [
        "  auth: The document declares no method, so this is a guess: "
        "the header `Authorization: Bearer <token>`.",
        "  origins: https://upload.harbour.example also receives the token, for: photo create.",
        "  origins: https://{zone}.charts.example is not a complete URL, "
        "so these fail: chart create.",
        "  effects: GET operations that are drafted as deletes: auth revoke.",
        "  effects: GET operations that are drafted as writes: "
        "a share, b share, c share, d share, e share and 2 more.",
        "  effects: Writes that look like reads, and are proposed in a comment: run search.",
    ]
    assert paging_line.startswith("  paging: No rule, because ")
    assert paging_line.endswith(": boat list.")


def test_redraft_adds_an_effect_next_to_proposed_reads(generator_project):
    paths = {"/runs/filter": {"post": {}}}
    generator_project.add_area(paths)
    paths["/auth.revoke"] = {"get": {}}
    generator_project.write_file(generator_project.build_document(paths))
    generator_project.assert_success("update", "--redraft")
    generator_project.edit_spec("  # POST /runs/filter: read", "  POST /runs/filter: read")
    generator_project.assert_success("build")
    effects = {name: item["effect"] for name, item in generator_project.read_commands().items()}
    assert effects == {"auth revoke": "delete", "run filter": "read"}
