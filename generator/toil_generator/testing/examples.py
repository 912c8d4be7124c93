"""The examples of an area's commands, each with the connection, files and responses it needs."""

import shutil
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from toil._internal.naming import to_tool_name
from toil.registry.area import Area
from toil.registry.examples import add_allow_write, build_cli_arguments
from toil.registry.inputs import get_file_input_name
from toil.registry.model import DEFAULT_DEPLOYMENT, Command, Service
from toil_generator.testing.interfaces import run_cli
from toil_generator.testing.loopback import RecordedRequest, Reply, route_request

_DEFAULT_FILE_CONTENT = b"example\n"


@dataclass
class Example:
    """The example `inputs` of `command`, to be run on one deployment.

    `test_data` has the definitions of the area's test data module, such as `RESPONSES`.
    """

    name: str
    area: Area
    deployment: str
    command: Command
    inputs: dict[str, Any]
    test_data: Mapping[str, Any]

    @property
    def service(self) -> Service:
        """The settings of the example's deployment."""
        return self.area.info.services[self.deployment]

    @property
    def connection_keys(self) -> dict[str, Any]:
        """The keys that the connection needs besides its URL and token."""
        keys = {} if self.deployment == DEFAULT_DEPLOYMENT else {"deployment": self.deployment}
        if all(auth.location == "basic" and auth.user is None for auth in self.service.auth):
            keys["user"] = "tester@example.com"
        return {**keys, **self.test_data.get("CONNECTION", {})}

    def reset_workspace(self) -> None:
        """Replace the content of the working directory with the files that the example uses."""
        for path in Path().iterdir():
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
        files = dict.fromkeys(self._iter_file_names(), _DEFAULT_FILE_CONTENT)
        for name, content in {**files, **self.test_data.get("FILES", {})}.items():
            # The command itself rejects an example that names a file outside the workspace.
            if Path(name).resolve().parent.is_relative_to(Path.cwd().resolve()):
                Path(name).parent.mkdir(parents=True, exist_ok=True)
                Path(name).write_bytes(content.encode() if isinstance(content, str) else content)

    def merge_response(self, request: RecordedRequest, documented_response: Any) -> Any:
        """Return the test data's response to `request`, merged into `documented_response`."""
        response = route_request(request, self.test_data.get("RESPONSES", {}))
        if isinstance(response, Reply | list):
            return response
        if isinstance(response, dict) and isinstance(documented_response, dict):
            return documented_response | response
        return documented_response if response is None else response

    def run_through_cli(self, *flags: str) -> Any:
        """Run the example with `flags` before its arguments, and return its envelope."""
        return run_cli(*flags, *build_cli_arguments(self.command, self.inputs)).envelope

    def _iter_file_names(self) -> Iterator[str]:
        for spec in self.command.inputs:
            if spec.kind == "file" and (value := self.inputs.get(spec.name)):
                yield from value if isinstance(value, list) else [value]
            elif spec.kind == "long" and (value := self.inputs.get(get_file_input_name(spec.name))):
                yield value


def iter_examples(area: Area, test_data: Mapping[str, Any]) -> Iterator[Example]:
    """Yield each example of `area` with `test_data`, once for each deployment that supports it."""
    for command in area.list_commands():
        for deployment in area.info.services:
            routes = [route for route in command.routes if route.deployment in (None, deployment)]
            for number, example_inputs in enumerate(command.examples, 1):
                names = example_inputs.keys()
                if any(names.isdisjoint(route.unsupported_inputs) for route in routes):
                    name = f"{to_tool_name(command.name)}-{deployment}-{number}"
                    inputs = add_allow_write(command, example_inputs)
                    yield Example(name, area, deployment, command, inputs, test_data)
