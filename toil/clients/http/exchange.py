"""One HTTP round trip, which a cancellation or a timeout can abort."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any

import httpx

from toil._internal.call_state import CallState, SentRequest
from toil._internal.timers import Timer
from toil.clients.error_mapping import build_network_error
from toil.clients.http.network import TransportConfig
from toil.clients.http.responses import StreamingResponse
from toil.clients.http.transports import acquire_transport
from toil.errors import CancellationError, ToilError


class RequestInterruptedError(ToilError):
    """Wraps the `error` of a request that received no complete response.

    `was_sent` is whether the request may have reached the server.
    """

    def __init__(self, error: ToilError, *, was_sent: bool) -> None:
        super().__init__(error.code, error.message, error.fix, transient=error.transient)
        self.was_sent = was_sent


class _UploadStream(httpx.SyncByteStream):
    """Calls `extend_deadline` after each chunk of `stream`, so a long upload does not time out."""

    def __init__(self, stream: Any, extend_deadline: Callable[[], None]) -> None:
        self._stream = stream
        self._extend_deadline = extend_deadline

    def __iter__(self) -> Iterator[bytes]:
        for chunk in self._stream:
            yield chunk
            self._extend_deadline()


@contextmanager
def open_exchange(
    request: httpx.Request,
    display_url: str,
    config: TransportConfig,
    call_state: CallState,
    timeout: float,
) -> Iterator[StreamingResponse]:
    """Send `request` on a transport for `config`, and yield the response with its body unread.

    The request is recorded in `call_state` under `display_url`, which must contain no secret.
    Raises `RequestInterruptedError` on a network error, on cancellation or after `timeout` seconds.
    """
    start_time = time.monotonic()
    record = SentRequest(request.method, display_url)
    with (
        acquire_transport(config) as transport,
        call_state.cancellation.register_callback(transport.abort),
        Timer(timeout, transport.abort) as deadline,
    ):
        request.stream = _UploadStream(request.stream, deadline.restart)
        call_state.requests.append(record)
        try:
            with closing(transport.send_request(request, timeout)) as response:
                record.status = response.status_code
                yield StreamingResponse(
                    response, request.method, display_url, transport, deadline.restart
                )
        except KeyboardInterrupt:
            call_state.cancellation.cancel()
            raise RequestInterruptedError(
                CancellationError(), was_sent=transport.has_sent
            ) from None
        except httpx.RequestError as error:
            if call_state.cancellation.is_set:
                cause: ToilError = CancellationError()
            elif transport.is_aborted or isinstance(error, httpx.TimeoutException):
                cause = ToilError(
                    "TIMEOUT",
                    f"{config.origin} did not respond within {timeout:g}s.",
                    "Try again, or increase TOIL_TIMEOUT.",
                    transient=True,
                )
            else:
                cause = build_network_error(error, config.origin)
            raise RequestInterruptedError(cause, was_sent=transport.has_sent) from None
        finally:
            record.duration_ms = round((time.monotonic() - start_time) * 1000)
