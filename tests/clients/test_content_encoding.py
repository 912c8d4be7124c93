"""Compressed responses: decoded exactly, in bounded memory, or rejected."""

import gzip
import json
import random
import tracemalloc
import zlib

import pytest

from tests.support.interfaces import assert_error, assert_success, list_files, run_command_line
from tests.support.loopback import Reply

BODY = json.dumps({"id": 1, "text": "a" * 200_000 + random.Random(0).randbytes(99_000).hex()})
BOMB_BYTES = 48 << 20
READ_COMMANDS = ["dock boat get b1", "dock boat log b1", "dock boat download b1"]


def compress_raw_deflate(content):
    return zlib.compress(content, wbits=-zlib.MAX_WBITS)


def compress_layers(content, *compressors):
    for compress in compressors:
        content = compress(content)
    return content


def compress_in_two_members(content):
    return gzip.compress(content[:70_000]) + gzip.compress(content[70_000:])


def run_with_peak_memory(command_line):
    tracemalloc.start()
    try:
        return run_command_line(command_line), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.fixture
def small_limit(monkeypatch):
    monkeypatch.setattr("toil.clients.http.responses.MAX_RESPONSE_BYTES", 1 << 20)


@pytest.mark.parametrize(
    ("header", "compressors"),
    [
        ("gzip", [compress_in_two_members]),
        ("X-Gzip", [gzip.compress]),
        ("deflate", [zlib.compress]),
        ("deflate", [compress_raw_deflate]),
        ("deflate, identity, gzip", [zlib.compress, gzip.compress]),
        ("aws-chunked,gzip", [gzip.compress]),
        ("UTF-8", []),
    ],
)
def test_supported_encodings_are_decoded(dock, workspace, header, compressors):
    content = compress_layers(BODY.encode(), *compressors)
    dock.response = Reply(content, 200, {"Content-Encoding": header})
    assert assert_success(run_command_line("dock boat get b1 --raw")) == json.loads(BODY)
    envelope = run_command_line("dock boat download b1")
    assert (workspace / assert_success(envelope)["file"]).read_text() == BODY


@pytest.mark.parametrize("command", READ_COMMANDS)
@pytest.mark.parametrize("header", ["br", "zstd", "gzip, lz4", ", ".join(["gzip"] * 6)])
def test_unsupported_encoding_is_rejected(dock, workspace, command, header):
    dock.response = Reply(b"not the content", 200, {"Content-Encoding": header})
    assert header in assert_error(run_command_line(command), "HTTP")["message"]
    assert list_files(workspace) == []


@pytest.mark.parametrize("command", READ_COMMANDS)
def test_truncated_inner_layer_is_rejected(dock, command):
    content = gzip.compress(zlib.compress(BODY.encode())[:-500])
    dock.response = Reply(content, 200, {"Content-Encoding": "deflate, gzip"})
    assert_error(run_command_line(command), "NETWORK")


@pytest.mark.parametrize("command", READ_COMMANDS)
@pytest.mark.parametrize(
    ("header", "inner_compressor"), [("gzip, gzip", gzip.compress), ("deflate,gzip", zlib.compress)]
)
def test_stacked_bomb_is_rejected_at_the_limit(
    dock, small_limit, workspace, command, header, inner_compressor
):
    bomb = gzip.compress(inner_compressor(b" " * BOMB_BYTES))
    dock.response = Reply(bomb, 200, {"Content-Encoding": header})
    envelope, peak_bytes = run_with_peak_memory(command)
    assert peak_bytes < BOMB_BYTES / 4
    assert "over the limit" in assert_error(envelope, "HTTP")["message"]
    assert list_files(workspace) == []


def test_bomb_whose_inner_layer_is_empty_is_rejected(dock, small_limit):
    empty_members = gzip.compress(b"") * 200_000
    bomb = compress_layers(empty_members, gzip.compress, gzip.compress)
    dock.response = Reply(bomb, 200, {"Content-Encoding": "gzip, gzip, gzip"})
    assert "over the limit" in assert_error(run_command_line("dock boat log b1"), "HTTP")["message"]


@pytest.mark.parametrize(("command", "is_ok"), [("get", False), ("download", True)])
def test_single_high_ratio_chunk_is_decoded_incrementally(dock, small_limit, command, is_ok):
    dock.response = Reply(gzip.compress(b" " * BOMB_BYTES), 200, {"Content-Encoding": "gzip"})
    envelope, peak_bytes = run_with_peak_memory(f"dock boat {command} b1")
    assert peak_bytes < BOMB_BYTES / 4
    assert envelope["ok"] is is_ok
    assert not is_ok or assert_success(envelope)["bytes"] == BOMB_BYTES


def test_archive_is_saved_with_only_the_transfer_compression_removed(dock, workspace):
    archive = gzip.compress(BODY.encode())
    headers = {"Content-Encoding": "gzip, gzip", "Content-Type": "application/gzip"}
    dock.response = Reply(gzip.compress(archive), 200, headers)
    envelope = run_command_line("dock boat download b1")
    assert (workspace / assert_success(envelope)["file"]).read_bytes() == archive
