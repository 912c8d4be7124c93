"""Measure `run logs` with a slice, at two log sizes, on loopback. It needs Linux."""

import os
from itertools import repeat

from benchmarks.large import INTERFACES, MB, Job, summarize_runs
from benchmarks.timing import use_temporary_home
from tests.support.interfaces import build_connection_variables
from tests.support.loopback import LoopbackServer, Reply

LOG_MEGABYTES = (30, 300)
LINE = b"2026-03-01T10:00:00.1234567Z \x1b[32mPASS\x1b[0m tests/test_refunds.py::test_rounding\n"
SLICES = {"--tail 3": {"tail": 3}, "--grep FAIL": {"grep": "FAIL"}}


def build_responder(megabytes):
    block = LINE * (MB // len(LINE))

    def build_response(request):
        if request.path.endswith("/logs"):
            return Reply(repeat(block, megabytes))
        if request.path.endswith("/jobs"):
            return {"total_count": 1, "jobs": [{"id": 4, "name": "test", "status": "failure"}]}
        return {"id": 31}

    return build_response


def main():
    with use_temporary_home() as home, LoopbackServer() as server:
        os.chdir(home)
        os.environ |= build_connection_variables("gitea", server.url)
        print("| Slice | Log | CLI | MCP | Python |\n| --- | ---: | ---: | ---: | ---: |")
        for name, slice_inputs in SLICES.items():
            for megabytes in LOG_MEGABYTES:
                server.response = build_responder(megabytes)
                inputs = {"id": 31, "repo": "acme/pay", **slice_inputs}
                job = Job(name, "gitea run logs", inputs, server.response)
                cells = [summarize_runs(interface, job) for interface in INTERFACES]
                print(f"| `{name}` | {megabytes} MB | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
