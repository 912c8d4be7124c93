"""Every code host has the commands, inputs and views that docs/code-hosts.md lists."""

import re

import pytest

from tests.support.examples import GENERATED_AREAS, ROOT, parametrize_areas
from tests.support.interfaces import assert_error, assert_success, call_cli
from tests.support.loopback import Reply, route_request

HOSTS = [
    area
    for area in GENERATED_AREAS
    if area.name in ("ado", "bitbucket", "gitea", "github", "gitlab")
]
DOCUMENTED_ROWS = re.findall(
    r"^\| `(\w+ \w+)` \|(.*)\|(.*)\|$", (ROOT / "docs/code-hosts.md").read_text("utf-8"), re.M
)
SHARED_COMMANDS = {name: (inputs, view.strip()) for name, inputs, view in DOCUMENTED_ROWS}
# The inputs that a host may have in addition to the shared ones.
HOST_SPECIFIC_INPUTS = {"ado": {"type", "allowLoss"}, "gitlab": {"variables"}}
PR_STATES = {"open", "closed", "merged", "all"}
RUN_STATES = {"queued", "running", "success", "failure", "cancelled", "skipped"}
ENUM_VALUES = {
    "method": {"merge", "squash", "rebase"},
    "side": {"new", "old"},
    "verdict": {"approve", "request-changes", "comment"},
}
STATES = {
    "issue list": PR_STATES - {"merged"},
    "issue search": PR_STATES - {"merged"},
    "issue update": {"open", "closed"},
    "pr list": PR_STATES,
    "pr update": {"open", "closed"},
    "run list": RUN_STATES,
}


def get_short_name(command):
    return command.name.split(" ", 1)[1]


def list_host_commands(area):
    return [
        command
        for command in area.list_commands()
        if not get_short_name(command).startswith("api ")
    ]


every_shared_command = pytest.mark.parametrize(
    "command",
    [
        spec
        for area in HOSTS
        for spec in list_host_commands(area)
        if get_short_name(spec) in SHARED_COMMANDS
    ],
    ids=lambda command: command.name,
)


@parametrize_areas(HOSTS)
def test_host_has_the_review_commands_and_only_shared_command_names(area):
    names = {get_short_name(command) for command in list_host_commands(area)}
    resources = {name.split()[0] for name in SHARED_COMMANDS}

    assert {name for name in SHARED_COMMANDS if name.startswith("pr ")} | {
        "file get",
        "run logs",
    } <= names
    assert {name for name in names if name.split()[0] in resources} <= SHARED_COMMANDS.keys()


@every_shared_command
def test_inputs_have_the_shared_names(command):
    cell = SHARED_COMMANDS[get_short_name(command)][0]
    shared = {*re.findall(r"\w+", cell), "repo"}
    inputs = {spec.name: spec for spec in command.inputs}

    assert inputs.keys() - shared <= HOST_SPECIFIC_INPUTS.get(command.name.split()[0], set())
    assert [name for name in inputs if inputs[name].positional] == re.findall(r"<(\w+)>", cell)
    assert all(inputs[name].required for name in re.findall(r"\*\*`<?(\w+)", cell))
    assert "repo" not in inputs or inputs["repo"].is_scope


@every_shared_command
def test_enums_have_the_shared_values(command):
    enum_values = ENUM_VALUES | {"state": STATES.get(get_short_name(command))}
    for spec in command.inputs:
        if spec.name in enum_values:
            assert set(spec.schema["enum"]) <= enum_values[spec.name]


@every_shared_command
def test_views_have_the_shared_fields_in_order(command):
    cell = SHARED_COMMANDS[get_short_name(command)][1]
    if cell == "text":
        by_file = {"file"} if command.name.endswith("diff") else set()
        assert command.returns == "text"
        assert set(command.slices.modes) == {"lines", "grep", "tail"} | by_file
    elif cell:
        assert command.returns == ("rows" if cell.startswith("rows") else "json")
        for route in command.routes:
            assert list(route.view) == cell.split("`")[1].split()


@pytest.fixture
def read_logs(server, connect):
    """Return a function that runs `gitea run logs` on jobs with the specified `states`."""
    connect("gitea", server.url)

    def run_logs_command(states, *flags, log="log {id}\n"):
        jobs = [
            {"id": number, "name": f"job {number}", "status": state}
            for number, state in enumerate(states, 1)
        ]
        responses = {
            "GET /jobs$": {"total_count": len(jobs), "jobs": jobs},
            "GET /logs$": lambda request: Reply(
                log.format(id=request.path.split("/")[-2]).encode()
            ),
        }
        server.response = lambda request: route_request(request, responses)
        return call_cli("gitea", "run", "logs", 31, "--repo", "acme/pay", *flags)

    return run_logs_command


def test_logs_are_those_of_the_failed_jobs_or_else_of_all(read_logs):
    assert assert_success(read_logs(["success", "failure"])) == "==> job 2 (failure) <==\nlog 2\n"
    assert assert_success(read_logs(["success", "failure"], "--job", 1)) == assert_success(
        read_logs(["success"])
    )
    assert assert_success(read_logs(["success", "queued"])) == (
        "==> job 1 (success) <==\nlog 1\n==> job 2 (queued) <==\n(It has not run.)\n"
    )
    assert (
        assert_error(read_logs(["success"], "--job", "jb 1"), "NOT_FOUND")["fix"]
        == "Did you mean job 1?"
    )


@pytest.mark.parametrize(
    "line",
    [
        "\ufeff2026-03-01T10:00:00.1234567Z   at 10:00\r\n",
        "2026-03-01T10:00:00.123456Z 01E \x1b[31;1m  at 10:00\x1b[0;m\n",
        "\x1b[0Ksection_start:1772359200:step_script[collapsed=true]\r\x1b[0K  at 10:00\n",
    ],
)
def test_log_timestamps_and_control_sequences_are_removed(line, read_logs):
    assert assert_success(read_logs(["failure"], log=line * 2)).endswith("\n  at 10:00" * 2 + "\n")


@parametrize_areas(HOSTS)
def test_merge_rejects_an_empty_sha(area, server, connect):
    """An unset shell variable must not disable the check of the head commit."""
    connect(area.name, server.url)
    envelope = call_cli(area.name, "pr", "merge", 7, "--repo", "a/b", "--sha", "", "--allow-write")
    assert "--sha" in assert_error(envelope, "INVALID_INPUT")["message"]
    assert server.requests == []


@pytest.mark.parametrize("name", ["gitea", "github", "gitlab"])
def test_new_repository_is_private_by_default(name, server, connect):
    connect(name, server.url)

    def is_sent_as_private(*flags):
        dry_run = assert_success(
            call_cli(name, "repo", "create", "--name", "pay", *flags, "--dry-run")
        )
        body = dry_run["requests"][0]["body"]
        return body.get("private", body.get("visibility") == "private")

    assert (is_sent_as_private(), is_sent_as_private("--no-private")) == (True, False)
