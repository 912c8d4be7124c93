"""Format the names of commands and inputs for each interface."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal

Interface = Literal["cli", "mcp", "python"]

# The built-in command groups. Each is an area, and no other area can use its name.
CORE_AREAS = (
    "version",
    "commands",
    "describe",
    "find",
    "wait",
    "connections",
    "dossiers",
    "skill",
    "setup",
    "doctor",
    "audit",
    "mcp",
    "help",
)

_name_style: ContextVar[tuple[Interface, Collection[str]]] = ContextVar(
    "name_style", default=("python", ())
)


def to_tool_name(command: str) -> str:
    """Return the MCP tool name of `command`, such as `jira_issue_get`."""
    return command.replace(" ", "_").replace("-", "_")


def to_flag_name(name: str) -> str:
    """Return the flag for the input `name`, such as `--base-url` for `baseUrl`."""
    return "--" + re.sub(r"(?<=.)([A-Z])", r"-\1", name).replace("_", "-").lower()


def to_env_var_part(name: str) -> str:
    """Return `name` as part of an environment variable, such as `BASE_URL` for `baseUrl`."""
    return re.sub(r"[^A-Z0-9]", "_", re.sub(r"(?<=[a-z0-9])([A-Z])", r"_\1", name).upper())


@contextmanager
def use_name_style(interface: Interface, positionals: Collection[str] = ()) -> Iterator[None]:
    """Make messages in this context format names for `interface`.

    `positionals` names the inputs that the CLI shows as `<name>`.
    """
    token = _name_style.set((interface, positionals))
    try:
        yield
    finally:
        _name_style.reset(token)


def format_input_name(name: str) -> str:
    """Return the input `name` as a user of the current interface writes it."""
    interface, positionals = _name_style.get()
    if interface != "cli":
        return name
    return f"<{name}>" if name in positionals else to_flag_name(name)


def format_command_name(command: str) -> str:
    """Return the name of `command` as a user of the current interface writes it."""
    interface, _ = _name_style.get()
    return {"cli": f"toil {command}", "mcp": to_tool_name(command), "python": command}[interface]
