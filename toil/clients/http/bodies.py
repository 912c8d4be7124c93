"""Encodes a request body in a media type that its operation accepts."""

import mimetypes
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import Any, BinaryIO

from toil._internal import json_codec
from toil._internal.json_codec import to_text
from toil.clients.parameters import encode_form
from toil.errors import InvalidInputError
from toil.runtime import Request, Upload

JSON = "application/json"
MERGE_PATCH = "application/merge-patch+json"
JSON_PATCH = "application/json-patch+json"
FORM = "application/x-www-form-urlencoded"
MULTIPART = "multipart/form-data"
OCTET_STREAM = "application/octet-stream"
NDJSON = "application/x-ndjson"


def has_upload(body: Any) -> bool:
    """Return whether `body` is a file, or has one among its top-level values."""
    parts = body.values() if isinstance(body, Mapping) else [body]
    return any(isinstance(item, Upload) for part in parts for item in _to_sequence(part))


def select_media_type(body: Any, media_types: Sequence[str]) -> str:
    """Return the best of an operation's `media_types` for `body`, or a default for its type."""
    by_essence = {name.partition(";")[0].strip().lower(): name for name in media_types}
    if isinstance(body, Upload | bytes):
        preferred, fallback = [OCTET_STREAM], OCTET_STREAM
    elif has_upload(body):
        return MULTIPART
    elif isinstance(body, list):
        preferred, fallback = [JSON_PATCH, JSON], JSON
    else:
        preferred, fallback = [JSON, MERGE_PATCH], JSON
    if fallback == JSON:
        preferred += [*(name for name in by_essence if name.endswith("json")), FORM]
    if essence := next((name for name in preferred if name in by_essence), None):
        return by_essence[essence]
    return next((name for name in media_types if "*" not in name), fallback)


def build_body_arguments(
    request: Request[Any], open_files: ExitStack
) -> tuple[str | None, dict[str, Any]]:
    """Return the Content-Type and the `httpx.Request` arguments for the body of `request`.

    Files to upload are closed when `open_files` exits.
    """
    body = request.body
    if body is None:
        return None, {}
    media_type = select_media_type(body, request.media_types)
    if isinstance(body, Upload):
        return media_type, {"content": _open_upload(body, open_files)}
    if media_type.startswith(MULTIPART) and isinstance(body, Mapping):
        parts = [
            (name, _build_part(item, open_files))
            for name, value in body.items()
            for item in _to_sequence(value)
            if item is not None
        ]
        return None, {"files": parts}
    return media_type, {"content": _encode_content(request, media_type)}


def describe_body(body: Any) -> Any:
    """Return `body` for a dry run's result, with a name and size in place of binary content."""
    if isinstance(body, Upload):
        return {"file": body.name, "bytes": body.path.stat().st_size}
    if isinstance(body, bytes):
        return {"bytes": len(body)}
    if isinstance(body, Mapping):
        return {key: describe_body(value) for key, value in body.items()}
    return [describe_body(item) for item in body] if isinstance(body, list) else body


def _encode_content(request: Request[Any], media_type: str) -> bytes:
    body = request.body
    if isinstance(body, bytes):
        return body
    if media_type.startswith(FORM) and isinstance(body, Mapping):
        return encode_form(body, request.styles, "body").encode()
    if media_type.startswith(NDJSON):
        return "".join(to_text(line).rstrip("\n") + "\n" for line in _to_sequence(body)).encode()
    if "json" in media_type:
        # A lone surrogate in stored text is sent back as the JSON escape in which it arrived.
        return json_codec.dump_json(body).encode(errors="backslashreplace")
    return to_text(body).encode()


def _to_sequence(value: Any) -> Sequence[Any]:
    return value if isinstance(value, list | tuple) else [value]


def _build_part(value: Any, open_files: ExitStack) -> tuple[Any, ...]:
    if isinstance(value, Upload):
        return (
            value.name,
            _open_upload(value, open_files),
            mimetypes.guess_type(value.name)[0] or OCTET_STREAM,
        )
    return None, to_text(value).encode(), JSON if isinstance(value, Mapping) else None


def _open_upload(upload: Upload, open_files: ExitStack) -> BinaryIO:
    try:
        return open_files.enter_context(upload.path.open("rb"))
    except OSError as error:
        message = f"Cannot read {upload.path}: {error.strerror}."
        raise InvalidInputError(message, "Check its name and permissions.") from None
