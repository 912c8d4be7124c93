"""Formats JSON compactly, with line breaks only where they make diffs readable."""

import json
from collections.abc import Callable
from typing import Any

# Receives the keys that lead to a list or object, with "" for a list index. Returns whether to
# write each of its items on a separate line.
MultilinePredicate = Callable[[tuple[str, ...]], bool]

# A list or object is split if its line would be longer. A single string is never split.
MAX_LINE_LENGTH = 160

format_compact_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def format_multiline_json(value: Any, is_multiline: MultilinePredicate) -> str:
    """Return `value` as JSON, with one item per line in the containers `is_multiline` selects.

    A container that exceeds `MAX_LINE_LENGTH` also has one item per line.
    """
    return _format_value("", value, is_multiline, ()) + "\n"


def _format_value(
    prefix: str, value: Any, is_multiline: MultilinePredicate, path: tuple[str, ...]
) -> str:
    """Format the `value` at `path`, after `prefix`, which contains its key if it has one."""
    is_splittable = isinstance(value, dict | list) and value
    if not (is_splittable and is_multiline(path)):
        line = prefix + format_compact_json(value)
        # The line also has one space for each level, and a comma.
        if not is_splittable or len(path) + len(line) < MAX_LINE_LENGTH:
            return line
    if isinstance(value, dict):
        items = [
            _format_value(f"{format_compact_json(key)}:", item, is_multiline, (*path, key))
            for key, item in value.items()
        ]
    else:
        items = [_format_value("", item, is_multiline, (*path, "")) for item in value]
    opening, closing = ("{", "}") if isinstance(value, dict) else ("[", "]")
    indent = "\n" + " " * len(path)
    return f"{prefix}{opening}{indent} " + f",{indent} ".join(items) + indent + closing
