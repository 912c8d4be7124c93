"""Operations that have their own `servers`, and the origins that receive the token."""

import pytest

from tests.generator.drafting import build_entries
from tests.support.interfaces import TOKEN, assert_error, assert_success, run_command_line
from tests.support.loopback import LoopbackServer, Reply


@pytest.fixture
def photo_server():
    with LoopbackServer() as mock_server:
        mock_server.response = {}
        yield mock_server


@pytest.fixture
def project(served_project, server, photo_server, connect):
    """A drafted area at `server`, whose photos are at `photo_server`."""
    paths = {
        "/boats/{id}": {"get": {}},
        "/docks/{id}": {"get": {"servers": [{"url": f"{server.url}/v2beta"}]}},
        "/photos/{id}": {"servers": [{"url": f"{photo_server.url}/media/"}], "get": {}},
    }
    document = served_project.build_document(paths) | {"servers": [{"url": f"{server.url}/v1"}]}
    served_project.assert_success("add", "harbour", served_project.write_file(document))
    connect("harbour", f"{server.url}/v1")
    return served_project


def list_paths(mock_server):
    return [request.path for request in mock_server.requests]


def test_each_operation_goes_to_its_server(project, server, photo_server):
    for command in ("boat get 1", "dock get 2", "photo get 3", "api read /photos/4"):
        assert_success(run_command_line(f"harbour {command}"))
    assert list_paths(server) == ["/v1/boats/1", "/v2beta/docks/2"]
    assert list_paths(photo_server) == ["/media/photos/3", "/media/photos/4"]
    assert photo_server.requests[0].headers["authorization"] == f"Bearer {TOKEN}"


def test_unlisted_origin_receives_nothing(project, server, photo_server):
    project.edit_spec("\norigins:", "\n# origins:")
    project.assert_success("build")
    error = assert_error(run_command_line("harbour photo get 3"), "UNSUPPORTED")
    assert photo_server.url in error["message"]
    assert "`origins`" in error["fix"]
    assert server.requests == photo_server.requests == []


def test_draft_without_a_default_host_lists_no_origin(
    served_project, server, photo_server, connect
):
    paths = {
        "/boats/{id}": {"get": {}},
        "/photos/{id}": {"servers": [{"url": photo_server.url}], "get": {}},
    }
    document = served_project.write_file(served_project.build_document(paths))
    output = served_project.assert_success("add", "harbour", document)
    assert f"{photo_server.url} is not listed" in output
    connect("harbour", server.url)
    assert_error(run_command_line("harbour photo get 3"), "UNSUPPORTED")
    assert photo_server.requests == []


def test_token_of_another_installation_stays_on_its_origin(project, server, photo_server, connect):
    with LoopbackServer() as staging_server:
        staging_server.response = {}
        connect("harbour", f"{staging_server.url}/gateway/v1")
        assert_success(run_command_line("harbour dock get 2"))
        assert_error(run_command_line("harbour photo get 3"), "UNSUPPORTED")
    assert list_paths(staging_server) == ["/gateway/v2beta/docks/2"]
    assert server.requests == photo_server.requests == []


def test_redirect_is_followed_only_within_the_operation_origin(project, photo_server):
    with LoopbackServer() as other_server:
        photo_server.queue_responses(
            Reply(status=307, headers={"Location": "/media/moved"}),
            Reply(status=307, headers={"Location": f"{other_server.url}/media/photos/3"}),
        )
        assert not run_command_line("harbour photo get 3")["ok"]
    assert list_paths(photo_server) == ["/media/photos/3", "/media/moved"]
    assert other_server.requests == []


def test_prefix_and_strip_do_not_apply_to_a_separate_server(project, photo_server):
    source = (project.directory / "api.json").resolve().as_posix()
    project.edit_spec(f"api: {source}", f"api: {{url: '{source}', prefix: /a/b, strip: /photos}}")
    for old_path, new_path in (("/boats", "/boats"), ("/docks", "/docks"), ("/photos", "")):
        project.edit_spec(f"operation: GET {old_path}/", f"operation: GET /a/b{new_path}/")
    project.assert_success("build")
    assert_success(run_command_line("harbour photo get 3"))
    assert list_paths(photo_server) == ["/media/photos/3"]


def test_update_reports_a_changed_server_and_does_not_list_it(project, server, photo_server):
    with LoopbackServer() as new_server:
        document = (project.directory / "api.json").read_text()
        project.write_file(document.replace(photo_server.url, new_server.url))
        output = project.assert_success("update", "--redraft")
        assert_error(run_command_line("harbour photo get 3"), "UNSUPPORTED")
    assert f"the server of `GET /photos/{{id}}` is now `{new_server.url}/media`" in output
    assert new_server.requests == []


def test_origin_with_a_path_is_rejected(project, photo_server):
    project.edit_spec(photo_server.url, f"{photo_server.url}/media")
    assert f"`{photo_server.url}/media` is not an origin" in project.assert_failure("build")


def test_server_that_every_path_repeats_is_the_default():
    servers = [{"url": "https://harbour.example"}]
    entries = build_entries({path: {"servers": servers, "get": {}} for path in ("/a", "/b")})
    assert [entry.server for entry in entries] == [None, None]
