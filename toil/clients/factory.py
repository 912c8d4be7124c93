"""Creates the client for a connection, and imports only the transport that it uses."""

from typing import TYPE_CHECKING

from toil._internal.call_state import CallState

if TYPE_CHECKING:
    from toil.clients.base import BaseClient
    from toil.clients.write_policy import WritePolicy


def create_client(
    write_policy: "WritePolicy", call_state: CallState, timeout: float, *, preload_tls: bool = False
) -> "BaseClient":
    """Return a client for the connection of `write_policy` that records into `call_state`.

    `timeout` is in seconds. `preload_tls` reads the trust store on another thread while httpx is
    imported, which shortens the first call of a process.
    """
    if write_policy.connection.service.mcp:
        from toil.clients.mcp.client import McpClient

        return McpClient(write_policy, call_state, timeout)
    if preload_tls:
        from toil.clients.http.tls import preload_trust_store

        preload_trust_store(write_policy.connection)
    from toil.clients.http.client import HttpClient

    return HttpClient(write_policy, call_state, timeout)
