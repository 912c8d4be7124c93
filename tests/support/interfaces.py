"""Runs the CLI and the MCP server, and makes assertions about their envelopes."""

import json
import os
import shlex
import subprocess
import sys

from mcp import StdioServerParameters

from toil_generator.testing.interfaces import TOKEN as TOKEN
from toil_generator.testing.interfaces import CliResult, open_mcp_session, run_cli
from toil_generator.testing.interfaces import McpSession as McpSession
from toil_generator.testing.interfaces import (
    build_connection_variables as build_connection_variables,
)
from toil_generator.testing.interfaces import serve_mcp as serve_mcp

TOIL_COMMAND = [sys.executable, "-P", "-m", "toil"]
TOIL_GEN_COMMAND = [sys.executable, "-P", "-c", "import toil_generator; toil_generator.main()"]
_MAX_PAGES = 1000


def run_process(*arguments, stdin=b"", **variables):
    """Run the CLI in a subprocess, with `variables` added to its environment."""
    command = [*TOIL_COMMAND, *map(str, arguments)]
    process = subprocess.run(
        command, input=stdin, capture_output=True, env=os.environ | variables, timeout=60
    )
    return CliResult(process.returncode, process.stdout.decode(), process.stderr.decode())


def call_cli(*arguments, stdin=b""):
    """Run the CLI in this process and return its envelope."""
    return run_cli(*arguments, stdin=stdin).envelope


def assert_success(envelope):
    """Assert that `envelope` is a success, and return its data."""
    assert envelope["ok"], envelope["error"]
    return envelope["data"]


def assert_error(envelope, code):
    """Assert that `envelope` is an error with `code` and a fix, and return the error."""
    assert not envelope["ok"], envelope
    assert envelope["error"]["code"] == code, envelope["error"]
    assert envelope["error"]["fix"]
    return envelope["error"]


def get_warning_codes(envelope):
    return [warning["code"] for warning in envelope["meta"].get("warnings", [])]


def start_mcp_process(*flags, environment=None, **options):
    """Open a session with a `toil mcp` subprocess over stdio."""
    arguments = [*TOIL_COMMAND[1:], "mcp", *map(str, flags)]
    server = StdioServerParameters(
        command=TOIL_COMMAND[0], args=arguments, env=environment or dict(os.environ)
    )
    return open_mcp_session(server, **options)


def run_command_line(text, *extra_arguments, stdin=b""):
    """Split `text` as a shell does, append `extra_arguments`, and return the envelope."""
    return call_cli(*shlex.split(text), *extra_arguments, stdin=stdin)


def write_json(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content), encoding="utf-8")
    return path


def list_files(directory):
    return sorted(
        path.relative_to(directory).as_posix() for path in directory.rglob("*") if path.is_file()
    )


def iter_pages(read_page):
    """Yield the envelope of every page. `read_page` returns the envelope for a cursor."""
    cursor = ""
    for _ in range(_MAX_PAGES):
        envelope = read_page(cursor)
        yield envelope
        cursor = envelope["meta"]["page"]["nextCursor"]
        if cursor is None:
            return
    raise AssertionError(f"nextCursor is still {cursor!r} after {_MAX_PAGES} pages.")
