"""The text of each snapshot: an area's command tree, its tools and its examples' requests."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlsplit

from toil._internal import json_codec
from toil._internal.naming import to_flag_name, to_tool_name
from toil.registry.area import Area
from toil.registry.builtin import NAMES_SERVED_WITH_READS
from toil.registry.inputs import list_specific_inputs
from toil.registry.model import Input
from toil_generator.report.tokens import count_tokens
from toil_generator.testing.interfaces import serve_mcp
from toil_generator.testing.loopback import RecordedRequest

# These depend on the HTTP library, toil's version or the port, and not on the overlay.
_TRANSPORT_HEADERS = ("accept-encoding", "connection", "content-length", "host", "user-agent")
_SERVER_PLACEHOLDER = "recording-server"


@dataclass
class ToolList:
    """The `tools` that an MCP server lists, by name, and its `instructions`."""

    tools: dict[str, dict[str, Any]]
    instructions: str

    @property
    def token_count(self) -> int:
        """The number of tokens that the tools and instructions occupy in a model's context."""
        return sum(map(count_tokens, self._list_texts()))

    def format_snapshot(self) -> str:
        """Return a line for each text with its token count, and a line with the total."""
        lines = [f"{count_tokens(text):>4} {text}\n" for text in self._list_texts()]
        return "".join(lines) + f"{self.token_count} tokens\n"

    def _list_texts(self) -> list[str]:
        return [*map(json_codec.dump_json, self.tools.values()), self.instructions]


def fetch_tool_list(areas: Sequence[Area], server_url: str) -> ToolList:
    """Return the tools of `areas`, each of which has one writable connection to `server_url`."""
    connections = {
        area.name: {"area": area.name, "baseUrl": server_url, "writes": True}
        | ({"deployment": "cloud"} if len(area.info.services) > 1 else {})
        for area in areas
        if area.info.services
    }
    with serve_mcp(connections=connections, areas=[area.name for area in areas]) as session:
        tools = session.list_tools()
        if connections:
            # A service's cost excludes the core tools that accompany every read tool.
            for command_name in NAMES_SERVED_WITH_READS:
                tools.pop(to_tool_name(command_name), None)
        return ToolList(tools, session.client.instructions or "")


def describe_budget_excess(area: Area, token_count: int) -> str | None:
    """Return an error message if `token_count` exceeds the `tokenBudget` of `area`."""
    budget = area.info.token_budget
    if budget is None or token_count <= budget:
        return None
    return (
        f"The tools of {area.name} cost {token_count} tokens, which exceeds its `tokenBudget` of "
        f"{budget}. Shorten them, or raise `tokenBudget` in the overlay."
    )


def format_command_tree(areas: Iterable[Area]) -> str:
    """Return a line for each command of `areas`, with its effect and inputs."""
    lines = []
    for command in (command for area in areas for command in area.list_commands()):
        inputs = map(_format_input, list_specific_inputs(command))
        lines.append(f"{command.effect:<6} {' '.join([command.name, *inputs])}\n")
    return "".join(lines)


def format_requests(
    requests: Iterable[RecordedRequest], server_url: str, *, has_all_headers: bool = False
) -> str:
    """Return `requests` as text, without the port of `server_url` or a multipart boundary.

    The transport's own headers are omitted, unless `has_all_headers` is true.
    """
    text = "".join(_format_request(request, has_all_headers) for request in requests)
    authority = urlsplit(server_url).netloc
    for encoded_authority in (authority, quote(authority)):
        text = text.replace(encoded_authority, _SERVER_PLACEHOLDER)
    return text


def _format_request(request: RecordedRequest, has_all_headers: bool) -> str:
    lines = [
        f"{name}: {value}"
        for name, value in sorted(request.headers.items())
        if has_all_headers or name not in _TRANSPORT_HEADERS
    ]
    if request.body:
        # A carriage return is escaped, because git may convert a snapshot's line endings.
        body_text = request.body.decode(errors="backslashreplace").replace("\r", "\\r")
        lines += body_text.split("\n")
    text = f"{request.method} {request.target}\n" + "".join(f"  {line}\n" for line in lines)
    if match := re.search(r"boundary=(\w+)", request.headers.get("content-type", "")):
        return text.replace(match[1], "BOUNDARY")
    return text


def _format_input(spec: Input) -> str:
    name = f"<{spec.name}>" if spec.positional else to_flag_name(spec.name)
    return f"{name}!" if spec.required else name
