import json
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.clients.mcp import automations
from tests.clients.mcp.asgi_server import serve_app
from tests.support.interfaces import TOKEN
from toil.clients.mcp.sessions import close_sessions
from toil_generator.cli import run as toil_gen


@dataclass
class McpSource:
    """The area `auto`, built from the mock server. `url` is None for stdio."""

    root: Path
    log: Path
    url: str | None

    def read_log_entries(self, key):
        entries = map(json.loads, self.log.read_text().splitlines())
        return [entry for entry in entries if key in entry]

    def run_generator(self, *arguments):
        return toil_gen([*map(str, arguments), "--root", str(self.root)])


@pytest.fixture(scope="session")
def sources(tmp_path_factory):
    """One `McpSource` for each transport, shared by all tests."""
    directory = tmp_path_factory.mktemp("automations")
    log = directory / "log"
    command = shlex.join([sys.executable, "-W", "ignore", automations.__file__, str(log)])
    with (
        serve_app(automations.AutomationsServer(log).create_app(is_legacy=False)) as port,
        serve_app(automations.AutomationsServer(log).create_app(is_legacy=True)) as legacy_port,
        pytest.MonkeyPatch.context() as patch,
    ):
        for name in ("HOME", "USERPROFILE"):
            patch.setenv(name, str(directory))
        patch.setenv("TOIL_AUTO_TOKEN", TOKEN)
        sources_by_transport = {
            "stdio": McpSource(directory / "stdio", log, None),
            "http": McpSource(directory / "http", log, f"http://127.0.0.1:{port}/mcp"),
            "legacy": McpSource(directory / "legacy", log, f"http://127.0.0.1:{legacy_port}/mcp"),
        }
        for source in sources_by_transport.values():
            server_arguments = (
                [source.url] if source.url else [command, "--token-variable", "AUTOMATIONS_API_KEY"]
            )
            assert source.run_generator("add", "auto", "--mcp", *server_arguments) == 0
        patch.undo()
        yield sources_by_transport
        close_sessions()


@pytest.fixture(params=["stdio", "http", "legacy"])
def source(request, sources, monkeypatch):
    source = sources[request.param]
    source.log.write_text("")
    monkeypatch.setenv("TOIL_AREA_PATHS", str(source.root))
    monkeypatch.setenv("TOIL_AUTO_TOKEN", TOKEN)
    monkeypatch.setenv("TOIL_AUTO_WRITES", "true")
    yield source
    source.log.with_name("tools.json").unlink(missing_ok=True)
