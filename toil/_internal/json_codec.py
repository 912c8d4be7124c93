"""Serialize and parse JSON."""

import json
import math
from typing import Any

_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode


def dump_json(value: Any) -> str:
    """Return `value` as compact JSON text, with non-finite numbers as null."""
    try:
        return _encode(value)
    except ValueError:
        # A vendor's 1e999 is parsed as infinity, which JSON cannot represent.
        return _encode(json.loads(json.dumps(value), parse_constant=lambda name: None))


def encode_json(value: Any) -> bytes:
    """Return `value` as compact UTF-8 JSON, replacing lone surrogates, which some vendors send."""
    return dump_json(value).encode(errors="replace")


def copy_json(value: Any) -> Any:
    """Return a deep copy of `value` with only JSON types, so that a tuple becomes a list."""
    return json.loads(_encode(value).encode().decode())


def to_text(value: Any) -> str:
    """Return `value` unchanged if it is a string, and otherwise as JSON text."""
    return value if isinstance(value, str) else dump_json(value)


def _parse_finite_float(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text} is not a JSON number")
    return number


def _build_unique_dict(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for key, value in pairs:
        if key in result:
            raise ValueError(f"the key {key!r} occurs twice")
        result[key] = value
    return result


def parse_json(text: str) -> Any:
    """Parse a user's JSON `text`. Unlike `json.loads`, reject NaN, infinity and duplicate keys."""
    try:
        return json.loads(
            text,
            parse_constant=_parse_finite_float,
            parse_float=_parse_finite_float,
            object_pairs_hook=_build_unique_dict,
        )
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
