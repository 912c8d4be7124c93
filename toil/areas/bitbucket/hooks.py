"""Hooks and overlay functions for Bitbucket."""

from urllib.parse import unquote

from toil.extension import Connection, Remote, get_remote_path


def remote_path(connection: Connection, remote: Remote) -> str | None:
    """Return the path of `remote` on the server of `connection`, including its `altssh` host."""
    return get_remote_path(connection, remote._replace(host=remote.host.removeprefix("altssh.")))


FUNCTIONS = {"unquote": unquote}
