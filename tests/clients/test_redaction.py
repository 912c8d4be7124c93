"""Secrets that a server echoes are masked, and text that only resembles one is not."""

import gc
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import toil
from tests.support.interfaces import (
    TOKEN,
    assert_error,
    assert_success,
    get_warning_codes,
    list_files,
    run_cli,
    run_command_line,
)
from tests.support.loopback import Reply
from toil.clients.redaction import REDACTION_MASK

JSON_HEADERS = {"Content-Type": "application/json"}


@pytest.mark.parametrize("token", ["s3cr3t7", "abcdefg", "1234567", "x7-k"])
@pytest.mark.parametrize("status", [200, 401])
@pytest.mark.parametrize("command", ["get b1 --raw", "log b1"])
def test_short_token_is_masked(dock, connect, token, status, command):
    connect("dock", dock.url, token=token)
    dock.response = Reply({"id": "b1", "message": f"Saw {token}.\n{token}"}, status)
    stdout = run_cli("dock", "boat", *command.split()).stdout
    assert token not in stdout
    assert stdout.count(REDACTION_MASK) == 2


@pytest.mark.parametrize("token", ["1", "true", "null", "admin", "id", "dock", "a"])
def test_common_token_is_masked_only_after_a_label(dock, connect, token):
    connect("dock", dock.url, token=token)
    ordinary = {"id": 1, "n": "1", "has_token": True, "x": None, "title": "a true admin of dock 1"}
    dock.response = lambda request: (
        ordinary | {"echo": request.headers["authorization"], "accessToken": token}
    )
    expected = ordinary | {"echo": f"Bearer {REDACTION_MASK}", "accessToken": REDACTION_MASK}
    assert assert_success(run_command_line("dock boat get 1 --raw")) == expected
    dock.response = ordinary
    assert json.loads(assert_success(run_command_line("dock boat log 1"))) == ordinary


@pytest.mark.parametrize("token", ["12345678", "password"])
def test_token_that_equals_a_number_or_key_leaves_json_intact(dock, connect, token):
    connect("dock", dock.url, token=token)
    dock.response = {"id": 12345678, "password": "", "title": "passwords of 123456789"}
    assert assert_success(run_command_line("dock boat get 1 --raw")) == dock.response


@pytest.mark.parametrize("status", [200, 400])
def test_token_with_json_escapes_is_masked(dock, connect, status):
    connect("dock", dock.url, token="left+right&0123")
    dock.response = Reply(
        rb'{"id": 1, "message": "left\u002Bright\u00260123"}', status, JSON_HEADERS
    )
    stdout = run_cli("dock", "boat", "get", "1", "--raw").stdout
    assert REDACTION_MASK in stdout
    assert "right" not in stdout


def test_text_download_is_saved_with_the_token_masked(dock, workspace):
    dock.response = Reply(f"before {TOKEN} after".encode())
    envelope = run_command_line("dock boat download b1")
    assert (
        workspace / assert_success(envelope)["file"]
    ).read_text() == f"before {REDACTION_MASK} after"
    assert get_warning_codes(envelope) == ["REDACTED"]


def test_download_read_into_memory_is_masked(dock):
    dock.response = Reply(f"before {TOKEN}".encode())
    assert toil.connect("dock").download_link("/a").read() == f"before {REDACTION_MASK}".encode()


def test_binary_download_with_the_token_is_not_saved(dock, workspace):
    dock.response = Reply(bytes(range(256)) + TOKEN.encode())
    envelope = run_command_line("dock boat download b1")
    assert "credential" in assert_error(envelope, "UNSUPPORTED")["message"]
    assert list_files(workspace) == []


@pytest.mark.parametrize("token", ["1", "changeme"])
def test_download_is_not_masked_for_unlabelled_common_token(dock, connect, workspace, token):
    connect("dock", dock.url, token=token)
    dock.response = Reply(b"Step 1: changeme\n")
    envelope = run_command_line("dock boat download b1")
    assert (workspace / assert_success(envelope)["file"]).read_bytes() == dock.response.body


def test_token_is_not_retained_after_the_call(dock, connect):
    connect("dock", dock.url, token="retained/" + "0123456789")
    dock.response = {"id": 1}
    assert_success(run_command_line("dock boat get 1"))
    gc.collect()
    containers = (obj for obj in gc.get_objects() if type(obj) in (list, set, dict))
    strings = (item for container in containers for item in list(container) if type(item) is str)
    assert not any(text.startswith("retained%2F0") and text.endswith("9") for text in strings)


@given(
    pieces=st.lists(st.sampled_from(["s3cr3t78", TOKEN, "token ", "1", "x", " " * 20, "\n"])),
    chunk_size=st.integers(1, 50),
)
def test_chunked_file_is_masked_like_complete_text(pieces, chunk_size):
    from toil.clients.redaction import Redactor

    redactor, content = Redactor(["s3cr3t78", TOKEN, "1"]), "".join(pieces).encode()
    chunks = (content[index : index + chunk_size] for index in range(0, len(content), chunk_size))
    masked_chunks = [chunk for chunk, _ in redactor.redact_file(chunks)]
    assert b"".join(masked_chunks) == redactor.redact_text(content)
