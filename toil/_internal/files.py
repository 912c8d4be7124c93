"""Read users' text files, and write files atomically."""

import codecs
import json
import os
import re
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

from toil._internal import json_codec
from toil.errors import ErrorCode, InvalidInputError, ToilError

_ABANDONED_AFTER_SECONDS = 86_400
_MAX_REPLACE_ATTEMPTS = 100
_BYTE_ORDER_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


def get_toil_home() -> Path:
    """Return the path of `~/.toil`."""
    return Path.home() / ".toil"


def get_working_directory() -> Path:
    """Return the resolved working directory, or raise `NOT_CONFIGURED` if it was deleted."""
    try:
        return Path.cwd().resolve()
    except OSError:
        # Continuing would ignore its remote and dossier, and send a write to the default target.
        raise ToilError(
            "NOT_CONFIGURED",
            "The working directory no longer exists.",
            "Change to another directory.",
        ) from None


def expand_user_path(name: str | Path) -> Path:
    """Expand `~` in `name`. Unlike `Path.expanduser`, this accepts a name such as `~notes`."""
    return Path(os.path.expanduser(name))  # noqa: PTH111


def to_absolute_path(name: str) -> str:
    """Return `name` as a normalized absolute path, without resolving symlinks."""
    return os.path.abspath(expand_user_path(name))  # noqa: PTH100


def decode_document(content: bytes, errors: str = "strict") -> str:
    """Decode JSON or YAML `content` from UTF-8, UTF-16 or UTF-32, with the `errors` handler."""
    return content.decode(json.detect_encoding(content), errors)


def decode_text(
    content: bytes, name: str, code: ErrorCode = "INVALID_INPUT", *, is_json: bool = False
) -> str:
    """Decode `content` and normalize its line endings, or raise a `code` error that names `name`.

    UTF-16 needs a byte-order mark unless `is_json`, because only JSON must start with ASCII.
    """
    fix = "Save it as UTF-8."
    # Greek or Cyrillic UTF-16 has no NUL, but every second byte is a control character.
    is_binary = b"\0" in content or re.search(rb"(?:[\x01-\x06].){2}", content)
    if not is_json and is_binary and not content.startswith(_BYTE_ORDER_MARKS):
        raise ToilError(
            code,
            f"{name} contains NUL bytes or control characters: it is binary, or UTF-16 without "
            "a byte-order mark.",
            fix,
        )
    try:
        return decode_document(content).replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        raise ToilError(
            code, f"{name} is not {error.encoding.upper()} text at byte {error.start}.", fix
        ) from None


def read_text(path: Path, code: ErrorCode = "INVALID_INPUT", *, is_json: bool = False) -> str:
    """Return the text of the file at `path`. `code` and `is_json` are as for `decode_text`."""
    try:
        return decode_text(path.read_bytes(), str(path), code, is_json=is_json)
    except OSError as error:
        raise ToilError(
            code, f"Cannot read {path}: {error.strerror}.", "Check its name and permissions."
        ) from None


def read_file_or_stdin(
    name: str,
    find_file: Callable[[str], Path],
    read_stdin: Callable[[], bytes] | None,
    *,
    is_json: bool = False,
) -> str:
    """Return the text of the file `name`, which `find_file` resolves to a path.

    The name `-` calls `read_stdin`, if the interface has one. `is_json` is as for `decode_text`.
    """
    if name == "-" and read_stdin:
        return decode_text(read_stdin(), "Standard input", is_json=is_json)
    return read_text(find_file(name), is_json=is_json)


def parse_json_object(text: str, name: str, code: ErrorCode = "INVALID_INPUT") -> dict[str, Any]:
    """Parse `text` as a JSON object, or raise a `code` error that names `name`."""
    if not text.strip():
        raise ToilError(code, f"{name} is empty.", "Write a JSON object in it.")
    try:
        value = json_codec.parse_json(text)
    except ValueError as error:
        raise ToilError(
            code,
            f"{name} is not valid JSON: {error}.",
            "JSON has no comments, trailing commas or Markdown fence. Write a backslash as \\\\.",
        ) from None
    if not isinstance(value, dict):
        raise ToilError(code, f"{name} does not contain a JSON object.", "Write it as {…}.")
    return value


def write_bytes(path: Path, content: bytes, *, replace: bool = False, mode: int = 0o666) -> None:
    """Write `content` to `path` atomically. `replace` and `mode` are as for `write_chunks`."""
    write_chunks([path], [content], replace=replace, mode=mode)


def write_json(path: Path, value: Any, *, replace: bool = False, mode: int = 0o666) -> None:
    """Write `value` to `path` as indented JSON. `replace` and `mode` are as for `write_chunks`."""
    text = json.dumps(value, indent=2, ensure_ascii=False) + "\n"
    write_bytes(path, text.encode(errors="backslashreplace"), replace=replace, mode=mode)


def write_chunks(
    paths: Iterable[Path], chunks: Iterable[bytes], *, replace: bool = False, mode: int = 0o666
) -> Path:
    """Write `chunks` atomically to the first of `paths` that does not exist, and return that path.

    With `replace`, the first path is overwritten instead. `mode` is the new file's permissions.
    """
    candidates = iter(paths)
    first_path = next(candidates)
    temporary_path = first_path.with_name(f".toil-{os.urandom(6).hex()}.part")
    try:
        first_path.parent.mkdir(parents=True, exist_ok=True)
        _remove_abandoned_files(first_path.parent)
        try:
            with open(
                temporary_path, "xb", opener=lambda name, flags: os.open(name, flags, mode)
            ) as stream:
                stream.writelines(chunks)
                stream.flush()
                os.fsync(stream.fileno())
            if replace:
                return replace_file(temporary_path, first_path)
            for path in chain([first_path], candidates):
                if _move_if_absent(temporary_path, path):
                    return path
        finally:
            temporary_path.unlink(missing_ok=True)
    except OSError as error:
        raise build_write_error(first_path, error) from None
    raise InvalidInputError(
        f"{first_path} already exists, and toil does not overwrite files.", "Choose another name."
    )


def replace_file(temporary_path: Path, path: Path) -> Path:
    """Move `temporary_path` over `path`, retrying while `path` is locked, and return `path`."""
    for _ in range(_MAX_REPLACE_ATTEMPTS):
        # This fails on Windows while another process has the file open, even for reading.
        with suppress(PermissionError):
            return temporary_path.replace(path)
        time.sleep(0.02)
    return temporary_path.replace(path)


def _remove_abandoned_files(directory: Path) -> None:
    """Remove the temporary files that killed processes left in `directory`."""
    for temporary_path in directory.glob(".toil-*.part"):
        with suppress(OSError):
            if temporary_path.stat().st_mtime < time.time() - _ABANDONED_AFTER_SECONDS:
                temporary_path.unlink()


def build_write_error(path: Path, error: OSError) -> ToilError:
    """Return the error to raise when writing `path` failed with `error`."""
    return ToilError(
        "INTERNAL",
        f"Cannot write {path}: {error.strerror}.",
        "Check the directory's permissions and free space.",
    )


def _move_if_absent(temporary_path: Path, path: Path) -> bool:
    try:
        os.link(temporary_path, path)
    except OSError:
        if os.path.lexists(path):
            return False
        # FAT and some network drives have no hard links.
        temporary_path.rename(path)
    return True
