"""Decodes a response's `Content-Encoding` in constant memory.

httpx decompresses a whole chunk at once, accepts a truncated stream, and passes an unknown
encoding through as if it were the content.
"""

import re
import zlib
from collections.abc import Iterator

import httpx

from toil.errors import ToilError

MAX_ENCODING_COUNT = 5
_CHUNK_BYTES = 64 << 10
# These describe no compression. Object stores return whatever the uploader set, even a charset.
_IDENTITY_LABEL = re.compile(
    r"|identity|none|binary|[78]bit|(aws-)?chunked|(us-)?ascii|(utf|iso|latin|windows)[\d-]+"
)


def parse_encodings(header: str) -> list[str]:
    """Return the compressions that `header` names, in the order in which they were applied."""
    labels = (label.strip().removeprefix("x-") for label in header.lower().split(","))
    encodings = [label for label in labels if not _IDENTITY_LABEL.fullmatch(label)]
    if len(encodings) > MAX_ENCODING_COUNT or not {"gzip", "deflate"}.issuperset(encodings):
        raise ToilError(
            "HTTP",
            f"The response has the Content-Encoding {header[:100]!r}, which toil did not request.",
            f"Have the server or gateway send gzip or deflate, at most {MAX_ENCODING_COUNT} times.",
        )
    return encodings


def decompress_chunks(chunks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
    """Decompress `chunks` from `encoding`, and yield at most 64 KiB at a time.

    Input that decodes to nothing yields an empty chunk, so that the caller can check for an abort.
    """
    decompressor = None
    try:
        for chunk in chunks:
            while chunk:
                if decompressor is None or decompressor.eof:
                    decompressor = zlib.decompressobj(_get_window_bits(encoding, chunk[0]))
                yield (output := decompressor.decompress(chunk, _CHUNK_BYTES))
                while len(output) == _CHUNK_BYTES and not decompressor.eof:
                    remainder = decompressor.unconsumed_tail
                    yield (output := decompressor.decompress(remainder, _CHUNK_BYTES))
                chunk = decompressor.unused_data
    except zlib.error:
        raise httpx.DecodingError(f"its response is not valid {encoding} data") from None
    if decompressor and not decompressor.eof:
        raise httpx.ReadError("its response was truncated")


def _get_window_bits(encoding: str, first_byte: int) -> int:
    if encoding == "gzip":
        return zlib.MAX_WBITS | 16
    # Servers send `deflate` both with and without the zlib header, whose low four bits are 8.
    return zlib.MAX_WBITS if first_byte & 0x0F == 8 else -zlib.MAX_WBITS
