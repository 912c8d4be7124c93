"""Downloading a document with a connection's credentials."""

import base64
import json

import pytest

from tests.support.loopback import LoopbackServer, Reply
from toil._internal.files import get_toil_home

TOKEN = "s3cret-harbour-token"


@pytest.fixture
def document(harbour_document):
    return harbour_document.read_bytes()


@pytest.fixture
def document_url(server, document, monkeypatch):
    """The URL of a document that needs a token, with the variables of a new area set."""

    def build_response(request):
        credentials = (request.headers.get("authorization"), request.headers.get("x-harbour-key"))
        is_authenticated = f"Bearer {TOKEN}" in credentials or TOKEN in credentials
        return Reply(document) if is_authenticated else Reply({"message": "Denied."}, 401)

    server.response = build_response
    monkeypatch.setenv("TOIL_HARBOUR_BASE_URL", f"{server.url}/api/v1")
    monkeypatch.setenv("TOIL_HARBOUR_TOKEN", TOKEN)
    return f"{server.url}/docs/openapi.yaml?group=all"


@pytest.fixture
def other_server(document):
    with LoopbackServer() as other_server:
        other_server.response = Reply(document)
        yield other_server


def test_add_and_update_authenticate_and_store_no_token(generator_project, server, document_url):
    output = generator_project.assert_success("add", "harbour", document_url)
    assert server.requests[-1].target == "/docs/openapi.yaml?group=all"
    assert "--connection" in generator_project.assert_failure("update")
    output += generator_project.assert_success("update", "--connection", "harbour")
    # An existing area uses the overlay's `auth`.
    assert server.requests[-1].headers["x-harbour-key"] == TOKEN
    assert TOKEN not in output
    files = [path for path in generator_project.root.rglob("*") if path.is_file()]
    assert not any(TOKEN.encode() in path.read_bytes() for path in files)
    assert "no connection named prod" in generator_project.assert_failure(
        "update", "--connection", "prod"
    )


def test_saved_connection_is_used_only_for_the_root_that_toil_loads(
    generator_project, server, document_url, monkeypatch
):
    generator_project.assert_success("add", "harbour", document_url, "--include", "boats")
    monkeypatch.delenv("TOIL_HARBOUR_BASE_URL")
    monkeypatch.delenv("TOIL_HARBOUR_TOKEN")
    connection = {"area": "harbour", "baseUrl": server.url}
    config_path = get_toil_home() / "config.json"
    config_path.parent.mkdir(parents=True, exist_ok=True)
    config_path.write_text(json.dumps({"version": 1, "connections": {"work": connection}}))
    monkeypatch.setenv("TOIL_CONN_WORK_TOKEN", TOKEN)
    arguments = ("add", "harbour", "--include", "photos", "--connection", "work")
    assert "no connection named work" in generator_project.assert_failure(*arguments)
    monkeypatch.setenv("TOIL_AREA_PATHS", str(generator_project.root))
    generator_project.assert_success(*arguments)
    assert "boat-photo create" in generator_project.read_commands()


def test_new_area_with_a_user_sends_basic_authentication(
    generator_project, server, document_url, document, monkeypatch
):
    monkeypatch.setenv("TOIL_HARBOUR_USER", "ci")
    server.response = Reply(document)
    generator_project.assert_success("add", "harbour", document_url, "--connection", "harbour")
    expected = "Basic " + base64.b64encode(f"ci:{TOKEN}".encode()).decode()
    assert server.requests[0].headers["authorization"] == expected


def test_redirect_to_another_origin_carries_no_credentials(
    generator_project, server, other_server, document_url, document, monkeypatch
):
    monkeypatch.setenv("TOIL_HARBOUR_HEADER_X_GATEWAY_KEY", TOKEN)
    server.queue_responses(
        Reply(b"", 302, {"Location": "/moved.yaml"}),
        Reply(b"", 302, {"Location": f"{other_server.url}/stored.yaml"}),
    )
    generator_project.assert_success("add", "harbour", document_url)
    assert server.requests[1].headers["x-gateway-key"] == TOKEN
    assert server.requests[1].headers["authorization"] == f"Bearer {TOKEN}"
    generator_project.assert_success("update", "--connection", "harbour")
    assert len(other_server.requests) == 2
    assert TOKEN not in repr(other_server.requests)


def test_document_on_another_origin_is_requested_without_credentials(
    generator_project, other_server, document_url
):
    other_server.response = Reply(b"", 401)
    output = generator_project.assert_failure("add", "harbour", f"{other_server.url}/api.yaml")
    assert "No credentials were sent" in output
    assert TOKEN not in repr(other_server.requests)


def test_token_without_base_url_is_not_sent(generator_project, server, document_url, monkeypatch):
    monkeypatch.delenv("TOIL_HARBOUR_BASE_URL")
    generator_project.assert_failure("add", "harbour", document_url)
    output = generator_project.assert_failure("add", "harbour", document_url, "--connection", "x")
    assert "Set TOIL_HARBOUR_BASE_URL" in output
    assert len(server.requests) == 1
    assert TOKEN not in repr(server.requests)


@pytest.mark.parametrize(("module", "is_generated"), [("boat", True), ("berth", False)])
def test_hooks_that_import_the_typed_client(
    generator_project, document_url, tmp_path, monkeypatch, module, is_generated
):
    generator_project.assert_success("add", "harbour", document_url)
    (tmp_path / f"{module}_hooks.py").write_text(f"from toil_generated.harbour import {module}\n")
    monkeypatch.syspath_prepend(tmp_path)
    with (generator_project.specs / "overlay.yaml").open("a") as overlay:
        overlay.write(f"\nhooks: {module}_hooks\n")
    arguments = ("update", "--connection", "harbour")
    if is_generated:
        generator_project.assert_success(*arguments)
    else:
        assert "hooks cannot be imported" in generator_project.assert_failure(*arguments)
