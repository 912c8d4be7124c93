"""Scope inputs, such as `repo`, from the workspace's git remotes."""

import re
from functools import cached_property
from urllib.parse import urlsplit

from toil.config.connection import Connection, get_port
from toil.config.git import Remote, Remotes


def get_remote_path(connection: Connection, remote: Remote) -> str | None:
    """Return the path of `remote` relative to the base URL of `connection`, if it is under it."""
    url = urlsplit(connection.base_url)
    if remote.host not in (url.hostname, f"ssh.{url.hostname}"):
        return None
    if remote.port is None:
        return remote.path
    prefix = f"{url.path}/".lstrip("/")
    is_under_base_url = remote.port == get_port(url) and remote.path.startswith(prefix)
    return remote.path.removeprefix(prefix) if is_under_base_url else None


class RemoteInputs:
    """Derives scope inputs from `remotes`.

    It uses `origin` if that is hosted on `connection`, else the only other repository that is.
    """

    def __init__(self, connection: Connection, remotes: Remotes) -> None:
        self._connection = connection
        self._remotes = remotes
        self._patterns = connection.service.remote or {"repo": "(.+)"}

    def can_supply(self, input_name: str) -> bool:
        """Return whether a remote could supply `input_name`."""
        return input_name in self._patterns and self._connection.has_base_url

    def find_value(self, input_name: str, *, is_origin_only: bool) -> tuple[str, str] | None:
        """Return the remote's name and the value of `input_name` in its path, or None.

        With `is_origin_only`, remotes other than `origin` are ignored.
        """
        if not self.can_supply(input_name) or len(self._names_by_path) != 1:
            return None
        [(path, remote_name)] = self._names_by_path.items()
        match = re.fullmatch(self._patterns[input_name], path)
        value = "/".join(filter(None, match.groups())) if match else ""
        is_allowed = remote_name == "origin" or not is_origin_only
        return (remote_name, value) if value and is_allowed else None

    def explain_absence(self) -> str:
        """Return a sentence on why no remote supplied a value, without any URL's credentials."""
        if not self._remotes.names:
            return self._remotes.error_message or "The git repository has no remote."
        base_url = self._connection.base_url
        if len(self._names_by_path) > 1:
            summary = ", ".join(f"{name} is {path}" for path, name in self._names_by_path.items())
            return f"Several git remotes are on {base_url}: {summary}."
        summary = ", ".join(
            f"{name} is {self._remotes.resolve_location(name) or 'a local path'}"
            for name in self._remotes.names
        )
        return f"No git remote is a repository on {base_url}: {summary}."

    @cached_property
    def _names_by_path(self) -> dict[str, str]:
        if path := self._find_path("origin"):
            return {path: "origin"}
        other_names = (name for name in self._remotes.names if name != "origin")
        return {path: name for name in other_names if (path := self._find_path(name))}

    def _find_path(self, remote_name: str) -> str | None:
        get_path = self._connection.area.hooks.remote_path or get_remote_path
        locations = self._remotes.iter_locations(remote_name)
        return next(filter(None, (get_path(self._connection, url) for url in locations)), None)
