"""Converts a tool's result to data, or to the error that it reports."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from toil._internal.json_codec import parse_json
from toil.clients.error_mapping import build_status_error, extract_error_text
from toil.clients.http.retries import parse_retry_after
from toil.config.connection import Connection
from toil.errors import ToilError

# A tool error has no status, but its text often quotes the status from the service behind it.
_STATUS_PATTERN = re.compile(
    r"\b(?:HTTP|status(?: ?code)?)\W{1,3}([45]\d\d)\b|\b(40[13])\W{1,3}(?:Unauthorized|Forbidden)",
    re.IGNORECASE,
)


def extract_result_data(result: dict[str, Any]) -> Any:
    """Return the structured content of `result`, else its text or JSON, else its content blocks."""
    if result.get("structuredContent") is not None:
        return result["structuredContent"]
    blocks = result.get("content", [])
    if any(block["type"] != "text" for block in blocks):
        return blocks
    text = _join_text_blocks(result)
    if text.lstrip()[:1] in ("{", "["):
        with suppress(ValueError, RecursionError):
            return parse_json(text)
    return text or None


def build_result_error(connection: Connection, tool_name: str, result: dict[str, Any]) -> ToilError:
    """Return the error for a `result` with `isError`, from `tool_name` on `connection`."""
    text = _join_text_blocks(result) or extract_error_text(result.get("structuredContent"))
    return build_tool_error(connection, tool_name, text)


def build_tool_error(connection: Connection, request_label: str, text: str) -> ToilError:
    """Return the error for `request_label` on `connection`, which failed with `text`."""
    error_text = extract_error_text(text)
    if match := _STATUS_PATTERN.search(text):
        # The text may also quote the service's challenge, such as `insufficient_scope`.
        status, headers = int(match[1] or match[2]), {"www-authenticate": text}
        return build_server_error(connection, request_label, status, headers, error_text)
    return ToilError(
        "HTTP",
        f"{request_label} failed: {error_text}",
        "Follow its message. If the server's tools have changed, run `toil-gen update`.",
    )


def build_server_error(
    connection: Connection,
    request_label: str,
    status: int,
    headers: Mapping[str, str],
    error_text: str,
) -> ToilError:
    """Like `build_status_error`, but a `status` of 429 is `RATE_LIMITED`, as nothing is retried."""
    error = build_status_error(connection, request_label, status, headers, error_text)
    if status != 429:
        return error
    delay = parse_retry_after(headers)
    details = error.details | ({"retryAfterSeconds": round(delay)} if delay else {})
    return ToilError("RATE_LIMITED", error.message, "Try again later.", details, transient=True)


def _join_text_blocks(result: dict[str, Any]) -> str:
    return "\n".join(block["text"] for block in result.get("content", []) if "text" in block)
