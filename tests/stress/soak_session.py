"""Runs a mix of calls on one `toil mcp` process, and reads its resource usage from /proc."""

import os
import re
import threading
from collections import Counter
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import NamedTuple

from tests.support.interfaces import TOIL_COMMAND, build_connection_variables
from tests.support.loopback import DROP, LoopbackServer, Reply
from tests.support.stdio import StdioClient, start_process

REPO_INPUTS = {"repo": "acme/pay"}
GET_ISSUE_TOOL = "gitea_issue_get"
# Issue numbers that select the mock server's behaviour.
MISSING_ISSUE, STALLING_ISSUE, RATE_LIMITED_ISSUE = 404, 408, 429
# (tool, inputs, expected outcome). Each round also makes one call that it cancels.
ROUND_CALLS = [
    *[(GET_ISSUE_TOOL, {**REPO_INPUTS, "number": 1}, "ok")] * 2,
    (GET_ISSUE_TOOL, {**REPO_INPUTS, "number": MISSING_ISSUE}, "NOT_FOUND"),
    (GET_ISSUE_TOOL, {**REPO_INPUTS, "number": RATE_LIMITED_ISSUE}, "RATE_LIMITED"),
    (GET_ISSUE_TOOL, {**REPO_INPUTS, "numbr": 1}, "INVALID_INPUT"),
    ("gitea_issue_list", {**REPO_INPUTS, "all": True}, "ok"),
    ("gitea_issue_list", {**REPO_INPUTS, "limit": 5, "outputFormat": "toon"}, "ok"),
    ("gitea_issue_create", {**REPO_INPUTS, "title": "T", "allowWrite": True}, "ok"),
    ("gitea_issue_create", {**REPO_INPUTS, "title": "drop", "allowWrite": True}, "NETWORK"),
]
CALLS_PER_ROUND = len(ROUND_CALLS) + 1


class ResourceUsage(NamedTuple):
    rss_megabytes: float
    thread_count: int
    socket_count: int
    descriptor_count: int


class SoakSession:
    def __init__(self, server, process):
        self.outcomes = Counter()
        self._server, self._client = server, StdioClient(process)
        self._select_counter = count()
        self._request_stalled, self._socket_closed = threading.Semaphore(0), threading.Semaphore(0)
        server.response = self._build_response

    def run_rounds(self, round_count):
        """Run `round_count` rounds. The calls within a round are concurrent."""
        for _ in range(round_count):
            stalled_request_id = self._call_tool(
                GET_ISSUE_TOOL, {**REPO_INPUTS, "number": STALLING_ISSUE}
            )
            expected_outcomes = {
                self._call_tool(tool, inputs): outcome for tool, inputs, outcome in ROUND_CALLS
            }
            assert self._request_stalled.acquire(timeout=60)
            self._client.send_notification(
                "notifications/cancelled", {"requestId": stalled_request_id}
            )
            assert self._socket_closed.acquire(timeout=60), "cancelling left the socket open"
            self.outcomes["cancelled"] += 1
            while expected_outcomes:
                message = self._client.receive_message()
                if outcome := expected_outcomes.pop(message.get("id"), None):
                    envelope = message["result"]["structuredContent"]
                    actual_outcome = "ok" if envelope["ok"] else envelope["error"]["code"]
                    assert actual_outcome == outcome, envelope
                    self.outcomes[outcome] += 1
            self._server.requests.clear()

    def get_resource_usage(self):
        proc_directory = Path(f"/proc/{self._client.process.pid}")
        status = dict(re.findall(r"(\w+):\s*(\d+)", (proc_directory / "status").read_text()))
        fd_targets = [os.path.realpath(link) for link in (proc_directory / "fd").iterdir()]
        return ResourceUsage(
            rss_megabytes=int(status["VmRSS"]) / 1024,
            thread_count=int(status["Threads"]),
            socket_count=sum("socket:" in target for target in fd_targets),
            descriptor_count=len(fd_targets),
        )

    def _build_response(self, request):
        issue = {"number": 1, "title": "Refund fails", "state": "open", "body": "Steps. " * 300}
        last_segment = request.path.rpartition("/")[2]
        if last_segment == str(STALLING_ISSUE):
            self._request_stalled.release()
            if request.is_disconnected_within(60):
                self._socket_closed.release()
            return DROP
        if last_segment in (str(MISSING_ISSUE), str(RATE_LIMITED_ISSUE)):
            return Reply({"message": "No."}, int(last_segment), {"Retry-After": 3600})
        if request.method == "POST":
            return DROP if request.json["title"] == "drop" else Reply(issue, 201)
        if last_segment != "issues":
            return issue
        page = int(request.query.get("page", 1))
        rows = [issue | {"number": page * 10 + index} for index in range(10)]
        headers = {"X-Total-Count": 30}
        if page < 3:
            headers["Link"] = f'<{request.path}?page={page + 1}>; rel="next"'
        return Reply(rows, headers=headers)

    def _call_tool(self, tool, inputs):
        # Every `select` expression is unique, so an unbounded cache would increase memory usage.
        select = (
            {"select": f"{{n{next(self._select_counter)}: title}}"}
            if tool == GET_ISSUE_TOOL
            else {}
        )
        return self._client.send_request("tools/call", {"name": tool, "arguments": inputs | select})


@contextmanager
def start_soak_session():
    with LoopbackServer() as server:
        environment = os.environ | build_connection_variables("gitea", server.url)
        with start_process(
            [*TOIL_COMMAND, "mcp", "--areas", "gitea"], env=environment, stderr=None
        ) as process:
            yield SoakSession(server, process)
