"""What the CLI imports, and that handlers run in an unmodified interpreter."""

import pytest

from tests.support.interfaces import assert_success, run_process, start_mcp_process, write_json
from toil_generator.cli import run as toil_gen

OVERLAY = """
version: 1
area: yard
documents: {api: api.json}
whoami: {operation: GET /me, take: login}
commands:
  runtime get:
    summary: Use the standard library.
    handler: yard_runtime:get_runtime
    uses: [{operation: GET /me, name: get_user}]
    examples: [{}]
"""
HANDLER = """
import atexit, gc, importlib.resources, pathlib

def get_runtime(call, inputs):
    atexit.register(pathlib.Path({marker!r}).touch)
    bundle = importlib.resources.files("certifi") / "cacert.pem"
    return {{"hasBundle": bundle.is_file(), "collectsGarbage": gc.isenabled()}}
"""
EXPECTED_RUNTIME = {"hasBundle": True, "collectsGarbage": True}


@pytest.fixture
def atexit_marker(tmp_path, server, connect, monkeypatch):
    """Build an area with `HANDLER`, and return the file that its `atexit` callback creates."""
    root, marker = tmp_path / "root", tmp_path / "atexit-ran"
    paths = {"/me": {"get": {"responses": {"200": {"content": {"application/json": {}}}}}}}
    write_json(root / "specs/yard/api.json", {"openapi": "3.1.0", "info": {}, "paths": paths})
    (root / "specs/yard/overlay.yaml").write_text(OVERLAY)
    (tmp_path / "yard_runtime.py").write_text(HANDLER.format(marker=str(marker)))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("TOIL_AREA_PATHS", str(root))
    assert toil_gen(["update", "--root", str(root)]) == 0
    connect("yard", server.url)
    return marker


def test_cli_handler_can_use_atexit_and_package_resources(atexit_marker):
    result = run_process("yard", "runtime", "get")
    assert assert_success(result.envelope) == EXPECTED_RUNTIME
    assert atexit_marker.exists()


def test_mcp_handler_can_use_atexit_and_package_resources(atexit_marker):
    with start_mcp_process() as session:
        assert assert_success(session.call_tool("yard_runtime_get")) == EXPECTED_RUNTIME
        assert not atexit_marker.exists()
    assert atexit_marker.exists()


def test_http_call_imports_no_heavy_library(server, connect):
    server.response = {"number": 1}
    connect("gitea", server.url)
    result = run_process("gitea", "issue", "get", 1, "--repo", "a/b", PYTHONPROFILEIMPORTTIME="1")
    modules = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert assert_success(result.envelope)["number"] == 1
    assert "httpcore" in modules
    assert modules.isdisjoint({"keyring", "mcp", "rich", "yaml"})
