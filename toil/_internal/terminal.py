"""Prevents untrusted text from controlling a terminal."""

import re

# C0 and C1 controls except tab and line feed, line separators, and the bidirectional controls.
_CONTROL_CHARACTER = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]"
)


def escape_control_characters(text: str) -> str:
    """Write each control character of `text` as `\\uXXXX`. JSON text retains its value."""
    return _CONTROL_CHARACTER.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
