"""The MCP server's stdin and stdout, line by line."""

import json
import subprocess
import sys
from contextlib import suppress
from itertools import count, takewhile

import pytest

from tests.support import requirements
from tests.support.interfaces import TOIL_COMMAND, assert_success
from tests.support.stdio import INITIALIZE_PARAMS, StdioClient, start_process

SERVER_COMMAND = [*TOIL_COMMAND, "mcp", "--areas", "version"]
VERSION_CALL = {"name": "version"}


@pytest.fixture
def client():
    with start_process(SERVER_COMMAND) as process:
        yield StdioClient(process)


def build_nested_json(depth):
    return b'{"a":' * depth + b"1" + b"}" * depth


def build_server_command(program):
    return [
        sys.executable,
        "-c",
        f"{program}\nimport toil.cli; toil.cli.main()",
        *SERVER_COMMAND[-3:],
    ]


def test_server_skips_a_non_json_line_and_exits_without_output():
    with start_process(SERVER_COMMAND) as process:
        process.stdin.write(b"hello?\n")
        client = StdioClient(process)
        process.stdin.write(b"hello?\n")
        client.send_request("tools/call", {"name": "version"})
        assert_success(client.receive_message()["result"]["structuredContent"])
        stdout, stderr = process.communicate(timeout=30)
    assert (process.returncode, stdout, stderr) == (0, b"", b"")


@pytest.mark.parametrize(
    ("line", "expected_error_ids"),
    [
        (b'{"id": "a", "method": "ping"}', ["a"]),
        (b'{"jsonrpc": "2.0", "id": 9, "method": "ping", "params": 1}', [9]),
        (b'{"jsonrpc": "2.0", "id": 9, "method": "ping", "params": {"a": "\xe9"}}', [9]),
        (b'{"jsonrpc": "2.0", "id": 9, "method": "ping", "params": {"a": "\\ud83d"}}', [9]),
        (
            b'{"jsonrpc": "2.0", "id": 9, "method": "ping", "params": %b}' % build_nested_json(300),
            [9],
        ),
        (b'{"jsonrpc": "2.0", "id": 9, "method": "ping", "params": %b}' % (b"1" * 5000), [None]),
        (b'{"jsonrpc": "2.0", "id": "\\ud83d", "method": "ping"}', [None]),
        (b'{"jsonrpc": "2.0", "id": 1.5, "method": "ping"}', [None]),
        (b'{"jsonrpc": "2.0", "id": null, "method": "ping"}', [None]),
        (b'{"jsonrpc": "2.0", "id": null, "method": "notifications/initialized"}', []),
        (b'{"jsonrpc": "2.0", "id": 9}', []),
        (b'{"jsonrpc": "2.0", "id": 9, "meth', []),
    ],
    ids=count(),
)
def test_malformed_request_gets_an_error_and_the_session_continues(
    client, line, expected_error_ids
):
    client.process.stdin.write(line + b"\n")
    next_id = client.send_request("tools/call", VERSION_CALL)
    errors = list(takewhile(lambda message: "error" in message, iter(client.receive_message, None)))
    assert [message["id"] for message in errors] == expected_error_ids
    assert client.send_request("ping", {}) == next_id + 1 == client.receive_message()["id"]


@pytest.mark.parametrize("depth", [50_000, 1_000_000])
def test_too_deeply_nested_arguments_are_rejected_and_the_session_continues(client, depth):
    params = b'{"name": "version", "arguments": {"select": %b}}' % build_nested_json(depth)
    call = b'{"jsonrpc": "2.0", "id": 9, "method": "tools/call", "params": %b}\n' % params
    client.process.stdin.write(call)
    client.process.stdin.flush()
    response = client.receive_message()
    assert response["error"]["code"] == -32700
    assert_success(client.call_method("tools/call", VERSION_CALL)["structuredContent"])


@pytest.mark.parametrize("text", [b"half \\ud83d", b"caf\xe9"])
def test_argument_with_invalid_utf8_is_rejected_and_never_replaced(client, text):
    params = b'{"name": "version", "arguments": {"select": "%b"}}' % text
    call = b'{"jsonrpc": "2.0", "id": 9, "method": "tools/call", "params": %b}\n' % params
    client.process.stdin.write(call)
    client.process.stdin.flush()
    response = client.receive_message()
    assert (response["id"], response["error"]["code"]) in [(9, -32700), (9, -32600)]


@pytest.mark.parametrize("arguments", [[], "text", 1])
def test_arguments_that_are_not_an_object_are_a_protocol_error(client, arguments):
    client.send_request("tools/call", VERSION_CALL | {"arguments": arguments})
    assert client.receive_message()["error"]["code"] == -32602


def test_client_may_exceed_the_pipe_buffer_before_it_reads(client):
    request_ids = {
        client.send_request("tools/call", VERSION_CALL | {"_meta": {"a": "a" * 500}})
        for _ in range(2000)
    }
    assert {client.receive_message()["id"] for _ in request_ids} == request_ids


def test_request_file_with_crlf_and_no_final_newline_is_served(tmp_path):
    messages = [
        {"id": 1, "method": "initialize", "params": INITIALIZE_PARAMS},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/list"},
    ]
    file = tmp_path / "requests.jsonl"
    file.write_bytes(
        "\r\n".join(json.dumps({"jsonrpc": "2.0", **message}) for message in messages).encode()
    )
    with file.open("rb") as stdin:
        stdout = subprocess.check_output(SERVER_COMMAND, stdin=stdin, timeout=30)
    assert json.loads(stdout.splitlines()[1])["result"]["tools"][0]["name"] == "version"


def test_handlers_and_subprocesses_cannot_access_the_protocol_streams():
    program = """
import subprocess, sys, toil.core.runner as core
run_command = core.run_command
def run_with_output(*arguments):
    print("stray", sys.stdin.read(), flush=True)
    subprocess.run([sys.executable, "-c", "import sys; print('child', sys.stdin.read())"])
    return run_command(*arguments)
core.run_command = run_with_output
"""
    with start_process(build_server_command(program)) as process:
        assert_success(
            StdioClient(process).call_method("tools/call", VERSION_CALL)["structuredContent"]
        )
        stdout, stderr = process.communicate(timeout=30)
    assert (stdout, stderr.split()) == (b"", [b"stray", b"child"])


def test_server_exits_without_output_when_stdout_closes():
    with start_process(SERVER_COMMAND) as process:
        client = StdioClient(process)
        process.stdout.close()
        client.send_request("tools/call", VERSION_CALL)
        assert (process.wait(30), process.stderr.read()) == (0, b"")


def test_server_exits_without_output_on_empty_stdin():
    completed = subprocess.run(SERVER_COMMAND, input=b"", capture_output=True, timeout=30)
    assert (completed.returncode, completed.stdout, completed.stderr) == (0, b"", b"")


def is_pipe_full(pipe):
    import fcntl
    import termios

    # A pipe buffers 64 KiB, in pages that the messages do not fill completely.
    return int.from_bytes(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)), sys.byteorder) > 56_000


@requirements.requires_posix
@pytest.mark.parametrize(
    "request_line",
    [
        b'{"jsonrpc": "2.0", "id": %d, "method": "tools/list"}',
        b'{"jsonrpc": "2.0", "id": %d, "method": "tools/call", "params": {"name": "version"}}',
        b'{"id": %d, "method": "malformed"}',
    ],
    ids=["list", "call", "malformed"],
)
def test_server_exits_when_stdin_closes_and_stdout_is_unread(request_line):
    with start_process(SERVER_COMMAND, stderr=subprocess.DEVNULL) as process:
        StdioClient(process)
        process.stdin.writelines(request_line % index + b"\n" for index in range(10, 2000))
        process.stdin.flush()
        requirements.wait_until(lambda: is_pipe_full(process.stdout), "stdout to fill")
        process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            process.wait(15)
        assert process.returncode == 0
