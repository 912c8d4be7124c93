"""`setup alias` and `setup mcp`. Both return instructions, and neither changes a file."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

from toil._internal.json_codec import dump_json
from toil.core.call import Call
from toil.core.inputs import Inputs
from toil.errors import InvalidInputError

_SHELL_PROFILES = {
    "bash": "~/.bashrc",
    "zsh": "~/.zshrc",
    "fish": "~/.config/fish/config.fish",
    "powershell": "$PROFILE",
}
_SETTINGS_DIRECTORIES = {"darwin": "~/Library/Application Support", "win32": "%APPDATA%"}
_CLIENT_CONFIG_FILES = {
    "claude-code": {"user": "~/.claude.json", "project": ".mcp.json"},
    "codex": {"user": "~/.codex/config.toml", "project": ".codex/config.toml"},
    "vscode": {"user": "{settings}/Code/User/mcp.json", "project": ".vscode/mcp.json"},
    "cursor": {"user": "~/.cursor/mcp.json", "project": ".cursor/mcp.json"},
    "claude-desktop": {"user": "{settings}/Claude/claude_desktop_config.json"},
}


def _get_launch_command() -> list[str]:
    """Return the arguments that start this installation, for any PATH and working directory."""
    entry_point = Path(sys.argv[0]).absolute()
    if entry_point.suffix == ".pyz":
        return [sys.executable, str(entry_point)]
    script = entry_point.with_suffix(".exe") if os.name == "nt" else entry_point
    if entry_point.stem == "toil" and script.is_file():
        return [str(script)]
    # -P excludes the working directory, which may be an untrusted repository, from sys.path.
    return [sys.executable, "-P", "-m", "toil"]


def build_shell_alias(call: Call, inputs: Inputs) -> dict[str, Any]:
    """Return the profile lines that define `toil` and enable its completion in `shell`."""
    login_shell = Path(os.environ.get("SHELL", "powershell" if os.name == "nt" else "bash")).stem
    shell = inputs.get("shell", login_shell if login_shell in _SHELL_PROFILES else "bash")
    command = shlex.join(_get_launch_command())
    script = f"_TOIL_COMPLETE={shell}_source {command}"
    # The alias is a function, because shell completion does not expand aliases.
    if shell == "powershell":
        command = " ".join("'" + part.replace("'", "''") + "'" for part in _get_launch_command())
        alias, completion = f"function toil {{ & {command} @args }}", None
    elif shell == "fish":
        alias, completion = f"function toil; {command} $argv; end", f"{script} | source"
    else:
        alias, completion = f'toil() {{ {command} "$@"; }}', f'eval "$({script})"'
    return {
        "shell": shell,
        "file": _SHELL_PROFILES[shell],
        "alias": alias,
        "completion": completion,
    }


def build_mcp_registration(call: Call, inputs: Inputs) -> dict[str, Any]:
    """Return the command and the config entry that register the server with `client` in `scope`."""
    client, scope = inputs["client"], inputs.get("scope", "user")
    if scope not in _CLIENT_CONFIG_FILES[client]:
        raise InvalidInputError(f"{client} does not support --scope {scope}.", "Omit --scope.")
    server_command = [*_get_launch_command(), "mcp", *_build_server_options(call, inputs)]
    server = {"command": server_command[0], "args": server_command[1:]}
    config: Any = {"mcpServers": {"toil": server}}
    add_command = None
    if client == "claude-code":
        add_command = ["claude", "mcp", "add", "--scope", scope, "toil", "--", *server_command]
    elif client == "vscode":
        config = {"servers": {"toil": {"type": "stdio", **server}}}
        if scope == "user":
            add_command = ["code", "--add-mcp", dump_json({"name": "toil", **server})]
    elif client == "codex":
        config = _format_codex_table(server, call)
        # `codex mcp add` can neither forward environment variables nor write a project's file.
        if scope == "user" and not call.settings.env_vars:
            add_command = ["codex", "mcp", "add", "toil", "--", *server_command]
    join_arguments = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return {
        "client": client,
        "run": join_arguments(add_command) if add_command else None,
        "file": _CLIENT_CONFIG_FILES[client][scope].format(
            settings=_SETTINGS_DIRECTORIES.get(sys.platform, "~/.config")
        ),
        "config": config,
    }


def _build_server_options(call: Call, inputs: Inputs) -> list[str]:
    options = []
    if "areas" in inputs:
        areas = [call.settings.areas.get_area(name.strip()) for name in inputs["areas"].split(",")]
        options += ["--areas", ",".join(area.name for area in areas)]
    if inputs.get("compact"):
        options.append("--compact")
    if call.settings.explicit_config_file:
        options += ["--config", str(call.settings.explicit_config_file)]
    if inputs.get("scope") == "project":
        options += ["--workspace", str(call.workspace.root)]
    return options


def _format_codex_table(server: dict[str, Any], call: Call) -> str:
    # Codex passes a server only the environment variables listed in `env_vars`.
    names = sorted(call.settings.env_vars)
    entries = server | ({"env_vars": names} if names else {})
    lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in entries.items())
    return "[mcp_servers.toil]\n" + "".join(lines)
