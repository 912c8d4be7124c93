"""The MCP server, called by the TypeScript SDK's client."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.support import requirements
from tests.support.interfaces import TOIL_COMMAND, assert_success

pytestmark = pytest.mark.real


def run_client_script(name):
    command = [
        requirements.find_program("node"),
        Path(__file__).with_name(name),
        *TOIL_COMMAND,
        "mcp",
    ]
    environment = os.environ | {"NODE_PATH": str(requirements.get_node_modules())}
    return json.loads(subprocess.check_output(command, env=environment, timeout=60))


def test_protocol_errors_and_schemas_follow_the_specification(dock):
    assert run_client_script("protocol_client.cjs") == {
        "unknownTool": -32602,
        "missingResource": -32002,
        "templates": None,
        "bodyType": "string",
        "isArrayBodyError": False,
    }


def test_progress_notifications_reset_client_timeout(dock):
    def build_response(request):
        request_count = sum(recorded.path == request.path for recorded in dock.requests)
        return {"id": 1, "title": "done" if request_count == 6 else "busy"}

    dock.response = build_response
    report = run_client_script("wait_client.cjs")

    assert assert_success(report["envelope"])["title"] == "done"
    assert report["progress"] == [
        f"Attempt {attempt}: condition not met." for attempt in range(1, 6)
    ]
    assert "timed out" in report["errorWithoutProgress"]
