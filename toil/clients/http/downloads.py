"""Streams a file from a service to disk."""

import re
from collections.abc import Callable, Iterable, Iterator
from email.message import Message
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from toil._internal import files
from toil.clients.http.responses import StreamingResponse, is_binary
from toil.clients.redaction import REDACTION_MASK, Redactor
from toil.errors import ToilError

_WINDOWS_DEVICE = r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)"
_MAX_FILE_NAME_BYTES = 200


def sanitize_file_name(name: str) -> str:
    """Convert `name`, from a server, to a file name that is valid everywhere and not hidden."""
    name = re.split(r"[/\\]", name)[-1]
    name = "".join(char if char.isprintable() and char not in '<>:"|?*' else "_" for char in name)
    name = name.encode()[-_MAX_FILE_NAME_BYTES:].decode(errors="ignore").lstrip(". -").rstrip(". ")
    return f"_{name}" if re.match(_WINDOWS_DEVICE, name) else name or "download"


class HttpDownload(NamedTuple):
    """A file that is requested when it is saved or read.

    `fetch` sends the request, and passes the successful response to its argument. `validate_size`
    checks the number of bytes received. `get_redactor` returns the redactor for the content, and
    `warn` reports a redaction. `name` overrides the server's file name.
    """

    fetch: Callable[[Callable[[StreamingResponse], Any]], Any]
    validate_size: Callable[[StreamingResponse, int], None]
    get_redactor: Callable[[], Redactor]
    warn: Callable[[str, str], None]
    name: str | None = None

    def named(self, name: str) -> "HttpDownload":
        """Return the same download with the file name `name`."""
        return self._replace(name=name)

    def save(self, target: Path) -> Path:
        """Save the file as `target`, or in `target` if that is a directory. Return its path."""
        return (
            self.save_into(target)
            if target.is_dir()
            else self._save_file(lambda response: [target])
        )

    def save_into(self, directory: Path) -> Path:
        """Save the file in `directory`, which is created only if the download starts."""
        return self._save_file(lambda response: self._iterate_candidate_paths(directory, response))

    def read(self) -> bytes:
        """Return the file's content."""

        def read_content(response: StreamingResponse) -> bytes:
            return b"".join(self._redact_content(response, [response.read_body()]))

        return self.fetch(read_content) or b""

    def _save_file(self, get_paths: Callable[[StreamingResponse], Iterable[Path]]) -> Path:
        def write_file(response: StreamingResponse) -> Path:
            return files.write_chunks(
                get_paths(response), self._redact_content(response, response.stream_body())
            )

        saved_path: Path = self.fetch(write_file)
        return saved_path

    def _measure_content(
        self, response: StreamingResponse, chunks: Iterable[bytes]
    ) -> Iterator[bytes]:
        """Validate the size at the end, since a chunked or compressed body declares none."""
        size = 0
        for chunk in chunks:
            size += len(chunk)
            yield chunk
        self.validate_size(response, size)

    def _redact_content(
        self, response: StreamingResponse, chunks: Iterable[bytes]
    ) -> Iterator[bytes]:
        """Mask a secret in a text file. Reject a binary file, which a mask would corrupt."""
        is_binary_file = has_secret = False
        for chunk, is_masked in self.get_redactor().redact_file(
            self._measure_content(response, chunks)
        ):
            is_binary_file = is_binary_file or is_binary(chunk)
            has_secret = has_secret or is_masked
            if has_secret and is_binary_file:
                raise ToilError(
                    "UNSUPPORTED",
                    "The binary file contains this connection's credential, so it was not saved.",
                    "Revoke the exposed credential, log in with a new one, and download it again.",
                )
            yield chunk
        if has_secret:
            message = (
                f"The file contained this connection's credential, replaced by {REDACTION_MASK}."
            )
            self.warn("REDACTED", message)

    def _iterate_candidate_paths(
        self, directory: Path, response: StreamingResponse
    ) -> Iterable[Path]:
        """Return `name.ext`, `name-1.ext` and so on in `directory`, so that no file is replaced."""
        headers = Message()
        headers["content-disposition"] = response.raw.headers.get("content-disposition", "")
        try:
            header_name = headers.get_filename()
        except (TypeError, ValueError):  # a malformed header
            header_name = None
        name = self.name or header_name or unquote(urlsplit(response.url).path)
        path = directory / sanitize_file_name(self.get_redactor().redact_text(name))
        return (path.with_stem(f"{path.stem}-{number}") if number else path for number in count())
