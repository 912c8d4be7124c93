"""No command reveals the token, even if the server echoes it or redirects to another origin."""

import base64
import json
import re
from urllib.parse import quote

import pytest

from tests.support.examples import GENERATED_AREAS, list_examples, parametrize_areas
from tests.support.interfaces import run_cli, serve_mcp
from tests.support.loopback import DROP, LoopbackServer, Reply
from toil._internal.naming import to_tool_name
from toil.registry.builtin import CORE_COMMANDS
from toil.registry.examples import add_allow_write, build_cli_arguments
from toil.runtime import EFFECTS

MARKER_TOKEN = "MARKER+token/with=0123456789"
AUTHENTICATED_AREAS = [
    area for area in GENERATED_AREAS if any(service.auth for service in area.info.services.values())
]


def contains_token(text):
    """Whether `text` contains the token: literal, JSON-escaped, URL-encoded or in base64."""
    base64_runs = re.findall(r"[A-Za-z0-9+/_-]{24,}", text)
    shifted = (
        run[start:].replace("-", "+").replace("_", "/") for run in base64_runs for start in range(4)
    )
    decoded = (
        base64.b64decode(candidate[: len(candidate) // 4 * 4]).decode("latin-1")
        for candidate in shifted
    )
    return any("MARKER" in candidate for candidate in (text, *decoded))


def build_leaking_responses(other_server):
    """Return mock responses that could leak the token to the output or to `other_server`."""

    def build_echo_body(request):
        return {
            "message": repr(request),
            "name": MARKER_TOKEN,
            "title": quote(MARKER_TOKEN),
            "login": MARKER_TOKEN,
        }

    def build_redirect(status, redirect_url):
        return lambda request: Reply(b"", status, {"Location": redirect_url + request.target})

    link_header = {
        "Link": f'<{other_server.url}/next?page=2&token={quote(MARKER_TOKEN)}>; rel="next"'
    }
    return [
        lambda request: Reply(
            build_echo_body(request), headers={"Content-Disposition": f"filename={MARKER_TOKEN}"}
        ),
        lambda request: Reply([build_echo_body(request)] * 30, headers=link_header),
        lambda request: Reply(build_echo_body(request), 401),
        lambda request: Reply(repr(request).encode(), 500),
        lambda request: Reply(build_echo_body(request), 429, {"Retry-After": 999}),
        build_redirect(302, other_server.url),
        build_redirect(307, other_server.url),
        build_redirect(302, f"{other_server.url}/{quote(MARKER_TOKEN, safe='')}"),
        DROP,
    ]


def assert_nothing_leaked(outputs, other_server, *directories):
    files = [path for directory in directories for path in directory.rglob("*") if path.is_file()]
    contents = [path.read_text("latin-1") for path in files]
    for text in [*outputs, *map(str, files), *contents, *map(repr, other_server.requests)]:
        assert not contains_token(text), text


@pytest.fixture
def other_server(monkeypatch):
    """A mock server on a second origin, which must never receive the token."""
    monkeypatch.setattr("toil.clients.http.retries.MAX_RETRIES", 0)
    monkeypatch.setattr("toil.clients.pagination.MAX_PAGES", 3)
    with LoopbackServer() as mock_server:
        mock_server.response = lambda request: Reply(repr(request).encode())
        yield mock_server


@parametrize_areas(AUTHENTICATED_AREAS)
def test_area_commands_do_not_leak_token(area, server, other_server, connect, home, workspace):
    outputs, sent_requests = [], []
    for deployment in area.info.services:
        examples = [example for example in list_examples(area) if example.deployment == deployment]
        examples[0].set_up(server, connect)
        connect(area.name, server.url, token=MARKER_TOKEN)
        calls = {example.command.name: (example.command, example.inputs) for example in examples}
        for api_command in (area.get_command(f"{area.name} api {effect}") for effect in EFFECTS):
            calls[api_command.name] = (
                api_command,
                add_allow_write(api_command, {"path": "/anything"}),
            )
        with serve_mcp(areas=[area.name]) as session:
            for response in [examples[0].build_response, *build_leaking_responses(other_server)]:
                server.response = response
                for command, inputs in calls.values():
                    output_flags = ["--verbose", "--summary-file", f"{len(outputs)}.json"]
                    outputs.append(
                        repr(run_cli(*output_flags, *build_cli_arguments(command, inputs)))
                    )
                    outputs.append(
                        json.dumps(session.call_tool(to_tool_name(command.name), **inputs))
                    )
        sent_requests += server.requests

    assert any(contains_token(repr(request)) for request in sent_requests)
    assert_nothing_leaked(outputs, other_server, home, workspace)


def test_core_commands_do_not_leak_token(dock, other_server, connect, home, workspace, store):
    connect("dock", dock.url, token=MARKER_TOKEN, user="kim")
    inputs_by_command = {
        "connections add": {
            "name": "work",
            "area": "dock",
            "baseUrl": dock.url,
            "tokenStdin": True,
        },
        "connections login": {"name": "work", "tokenStdin": True},
        "setup mcp": {"client": "codex"},
        "wait": {"tool": "dock_boat_get", "input": {"id": "b"}, "until": "@", "timeout": "0.2s"},
    }
    outputs = []
    with serve_mcp() as session:
        for response in build_leaking_responses(other_server):
            dock.response = response
            for command in CORE_COMMANDS:
                inputs = inputs_by_command.get(command.name, command.examples[0])
                arguments = build_cli_arguments(command, inputs)
                outputs.append(repr(run_cli("--verbose", *arguments, stdin=MARKER_TOKEN.encode())))
                outputs.append(json.dumps(session.call_tool(to_tool_name(command.name), **inputs)))
            outputs += map(session.read_resource, session.list_resources())

    assert any('"removed":true' in output for output in outputs)
    assert_nothing_leaked(outputs, other_server, home, workspace)


@pytest.mark.parametrize(
    "text",
    [
        quote(MARKER_TOKEN),
        *(
            base64.b64encode(f"{'u' * length}:{MARKER_TOKEN}".encode()).decode()
            for length in range(3)
        ),
    ],
)
def test_encoded_token_is_detected(text):
    assert contains_token(f"Basic {text}")
