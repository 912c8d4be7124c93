"""Lets a typed function that returns text return it as a `TextStream`."""

from typing import TYPE_CHECKING, Any, cast

from toil.runtime import Client

if TYPE_CHECKING:
    from toil.clients.base import BaseClient


class _StreamingClient:
    def __init__(self, client: "BaseClient") -> None:
        self._client = client
        self.text = client.stream_text

    def __getattr__(self, name: str) -> Any:
        return getattr(self._client, name)


def create_streaming_client(client: "BaseClient") -> Client:
    """Return a proxy for `client` whose `text` method is `client.stream_text`."""
    return cast(Client, _StreamingClient(client))
