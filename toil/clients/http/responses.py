"""Reads a response body, and rejects one that is truncated or over the size limit."""

import io
from collections.abc import Callable, Iterator
from typing import NamedTuple

import httpx

from toil.clients.http.content_encoding import decompress_chunks, parse_encodings
from toil.clients.http.transports import AbortableTransport
from toil.errors import ToilError

MAX_RESPONSE_BYTES = 256 << 20
MAX_ERROR_BODY_BYTES = 64 << 10
# The highest ratio that one layer of deflate can achieve.
MAX_COMPRESSION_RATIO = 1032
_PRINTABLE_BYTES = bytes([*range(7, 14), 27, *range(32, 256)])


class BinaryResponseError(ToilError):
    """A response is binary where text or JSON is expected."""

    def __init__(self) -> None:
        super().__init__(
            "UNSUPPORTED",
            "The response is a binary file, not text.",
            "Read its path with the area's `api read`, which saves it as a file.",
        )


def build_size_error(max_bytes: int) -> ToilError:
    """Return the error for a response that is larger than `max_bytes`."""
    message = f"The response is over the limit of {max_bytes >> 20:,} MiB."
    return ToilError("HTTP", message, "Request less, or download it as a file.")


def is_binary(prefix: bytes) -> bool:
    """Return whether content that starts with `prefix` is binary.

    Git treats any NUL as binary. A log may contain a stray NUL, so this also requires that over 1%
    of the bytes are unprintable.
    """
    sample = prefix[:8000]
    return b"\0" in sample and len(sample.translate(None, _PRINTABLE_BYTES)) * 100 > len(sample)


class StreamingResponse(NamedTuple):
    """The response `raw`, with its body still unread, to a request with `method` and `url`.

    `url` contains no secret. `transport` carries the body, and `extend_deadline` restarts the
    request's timeout.
    """

    raw: httpx.Response
    method: str
    url: str
    transport: AbortableTransport
    extend_deadline: Callable[[], None]

    def read_body(self, *, as_text: bool = False) -> bytes:
        """Return the complete decoded body. With `as_text`, reject a binary one."""
        declared_size = self.raw.headers.get("content-length", "")
        if not declared_size.isdecimal() or int(declared_size) <= MAX_RESPONSE_BYTES:
            body = self.read_prefix(MAX_RESPONSE_BYTES, as_text=as_text)
            if len(body) <= MAX_RESPONSE_BYTES:
                return body
        raise build_size_error(MAX_RESPONSE_BYTES)

    def read_prefix(self, size: int, *, as_text: bool = False) -> bytes:
        """Return the body through the first chunk past `size` bytes. `as_text` rejects binary."""
        body = io.BytesIO()
        for chunk in self._decode_body(as_text=as_text):
            body.write(chunk)
            if body.tell() > size:
                break
        return body.getvalue()

    def stream_body(self, *, as_text: bool = False) -> Iterator[bytes]:
        """Yield the decoded body. Each chunk restarts the timeout. `as_text` rejects binary."""
        # Some servers label a .gz file as gzip-encoded, which must not be saved decompressed.
        media_type, path = self.raw.headers.get("content-type", ""), self.url.partition("?")[0]
        is_archive = "gzip" in media_type or path.endswith((".gz", ".tgz", ".svgz"))
        for chunk in self._decode_body(as_text=as_text, is_archive=is_archive):
            self.extend_deadline()
            yield chunk

    def _decode_body(self, *, as_text: bool, is_archive: bool = False) -> Iterator[bytes]:
        encodings = parse_encodings(self.raw.headers.get("content-encoding", ""))
        if is_archive and encodings[:1] == ["gzip"]:
            del encodings[0]
        chunks = self.raw.iter_raw()
        for encoding in reversed(encodings):
            chunks = self._limit_expansion(decompress_chunks(chunks, encoding))
        for index, chunk in enumerate(filter(None, chunks)):
            if as_text and index == 0 and is_binary(chunk):
                raise BinaryResponseError
            yield chunk
        # A body with no declared length also ends without an error if its socket is aborted.
        self._raise_if_aborted()

    def _limit_expansion(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        """Limit one layer's output, which an inner layer may consume without yielding anything."""
        byte_count = 0
        for chunk in chunks:
            self._raise_if_aborted()
            byte_count += len(chunk)
            max_bytes = MAX_COMPRESSION_RATIO * self.raw.num_bytes_downloaded
            if byte_count > max(MAX_RESPONSE_BYTES, max_bytes):
                message = (
                    f"The response of {self.raw.num_bytes_downloaded} bytes decompresses to "
                    f"over the limit of {MAX_RESPONSE_BYTES >> 20} MiB."
                )
                raise ToilError("HTTP", message, "Check the server or gateway that compressed it.")
            yield chunk

    def _raise_if_aborted(self) -> None:
        if self.transport.is_aborted:
            raise httpx.ReadError("aborted while reading")
