"""Network faults during reads, paginated lists, downloads and writes."""

import gzip
import json
import random
import socket
import struct
from contextlib import suppress

import pytest

from tests.support.interfaces import assert_success, list_files, run_command_line
from tests.support.loopback import DROP

BODY = json.dumps({"id": 1, "noise": random.Random(0).randbytes(2000).hex()}).encode()
GZIP_BODY = gzip.compress(BODY)
OK_HEADERS = b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n"
CHUNKED_HEADERS = OK_HEADERS + b"Transfer-Encoding: chunked\r\n\r\n"
GZIP_HEADERS = OK_HEADERS + b"Content-Encoding: gzip\r\n"


def build_response(headers, body):
    return headers + b"Content-Length: %d\r\n\r\n" % len(body) + body


def close_connection(request):
    """Do nothing: the server closes the connection when the handler returns DROP."""


def reset_connection(request):
    request.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    socket.close(request.socket.detach())


def wait_for_disconnect(request):
    request.is_disconnected_within(30)


def send_bytes_slowly(request):
    while not request.is_disconnected_within(0.02):
        request.socket.sendall(b"a")


# Fault name: (bytes that the server sends, its next action, expected error code).
HEADER_FAULTS = {
    "immediate reset": (b"", reset_connection, "NETWORK"),
    "not HTTP": (b"SSH-2.0-OpenSSH_9.6\r\n\r\n", close_connection, "NETWORK"),
    "truncated headers": (OK_HEADERS, close_connection, "NETWORK"),
    "stalled headers": (OK_HEADERS, wait_for_disconnect, "TIMEOUT"),
    "slow headers": (OK_HEADERS + b"X-Slow: ", send_bytes_slowly, "TIMEOUT"),
    "oversized header": (OK_HEADERS + b"X-Long: " + b"a" * 300_000, wait_for_disconnect, "NETWORK"),
}
BODY_FAULTS = {
    "truncated body": (build_response(OK_HEADERS, BODY)[:-100], close_connection, "NETWORK"),
    "truncated chunks": (CHUNKED_HEADERS + b'9\r\n{"id": 1}\r\n', close_connection, "NETWORK"),
    "stalled body": (build_response(OK_HEADERS, BODY)[:-100], wait_for_disconnect, "TIMEOUT"),
    "stalled body without Content-Length": (
        OK_HEADERS + b"\r\n" + BODY,
        wait_for_disconnect,
        "TIMEOUT",
    ),
    "truncated gzip": (build_response(GZIP_HEADERS, GZIP_BODY[:-500]), close_connection, "NETWORK"),
    "truncated gzip without Content-Length": (
        GZIP_HEADERS + b"\r\n" + GZIP_BODY[:-500],
        close_connection,
        "NETWORK",
    ),
    "not gzip": (build_response(GZIP_HEADERS, BODY), close_connection, "NETWORK"),
}
FAULTS = HEADER_FAULTS | BODY_FAULTS
WRITE_COMMAND = "dock boat create --title T --allow-write"


def create_faulty_handler(raw_response, next_action):
    def handle_request(request):
        with suppress(OSError):
            request.socket.sendall(raw_response)
            next_action(request)
        return DROP

    return handle_request


@pytest.fixture
def inject_fault(dock, monkeypatch):
    def install_handler(raw_response, next_action, expected_code):
        # Only these faults get a short timeout: under CPU load, others would also report TIMEOUT.
        if expected_code == "TIMEOUT":
            monkeypatch.setenv("TOIL_TIMEOUT", "0.3")
        dock.response = create_faulty_handler(raw_response, next_action)
        return expected_code

    return install_handler


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("command", ["get b1 --summary-file all.json", "log b1", "download b1"])
def test_failed_read_returns_no_data_and_saves_no_file(inject_fault, workspace, command, fault):
    expected_code = inject_fault(*FAULTS[fault])
    envelope = run_command_line(f"dock boat {command}")
    assert (envelope["data"], envelope["error"]["code"]) == (None, expected_code)
    assert list_files(workspace) == []


@pytest.mark.parametrize("fault", FAULTS)
def test_list_returns_no_partial_data_when_second_page_fails(dock, inject_fault, workspace, fault):
    expected_code = inject_fault(*FAULTS[fault])
    faulty_handler = dock.response
    first_page = {"boats": [{"id": 1}], "next": "a"}
    dock.response = lambda request: (
        faulty_handler(request) if "token" in request.query else first_page
    )
    envelope = run_command_line("dock list token --all --summary-file all.json")
    assert (envelope["data"], envelope["error"]["code"]) == (None, expected_code)
    assert list_files(workspace) == []


@pytest.mark.parametrize("fault", FAULTS)
def test_write_is_sent_once_and_reports_its_outcome(dock, inject_fault, monkeypatch, fault):
    if inject_fault(*FAULTS[fault]) == "TIMEOUT":
        monkeypatch.setenv("TOIL_TIMEOUT", "1")  # long enough to receive the status line
    envelope = run_command_line(WRITE_COMMAND)
    if fault in BODY_FAULTS:
        assert envelope["ok"]
        assert "do not repeat" in envelope["meta"]["warnings"][0]["message"]
    else:
        assert "outcome is unknown" in envelope["error"]["message"]
    assert len(dock.requests) == 1


@pytest.mark.parametrize("next_action", [close_connection, reset_connection])
def test_interrupted_download_is_retried_and_saved_once(dock, workspace, next_action):
    handlers = [
        create_faulty_handler(build_response(OK_HEADERS, BODY)[:-100], next_action),
        create_faulty_handler(build_response(OK_HEADERS, BODY), close_connection),
    ]
    dock.response = lambda request: handlers.pop(0)(request)
    saved_path = assert_success(run_command_line("dock boat download b1"))["file"]
    assert (list_files(workspace), (workspace / saved_path).read_bytes()) == ([saved_path], BODY)


@pytest.mark.parametrize("status", [b"200 OK", b"500 Oops"])
@pytest.mark.parametrize("command", ["boat log b1", "boat list"])
def test_infinite_response_body_fails_at_size_limit(dock, monkeypatch, command, status):
    def send_infinite_body(request):
        while True:
            request.socket.sendall(b" " * 65536)

    monkeypatch.setattr("toil.clients.http.responses.MAX_RESPONSE_BYTES", 1 << 20)
    dock.response = create_faulty_handler(b"HTTP/1.1 " + status + b"\r\n\r\n", send_infinite_body)
    assert run_command_line(f"dock {command}")["error"]["code"] == "HTTP"
