"""`api read` saves a file that the service redirects to, though its document describes JSON."""

from pathlib import Path

import pytest

from tests.support.interfaces import assert_error, assert_success, call_cli, list_files
from tests.support.loopback import LoopbackServer, Reply

ARTIFACTS_PATH = "/projects/5/jobs/4/artifacts"


@pytest.fixture
def storage(server, connect):
    connect("gitlab", server.url)
    with LoopbackServer() as storage_server:
        yield storage_server


def read_with_redirect(server, location, status=302, path=ARTIFACTS_PATH):
    server.response = Reply(b"", status, {"Location": location})
    return call_cli("gitlab", "api", "read", path)


@pytest.mark.parametrize(
    ("path", "file_name", "content"),
    [
        (ARTIFACTS_PATH, "artifacts.zip", b"PK\3\4\0\0\1\2"),
        (f"{ARTIFACTS_PATH}/login.json", "login.json", b'{"passed": 3}'),
        ("/projects/5/export/download", "9f86d081", b"plain text"),
    ],
)
def test_file_is_saved_without_sending_the_token(path, file_name, content, server, storage):
    storage.response = Reply(content)

    result = assert_success(
        read_with_redirect(server, f"{storage.url}/b/{file_name}?sig=x", path=path)
    )

    assert result == {"file": f"downloads/{file_name}", "bytes": len(content)}
    assert Path(result["file"]).read_bytes() == content
    assert ["authorization" in request.headers for request in storage.requests] == [False]


@pytest.mark.parametrize(
    ("status", "redirect_path", "code"),
    [
        (302, "/sso/login", "AUTH"),
        (302, f"/api/v4{ARTIFACTS_PATH}", "HTTP"),
        (301, "/b/artifacts.zip", "HTTP"),
    ],
)
def test_login_or_moved_api_is_not_followed(status, redirect_path, code, server, storage):
    assert_error(read_with_redirect(server, storage.url + redirect_path, status), code)
    assert storage.requests == []


@pytest.mark.parametrize("redirect_path", ["/start", "/login.html"])
def test_web_page_is_not_saved_as_the_file(redirect_path, server, storage):
    storage.response = Reply(b"<title>Welcome</title>", headers={"Content-Type": "text/html"})
    assert_error(read_with_redirect(server, storage.url + redirect_path), "AUTH")
    assert list_files(Path()) == []
