"""Connects to an MCP server over Streamable HTTP."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

import httpx2
from mcp.client.streamable_http import streamable_http_client

from toil.clients import error_mapping
from toil.clients.auth import Credentials
from toil.clients.http.network import create_tls_context, resolve_transport_config
from toil.clients.http.request_builder import USER_AGENT
from toil.clients.http.responses import MAX_ERROR_BODY_BYTES, MAX_RESPONSE_BYTES, build_size_error
from toil.clients.mcp.tool_results import build_server_error
from toil.config.connection import Connection
from toil.config.headers import merge_headers
from toil.errors import ToilError


class _SizeLimitedStream(httpx2.AsyncByteStream):
    """Yields the decoded body of `response`, and calls `on_size_limit` if it is too large."""

    def __init__(self, response: httpx2.Response, on_size_limit: Callable[[], None]) -> None:
        self._response = response
        self._on_size_limit = on_size_limit

    async def __aiter__(self) -> AsyncIterator[bytes]:
        byte_count = 0
        async for chunk in self._response.aiter_bytes():
            byte_count += len(chunk)
            if byte_count > MAX_RESPONSE_BYTES:
                self._on_size_limit()
                raise httpx2.ReadError("the response is over the size limit")
            yield chunk

    async def aclose(self) -> None:
        await self._response.aclose()


class _SizeLimitedTransport(httpx2.AsyncHTTPTransport):
    """Limits the decoded size of each body, which the SDK would read without a limit."""

    def __init__(self, on_size_limit: Callable[[], None], **options: Any) -> None:
        super().__init__(**options)
        self._on_size_limit = on_size_limit

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        response = await super().handle_async_request(request)
        headers = response.headers.copy()
        headers.pop("content-encoding", None)
        stream = _SizeLimitedStream(response, self._on_size_limit)
        return httpx2.Response(
            response.status_code, headers=headers, stream=stream, extensions=response.extensions
        )


class HttpServer:
    """The MCP server at `url`, reached with `credentials` and the settings of `connection`.

    The SDK follows a redirect only within the origin, so the token is sent nowhere else.
    """

    def __init__(self, connection: Connection, url: str, credentials: Credentials) -> None:
        self._connection = connection
        self._url = url
        self._credentials = credentials
        self._transport_config = resolve_transport_config(url, connection)
        self._tls_context = create_tls_context(self._transport_config)
        # The SDK's exceptions omit these causes, so they are recorded for the sender.
        self.response_error: ToilError | None = None
        self.size_error: ToilError | None = None

    def _record_size_error(self) -> None:
        self.size_error = build_size_error(MAX_RESPONSE_BYTES)

    @asynccontextmanager
    async def open_streams(self) -> AsyncIterator[Any]:
        """Yield the read and write streams for the SDK's client."""
        proxy_url = self._transport_config.proxy
        is_tls_proxy = (proxy_url or "").startswith("https:")
        proxy_context = self._tls_context if is_tls_proxy else None
        headers = {"User-Agent": USER_AGENT, **self._connection.service.headers}
        http_client = httpx2.AsyncClient(
            headers=merge_headers(headers, self._credentials.get_headers(self._url)),
            transport=_SizeLimitedTransport(
                self._record_size_error,
                verify=self._tls_context,
                proxy=httpx2.Proxy(proxy_url, ssl_context=proxy_context) if proxy_url else None,
            ),
            trust_env=False,
            timeout=None,  # the session applies an inactivity timeout
            event_hooks={"response": [self._record_error_response]},
        )
        transport = streamable_http_client(
            self._url,
            http_client=http_client,
            max_sse_event_size=MAX_RESPONSE_BYTES,
            keep_open_on_network_error=True,
        )
        async with http_client, transport as streams:
            yield streams

    def build_connection_error(self, error: Exception) -> ToilError:
        """Return the error for a session that `error` ended before any response."""
        return error_mapping.build_network_error(error, self._transport_config.origin)

    async def _record_error_response(self, response: httpx2.Response) -> None:
        if response.request.method != "POST":
            return
        self.response_error = None
        status, headers = response.status_code, response.headers
        if status >= 400:
            content = self._credentials.redactor.redact_json(await response.aread())
            body = error_mapping.parse_error_body(headers, content[:MAX_ERROR_BODY_BYTES])
            self.response_error = build_server_error(
                self._connection, self._url, status, headers, error_mapping.extract_error_text(body)
            )
        elif status >= 300:
            location = self._credentials.redact_text(headers.get("location", "").partition("?")[0])
            self.response_error = ToilError(
                "HTTP",
                f"{self._url} redirects to {location}, where the token is not sent.",
                "If the server has moved there, change the baseUrl.",
            )
        elif status == 200 and error_mapping.is_web_page(headers):
            message = f"{self._url} returned a web page instead of an MCP response."
            self.response_error = error_mapping.build_auth_error(self._connection, message, status)
