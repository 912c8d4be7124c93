"""Encodes an envelope in its output format, and truncates it to the size limit."""

import json
from bisect import bisect_right
from collections.abc import Callable
from typing import Any

from toil._internal import json_codec
from toil.registry.model import Slices
from toil.results.envelope import Envelope
from toil.results.outline import MAX_SUMMARY_BYTES, build_outline, count_json_bytes


def encode_toon(value: Any) -> str:
    """Return `value` as TOON text."""
    import toon_format

    # TOON cannot represent a lone surrogate, which the JSON encoding replaces.
    return toon_format.encode(json.loads(json_codec.encode_json(value)))


def _format_envelope(envelope: Envelope, output_format: str | None) -> Envelope:
    if output_format != "toon" or not envelope["ok"]:
        return envelope
    meta = {**envelope["meta"], "format": "toon"}
    return {**envelope, "data": encode_toon(envelope["data"]), "meta": meta}


def truncate_envelope(
    envelope: Envelope,
    output_format: str | None,
    max_chars: int | None,
    get_cursor_after: Callable[[int], str | None] | None,
    slices: Slices | None,
) -> Envelope:
    """Return `envelope` in `output_format`, reduced to less than `max_chars` if that is set.

    A list ends early, with a cursor from `get_cursor_after`. Other data becomes an outline, and
    its warning suggests the command's `slices`.
    """
    complete_envelope = _format_envelope(envelope, output_format)
    if max_chars is None or _count_chars(complete_envelope) < max_chars:
        return complete_envelope
    max_outline_bytes = min(2 * MAX_SUMMARY_BYTES, max_chars // 3)
    if envelope["error"]:
        return {**envelope, "error": _truncate_error(envelope["error"], max_outline_bytes)}

    def replace_data(new_data: Any, message: str, row_count: int | None = None) -> Envelope:
        meta = dict(envelope["meta"])
        if get_cursor_after and row_count:
            meta["page"] = {**meta["page"], "nextCursor": get_cursor_after(row_count)}
        meta["warnings"] = [*meta.get("warnings", []), {"code": "TRUNCATED", "message": message}]
        return _format_envelope({**envelope, "data": new_data, "meta": meta}, output_format)

    input_names = " or ".join([*(slices.modes if slices else ()), "select"])
    advice = f"Request a part with {input_names}, or save it all with summaryFile."
    data = envelope["data"]
    if get_cursor_after is None or not data:
        if slices and isinstance(data, dict):
            # These fields, such as a page's version, let a caller overwrite the complete text.
            data = {name: value for name, value in data.items() if name not in slices.drop}
        return replace_data(
            build_outline(data, max_outline_bytes),
            f"Too large, so this is only an outline. {advice}",
        )

    def truncate_rows(row_count: int) -> Envelope:
        return replace_data(
            data[:row_count],
            "Too large, so the list ends early. Continue with the cursor, or use summaryFile.",
            row_count,
        )

    # Binary search for the largest row count that is within the limit.
    max_row_count = bisect_right(
        range(1, min(len(data), max_chars)),
        max_chars - 1,
        key=lambda row_count: _count_chars(truncate_rows(row_count)),
    )
    if max_row_count:
        return truncate_rows(max_row_count)
    return replace_data(
        [build_outline(data[0], max_outline_bytes)],
        f"This row is too large, so it is only outlined; the cursor follows it. {advice}",
        1,
    )


def _truncate_error(error: dict[str, Any], max_size: int) -> dict[str, Any]:
    details = {
        name: value if count_json_bytes(value) < max_size else build_outline(value, max_size)
        for name, value in error.get("details", {}).items()
    }
    truncated = {**error, "message": error["message"][:max_size], "fix": error["fix"][:max_size]}
    return {**truncated, "details": details} if details else truncated


def _count_chars(envelope: Envelope) -> int:
    return len(json_codec.dump_json(envelope))
