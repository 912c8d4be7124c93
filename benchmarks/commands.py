"""Time the first example of every generated command through the CLI, MCP and Python."""

import os
import statistics
from collections import defaultdict
from functools import partial
from pathlib import Path
from unittest import mock

import toil
from benchmarks.stdio_client import McpServerProcess
from benchmarks.timing import (
    TOIL_EXECUTABLE,
    create_process_job,
    measure_medians,
    use_temporary_home,
)
from tests.support.examples import EXAMPLES, Example
from tests.support.interfaces import assert_success, build_connection_variables
from tests.support.loopback import LoopbackServer
from toil._internal.naming import to_tool_name
from toil.registry.examples import build_cli_arguments
from toil.registry.tools import is_tool

SLOWEST_COMMAND_COUNT = 3


def set_connection_variables(area: str, url: str, **keys: str) -> None:
    os.environ |= build_connection_variables(area, url, **keys)


def measure_interfaces(example: Example, mcp: McpServerProcess) -> dict[str, float]:
    command, inputs = example.command, example.inputs
    jobs = {
        "CLI": create_process_job([TOIL_EXECUTABLE, *build_cli_arguments(command, inputs)]),
        "Python": lambda: assert_success(toil.run(command.name, **inputs)),
    }
    if is_tool(command):
        jobs["MCP"] = partial(mcp.call_tool, to_tool_name(command.name), **inputs)
    return measure_medians(jobs, rounds=3, before_job=example.reset_workspace)


def main() -> None:
    groups: dict[tuple[str, str], dict[str, Example]] = defaultdict(dict)
    for example in EXAMPLES:
        groups[example.area.name, example.deployment].setdefault(example.command.name, example)
    times: dict[str, dict[str, float]] = defaultdict(dict)
    with use_temporary_home() as home, LoopbackServer() as server:
        (home / "workspace").mkdir()
        os.chdir(home / "workspace")
        for (area, deployment), examples in groups.items():
            with mock.patch.dict(os.environ):
                next(iter(examples.values())).set_up(server, set_connection_variables)
                with McpServerProcess(
                    [TOIL_EXECUTABLE, "mcp", "--areas", area, "--workspace", str(Path.cwd())]
                ) as mcp:
                    for name, example in examples.items():
                        for interface, ms in measure_interfaces(example, mcp).items():
                            times[interface][f"`{name}` ({deployment})"] = ms
    print("| Interface | Commands | Median | 95% within | Slowest |")
    print("| --- | ---: | ---: | ---: | --- |")
    for interface, times_by_command in times.items():
        slowest = sorted(times_by_command, key=times_by_command.__getitem__, reverse=True)[
            :SLOWEST_COMMAND_COUNT
        ]
        slowest_text = ", ".join(
            f"{name} {times_by_command[name]:.0f} ms".replace(" (default)", "") for name in slowest
        )
        median, percentile_95 = statistics.quantiles(times_by_command.values(), n=20)[9::9]
        figures = f"{len(times_by_command)} | {median:.1f} ms | {percentile_95:.1f} ms"
        print(f"| {interface} | {figures} | {slowest_text} |")


if __name__ == "__main__":
    main()
