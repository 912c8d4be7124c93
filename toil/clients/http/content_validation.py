"""Detects a login page or an error message that arrives with a 2xx status in place of a file."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import httpx

from toil.clients import error_mapping
from toil.clients.error_bodies import is_error_body
from toil.clients.http.responses import StreamingResponse
from toil.clients.response_validation import UnexpectedResponseError
from toil.config.connection import Connection
from toil.errors import ToilError

_MAX_ERROR_BODY_BYTES = 4096
_LOGIN_MARKERS = re.compile(
    r"type=[\"']?password|SAMLRequest|<title>[^<]{0,80}\b(log|sign)[ -]?(in|on)\b", re.IGNORECASE
)


class ContentValidator:
    """Checks a text or file response on `connection` against the documented `media_types`.

    `media_types` is empty if there are none. `request_target` is the requested path and query,
    before any redirect. `redact_text` masks secrets in a body before an error quotes it.
    """

    def __init__(
        self,
        connection: Connection,
        media_types: list[str],
        request_target: str,
        redact_text: Callable[[str], str],
    ) -> None:
        self._request_target = request_target
        self._redact_text = redact_text
        self._connection = connection
        self._media_types = media_types

    def validate_text(self, response: StreamingResponse, text_prefix: str) -> None:
        """Raise if `response`, which starts with `text_prefix`, is a login page or an error."""
        if self._is_unexpected_page(response) and text_prefix.lstrip().startswith("<"):
            # Without a documented type, a page may be the text that was requested.
            if self._media_types or _LOGIN_MARKERS.search(text_prefix):
                raise self._build_web_page_error(response, "text")
        elif _is_json(response) and not self._is_named_file(response, "json"):
            self._validate_json(text_prefix, "text")

    def validate_file(
        self, response: StreamingResponse, expected_size: int | None
    ) -> StreamingResponse:
        """Raise if `response` is a login page or an error, or does not have `expected_size` bytes.

        Returns `response`, or an equivalent one if its body had to be read.
        """
        headers = response.raw.headers
        length = headers.get("content-length", "")
        size = int(length) if length.isdecimal() and "content-encoding" not in headers else None
        if size is not None and expected_size is not None:
            self.validate_size(response, size, expected_size)
            return response
        if self._is_unexpected_page(response):
            raise self._build_web_page_error(response, "a file")
        is_small = size is not None and size <= _MAX_ERROR_BODY_BYTES
        if not is_small or not _is_json(response) or self._is_named_file(response, "json"):
            return response
        body = response.read_body()
        self._validate_json(self._redact_text(body.decode(errors="replace")), "a file")
        stream = httpx.ByteStream(body)
        buffered = httpx.Response(response.raw.status_code, headers=headers, stream=stream)
        return response._replace(raw=buffered)

    def validate_size(self, response: StreamingResponse, size: int, expected_size: int) -> None:
        """Raise unless `size`, the byte count of `response`, equals `expected_size`."""
        if size == expected_size:
            return
        if error_mapping.is_web_page(response.raw.headers):
            raise self._build_web_page_error(response, "a file")
        message = f"Expected a file of {expected_size:,} bytes, but the response has {size:,}."
        raise ToilError("HTTP", message, "Try again, in case the file was replaced meanwhile.")

    def _validate_json(self, text: str, expected: str) -> None:
        body: Any = text
        with suppress(ValueError, RecursionError):
            body = json.loads(text)
        if is_error_body(body):
            raise UnexpectedResponseError(expected, body)

    def _is_unexpected_page(self, response: StreamingResponse) -> bool:
        if not error_mapping.is_web_page(response.raw.headers) or self._is_named_file(
            response, "x?html?"
        ):
            return False
        return not any("html" in media_type for media_type in self._media_types)

    def _is_named_file(self, response: StreamingResponse, extension_pattern: str) -> bool:
        """Return whether `response` is an attachment, or the request named such a file."""
        is_attachment = "content-disposition" in response.raw.headers
        return is_attachment or bool(
            re.search(rf"(?i)\.{extension_pattern}\b", self._request_target)
        )

    def _build_web_page_error(self, response: StreamingResponse, expected: str) -> ToilError:
        url = error_mapping.strip_query(response.url)
        message = f"Expected {expected}, but {url} returned a web page, probably a login page."
        return error_mapping.build_auth_error(self._connection, message, response.raw.status_code)


def _is_json(response: StreamingResponse) -> bool:
    return "application/json" in response.raw.headers.get("content-type", "")
