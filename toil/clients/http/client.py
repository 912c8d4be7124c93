"""The client for a service with an HTTP API."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import parse_qsl, urljoin, urlsplit

import httpx

from toil._internal.call_state import CallState, Progress
from toil._internal.text_stream import TextStream
from toil.clients import parameters
from toil.clients.auth import Credentials, build_credentials, redact_body
from toil.clients.base import BaseClient
from toil.clients.http.bodies import describe_body
from toil.clients.http.request_builder import ResponseKind
from toil.clients.http.responses import StreamingResponse
from toil.clients.http.sender import RequestSender
from toil.clients.response_inspector import NotReadyError
from toil.clients.write_policy import WritePolicy
from toil.config.credential_store import get_token
from toil.errors import InvalidInputError, ToilError
from toil.runtime import Request

if TYPE_CHECKING:
    from toil.clients.http.content_validation import ContentValidator
    from toil.clients.http.downloads import HttpDownload

T = TypeVar("T")

_MAX_VALIDATED_TEXT_CHARS = 64 << 10

# NaN and Infinity are not valid JSON, so they are decoded as null.
_parse_json = json.JSONDecoder(parse_constant=lambda _: None).decode


class HttpClient(BaseClient):
    """Sends requests over HTTP. The parameters are those of `BaseClient`."""

    def __init__(self, write_policy: WritePolicy, call_state: CallState, timeout: float) -> None:
        super().__init__(write_policy, call_state, timeout)
        # The monotonic time before which the server has asked for no further request.
        self._not_before = 0.0
        self._rewrite_request: Callable[[Request[Any]], Request[Any]] | None = None

    def text(self, request: Request[str]) -> str:
        """Send `request`, and return its response body as text."""

        def read_text(response: StreamingResponse) -> str:
            text = self._decode_text(self._redact_text(response.read_body(as_text=True)), response)
            self._validate_text(request, response, text)
            return text

        return str(
            self._process_body(request, self._send_request(request, "text", read_text) or "")
        )

    def stream_text(self, request: Request[str]) -> str | TextStream:
        """Like `text`, in constant memory unless `request` is a write or a hook redacts it."""
        area = self.connection.area
        skips_redaction = area.hooks.skips_redaction
        is_redacted = area.hooks.redact and not (skips_redaction and skips_redaction(request))
        if request.effect != "read" or is_redacted:
            return self.text(request)
        from toil.clients.http.spooling import read_blocks, spool_response

        def decode_blocks(response: StreamingResponse) -> Iterator[str]:
            blocks = read_blocks(spool_response(response))
            texts = (self._decode_text(self._redact_text(block), response) for block in blocks)
            first_text = next(texts, "")
            self._validate_text(request, response, first_text)
            return chain([first_text], texts)

        texts = self._send_request(request, "text", decode_blocks) or iter([""])
        return TextStream(chain([self._process_body(request, next(texts))], texts))

    def download(self, request: Request[bytes]) -> "HttpDownload":
        """Return the file that `request` responds with. It is requested when saved or read."""
        return self._create_download(request, "", None)

    def download_link(self, link: str, expected_size: int | None = None) -> "HttpDownload":
        """Like `download`, for a `link` from a response to a file of `expected_size` bytes.

        The request goes to the connection's origin, whatever the host of `link`.
        """
        return self._create_download(*self._resolve_link(link), expected_size)

    def fetch_task(self, link: str) -> Any:
        """Return a task's status from the connection's origin, whatever the host of `link`."""
        request, base_url = self._resolve_link(link)
        body = self._send_request(request, "json", self._decode_json, base_url)
        return redact_body(self.connection, request, body)

    def _fetch_body(self, request: Request[Any]) -> Any:
        return self._send_request(request, "json", self._decode_json)

    def _resolve_path(self, request: Request[Any]) -> str:
        return parameters.render_path(request)

    def _describe_request(self, request: Request[Any]) -> dict[str, Any]:
        return {
            "method": request.method,
            "url": self._build_url(request, ""),
            "body": describe_body(request.body),
        }

    def _build_url(self, request: Request[Any], base_url: str) -> str:
        """Return the URL of `request` under `base_url`, by default its operation's server."""
        values = {name: value for name, value in request.query.items() if value is not None}
        query = parameters.encode_form(
            self.connection.service.query | values, request.styles, "query"
        )
        path = parameters.render_path(request)
        server = self.connection.service.operation_servers.get(request.operation_key)
        if server and not base_url:
            from toil.clients.http.operation_servers import build_operation_url

            url = build_operation_url(self.connection, server, path)
        else:
            url = (base_url or self.connection.api_url) + path
        return parameters.append_query(url, query)

    def _resolve_link(self, link: str) -> tuple[Request[Any], str]:
        """Return a GET of the path and query of `link`, and the origin to send it to."""
        url = urlsplit(urljoin(self.connection.base_url + "/", link))
        parameters.reject_dot_segments(url.path)
        request: Request[Any] = Request("GET", url.path, "read", query=dict(parse_qsl(url.query)))
        return request, urljoin(self.connection.api_url, "/").rstrip("/")

    def _send_request(
        self,
        request: Request[Any],
        response_kind: ResponseKind,
        consume: Callable[[StreamingResponse], T],
        base_url: str = "",
    ) -> T | None:
        """Send `request`, and return what `consume` returns for its successful response.

        If the server rejects the request, the area's `select_fallback` hook may return a function
        that rewrites this request and all later ones, such as for an older API version.
        """

        def send_prepared(prepared_request: Request[Any]) -> T | None:
            url = self._build_url(prepared_request, base_url)
            return self._send_authenticated(prepared_request, url, response_kind, consume)

        if self._rewrite_request is None:
            try:
                return self._dispatch_request(request, send_prepared)
            except ToilError as error:
                select_fallback = self.connection.area.hooks.select_fallback
                # Only a 4xx status proves that a write was not applied.
                if select_fallback and 400 <= error.details.get("status", 0) < 500:
                    self._rewrite_request = select_fallback(error)
                if self._rewrite_request is None:
                    raise
        return self._dispatch_request(self._rewrite_request(request), send_prepared)

    def _send_authenticated(
        self,
        request: Request[Any],
        url: str,
        response_kind: ResponseKind,
        consume: Callable[[StreamingResponse], T],
    ) -> T | None:
        """Send `request` to `url`. After a 401, renew an exchanged token and send it once more."""

        def send_attempt(*, renew: bool) -> T | None:
            if renew or self._credentials is None:
                self._credentials = self._load_credentials(renew=renew)
            credentials = self._credentials.add_token_parameters(request, self.connection.service)
            sender = RequestSender(self, request, url, response_kind, credentials)
            try:
                return sender.send_with_retries(consume)
            except httpx.InvalidURL as error:
                message = f"The request URL is invalid: {error}"
                raise InvalidInputError(message, "Pass shorter values.") from None
            finally:
                self._not_before = sender.not_before

        if (delay := self._not_before - time.monotonic()) > 0:
            message = f"The service asked to slow down; waiting {delay:.0f}s."
            self.call_state.report_progress(Progress("waiting", message))
            self.call_state.cancellation.sleep(delay)
        try:
            return send_attempt(renew=False)
        except ToilError as error:
            has_token = self._credentials and self._credentials.headers
            can_renew = has_token and self.connection.area.hooks.authenticate
            if error.details.get("status") != 401 or not can_renew:
                raise
        return send_attempt(renew=True)

    def _load_credentials(self, *, renew: bool) -> Credentials:
        """Read the stored token, and exchange it if the area has an `authenticate` hook."""
        connection = self.connection
        token = stored_token = get_token(connection)
        if stored_token and (authenticate := connection.area.hooks.authenticate):
            anonymous = HttpClient(WritePolicy(connection, "read"), self.call_state, self.timeout)
            anonymous._credentials = build_credentials(connection, None, stored_token)
            token = authenticate(connection, stored_token, anonymous, renew)
        return build_credentials(connection, token, stored_token)

    def _create_download(
        self, request: Request[bytes], base_url: str, expected_size: int | None
    ) -> "HttpDownload":
        from toil.clients.http.downloads import HttpDownload

        def fetch_file(consume: Callable[[StreamingResponse], Any]) -> Any:
            def validate_and_consume(response: StreamingResponse) -> Any:
                if response.raw.status_code == 202 and request.effect == "read":
                    raise NotReadyError
                with self._open_validator(request) as validator:
                    response = validator.validate_file(response, expected_size)
                return consume(response)

            return self._send_request(request, "file", validate_and_consume, base_url)

        def validate_size(response: StreamingResponse, size: int) -> None:
            if expected_size is not None:
                with self._open_validator(request) as validator:
                    validator.validate_size(response, size, expected_size)

        return HttpDownload(fetch_file, validate_size, self._get_redactor, self.call_state.warn)

    @contextmanager
    def _open_validator(self, request: Request[Any]) -> Iterator["ContentValidator"]:
        """Yield a validator whose errors reject the response to `request`."""
        from toil.clients.http.content_validation import ContentValidator

        documented = self.inspector.get_documented_response(request)
        media_types = documented.media_types if documented else []
        request_target = f"{parameters.render_path(request)}?{list(request.query.values())}"
        try:
            yield ContentValidator(self.connection, media_types, request_target, self._redact_text)
        except ToilError as error:
            raise self.inspector.reject_response(request, error) from None

    def _validate_text(self, request: Request[str], response: StreamingResponse, text: str) -> None:
        if self.inspector.is_enabled:
            with self._open_validator(request) as validator:
                validator.validate_text(response, text[:_MAX_VALIDATED_TEXT_CHARS])

    def _decode_json(self, response: StreamingResponse) -> Any:
        """Return a body that is clearly not JSON as text, since many documents omit its type."""
        body = self._get_redactor().redact_json(response.read_body(as_text=True))
        if not body.strip():
            return "" if (response.raw.status_code, response.method) == (200, "GET") else None
        try:
            return _parse_json(body.decode("utf-8-sig", "replace"))
        except (ValueError, RecursionError):
            is_json = "json" in response.raw.headers.get("content-type", "")
            if not is_json and body.lstrip()[:1] not in b"{[":
                return self._decode_text(body, response)
        message = "The response is malformed or truncated JSON."
        raise ToilError("HTTP", message, "Try again.", transient=True)

    def _decode_text(self, body: bytes, response: StreamingResponse) -> str:
        text = body.decode(response.raw.encoding or "utf-8", "replace")
        if "\ufffd" in text and "\ufffd".encode() not in body:
            self.call_state.warn("NOT_TEXT", "Bytes that are not UTF-8 are shown as \ufffd.")
        return text
