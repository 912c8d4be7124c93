"""Measure the accuracy, token cost and speed of `find`."""

import os
import statistics
import time

from benchmarks.timing import (
    TOIL_EXECUTABLE,
    create_process_job,
    measure_medians,
    use_temporary_home,
)
from tests.search.labelled_queries import load_labelled_queries
from tests.support.interfaces import build_connection_variables, call_cli, serve_mcp
from toil._internal.json_codec import dump_json
from toil.registry.loader import list_bundled_area_names
from toil_generator.report.tokens import count_tokens

ROUND_COUNT = 20
QUERY_TEXT = "list the webhooks of a repository"


def report_quality() -> None:
    print("| Requests | Count | First | In the first five | Tokens, median | Maximum |")
    print("| --- | --: | --: | --: | --: | --: |")
    held_out = load_labelled_queries("held_out")
    sets = {
        "Used in tuning": load_labelled_queries("tuning"),
        "Held out": held_out,
        "Held out, matched by a command": [
            request for request in held_out if not request.needs_operation
        ],
        "Held out, matched only by an operation": [
            request for request in held_out if request.needs_operation
        ],
    }
    for name, requests in sets.items():
        envelopes = [call_cli("find", request.text) for request in requests]
        ranks = [
            request.find_rank(envelope["data"])
            for request, envelope in zip(requests, envelopes, strict=True)
        ]
        first_rate, top_five_rate = ranks.count(1) / len(ranks), 1 - ranks.count(None) / len(ranks)
        costs = [count_tokens(dump_json(envelope)) for envelope in envelopes]
        median_cost = statistics.median(costs)
        figures = f"{first_rate:.0%} | {top_five_rate:.0%} | {median_cost:.0f} | {max(costs)}"
        print(f"| {name} | {len(requests)} | {figures} |")


def report_speed() -> None:
    jobs = {
        "`toil version`, for comparison": create_process_job([TOIL_EXECUTABLE, "version"]),
        "`toil find`, naming an area": create_process_job(
            [TOIL_EXECUTABLE, "find", f"{QUERY_TEXT} in github"]
        ),
        "`toil find`, over every area": create_process_job([TOIL_EXECUTABLE, "find", QUERY_TEXT]),
    }
    times = measure_medians(jobs, ROUND_COUNT)
    for areas, name in (
        (["jira", "github"], "two areas"),
        (list_bundled_area_names(), "every area"),
    ):
        for area in areas:
            os.environ |= build_connection_variables(area, "http://127.0.0.1")
        with serve_mcp(compact=True) as session:
            call_times = []
            for request in load_labelled_queries("tuning"):
                start_time = time.perf_counter()
                session.call_tool("find", words=request.text)
                call_times.append((time.perf_counter() - start_time) * 1000)
        times[f"A call over MCP, {name} connected"] = statistics.median(call_times)
    print("\n| | ms |\n| --- | --: |")
    for name, milliseconds in times.items():
        print(f"| {name} | {milliseconds:.0f} |")


if __name__ == "__main__":
    with use_temporary_home():
        report_quality()
        report_speed()
