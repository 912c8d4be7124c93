"""A token entered at a terminal, stored in GNOME Keyring, and used against a real Gitea."""

import json
import os

import pytest

from tests.support.interfaces import (
    TOIL_COMMAND,
    assert_error,
    assert_success,
    run_process,
    start_mcp_process,
)
from tests.support.secret_service import start_secret_service
from tests.support.stdio import start_process
from tests.support.terminal import Terminal

pytestmark = pytest.mark.real


@pytest.fixture
def runtime_directory(home, monkeypatch):
    monkeypatch.delenv("PYTHON_KEYRING_BACKEND")
    with start_secret_service() as variables:
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        yield variables["XDG_RUNTIME_DIR"]


def run_in_terminal(arguments, prompt, input_text):
    """Run toil in a terminal, enter `input_text` at `prompt`, and return all output."""
    with (
        Terminal() as terminal,
        start_process(
            [*TOIL_COMMAND, *arguments], preexec_fn=lambda: os.login_tty(terminal.device)
        ) as process,
    ):
        terminal.read_until(prompt)
        terminal.send_input(input_text)
        process.wait(60)
        return terminal.read_until("\n}")


def test_prompted_token_is_stored_and_used_by_cli_and_mcp(runtime_directory, gitea_server, home):
    token = gitea_server.token
    add_arguments = [
        "connections",
        "add",
        "work",
        "--area",
        "gitea",
        "--base-url",
        gitea_server.url,
    ]
    output = run_in_terminal(add_arguments, "(not shown): ", f"{token}\n")

    assert assert_success(json.loads(output[output.index("{") :]))["user"] == gitea_server.user
    assert token not in output
    assert not any(
        token.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file()
    )
    cli_envelope = run_process("gitea", "repo", "list").envelope
    assert_success(cli_envelope)
    # Some MCP clients omit DBUS_SESSION_BUS_ADDRESS, so toil finds the bus in XDG_RUNTIME_DIR.
    minimal_environment = {
        "HOME": str(home),
        "PATH": os.defpath,
        "XDG_RUNTIME_DIR": runtime_directory,
    }
    with start_mcp_process(environment=minimal_environment) as session:
        assert session.call_tool("gitea_repo_list") == cli_envelope

    saved_config = (home / ".toil/config.json").read_text()
    assert_success(run_process("connections", "remove", "work").envelope)
    (home / ".toil/config.json").write_text(saved_config)
    assert_error(run_process("gitea", "repo", "list").envelope, "CREDENTIAL_STORE")
