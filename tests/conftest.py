"""Fixtures for all tests: an isolated environment, mock servers and real servers."""

import json
import os
import shutil
import signal
import sys
from functools import partial
from pathlib import Path

import jsonschema
import pytest
from hypothesis import HealthCheck, settings

from tests.support import keyring_backends, requirements
from tests.support.certificate_authority import CertificateAuthority
from tests.support.documented_responses import build_documented_response
from tests.support.gitea import start_gitea
from tests.support.interfaces import build_connection_variables
from tests.support.loopback import LoopbackServer
from tests.support.network_guard import NetworkGuard
from toil_generator.cli import run as run_generator
from toil_generator.testing.isolation import is_user_variable

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")

# A background job ignores SIGINT, and the child processes that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Report a skip as a failure if TOIL_TEST_NO_SKIPS is set, as it is in CI."""
    report = yield
    if report.skipped and os.environ.get("TOIL_TEST_NO_SKIPS"):
        report.outcome = "failed"
    return report


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty home directory, without the developer's connections, proxies or keyring."""
    directory = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if is_user_variable(name) and not name.startswith("TOIL_TEST_"):
            monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(directory))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    # The system config of Git for Windows enables core.autocrlf.
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    return directory


@pytest.fixture(autouse=True)
def workspace(tmp_path_factory, monkeypatch):
    """An empty directory, which is the working directory of the test."""
    directory = tmp_path_factory.mktemp("workspace")
    monkeypatch.chdir(directory)
    return directory


@pytest.fixture(autouse=True)
def assert_no_blocked_hosts(network_guard):
    """Fail the test even if the code under test caught the network guard's PermissionError."""
    network_guard.blocked_hosts.clear()
    yield
    assert network_guard.blocked_hosts == []


@pytest.fixture(scope="session")
def network_guard():
    guard = NetworkGuard()
    sys.addaudithook(guard.on_event)
    return guard


@pytest.fixture
def server():
    """A mock HTTP server."""
    with LoopbackServer() as mock_server:
        yield mock_server


@pytest.fixture
def connect(monkeypatch):
    """A function that connects `area` to `url` through environment variables, with writes on."""

    def set_variables(area, url, **keys):
        for name, value in build_connection_variables(area, url, **keys).items():
            monkeypatch.setenv(name, value)
        mock_server = LoopbackServer.by_url.get("/".join(url.split("/")[:3]))
        if mock_server and not area.startswith("conn_"):
            mock_server.build_fallback = partial(build_documented_response, area)

    return set_variables


@pytest.fixture
def config_file(home):
    return home / ".toil" / "config.json"


@pytest.fixture
def use_store(monkeypatch):
    """A function that selects the class `backend_name` of `keyring_backends` as the keyring."""

    def select_backend(backend_name):
        monkeypatch.setenv("PYTHON_KEYRING_BACKEND", f"{keyring_backends.__name__}.{backend_name}")
        monkeypatch.setattr("toil.config.credential_store._token_cache", {})
        if backend_name == "Hanging":
            for constant_name in (
                "_KEYRING_TIMEOUT_SECONDS",
                "_INTERACTIVE_KEYRING_TIMEOUT_SECONDS",
            ):
                monkeypatch.setattr(f"toil.config.credential_store.{constant_name}", 0.1)

    return select_backend


@pytest.fixture
def store(use_store, monkeypatch):
    """The entries of an empty in-memory credential store."""
    use_store("Memory")
    monkeypatch.setattr(keyring_backends.Memory, "entries", {})
    return keyring_backends.Memory.entries


@pytest.fixture
def certificate_authority(home):
    return CertificateAuthority(home)


@pytest.fixture(scope="session")
def dock_root(tmp_path_factory):
    """A generator root in which the fictional area `dock` is built."""
    root = tmp_path_factory.mktemp("root")
    shutil.copytree(Path(__file__).parent / "support" / "dock", root / "specs" / "dock")
    assert run_generator(["update", "--root", str(root)]) == 0
    return root


@pytest.fixture
def dock_area(dock_root, monkeypatch):
    """Load the fictional area `dock`, without a connection."""
    monkeypatch.setenv("TOIL_AREA_PATHS", str(dock_root))
    monkeypatch.setattr(
        LoopbackServer, "build_fallback", lambda self, request: {"id": "b1", "name": "kim"}
    )


@pytest.fixture
def dock(dock_area, server, connect, monkeypatch):
    """The mock server that `dock` is connected to. Retry delays are reduced to 1 ms."""
    monkeypatch.setattr("toil.clients.http.retries.FIRST_BACKOFF_SECONDS", 0.001)
    monkeypatch.setattr("toil.clients.http.retries.FIRST_RATE_LIMIT_WAIT_SECONDS", 0.001)
    connect("dock", server.url)
    return server


@pytest.fixture(scope="session")
def gitea_server():
    with start_gitea() as gitea:
        yield gitea


@pytest.fixture
def gitea(gitea_server, connect):
    """The real server that `gitea` is connected to."""
    connect("gitea", gitea_server.url, token=gitea_server.token)
    return gitea_server


@pytest.fixture(scope="session")
def adf_schema():
    """A validator for Atlassian's JSON Schema of the Atlassian Document Format."""
    path = requirements.get_node_modules() / "@atlaskit/adf-schema/dist/json-schema/v1/full.json"
    return jsonschema.Draft4Validator(json.loads(path.read_bytes()))
