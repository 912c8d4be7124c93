"""Formats a drafted overlay as compact, commented YAML that is easy to edit by hand."""

import re
from typing import Any

from toil_generator.documents.yaml_parser import parse_unquoted_scalar
from toil_generator.json_format import format_compact_json

_MAX_LINE_LENGTH = 100
# The strings that need no quotes inside `{}` or `[]`, and outside them.
_UNQUOTED_FLOW_PATTERN = re.compile(r"[A-Za-z/$][\w ./()'=+;@$%^~-]*(?<! )")
_UNQUOTED_BLOCK_PATTERN = re.compile(r"(?:[A-Za-z/]|\.\./)(?:[^:#]|:(?=\S)|(?<! )#)*(?<! )")
# toil parses these as strings, but an editor that uses YAML 1.1 parses them as booleans.
_YAML_1_1_BOOLEANS = ("y", "n", "yes", "no", "on", "off")
_SECTION_KEYS = ("commands", "effects", "paging")
_PROPOSAL_COMMENT = "These writes look like reads. Uncomment each one that changes nothing."


def format_overlay(
    overlay: dict[str, Any],
    comments: dict[str, str],
    proposed_effects: dict[str, str] | None = None,
) -> str:
    """Return the YAML text of `overlay`, omitting the keys whose value is None.

    `comments` maps top-level keys to a comment, which is written even if the key is omitted.
    `proposed_effects` contains entries for `effects` that are written as comments.
    """
    lines = [
        f"# Drafted by `toil-gen add`. After editing it, run `toil-gen build {overlay['area']}`.",
        "# A flag's type and help come from the API document, unless the flag overrides them.",
    ]
    for key, value in overlay.items():
        if key in _SECTION_KEYS:
            lines.append("")
        if key in comments:
            lines.append(f"# {comments[key]}")
        if key == "commands":
            lines.append("commands:")
            for name, command in value.items():
                lines += [*format_entry(name, command, "  ", block_style=True), ""]
        elif value is not None:
            lines += format_entry(key, value, "", block_style=key in (*_SECTION_KEYS, "documents"))
        if key == "effects" and proposed_effects:
            lines.append(f"  # {_PROPOSAL_COMMENT}")
            for name, effect in proposed_effects.items():
                lines += format_entry(name, effect, "  # ")
    return "\n".join(lines).rstrip() + "\n"


def format_entry(key: str, value: Any, indent: str, block_style: bool = False) -> list[str]:
    """Format a mapping entry on one line, unless that is too long or `block_style` is true."""
    key_text = f"{indent}{_format_scalar(key, _UNQUOTED_BLOCK_PATTERN)}:"
    if not isinstance(value, dict | list):
        return [f"{key_text} {_format_scalar(value, _UNQUOTED_BLOCK_PATTERN)}"]
    line = "" if block_style else f"{key_text} {format_flow(value)}"
    if line and (len(line) <= _MAX_LINE_LENGTH or not value):
        return [line]
    if isinstance(value, list):
        return [key_text, *(f"{indent}  - {format_flow(item)}" for item in value)]
    child_entries = (format_entry(name, item, indent + "  ") for name, item in value.items())
    return [key_text, *(child_line for entry in child_entries for child_line in entry)]


def format_flow(value: Any) -> str:
    """Format `value` on one line, with braces and brackets."""
    if isinstance(value, dict):
        entries = (f"{format_flow(key)}: {format_flow(item)}" for key, item in value.items())
        return "{" + ", ".join(entries) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(format_flow, value))}]"
    return _format_scalar(value, _UNQUOTED_FLOW_PATTERN)


def _format_scalar(value: Any, unquoted_pattern: re.Pattern[str]) -> str:
    if not isinstance(value, str):
        return format_compact_json(value)
    parses_as_string = (
        isinstance(parse_unquoted_scalar(value), str) and value.lower() not in _YAML_1_1_BOOLEANS
    )
    if parses_as_string and value.isprintable() and unquoted_pattern.fullmatch(value):
        return value
    return "".join(
        char if char.isprintable() else f"\\U{ord(char):08x}" for char in format_compact_json(value)
    )
