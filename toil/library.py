"""The Python interface: `toil.run` and `toil.connect`."""

import warnings
from collections import deque
from typing import Any

from toil._internal.call_state import CallState
from toil._internal.files import get_working_directory
from toil.clients.factory import create_client
from toil.config.connection_loader import select_connection
from toil.config.settings import Settings
from toil.core.context import CallContext, resolve_workspace
from toil.core.runner import run_command
from toil.errors import ToilError
from toil.registry.area import GeneratedArea
from toil.results.envelope import Envelope, build_error_envelope
from toil.runtime import Client


def run(command: str, /, **inputs: Any) -> Envelope:
    """Run `command` with `inputs`, named as in its MCP tool, and return the envelope."""
    settings = Settings()
    try:
        workspace = resolve_workspace(None, settings) or get_working_directory()
    except ToilError as error:
        return build_error_envelope(error)
    envelope = run_command(command, inputs, CallContext("python", settings, workspace))
    if envelope["error"] and envelope["error"]["code"] == "CANCELLED":
        # Only Ctrl-C cancels here, and it should stop the program, not one call of a loop.
        raise KeyboardInterrupt(envelope["error"]["message"])
    return envelope


def connect(area: str, connection: str | None = None, *, allow_write: bool = False) -> Client:
    """Return a client for the typed functions of `area`, which raise `ToilError` on failure.

    `connection` defaults to the area's default connection. A write requires `allow_write` here
    and `writes` on the connection.
    """
    from toil.clients.write_policy import WritePolicy

    settings = Settings()
    loaded_area = settings.areas.get_area(area)
    if isinstance(loaded_area, GeneratedArea):
        loaded_area.import_package()
    write_policy = WritePolicy(
        select_connection(loaded_area, settings.get_connections(loaded_area), connection),
        "delete",
        allow_write,
        allow_write_label="allow_write=True",
    )
    # A client may live as long as its program, so its request history must not grow.
    state = CallState()
    state.requests, state.writes = deque(maxlen=0), deque(maxlen=1)
    state.on_warning = lambda code, message: warnings.warn(f"{code}: {message}", stacklevel=1)
    client = create_client(write_policy, state, settings.timeout)
    client.is_long_lived = True
    return client
