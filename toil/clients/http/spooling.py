"""Buffers a text response on disk, so that it can be sliced in constant memory.

The request completes, with its retries, before any of the text is used.
"""

from collections.abc import Iterator
from contextlib import ExitStack
from tempfile import SpooledTemporaryFile
from typing import IO

from toil.clients.http.responses import StreamingResponse, build_size_error

MAX_SPOOLED_BYTES = 2 << 30
_BLOCK_BYTES = 256 << 10


def spool_response(response: StreamingResponse) -> IO[bytes]:
    """Copy the text body of `response` to a temporary file, and return that file, rewound."""
    with ExitStack() as cleanup:
        spool = cleanup.enter_context(SpooledTemporaryFile(_BLOCK_BYTES))
        for chunk in response.stream_body(as_text=True):
            spool.write(chunk)
            if spool.tell() > MAX_SPOOLED_BYTES:
                raise build_size_error(MAX_SPOOLED_BYTES)
        cleanup.pop_all()
    spool.seek(0)
    return spool


def read_blocks(spool: IO[bytes]) -> Iterator[bytes]:
    """Yield blocks of complete lines, then close `spool`."""
    with spool:
        while block := spool.read(_BLOCK_BYTES) + spool.readline():
            yield block
