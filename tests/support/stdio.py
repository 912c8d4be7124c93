"""A minimal MCP client, for tests in which the SDK's client would hide details or add delay."""

import json
import subprocess
from contextlib import contextmanager
from itertools import count

INITIALIZE_PARAMS = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "test", "version": "1"},
}


@contextmanager
def start_process(command, **options):
    """Run `command` with stdin, stdout and stderr piped, and kill it when the block exits."""
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, **pipes | options) as process:
        try:
            yield process
        finally:
            process.kill()


class StdioClient:
    """A client of the MCP server `process`. The constructor performs the handshake."""

    def __init__(self, process):
        self.process = process
        self._ids = count()
        self.call_method("initialize", INITIALIZE_PARAMS)
        self.send_notification("notifications/initialized", {})

    def send_notification(self, method, params):
        self._send_message(method=method, params=params)

    def send_request(self, method, params):
        """Send a request and return its id, without waiting for the response."""
        request_id = next(self._ids)
        self._send_message(id=request_id, method=method, params=params)
        return request_id

    def call_method(self, method, params):
        request_id = self.send_request(method, params)
        while (message := self.receive_message()).get("id") != request_id:
            pass
        return message["result"]

    def receive_message(self):
        return json.loads(self.process.stdout.readline())

    def _send_message(self, **message):
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()
