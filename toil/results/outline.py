"""Describes the structure of a result that is too large to return."""

from itertools import islice
from typing import Any

from toil._internal import json_codec

# About 1,500 tokens of the densest JSON: ids, hashes and dates.
MAX_SUMMARY_BYTES = 3200
MAX_SAMPLE_TEXT_CHARS = 120

# (max_depth, max_keys, max_chars), from the most detailed to the least.
_DETAIL_LEVELS = ((6, 60, 400), (4, 40, MAX_SAMPLE_TEXT_CHARS), (2, 30, 60), (1, 15, 30))


def count_json_bytes(value: Any) -> int:
    """Return the size of `value` as compact JSON in UTF-8."""
    return len(json_codec.encode_json(value))


def build_outline(data: Any, max_bytes: int) -> Any:
    """Return the most detailed abbreviation of `data` that is within `max_bytes`."""
    for limits in _DETAIL_LEVELS:
        outline = abbreviate_value(data, *limits)
        if count_json_bytes(outline) <= max_bytes:
            return outline if isinstance(outline, dict) else {"outline": outline}
    return {"outline": abbreviate_value(data, max_depth=0, max_keys=0, max_chars=0)}


def abbreviate_value(value: Any, max_depth: int, max_keys: int, max_chars: int) -> Any:
    """Return `value` with descriptions of what exceeds `max_depth`, `max_keys` or `max_chars`.

    A string is either complete or omitted, so that an excerpt is never mistaken for the full text.
    """
    if isinstance(value, str) and len(value) > max_chars:
        line_count = value.count("\n") + (0 if value.endswith("\n") else 1)
        return {"omitted": "text", "characters": len(value), "lines": line_count}
    if isinstance(value, list) and value:
        if not max_depth:
            return {"omitted": "list", "count": len(value)}
        if len(value) <= 10 and count_json_bytes(value) <= max_chars:
            return value
        first = [abbreviate_value(item, max_depth - 1, max_keys, max_chars) for item in value[:3]]
        return {"omitted": "list", "count": len(value), "first": first}
    if isinstance(value, dict) and value:
        if not max_depth:
            return {"omitted": "object", "keys": len(value)}
        fields = {
            key: abbreviate_value(item, max_depth - 1, max_keys, max_chars)
            for key, item in islice(value.items(), max_keys)
        }
        return fields | ({"omittedKeys": len(value) - max_keys} if len(value) > max_keys else {})
    return value
