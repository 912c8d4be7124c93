"""A mock HTTP server on the loopback interface, which records its requests."""

import json
import re
import select
import threading
import weakref
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import TCPServer
from ssl import SSLContext
from typing import Any, ClassVar, Self
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Reply:
    """A mock response. A `body` of bytes is sent as is, an iterator is streamed, others as JSON."""

    body: Any = None
    status: int = 200
    headers: dict[str, Any] = field(default_factory=dict)


# Closes the connection without a response.
DROP = Reply(status=0)


@dataclass
class RecordedRequest:
    """A received request. `target` is its path and query, and `headers` has lower-case names."""

    method: str
    target: str
    headers: dict[str, str]
    body: bytes
    socket: Any = field(default=None, compare=False, repr=False)

    @property
    def path(self) -> str:
        """The path, without the query."""
        return urlsplit(self.target).path

    @property
    def query(self) -> dict[str, str]:
        """The last value of each query parameter."""
        return dict(parse_qsl(urlsplit(self.target).query, keep_blank_values=True))

    @property
    def json(self) -> Any:
        """The body, parsed as JSON."""
        return json.loads(self.body)

    def is_disconnected_within(self, seconds: float) -> bool:
        """Return whether the client closes its connection within `seconds`."""
        return bool(select.select([self.socket], [], [], seconds)[0])


def route_request(request: RecordedRequest, *tables: Mapping[str, Any], default: Any = None) -> Any:
    """Return the first response in `tables` whose key matches `request`, or else `default`.

    A key has the form `METHOD regex`, and the regex is searched for in the path.
    """
    for table in tables:
        for key, response in table.items():
            method, pattern = key.split(" ", 1)
            if method == request.method and re.search(pattern, request.path):
                return response(request) if callable(response) else response
    return default


class LoopbackServer(ThreadingHTTPServer):
    """Set `response` to a Reply, to JSON data, or to a function that maps a request to either.

    If the result is None, `build_fallback` builds the response. `tls_context` enables HTTPS.
    """

    daemon_threads = True
    request_queue_size = 128
    by_url: ClassVar["weakref.WeakValueDictionary[str, LoopbackServer]"] = (
        weakref.WeakValueDictionary()
    )

    def __init__(self, tls_context: SSLContext | None = None) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls_context:
            self.socket = tls_context.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls_context else 'http'}://127.0.0.1:{self.server_address[1]}"
        self.by_url[self.url] = self
        self.response: Any = None
        self.requests: list[RecordedRequest] = []

    def build_fallback(self, request: RecordedRequest) -> Any:
        """Return the response to a `request` for which `response` returns None."""
        return None

    def record_request(self, request: RecordedRequest) -> Reply:
        """Append `request` to `requests`, and return its response."""
        self.requests.append(request)
        response = self.response
        try:
            response = response(request) if callable(response) else response
            response = self.build_fallback(request) if response is None else response
        except Exception as error:
            response = Reply({"message": f"The mock server failed: {error!r}"}, 500)
        return response if isinstance(response, Reply) else Reply(response)

    def server_bind(self) -> None:
        """Skip HTTPServer's host name lookup, which can take 30 seconds on macOS."""
        TCPServer.server_bind(self)

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=[0.005], daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        self.shutdown()
        self.server_close()

    def queue_responses(self, *responses: Any) -> None:
        """Return `responses` in order, and repeat the last one for all further requests."""
        queue = list(responses)
        self.response = lambda request: queue.pop(0) if len(queue) > 1 else queue[0]

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Ignore the connection errors of any `request`, because tests disconnect on purpose."""


class _Handler(BaseHTTPRequestHandler):
    server: LoopbackServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def _handle_request(self) -> None:
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = RecordedRequest(
            self.command, self.requestline.split()[1], headers, body, self.connection
        )
        self._send_reply(self.server.record_request(request))

    def _send_reply(self, reply: Reply) -> None:
        if reply is DROP:
            self.close_connection = True
            return
        content = reply.body
        headers: dict[str, Any] = {}
        if isinstance(content, Iterator):
            self.close_connection = True
        else:
            if not isinstance(content, bytes):
                content = json.dumps(content).encode()
                headers["Content-Type"] = "application/json"
            is_bodiless = reply.status == 204 or self.command == "HEAD"
            headers["Content-Length"] = 0 if is_bodiless else len(content)
            content = [] if is_bodiless else [content]
        self.send_response(reply.status)
        for name, value in (headers | reply.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.writelines(content)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = do_HEAD = do_OPTIONS = _handle_request
    do_TRACE = do_CONNECT = _handle_request

    def log_message(self, format: str, *arguments: Any) -> None:
        pass
