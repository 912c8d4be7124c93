"""Separates a test run from the user's settings, credentials, files and network."""

import logging
import os
import sys
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import AbstractContextManager, chdir, contextmanager, suppress
from datetime import datetime, tzinfo
from pathlib import Path
from socket import socket
from typing import Any, Self
from unittest import mock

_CONFIG_DIRECTORY_VARIABLES = ("LOCALAPPDATA", "XDG_CONFIG_HOME")
_FIXED_UNIX_TIME = 1_800_000_000
_LOOKUP_EVENTS = ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr")


class ContactGuard:
    """An audit hook that blocks all servers but this process's own, and lists `blocked_targets`."""

    def __init__(self) -> None:
        self.is_active = True
        self.blocked_targets: list[str] = []
        self._bound_sockets: weakref.WeakSet[socket] = weakref.WeakSet()

    def check_event(self, event: str, details: tuple[Any, ...]) -> None:
        """Raise `PermissionError` if the audit `event` with `details` is not allowed."""
        if not self.is_active:
            return
        if event == "socket.bind":
            self._bound_sockets.add(details[0])
        elif event in _LOOKUP_EVENTS and details[0] not in ("127.0.0.1", b"127.0.0.1"):
            self._block_target(f"the host {details[0]!r}")
        elif event in ("socket.connect", "socket.sendto") and not self._is_bound(details[1]):
            self._block_target(f"the address {details[1]!r}")
        elif event == "subprocess.Popen" and not _is_allowed_program(details[1]):
            self._block_target(f"the program {details[1]!r}")
        elif event == "os.system":
            self._block_target(f"the program {details[0]!r}")

    def _is_bound(self, address: Any) -> bool:
        for bound_socket in list(self._bound_sockets):
            with suppress(OSError):  # the socket is closed
                if bound_socket.getsockname() == address:
                    return True
        return False

    def _block_target(self, target: str) -> None:
        self.blocked_targets.append(target)
        raise PermissionError(f"toil-gen test allows only its recording server, not {target}.")


def _is_allowed_program(arguments: list[Any] | str) -> bool:
    """toil runs git to read remotes, and Python to match a slow regular expression."""
    # On Windows, the audit event has the command line as one string.
    if isinstance(arguments, str):
        return sys.executable in arguments or "git.exe" in arguments.lower()
    return arguments[0] == sys.executable or Path(os.fsdecode(arguments[0])).name == "git"


class _FixedDatetime(datetime):
    @classmethod
    def now(cls, tz: tzinfo | None = None) -> Self:
        return cls.fromtimestamp(_FIXED_UNIX_TIME, tz)


def freeze_clock() -> AbstractContextManager[object]:
    """Return a context in which `get_current_time` is constant, and so is `--since 2h`."""
    # Patching the function itself would miss the handlers that have already imported it.
    return mock.patch("toil.registry.expressions.datetime", _FixedDatetime)


def is_user_variable(name: str) -> bool:
    """Return whether the environment variable `name` can change toil's settings or requests."""
    return (
        name.startswith(("TOIL_", "GIT_"))
        or name.lower().endswith("_proxy")
        or name in _CONFIG_DIRECTORY_VARIABLES
    )


@contextmanager
def isolate_process(root: Path) -> Iterator[ContactGuard]:
    """Run the block in an empty home and working directory, with the user areas of `root` only."""
    guard = ContactGuard()
    # An audit hook cannot be removed, so the guard is deactivated afterwards.
    sys.addaudithook(guard.check_event)
    try:
        with (
            tempfile.TemporaryDirectory(prefix="toil-home-") as home_directory,
            tempfile.TemporaryDirectory(prefix="toil-workspace-") as workspace,
            mock.patch.dict(os.environ, _build_environment(home_directory), clear=True),
            # An installed package of the same area would otherwise be a name clash.
            mock.patch("toil.registry.packages.find_area_packages", dict),
            mock.patch("toil.config.settings.Settings._list_area_roots", return_value=[root]),
            # Advice about the flags of `toil mcp` does not apply to a test run.
            mock.patch.object(logging.getLogger("toil"), "disabled", True),
            chdir(workspace),
        ):
            yield guard
    finally:
        guard.is_active = False


def _build_environment(home_directory: str) -> dict[str, str]:
    variables = {name: value for name, value in os.environ.items() if not is_user_variable(name)}
    return variables | {
        "HOME": home_directory,
        "USERPROFILE": home_directory,
        "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
        "GIT_ALLOW_PROTOCOL": "none",
        # Overrides the proxy of the operating system's settings.
        "no_proxy": "*",
    }
