"""Configures an MCP server for an overlay, and fetches its tools with toil's client."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from toil._internal.call_state import CallState
from toil.clients.mcp.client import LIST_TOOLS, McpClient
from toil.clients.write_policy import WritePolicy
from toil.config.settings import Settings
from toil.errors import ToilError
from toil.registry.model import DEFAULT_DEPLOYMENT, AreaInfo
from toil_generator.compiler.services import build_base_service
from toil_generator.connections import select_area_connection
from toil_generator.diagnostics import Diagnostics, GeneratorError
from toil_generator.documents.loader import is_url
from toil_generator.project import Project

# A stdio server may require a token to start, even though listing its tools does not use it.
_PLACEHOLDER_TOKEN = "only-listing-tools"
_ENV_VAR_PATTERN = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


def build_server_config(
    server: str,
    token_env_var: str | None,
    base_url_env_var: str | None,
    env_assignments: Sequence[str],
) -> dict[str, Any]:
    """Return the overlay keys for `server`, which is a URL or the command line that starts it.

    A command reads its token and base URL from the environment variables `token_env_var` and
    `base_url_env_var`. `env_assignments` contains additional `NAME=VALUE` pairs for it.
    """
    # These errors do not quote the invalid value, because it may contain a secret.
    for option, name in (
        ("--token-variable", token_env_var),
        ("--base-url-variable", base_url_env_var),
    ):
        if name and not _ENV_VAR_PATTERN.fullmatch(name):
            raise GeneratorError(
                f"{option} must be an environment variable's name alone, such as API_KEY."
            )
    env = {}
    for assignment in env_assignments:
        name, separator, value = assignment.partition("=")
        if not (separator and _ENV_VAR_PATTERN.fullmatch(name)):
            raise GeneratorError("--env must have the form NAME=VALUE.")
        env[name] = value
    options = {"tokenVariable": token_env_var, "baseUrlVariable": base_url_env_var, "env": env}
    if is_url(server):
        if any(options.values()):
            raise GeneratorError(
                "--token-variable, --base-url-variable and --env apply only if --mcp is a command. "
                "For a URL, the token is sent as a bearer token."
            )
        return {"mcp": {}, "baseUrl": server, "auth": ["bearer", "none"]}
    try:
        arguments = shlex.split(server.replace("\\", "\\\\") if os.name == "nt" else server)
    except ValueError as error:
        raise GeneratorError(f"--mcp is not a URL or a command line: {error}.") from None
    if not arguments:
        raise GeneratorError("--mcp is empty. Pass a URL or a command line.")
    return {
        "mcp": {
            "command": [_resolve_path_argument(argument) for argument in arguments],
            **{key: value for key, value in options.items() if value},
        },
        "auth": "bearer" if token_env_var else "none",
    }


def fetch_tools(
    project: Project,
    area_name: str,
    server_config: Mapping[str, Any],
    token: str | None = None,
    connection_name: str | None = None,
) -> tuple[Any, bool]:
    """Return the result of `tools/list`, and whether the request had a token.

    `server_config` contains the overlay keys of the area `area_name` in `project`. `token`
    defaults to the token of `connection_name`, or of that area's default connection.
    """
    service = build_base_service(server_config, Diagnostics(""))._replace(token_optional=True)
    settings = Settings()
    info = AreaInfo(area_name, "", {DEFAULT_DEPLOYMENT: service}, [])
    connection = select_area_connection(project, info, settings, connection_name)
    token = (
        token
        or connection.get_string("token")
        or (_PLACEHOLDER_TOKEN if service.is_stdio_server else None)
    )
    connection = connection.replace_keys({**connection.keys, "token": token})
    client = McpClient(WritePolicy(connection, "read"), CallState(), settings.timeout)
    try:
        return client.json(LIST_TOOLS), token is not None
    except ToilError as error:
        fix = error.fix
        if error.code == "AUTH":
            fix = (
                f"Put a token in {connection.get_env_var_name('token')}, "
                "or pass --token-stdin to `toil-gen add`."
            )
        elif error.code == "NETWORK" and service.is_stdio_server:
            fix = (
                "If the server needs an environment variable, specify it with --token-variable "
                "or --env, or under `mcp` in the overlay."
            )
        raise GeneratorError(f"{error.message}\n{fix}") from None


def _resolve_path_argument(argument: str) -> str:
    """Make `argument` absolute if it is an existing path; the server runs in another directory."""
    is_path = re.search(r"[./\\]", argument) and os.access(argument, os.F_OK)
    return str(Path(argument).absolute()) if is_path else argument
