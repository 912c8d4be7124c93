"""Sends one authorized request, following its redirects and retrying where that is safe."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, NoReturn, TypeVar
from urllib.parse import urlsplit

from toil._internal.call_state import WriteRecord
from toil.clients.auth import Credentials, redact_body
from toil.clients.base import BaseClient
from toil.clients.error_mapping import (
    build_auth_error,
    build_status_error,
    build_unknown_outcome_error,
    extract_error_text,
    is_login_url,
    is_web_page,
    parse_error_body,
    strip_query,
)
from toil.clients.http import redirects, retries
from toil.clients.http.exchange import RequestInterruptedError, open_exchange
from toil.clients.http.network import resolve_transport_config
from toil.clients.http.request_builder import ResponseKind, build_request
from toil.clients.http.responses import MAX_ERROR_BODY_BYTES, StreamingResponse
from toil.runtime import Request

T = TypeVar("T")

_GATEWAY_ERROR_STATUSES = (502, 503, 504)


class _RetryRequest(Exception):
    """Ends an attempt, so that its socket is released before `wait` runs."""

    def __init__(self, wait: Callable[[], None] = lambda: None) -> None:
        self.wait = wait


class RequestSender:
    """Sends `request` to `url` with `credentials`, and records each response in `client`.

    `response_kind` selects the `Accept` headers, and whether a redirect may leave the origin.
    """

    def __init__(
        self,
        client: BaseClient,
        request: Request[Any],
        url: str,
        response_kind: ResponseKind,
        credentials: Credentials,
    ) -> None:
        self._client = client
        self._connection = client.connection
        self._request = request
        self._url = url
        self._response_kind = response_kind
        self._credentials = credentials
        self._redirect_state = redirects.RedirectState(request.method, url)
        self._is_write = request.effect != "read"
        self._write_record: WriteRecord | None = None
        self._retry_budget = retries.RetryBudget(client.call_state)
        # The monotonic time before which a successful response asked for no further request.
        self.not_before = 0.0

    def send_with_retries(self, consume: Callable[[StreamingResponse], T]) -> T | None:
        """Return what `consume` returns for the response, or None if a redirect confirms a write.

        `consume` runs again if a read is retried. A write is retried only after a rate limit.
        """
        if self._is_write:
            request_label = f"{self._request.method} {urlsplit(self._url).path}"
            self._write_record = self._client.call_state.start_write(request_label)
        while True:
            try:
                return self._send_once(consume)
            except _RetryRequest as retry:
                retry.wait()
            except RequestInterruptedError as error:
                error.message = self._credentials.redact_text(error.message)
                if self._write_record and error.was_sent and not self._write_record.is_completed:
                    raise build_unknown_outcome_error(error) from None
                is_dropped = error.code == "NETWORK" and error.transient and error.was_sent
                if self._is_write or not is_dropped:
                    raise
                self._retry_budget.wait_with_backoff(error)

    def _send_once(self, consume: Callable[[StreamingResponse], T]) -> T | None:
        state, client, credentials = self._redirect_state, self._client, self._credentials
        config = resolve_transport_config(state.url, self._connection)
        # A redirect's query may contain a signature, which is equivalent to a credential.
        display_url = credentials.redact_text(
            strip_query(state.url) if state.redirect_count else state.url
        )
        with ExitStack() as stack:
            service = self._connection.service
            http_request = build_request(
                self._request, state, self._response_kind, service, credentials, stack
            )
            response = stack.enter_context(
                open_exchange(http_request, display_url, config, client.call_state, client.timeout)
            )
            client.response = response.raw
            status = response.raw.status_code
            if status in redirects.REDIRECT_STATUSES:
                self._follow_redirect(response)
                self._mark_write_completed()
                return None
            if status >= 300:
                self._handle_error_response(response)
            self._check_authenticated(response)
            self._mark_write_completed()
            if status == 200 and (delay := retries.parse_retry_after(response.raw.headers)):
                self.not_before = time.monotonic() + min(delay, retries.MAX_WAIT_SECONDS)
            return consume(response)

    def _follow_redirect(self, response: StreamingResponse) -> None:
        """Start an attempt at the new URL. Return only if the redirect confirms a write."""
        next_state = redirects.resolve_redirect(
            self._redirect_state,
            response.raw,
            self._connection,
            self._credentials,
            is_write=self._is_write,
            is_download=self._response_kind != "json",
        )
        if next_state:
            self._redirect_state = next_state
            raise _RetryRequest

    def _handle_error_response(self, response: StreamingResponse) -> NoReturn:
        """Raise the error for `response`, or `_RetryRequest` if another attempt is safe."""
        connection, headers = self._connection, response.raw.headers
        status = response.raw.status_code
        content = self._credentials.redactor.redact_json(response.read_prefix(MAX_ERROR_BODY_BYTES))
        body = redact_body(connection, self._request, parse_error_body(headers, content))
        error_text = extract_error_text(body)
        request_label = f"{self._redirect_state.method} {urlsplit(response.url).path}"
        error = build_status_error(connection, request_label, status, headers, error_text)
        error.response_body = body

        is_outcome_unknown = self._is_write and status >= 500 and status != 501
        delay = None
        if not is_outcome_unknown:
            delay = retries.get_announced_wait(response.raw, connection.service)
        if delay is None and (rule_error := self._client.inspector.map_error(self._request, error)):
            # A rule with a more specific code than HTTP states that the write was not applied.
            if is_outcome_unknown and rule_error.code == "HTTP":
                raise build_unknown_outcome_error(rule_error)
            raise rule_error
        if is_outcome_unknown:
            raise build_unknown_outcome_error(error)
        if delay or retries.is_rate_limit(response.raw, connection.service):
            seconds = delay or self._retry_budget.get_default_wait()
            raise _RetryRequest(lambda: self._retry_budget.wait_for_rate_limit(seconds, error_text))
        if retries.has_rate_limit_message(response.raw, error_text):
            raise retries.build_rate_limit_error(retries.MAX_WAIT_SECONDS, error_text)
        self._check_auth_failure_markers(response, error_text)
        if status in _GATEWAY_ERROR_STATUSES:
            raise _RetryRequest(lambda: self._retry_budget.wait_with_backoff(error))
        raise error

    def _check_auth_failure_markers(
        self, response: StreamingResponse, error_text: str = ""
    ) -> None:
        """Raise `AUTH` if a header of `response`, or `error_text`, matches `authFailure`."""
        headers = response.raw.headers
        for name, markers in self._connection.service.auth_failure.items():
            values = (
                [error_text] if name == "message" else headers.get_list(name, split_commas=True)
            )
            if matches := set(markers).intersection(values):
                message = f"The token was not accepted ({name}: {min(matches)})."
                raise build_auth_error(self._connection, message, response.raw.status_code)

    def _check_authenticated(self, response: StreamingResponse) -> None:
        """Raise `AUTH` if `response` is a login page, which gateways send with a 2xx status."""
        self._check_auth_failure_markers(response)
        status, headers = response.raw.status_code, response.raw.headers
        is_page = status in (200, 203) and is_web_page(headers)
        if not is_page or headers.get("content-length") == "0":
            return
        was_redirected = self._redirect_state.redirect_count > 0
        is_login_redirect = was_redirected and is_login_url(response.url, self._url)
        if self._response_kind == "json" or status == 203 or is_login_redirect:
            url = strip_query(response.url)
            message = f"The request ended at a web page, {url}, so it was not authenticated."
            error = build_auth_error(self._connection, message, status)
            is_outcome_unknown = self._is_write and status == 200 and not is_login_redirect
            raise build_unknown_outcome_error(error) if is_outcome_unknown else error

    def _mark_write_completed(self) -> None:
        if self._write_record:
            self._write_record.is_completed = True
