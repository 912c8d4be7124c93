"""Checks that the CLI and MCP accept the same inputs, and produce the same requests and result."""

import difflib
import json
from dataclasses import dataclass

from toil._internal.naming import to_tool_name
from toil.cli.options import get_cli_inputs
from toil.registry.inputs import CLI_OPTIONS
from toil.registry.model import Command
from toil.registry.tools import build_input_schema, is_tool
from toil_generator.testing.examples import Example
from toil_generator.testing.interfaces import McpSession
from toil_generator.testing.isolation import freeze_clock
from toil_generator.testing.loopback import LoopbackServer, RecordedRequest
from toil_generator.testing.snapshots import format_requests


@dataclass
class ParityResult:
    """The `requests` that an example sent through the CLI, and a message for each of `failures`."""

    requests: list[RecordedRequest]
    failures: list[str]


def check_example(example: Example, server: LoopbackServer, session: McpSession) -> ParityResult:
    """Run `example` through the CLI and the MCP `session`, which are connected to `server`."""
    with freeze_clock():
        server.requests = []
        example.reset_workspace()
        cli_envelope = example.run_through_cli()
        cli_requests, server.requests = server.requests, []
        if not cli_envelope["ok"]:
            error = cli_envelope["error"]
            return ParityResult(cli_requests, [f"{error['code']}: {error['message']}"])
        example.reset_workspace()
        mcp_envelope = session.call_tool(to_tool_name(example.command.name), **example.inputs)

    failures = []
    if example.command.operations and not cli_requests:
        failures.append("The command succeeded without sending a request.")
    if is_tool(example.command):
        if mcp_envelope != cli_envelope:
            texts = (json.dumps(envelope, indent=2) for envelope in (cli_envelope, mcp_envelope))
            failures.append(_describe_difference("results", *texts))
        cli_text, mcp_text = (
            format_requests(requests, server.url, has_all_headers=True)
            for requests in (cli_requests, server.requests)
        )
        if mcp_text != cli_text:
            failures.append(_describe_difference("requests", cli_text, mcp_text))
    elif mcp_envelope["ok"] or mcp_envelope["error"]["code"] != "INVALID_INPUT" or server.requests:
        failures.append("The command is not a tool, but the MCP server did not reject it.")
    return ParityResult(cli_requests, failures)


def find_unshared_inputs(command: Command) -> list[str]:
    """Return the inputs of `command` that only one of the CLI and MCP accepts."""
    schema = build_input_schema(command, target_choices=("connection", "dossier", "env"))
    return sorted((get_cli_inputs(command).keys() - CLI_OPTIONS) ^ schema["properties"].keys())


def format_diff(old_text: str, new_text: str, old_label: str, new_label: str) -> str:
    """Return the unified diff from `old_text` to `new_text`, headed by the two labels."""
    lines = difflib.unified_diff(
        old_text.split("\n"), new_text.split("\n"), old_label, new_label, lineterm=""
    )
    return "\n".join(lines)


def _describe_difference(subject: str, cli_text: str, mcp_text: str) -> str:
    diff = format_diff(cli_text, mcp_text, "CLI", "MCP")
    return f"The {subject} of the CLI and MCP differ:\n{diff}"
