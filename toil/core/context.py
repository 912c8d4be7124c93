"""What an interface (the CLI, the MCP server or the library) tells the runner about its caller."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from toil._internal.call_state import Cancellation, Progress
from toil._internal.files import expand_user_path
from toil._internal.naming import Interface
from toil.config.settings import Settings
from toil.errors import ToilError
from toil.registry.area import Area
from toil.registry.model import Command


class CallContext(NamedTuple):
    """The caller's environment and options.

    `get_access_error` returns the error for a command that this caller may not run, or None.
    `is_available` is stricter: the command must also be usable with a configured connection.
    """

    interface: Interface
    settings: Settings
    workspace: Path | None = None
    verbose: bool = False
    dry_run: bool = False
    read_stdin: Callable[[], bytes] | None = None
    get_access_error: Callable[[Area, Command], ToilError | None] = lambda area, command: None
    is_available: Callable[[Area, Command], bool] = lambda area, command: True
    cancellation: Cancellation | None = None
    on_progress: Callable[[Progress], None] | None = None


def resolve_workspace(argument: str | Path | None, settings: Settings) -> Path | None:
    """Return the directory in `argument`, else in TOIL_WORKSPACE of `settings`, else None."""
    name = settings.env_vars.get("TOIL_WORKSPACE") if argument is None else argument
    if name is None:
        return None
    directory = expand_user_path(name).resolve()
    if not name or not os.path.isdir(directory):  # noqa: PTH112 - Path raises for too long a name
        raise ToilError(
            "CONFIG_INVALID" if argument is None else "INVALID_INPUT",
            f"The workspace {name} is not a directory.",
            "Create it first.",
        )
    return directory
