"""Downloads, and the confinement of file access to the workspace."""

import gzip
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.interfaces import assert_error, assert_success, list_files, run_command_line
from tests.support.loopback import LoopbackServer, Reply
from toil.config.workspace import Workspace
from toil.errors import ToilError

ZIP = b"PK\x05\x06\x00\xff\n" + bytes(range(256))


def build_attachment(name="a.zip"):
    return Reply(ZIP, headers={"Content-Disposition": f'attachment; filename="{name}"'})


def test_download_preserves_bytes_and_does_not_overwrite(dock, workspace):
    dock.response = build_attachment()
    assert assert_success(run_command_line("dock boat download b1")) == {
        "file": "downloads/a.zip",
        "bytes": len(ZIP),
    }
    assert assert_success(run_command_line("dock boat download b1"))["file"] == "downloads/a-1.zip"
    assert (
        assert_success(run_command_line("dock boat download b1 --output in/x.zip"))["file"]
        == "in/x.zip"
    )
    assert (
        assert_success(run_command_line("dock boat download b1 --output in"))["file"] == "in/a.zip"
    )
    assert_error(run_command_line("dock boat download b1 --output in/x.zip"), "INVALID_INPUT")
    assert len(dock.requests) == len(list_files(workspace)) == 4
    assert {(workspace / name).read_bytes() for name in list_files(workspace)} == {ZIP}


@pytest.mark.parametrize(
    ("server_name", "expected_name"),
    [
        ("../../.bashrc", "bashrc"),
        ("C:\\\\x\\\\a:b.txt", "a_b.txt"),
        ("..", "download"),
        ("NUL.txt", "_NUL.txt"),
        ("a" * 400 + ".zip", "a" * 196 + ".zip"),
    ],
)
def test_server_file_name_is_sanitized(dock, workspace, server_name, expected_name):
    dock.response = build_attachment(server_name)
    assert_success(run_command_line("dock boat download b1"))
    assert list_files(workspace) == [f"downloads/{expected_name}"]


def test_a_failed_download_leaves_no_file(dock, workspace):
    dock.response = lambda request: Reply(iter([ZIP]), headers={"Content-Length": 10_000})
    assert_error(run_command_line("dock boat download b1"), "NETWORK")
    assert list_files(workspace) == []


def test_signed_url_on_another_host_receives_no_credential_and_is_not_logged(dock, home):
    with LoopbackServer() as storage_server:
        dock.response = Reply(
            b"", 302, {"Location": f"{storage_server.url}/a.zip?sig=SIGNED", "Set-Cookie": "s=1"}
        )
        storage_server.response = Reply(ZIP)
        envelope = run_command_line("dock boat download b1 --verbose")
    assert assert_success(envelope)["file"] == "downloads/a.zip"
    [request] = storage_server.requests
    assert request.target == "/a.zip?sig=SIGNED"
    assert request.headers.keys() == {"host", "user-agent", "accept", "accept-encoding"}
    assert envelope["meta"]["requests"][1]["url"] == f"{storage_server.url}/a.zip"
    assert "SIGNED" not in next(home.glob(".toil/audit/*")).read_text()


def test_a_redirect_back_from_another_host_gets_no_credential(dock):
    with LoopbackServer() as storage_server:
        dock.queue_responses(Reply(b"", 302, {"Location": storage_server.url}), Reply(ZIP))
        storage_server.response = Reply(b"", 302, {"Location": f"{dock.url}/api/me"})
        assert_success(run_command_line("dock boat download b1"))
    assert "authorization" not in dock.requests[1].headers


@pytest.fixture
def linked_workspace(workspace, home):
    """A workspace with symlinks that point outside it and into a hidden directory."""
    for directory in (workspace / "docs", workspace / ".git", home / ".toil"):
        directory.mkdir()
    for directory in (workspace / "docs", workspace / ".git", home, workspace):
        (directory / "f").write_text("content")
    links = {"out": home, "hidden": ".git", "docs/up": "..", "gone": home / "new", "loop": "loop"}
    for name, target in links.items():
        (workspace / name).symlink_to(target)
    return Workspace(workspace.resolve())


PARTS = ["..", ".", "", "docs", "f", "up", "out", "hidden", "gone", "loop", ".git", "~", "n", "\0"]


@given(parts=st.lists(st.sampled_from(PARTS), min_size=1, max_size=5), is_absolute=st.booleans())
def test_no_name_resolves_outside_the_workspace_or_to_a_hidden_file(
    linked_workspace, parts, is_absolute
):
    name = "/".join([str(linked_workspace.root), *parts] if is_absolute else parts)
    for resolve_file in (linked_workspace.resolve_existing_file, linked_workspace.resolve_new_file):
        try:
            path = resolve_file(name)
        except ToilError as error:
            assert error.code == "INVALID_INPUT"
        else:
            relative_path = path.resolve().relative_to(linked_workspace.root)
            assert not any(part.startswith(".") for part in relative_path.parts)
            assert path.exists() is (resolve_file == linked_workspace.resolve_existing_file)


def test_names_inside_the_workspace_are_accepted(linked_workspace):
    assert (
        linked_workspace.resolve_existing_file("docs/../docs/up/f") == linked_workspace.root / "f"
    )
    assert (
        linked_workspace.resolve_new_file("./docs/new/a.json")
        == linked_workspace.root / "docs/new/a.json"
    )


# Backslashes are separators only on Windows.
SHARE_NAMES = ["//127.0.0.1/share/a", *([r"\\127.0.0.1\share\a"] if os.name == "nt" else [])]


@pytest.mark.parametrize("name", SHARE_NAMES)
def test_network_share_is_rejected_without_being_resolved(linked_workspace, monkeypatch, name):
    with monkeypatch.context() as patch, pytest.raises(ToilError, match="outside"):
        patch.delattr(os.path, "realpath")
        linked_workspace.resolve_existing_file(name)


def test_toil_home_is_rejected_even_as_the_workspace(dock, linked_workspace, home):
    (home / ".toil" / "notes").write_text("secret")
    command = "dock boat create --title T --body-file notes --allow-write --workspace"
    assert_error(run_command_line(command, home / ".toil"), "INVALID_INPUT")
    assert dock.requests == []


def test_gzip_archive_with_gzip_content_encoding_is_not_decompressed(dock, workspace):
    compressed = gzip.compress(b"text" * 100)
    dock.response = Reply(
        compressed, 200, {"Content-Type": "application/gzip", "Content-Encoding": "gzip"}
    )
    assert (
        workspace / assert_success(run_command_line("dock boat download b1"))["file"]
    ).read_bytes() == compressed
