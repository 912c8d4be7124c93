"""A pool of keep-alive connections, each used by one request at a time so it can be aborted."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import httpx

from toil.clients.http.network import TransportConfig, create_tls_context
from toil.errors import ToilError

_MAX_IDLE_TRANSPORTS = 16


class AbortableTransport:
    """An httpx transport for `config` with a single socket.

    httpx cannot stop a request in flight, but shutting down its socket does. `has_sent` is whether
    the latest request may have reached the server.
    """

    def __init__(self, config: TransportConfig) -> None:
        context = create_tls_context(config)
        try:
            is_tls_proxy = (config.proxy or "").startswith("https:")
            proxy = config.proxy and httpx.Proxy(
                config.proxy, ssl_context=context if is_tls_proxy else None
            )
            self.http_transport = httpx.HTTPTransport(
                verify=context, proxy=proxy or None, limits=httpx.Limits(keepalive_expiry=30)
            )
        except (ValueError, ImportError, httpx.InvalidURL):
            message = "The proxy is not an http or https URL."
            raise ToilError("CONFIG_INVALID", message, "Set `proxy` on the connection.") from None
        self.is_aborted = False
        self.has_sent = False
        self._socket: socket.socket | None = None

    def send_request(self, request: httpx.Request, timeout: float) -> httpx.Response:
        """Send `request`, and return the unread response. `timeout` limits each socket call."""
        self.has_sent = False
        request.extensions = {
            "timeout": httpx.Timeout(timeout).as_dict(),
            "trace": self._handle_trace_event,
        }
        return self.http_transport.handle_request(request)

    def abort(self) -> None:
        """Stop the request in flight. This may be called from any thread."""
        self.is_aborted = True
        if self._socket:
            with suppress(OSError):
                # SSLSocket.shutdown would discard TLS state that the reading thread still uses.
                socket.socket.shutdown(self._socket, socket.SHUT_RDWR)

    def _handle_trace_event(self, event: str, info: dict[str, Any]) -> None:
        """Track the current socket and `has_sent` through httpcore's trace extension."""
        if event.endswith("start_tls.started") and (tcp_socket := self._socket):
            # TLS detaches the socket, so only a duplicate can abort the handshake.
            self._socket = socket.fromfd(tcp_socket.fileno(), tcp_socket.family, tcp_socket.type)
        elif event.endswith(("start_tls.complete", "start_tls.failed")) and self._socket:
            self._socket.close()
        if event.endswith(("connect_tcp.complete", "start_tls.complete")):
            self._socket = info["return_value"].get_extra_info("socket")
            if self.is_aborted:
                self.abort()
        elif event.endswith("send_request_headers.started"):
            if self.is_aborted:
                raise httpx.WriteError("aborted before sending")
            self.has_sent = info["request"].method != b"CONNECT"


_lock = threading.Lock()
_idle_transports: list[tuple[TransportConfig, AbortableTransport]] = []


@contextmanager
def acquire_transport(config: TransportConfig) -> Iterator[AbortableTransport]:
    """Yield an idle or new transport for `config`, and return it to the pool afterwards."""
    with _lock:
        indexes = [index for index, entry in enumerate(_idle_transports) if entry[0] == config]
        idle_transport = _idle_transports.pop(indexes[-1])[1] if indexes else None
    transport = idle_transport or AbortableTransport(config)
    try:
        yield transport
    finally:
        if transport.is_aborted:
            transport.http_transport.close()
        else:
            with _lock:
                _idle_transports.append((config, transport))
                if len(_idle_transports) > _MAX_IDLE_TRANSPORTS:
                    _idle_transports.pop(0)[1].http_transport.close()
