"""Compare toil with its peers on loopback. Prints a table and writes docs/benchmark.svg.

It needs Linux, gh, GNOME Keyring, and Gitea's document in TOIL_TEST_SPECS. Each Python peer is
installed in a separate environment under .tools/, at the versions in benchmarks/pins/.
"""

import gzip
import os
import ssl
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks import jira_tokens
from benchmarks.chart import Comparison, format_amount, render_svg
from benchmarks.stdio_client import McpServerProcess
from benchmarks.timing import (
    TOIL_EXECUTABLE,
    create_process_job,
    measure_medians,
    use_temporary_home,
)
from tests.support import requirements
from tests.support.certificate_authority import CertificateAuthority
from tests.support.interfaces import TOKEN, build_connection_variables
from tests.support.loopback import LoopbackServer, RecordedRequest
from tests.support.secret_service import start_secret_service
from toil._internal.json_codec import dump_json
from toil.registry.loader import list_bundled_area_names
from toil_generator.report.tokens import count_tokens

ROOT = Path(__file__).parents[1]
RUN_COUNT = 5
START_ROUND_COUNT = 3
MCP_ROUND_COUNT = 300
CLI_ROUND_COUNT = 9
OFFLINE_VARIABLES = {
    "FASTMCP_CHECK_FOR_UPDATES": "off",
    "GH_TELEMETRY": "0",
    "GH_NO_UPDATE_NOTIFIER": "1",
}
TOIL_CALL = [TOIL_EXECUTABLE, "gitea", "issue", "get", "1", "--repo", "a/b"]
GITEA_ISSUE = {"number": 1, "title": "Refunds round down", "state": "open", "body": "Text. " * 100}
GITEA_USER = {"id": 1, "login": "benchmark"}


def install_peer(name: str) -> str:
    """Install the package `name` at its pinned versions, and return the path of its program."""
    directory = ROOT / ".tools" / name
    if not (directory / "bin/pip").exists():
        subprocess.run([sys.executable, "-m", "venv", directory], check=True)
    pins = ROOT / "benchmarks" / "pins" / f"{name}.txt"
    subprocess.run([directory / "bin/pip", "install", "-q", "-r", pins], check=True)
    return str(directory / "bin" / name)


def create_cli_jobs(
    url: str, home: Path, mcp2cli: str, **variables: str
) -> dict[str, Callable[[], None]]:
    """Return, for toil and each CLI peer, a job that gets one Gitea issue from `url`."""
    document = home / "gitea.json"
    compressed = requirements.get_vendor_document("gitea.json.gz").read_bytes()
    document.write_bytes(gzip.decompress(compressed))
    api_url = f"{url}/api/v1"
    operation = ["issue-get-issue", "--owner", "a", "--repo", "b", "--index", "1"]
    commands = {
        "toil": TOIL_CALL,
        "mcp2cli": [mcp2cli, "--spec", str(document), "--base-url", api_url, *operation],
        "gh": [requirements.find_program("gh"), "api", f"{api_url}/repos/a/b/issues/1"],
    }
    variables |= build_connection_variables("gitea", url)
    variables |= {"GH_TOKEN": TOKEN, "GH_ENTERPRISE_TOKEN": TOKEN}
    return {name: create_process_job(command, **variables) for name, command in commands.items()}


def compare_cli(server: LoopbackServer, home: Path, mcp2cli: str) -> Iterator[Comparison]:
    """Time a CLI call over http, with the token in a variable and in the credential store."""
    server.response = lambda request: GITEA_USER if request.path.endswith("/user") else GITEA_ISSUE
    with start_secret_service() as bus_variables:
        add_arguments = ["connections", "add", "stored", "--area", "gitea", "--token-stdin"]
        config_arguments = ["--config", str(home / "stored.json")]
        subprocess.run(
            [TOIL_EXECUTABLE, *add_arguments, "--base-url", server.url, *config_arguments],
            input=TOKEN.encode(),
            env=os.environ | bus_variables,
            capture_output=True,
            check=True,
        )
        variants = {
            "One CLI call, token in the credential store": create_process_job(
                [*TOIL_CALL, *config_arguments], **bus_variables
            ),
            "`toil --help`": create_process_job([TOIL_EXECUTABLE, "--help"]),
        }
        jobs = create_cli_jobs(server.url, home, mcp2cli) | variants
        times = measure_medians(jobs, CLI_ROUND_COUNT)
    for peer in ("mcp2cli", "gh"):
        yield Comparison("One CLI call", "ms", times["toil"], peer, times[peer])
    for name in variants:
        yield Comparison(name, "ms", times[name], "toil, one CLI call", times["toil"])


def compare_cli_over_https(home: Path, mcp2cli: str) -> Iterator[Comparison]:
    """Time a CLI call that loads the system's certificates, with the server's CA among them."""
    authority, bundle = CertificateAuthority(home), home / "bundle.pem"
    system_certificates = Path(ssl.get_default_verify_paths().cafile).read_bytes()
    bundle.write_bytes(system_certificates + authority.file.read_bytes())
    with LoopbackServer(authority.create_server_context()) as server:
        server.response = GITEA_ISSUE
        jobs = create_cli_jobs(server.url, home, mcp2cli, SSL_CERT_FILE=str(bundle))
        times = measure_medians(jobs, CLI_ROUND_COUNT)
    for peer in ("mcp2cli", "gh"):
        yield Comparison("One CLI call over https", "ms", times["toil"], peer, times[peer])


def build_jira_responder() -> Callable[[RecordedRequest], Any]:
    """Return a responder whose issue has a description in wiki markup."""
    issue = next(jira_tokens.generate_issues())
    issue["fields"]["description"] = "Seen on *staging*. " * 20
    return lambda request: (
        issue if "/issue/" in request.path else jira_tokens.build_response(request)
    )


def compare_mcp(server: LoopbackServer, mcp_atlassian: str) -> Iterator[Comparison]:
    """Measure the start, memory, tool list and one call of each MCP server."""
    server.response = build_jira_responder()
    all_area_variables: dict[str, str] = {}
    for area in list_bundled_area_names():
        all_area_variables |= build_connection_variables(area, server.url)
    starters = {
        "toil": partial(
            McpServerProcess,
            [TOIL_EXECUTABLE, "mcp", "--areas", "jira"],
            **build_connection_variables("jira", server.url),
        ),
        "all areas": partial(McpServerProcess, [TOIL_EXECUTABLE, "mcp"], **all_area_variables),
        "peer": partial(
            McpServerProcess, [mcp_atlassian], JIRA_URL=server.url, JIRA_PERSONAL_TOKEN=TOKEN
        ),
    }
    start_times: dict[str, list[float]] = {name: [] for name in starters}
    megabytes = {}
    for _ in range(START_ROUND_COUNT):
        for name, start_server in starters.items():
            start_time = time.perf_counter()
            with start_server() as process:
                start_times[name].append((time.perf_counter() - start_time) * 1000)
                megabytes[name] = process.get_peak_megabytes()
    start_ms = {name: statistics.median(times) for name, times in start_times.items()}

    with starters["toil"]() as toil, starters["peer"]() as peer:
        jobs = {
            "toil": partial(toil.call_tool, "jira_issue_get", key="PAY-1"),
            "peer": partial(peer.call_tool, "jira_get_issue", issue_key="PAY-1"),
        }
        call_ms = measure_medians(jobs, MCP_ROUND_COUNT)
    tokens = {
        "toil": count_tokens(dump_json(toil.tools)),
        "peer": count_tokens(dump_json(peer.tools)),
    }

    for measure, unit, values in [
        ("Jira's tool list", "tokens", tokens),
        ("MCP start to tool list", "ms", start_ms),
        ("MCP server's memory", "MB", megabytes),
        ("One MCP call", "ms", call_ms),
    ]:
        yield Comparison(measure, unit, values["toil"], "mcp-atlassian", values["peer"])
        if "all areas" in values:
            label = f"{measure}, all areas"
            yield Comparison(label, unit, values["all areas"], "toil, Jira only", values["toil"])


def run_comparisons(mcp2cli: str, mcp_atlassian: str) -> list[Comparison]:
    """Run every comparison once, with the two peers' programs."""
    with use_temporary_home() as home, LoopbackServer() as server:
        return [
            *compare_mcp(server, mcp_atlassian),
            *compare_cli(server, home, mcp2cli),
            *compare_cli_over_https(home, mcp2cli),
        ]


def main() -> None:
    programs = [install_peer("mcp2cli"), install_peer("mcp-atlassian")]
    os.environ |= OFFLINE_VARIABLES
    runs = [run_comparisons(*programs) for _ in range(RUN_COUNT)]
    print("| Measure | toil | Baseline | Its value | Ratio | Lowest and highest |")
    print("| --- | ---: | --- | ---: | ---: | ---: |")
    medians = []
    for samples in zip(*runs, strict=True):
        ordered = sorted(samples, key=lambda sample: sample.ratio)
        median = ordered[RUN_COUNT // 2]
        medians.append(median)
        cells = [
            median.measure,
            format_amount(median.toil_value, median.unit),
            median.baseline,
            format_amount(median.baseline_value, median.unit),
            f"{median.ratio:.3f}",
            f"{ordered[0].ratio:.3f} to {ordered[-1].ratio:.3f}",
        ]
        print(f"| {' | '.join(cells)} |")
    chart = render_svg([row for row in medians if not row.baseline.startswith("toil")])
    (ROOT / "docs" / "benchmark.svg").write_text(chart, encoding="utf-8")


if __name__ == "__main__":
    main()
