"""Measure large jobs through the CLI, MCP and Python, each at two sizes. It needs Linux."""

import json
import math
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from itertools import repeat
from pathlib import Path
from typing import Any, NamedTuple

import httpx

from benchmarks import jira_tokens
from benchmarks.stdio_client import McpServerProcess
from benchmarks.timing import TOIL_EXECUTABLE, use_temporary_home
from tests.support.interfaces import build_connection_variables, start_mcp_process
from tests.support.loopback import LoopbackServer, RecordedRequest, Reply
from tests.vendors.confluence import build_server_page
from toil._internal.naming import to_tool_name
from toil.registry.examples import build_cli_arguments
from toil.registry.loader import AreaRegistry

MB = 1 << 20
RUN_COUNT = 3
INTERFACES = ("CLI", "MCP", "Python")
JSON_HEADERS = {"Content-Type": "application/json"}
SECTION = (
    "<h2>Step {n}</h2><p>Run <code>load_rows({n})</code> on <strong>every</strong> shard, as "
    '<a href="https://docs.example/g_{n}">the guide</a> says. It reads each name from the list, '
    "checks it against the ledger, and reports what it found to the team on call.</p>"
    "<ul><li>Check the totals.</li><li>Then <em>sign off</em>.</li></ul>"
)
# A child's peak memory starts at its parent's, so a small process launches it.
LAUNCHER = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=-3);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)"
)
PYTHON_PROGRAM = (
    "import json, sys, toil; assert toil.run(sys.argv[1], **json.loads(sys.argv[2]))['ok']"
)


class Job(NamedTuple):
    name: str
    command: str
    inputs: dict[str, Any]
    responder: Callable[[RecordedRequest], Any]


def build_search_responder(
    row_count: int, delay_seconds: float
) -> Callable[[RecordedRequest], Reply]:
    """Simulate Jira Cloud's search over `row_count` issues, 100 to a page."""
    rows = [*jira_tokens.generate_issues(), *jira_tokens.generate_issues()]
    for n, row in enumerate(rows):
        # The page's number replaces each ~, so that no two issues share a key or a summary.
        row["key"] = f"PAY-~{n:02}"
        row["fields"]["summary"] += f" (~{n:02})"
    page = json.dumps(rows)

    def build_page(request: RecordedRequest) -> Reply:
        time.sleep(delay_seconds)
        end = int(request.json.get("nextPageToken", 0)) + 100
        next_token_field = f',"nextPageToken":"{end}"' if end < row_count else ""
        issues = page.replace("~", str(end // 100))
        return Reply(f'{{"issues":{issues}{next_token_field}}}'.encode(), headers=JSON_HEADERS)

    return build_page


def iter_jobs() -> Iterator[Job]:
    search_inputs = {"jql": "project = PAY", "all": True, "summaryFile": "out/rows.json"}
    for count in (10_000, 100_000):
        yield Job(
            f"{count:,} rows to a summary file",
            "jira issue search",
            search_inputs,
            build_search_responder(count, 0),
        )
    for size in (100, 1024):

        def build_download(request: RecordedRequest, size: int = size) -> Any:
            if "/content/" not in request.path:
                return {"id": "1", "filename": "big.bin", "size": size * MB, "content": "content/1"}
            return Reply(repeat(b"x" * MB, size), headers={"Content-Length": size * MB})

        inputs = {"id": "1", "output": "out/big.bin"}
        yield Job(f"A {size:,} MB download", "jira issue download", inputs, build_download)
    for megabytes in (0.5, 5):
        sections = range(math.ceil(megabytes * MB / len(SECTION)))
        page = build_server_page("".join(SECTION.format(n=n) for n in sections))
        inputs = {"id": "4711", "summaryFile": "out/page.json"}
        yield Job(
            f"A {megabytes} MB page to Markdown",
            "confluence page get",
            inputs,
            lambda _, page=page: page,
        )


def run_through_interface(interface: str, job: Job) -> tuple[float, float]:
    """Run `job`, and return its seconds and peak megabytes. An MCP server's start is excluded."""
    shutil.rmtree("out", ignore_errors=True)
    if interface == "MCP":
        with McpServerProcess([TOIL_EXECUTABLE, "mcp", "--workspace", "."]) as process:
            start_time = time.perf_counter()
            process.call_tool(to_tool_name(job.command), **job.inputs)
            return time.perf_counter() - start_time, process.get_peak_megabytes()
    command = [sys.executable, "-c", PYTHON_PROGRAM, job.command, json.dumps(job.inputs)]
    if interface == "CLI":
        command = [
            TOIL_EXECUTABLE,
            *build_cli_arguments(AreaRegistry(list).resolve_command(job.command)[1], job.inputs),
        ]
    start_time = time.perf_counter()
    peak = subprocess.check_output([sys.executable, "-S", "-c", LAUNCHER, *command])
    return time.perf_counter() - start_time, float(peak)


def summarize_runs(interface: str, job: Job) -> str:
    """Format the median time and peak memory of several runs of `job` through `interface`."""
    seconds, megabytes = zip(
        *(run_through_interface(interface, job) for _ in range(RUN_COUNT)), strict=True
    )
    return f"{statistics.median(seconds):.1f} s, {statistics.median(megabytes):.0f} MB"


def measure_slow_pages(server: LoopbackServer) -> str:
    server.response = build_search_responder(10_000, 0.1)
    with httpx.Client() as client:
        start_time = time.perf_counter()
        for start in range(0, 10_000, 100):
            client.post(server.url, json={"nextPageToken": start})
        bare = time.perf_counter() - start_time
    server.requests.clear()
    job = Job("", "jira issue search", {"jql": "project = PAY", "all": True}, server.response)
    seconds, _ = run_through_interface("CLI", job)
    return (
        f"10,000 issues at 100 ms a page: {len(server.requests)} requests in {seconds:.2f} s; "
        f"the bare requests take {bare:.2f} s ({seconds / bare:.3f})."
    )


def measure_concurrent_calls(server: LoopbackServer) -> str:
    server.response = lambda request: time.sleep(0.2) or build_server_page()
    with start_mcp_process("--areas", "confluence") as session:
        session.call_tool("confluence_page_get", id="1")
        start_time = time.perf_counter()
        calls = [session.start_call("confluence_page_get", {"id": "1"}) for _ in range(50)]
        assert not any(call.result().is_error for call in calls)
        return f"50 MCP calls at once, at 200 ms each: {time.perf_counter() - start_time:.2f} s."


def main() -> None:
    with use_temporary_home() as home, LoopbackServer() as server:
        os.chdir(home)
        os.environ |= build_connection_variables("jira", server.url, deployment="cloud", user="me")
        os.environ |= build_connection_variables("confluence", server.url)
        print("| Job | Saved | CLI | MCP | Python |\n| --- | ---: | ---: | ---: | ---: |")
        for job in iter_jobs():
            server.response = job.responder
            cells = [summarize_runs(interface, job) for interface in INTERFACES]
            saved = next(Path("out").iterdir()).stat().st_size / MB
            print(f"| {job.name} | {saved:,.1f} MB | {' | '.join(cells)} |", flush=True)
        print(f"\n{measure_slow_pages(server)}\n{measure_concurrent_calls(server)}")


if __name__ == "__main__":
    main()
