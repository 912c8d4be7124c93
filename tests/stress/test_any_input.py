"""Fuzzed arguments and config files produce a result or a clear error, never INTERNAL."""

import json
import os
from unittest import mock

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.stress.fuzzing import (
    assert_no_internal_error,
    join_fragments,
    json_values,
    limit_examples,
    mutate_document,
    strings,
)
from tests.support.interfaces import call_cli, run_cli, serve_mcp, write_json
from toil._internal.naming import to_flag_name, to_tool_name
from toil.cli.options import get_cli_inputs
from toil.registry.inputs import get_inputs_by_name
from toil.registry.loader import AreaRegistry

BUILTIN_COMMANDS = [
    "version",
    "commands",
    "describe",
    "find",
    "audit list",
    "dossiers show",
    "skill show",
]
cli_arguments = strings.filter(lambda text: "\0" not in text)


@pytest.fixture
def commands(dock, dock_root):
    dock.response = lambda request: [] if "/by" in request.path else {"id": 1, "boats": []}
    areas = AreaRegistry(lambda: [dock_root])
    return [
        *areas.get_area("dock").list_commands(),
        *(areas.resolve_command(name)[1] for name in BUILTIN_COMMANDS),
    ]


@limit_examples(300)
@given(data=st.data())
def test_fuzzed_command_line_causes_no_internal_error(commands, data):
    command = data.draw(st.sampled_from(commands))
    # A fuzzed --workspace could save a download outside the test's temporary directory.
    input_names = [name for name in get_cli_inputs(command) if name not in ("help", "workspace")]
    flags = st.sampled_from([to_flag_name(name) for name in input_names])
    argument_groups = st.tuples(flags, cli_arguments) | st.tuples(flags) | st.tuples(cli_arguments)
    positionals = [data.draw(cli_arguments) for spec in command.inputs if spec.positional]
    extra_arguments = [
        token for group in data.draw(st.lists(argument_groups, max_size=3)) for token in group
    ]
    result = run_cli(*command.name.split(), *positionals, *extra_arguments)
    assert_no_internal_error(result.envelope)
    assert (result.status == 0) is result.envelope["ok"]


@limit_examples(50)
@given(flag=st.sampled_from(["--workspace", "--config"]), name=cli_arguments)
@example(flag="--config", name="a" * 300)
def test_fuzzed_workspace_or_config_path_causes_no_internal_error(dock, flag, name):
    assert_no_internal_error(call_cli("dock", "boat", "get", "b1", f"{flag}={name}"))


def is_utf8_encodable(value):
    """Return whether `value` has no lone surrogate, which the MCP SDK's client rejects."""
    return "\udce9" not in json.dumps(value, ensure_ascii=False)


@pytest.mark.parametrize("compact", [False, True])
def test_fuzzed_mcp_arguments_cause_no_internal_error(commands, compact):
    @limit_examples(150)
    @given(data=st.data())
    def check_tool_call(data):
        command = data.draw(st.sampled_from(commands))
        input_names = st.sampled_from(list(get_inputs_by_name(command)))
        overrides = data.draw(
            st.dictionaries(input_names, json_values, max_size=2).filter(is_utf8_encodable)
        )
        write_opt_in = {} if command.effect == "read" else {"allowWrite": True}
        tool, inputs = to_tool_name(command.name), {**next(iter(command.examples), {}), **overrides}
        if compact:
            inputs = {"tool": tool, "input": inputs}
            tool = "call_write" if write_opt_in else "call_read"
        assert_no_internal_error(session.call_tool(tool, **write_opt_in | inputs))

    with serve_mcp(compact=compact) as session:
        check_tool_call()


@limit_examples(150)
@given(
    path=join_fragments(
        "/", "boats", "b1", "..", "%2e", "%2F", "%25", "?", "=", "&", "#", ";", "\\"
    )
)
def test_fuzzed_api_path_stays_under_api_prefix(dock, path):
    dock.requests = []
    assert_no_internal_error(call_cli("dock", "api", "read", "--", path))
    for request in dock.requests:
        assert request.path.startswith("/api/")
        assert not {".", ".."} & set(request.path.split("/"))


@pytest.mark.filterwarnings("ignore:deprecated string literal")
@limit_examples(150)
@given(
    select=join_fragments(
        *"id [ ] [? ( ) { } : , . | @ & ` ' \" * < == ::0 sum( ceil( to_number(".split()
    )
)
def test_fuzzed_select_causes_no_internal_error(dock, select):
    dock.response = {"id": [1, "a", None, 1e308, 1e308]}
    assert_no_internal_error(call_cli("dock", "boat", "get", "b1", f"--select={select}"))


@limit_examples(60)
@given(
    timeout=join_fragments("1", "99999999", ".", "ms", "s", "w").filter(
        lambda text: "\0" not in text
    )
)
def test_fuzzed_timeout_causes_no_internal_error(dock, timeout):
    with mock.patch.dict(os.environ, TOIL_TIMEOUT=timeout):
        assert_no_internal_error(call_cli("dock", "boat", "get", "b1"))


@limit_examples(150)
@given(data=st.data())
def test_fuzzed_config_causes_no_internal_error(dock, home, data):
    # The environment variable overrides `baseUrl`, so no fuzzed value can redirect a request.
    connection = {
        "area": "dock",
        "user": "kim",
        "writes": True,
        "project": "P",
        "deployment": "cloud",
    }
    connection |= {"baseUrl": dock.url, "allowHttp": True, "caFile": None, "clientCert": None}
    config = {"version": 1, "connections": {"work": connection}, "areaPaths": ["areas"]}
    config |= {"defaults": {"dock": {"connection": "work"}}, "maxResultChars": 2000}
    write_json(home / ".toil" / "config.json", data.draw(mutate_document(config)))
    for command in ("dock boat get b1", "connections list", "connections default work"):
        assert_no_internal_error(call_cli(*command.split()))


DOSSIER_AREA = {"host": "127.0.0.1", "inputs": {"project": "PAY"}, "notes": ["Ask first."]}
DOSSIER = {
    "version": 1,
    "name": "pay",
    "description": "Payments",
    "repos": ["example.com/acme/pay"],
    "areas": {"dock": DOSSIER_AREA},
    "environments": {"prod": {"dock": {"connection": "dock", "inputs": {"project": "LIVE"}}}},
}


@limit_examples(100)
@given(dossier=mutate_document(DOSSIER))
def test_fuzzed_dossier_causes_no_internal_error(dock, home, dossier):
    write_json(home / ".toil" / "dossiers" / "pay.json", dossier)
    list_command = "dock boat list --dossier pay"
    for command in (list_command, f"{list_command} --env prod", "dossiers list", "dossiers check"):
        assert_no_internal_error(call_cli(*command.split()))


@limit_examples(60)
@given(line=json_values.map(json.dumps).map(str.encode) | st.binary(max_size=20))
def test_fuzzed_audit_log_line_causes_no_internal_error(home, line):
    call_cli("version")
    [log_path] = (home / ".toil" / "audit").iterdir()
    log_path.write_bytes(line + b"\n")
    assert_no_internal_error(call_cli("audit", "list", "--area", "version"))
