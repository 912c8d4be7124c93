"""Loads a JSON or YAML document, which may be gzipped, from a file or a URL."""

import gzip
import io
import json
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from toil._internal.files import decode_document
from toil.errors import ToilError
from toil_generator.diagnostics import GeneratorError
from toil_generator.documents.yaml_parser import MAX_DOCUMENT_BYTES, parse_yaml

_GZIP_MAGIC = b"\x1f\x8b"
_TIMEOUT_SECONDS = 60
_DOWNLOAD_HINT = "Save the document to a file, and pass the file instead."
_AUTHENTICATION_HINT = (
    "To authenticate, pass --connection, or for a new area set TOIL_<AREA>_BASE_URL and "
    "TOIL_<AREA>_TOKEN. Alternatively, save the document to a file, and pass the file."
)

# Returns the content at a URL.
DownloadFunction = Callable[[str], bytes]


def is_url(source: str) -> bool:
    """Return whether `source` is an HTTP or HTTPS URL, rather than a file path."""
    return source.lower().startswith(("http://", "https://"))


def read_document(source: str, download: DownloadFunction | None = None) -> Any:
    """Parse the JSON or YAML document at `source`. The parameters are those of `read_text`."""
    text = read_text(source, download)
    if not text.strip():
        raise GeneratorError(f"{source}: Is empty.")
    if not text.lstrip().startswith(("{", "/")):
        return parse_yaml(text, source)
    try:
        return json.loads(text, strict=False, parse_constant=str)
    except RecursionError:
        raise GeneratorError(f"{source}: Nested too deeply to be an API document.") from None
    except json.JSONDecodeError as error:
        if ".json" not in source.lower():
            return parse_yaml(text, source)  # Flow-style YAML also starts with a brace.
        raise GeneratorError(
            f"{source}:{error.lineno}: Not valid JSON: {_describe_json_error(error)}."
        ) from None


def read_text(source: str, download: DownloadFunction | None = None) -> str:
    """Return the decompressed UTF-8 text at `source`, which is a file path or a URL.

    A URL is read with `download`, or by default without credentials.
    """
    try:
        content = (download or download_document)(source) if is_url(source) else _read_file(source)
        if content.startswith(_GZIP_MAGIC):
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_DOCUMENT_BYTES + 1)
        if len(content) > MAX_DOCUMENT_BYTES:
            raise _build_size_error(source)
        return decode_document(content)
    except UnicodeDecodeError:
        raise GeneratorError(f"{source}: Not UTF-8 text. Save it as UTF-8.") from None
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise GeneratorError(f"{source}: Cannot be read: {reason}.") from None


def _describe_json_error(error: json.JSONDecodeError) -> str:
    """Identify a comment or a trailing comma, which editors allow and `error` does not mention."""
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos : error.pos + 2]
    if after in ("//", "/*"):
        return "Remove the comment"
    if before.endswith(",") and after[:1] in ("}", "]"):
        return f"Remove the comma before the {after[0]}"
    return error.msg


def _read_file(source: str) -> bytes:
    with Path(source).open("rb") as file:
        return file.read(MAX_DOCUMENT_BYTES + 1)


def reject_url_password(url: str) -> None:
    """Raise `GeneratorError` if `url` contains a user or a password."""
    if "@" in url.split("/")[2]:
        raise GeneratorError(
            "A document's URL is stored in the overlay, so it cannot contain a password. "
            f"{_AUTHENTICATION_HINT}"
        )


def download_document(url: str) -> bytes:
    """Return the content at `url`, which is requested without credentials."""
    import ssl

    import httpx
    import truststore

    from toil.clients.http.content_encoding import decompress_chunks, parse_encodings

    reject_url_password(url)
    try:
        with httpx.stream(
            "GET",
            url,
            headers={"Accept-Encoding": "gzip"},
            follow_redirects=True,
            timeout=_TIMEOUT_SECONDS,
            verify=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
        ) as response:
            if not response.is_success:
                status = response.status_code
                hint = _AUTHENTICATION_HINT if status in (401, 403) else _DOWNLOAD_HINT
                raise GeneratorError(f"{url}: The server returned HTTP {status}. {hint}")
            chunks = _limit_size(response.iter_raw(), url)
            for encoding in reversed(parse_encodings(response.headers.get("content-encoding", ""))):
                chunks = _limit_size(decompress_chunks(chunks, encoding), url)
            return b"".join(chunks)
    except ToilError as error:
        raise GeneratorError(f"{url}: {error.message} {_DOWNLOAD_HINT}") from None
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise GeneratorError(
            f"{url}: Cannot be fetched: {str(error).rstrip('.')}. {_DOWNLOAD_HINT}"
        ) from None


def _limit_size(chunks: Iterator[bytes], source: str) -> Iterator[bytes]:
    byte_count = 0
    for chunk in chunks:
        byte_count += len(chunk)
        if byte_count > MAX_DOCUMENT_BYTES:
            raise _build_size_error(source)
        yield chunk


def _build_size_error(source: str) -> GeneratorError:
    return GeneratorError(f"{source}: Larger than 128 MiB, the maximum size of a document.")
