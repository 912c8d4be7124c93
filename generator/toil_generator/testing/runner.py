"""Runs all examples of one area against a recording server."""

import gc
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from unittest import mock
from urllib.parse import quote

from toil._internal.json_codec import dump_json
from toil.clients.mcp.sender import McpRequestSender
from toil.config.settings import Settings
from toil.registry.examples import format_command_line
from toil.registry.model import DEFAULT_DEPLOYMENT
from toil_generator.commands.build import AreaBuild
from toil_generator.testing import snapshots
from toil_generator.testing.documented_responses import DocumentedResponses, build_variant_response
from toil_generator.testing.examples import Example, iter_examples
from toil_generator.testing.interfaces import McpSession, build_connection_variables, serve_mcp
from toil_generator.testing.isolation import ContactGuard, isolate_process
from toil_generator.testing.loopback import LoopbackServer, RecordedRequest
from toil_generator.testing.parity import ParityResult, check_example, find_unshared_inputs


@dataclass
class AreaResult:
    """The outcome of an area's test run. `snapshots` maps each snapshot's name to its text."""

    snapshots: dict[str, str] = field(default_factory=dict)
    example_count: int = 0
    token_count: int = 0
    example_failures: list[str] = field(default_factory=list)
    tool_failures: list[str] = field(default_factory=list)
    untested_commands: list[str] = field(default_factory=list)


def run_area_tests(build: AreaBuild, test_data: Mapping[str, Any]) -> AreaResult:
    """Test the area of `build`, whose files are up to date, with the definitions in `test_data`."""
    with isolate_process(build.project.root) as guard, LoopbackServer() as server:
        return _AreaRunner(build, test_data, server, guard).run_tests()


class _AreaRunner:
    def __init__(
        self,
        build: AreaBuild,
        test_data: Mapping[str, Any],
        server: LoopbackServer,
        guard: ContactGuard,
    ) -> None:
        self._area = Settings().areas.get_area(build.area)
        self._examples = list(iter_examples(self._area, test_data))
        self._documented_responses = DocumentedResponses(self._area, build.compiled_area)
        self._server = server
        self._guard = guard
        self._result = AreaResult(example_count=len(self._examples))

    def run_tests(self) -> AreaResult:
        area, result = self._area, self._result
        tool_list = snapshots.fetch_tool_list([area], self._server.url)
        result.token_count = tool_list.token_count
        if message := snapshots.describe_budget_excess(area, result.token_count):
            result.tool_failures.append(message)
        tested_names = {example.command.name for example in self._examples}
        for command in area.list_commands():
            if names := find_unshared_inputs(command):
                message = f"{command.name}: only one of the CLI and MCP accepts {', '.join(names)}."
                result.tool_failures.append(message)
            if command.name not in tested_names and command.name.split()[1] != "api":
                result.untested_commands.append(command.name)
        result.snapshots = {
            "commands": snapshots.format_command_tree([area]),
            "tools": tool_list.format_snapshot(),
            "requests": "\n".join(self._run_examples()),
        }
        return result

    def _run_examples(self) -> list[str]:
        """Run every example, and return the part of the request snapshot for each."""
        texts = []
        for deployment in self._area.info.services:
            examples = [example for example in self._examples if example.deployment == deployment]
            if examples:
                with self._connect_area(examples[0]) as session:
                    texts += [self._run_example(example, session) for example in examples]
        return texts

    @contextmanager
    def _connect_area(self, example: Example) -> Iterator[McpSession]:
        """Connect the deployment of `example` to the recording server, and open an MCP session."""
        variables = build_connection_variables(
            self._area.name, self._server.url, **example.connection_keys
        )
        self._server.response = partial(self._build_response, example)
        with (
            mock.patch.dict(os.environ, variables),
            mock.patch.object(McpRequestSender, "call_tool", self._record_tool_call),
            serve_mcp(areas=[self._area.name]) as session,
        ):
            yield session

    def _run_example(self, example: Example, session: McpSession) -> str:
        title = format_command_line(example.command, example.inputs)
        if example.deployment != DEFAULT_DEPLOYMENT:
            title += f"  # {example.deployment}"
        self._guard.blocked_targets.clear()
        try:
            parity = check_example(example, self._server, session)
        except Exception as error:
            # For example, a handler printed to stdout, which corrupts the CLI's output.
            parity = ParityResult([], [f"The call returned no valid envelope: {error!r}"])
        # Reported even if a handler caught the guard's exception.
        failures = [
            f"Blocked an attempt to reach {target}. Only the recording server is allowed."
            for target in dict.fromkeys(self._guard.blocked_targets)
        ]
        if failures := failures + parity.failures:
            sent_lines = [f"Sent {request.method} {request.target}" for request in parity.requests]
            self._result.example_failures.append("\n  ".join([title, *failures, *sent_lines[:5]]))
        gc.collect(0)  # toil-gen disables automatic collection
        return f"$ {title}\n{snapshots.format_requests(parity.requests, self._server.url)}"

    def _build_response(self, example: Example, request: RecordedRequest) -> Any:
        path = request.path.removeprefix(example.service.api_prefix)
        variant = self._documented_responses.find_variant(example.deployment, request.method, path)
        documented_response = build_variant_response(variant, request) if variant else None
        response = example.merge_response(request, documented_response)
        return {} if response is None else response

    def _record_tool_call(self, name: str, arguments: dict[str, Any], *, is_write: bool) -> Any:
        """Record a call of an upstream MCP server's tool `name` instead of starting that server."""
        path = f"/{quote(name, safe='')}"
        operations = self._area.get_catalogue(next(iter(self._area.info.services)))
        method = next((entry.method for entry in operations if entry.path == path), "POST")
        request = RecordedRequest(method, path, {}, dump_json(arguments).encode())
        return self._server.record_request(request).body or {}
