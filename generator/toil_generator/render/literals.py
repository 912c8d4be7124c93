"""Escapes a document's strings for generated code, so that they can never be executed."""

import textwrap
from collections.abc import Mapping
from typing import Any

_DOCSTRING_WIDTH = 88  # Leaves space for the indentation and the quotes.


def render_literal(value: Any) -> str:
    """Return an ASCII Python literal for `value`: a string, a number, or a container of them."""
    return ascii(value)


def render_docstring(
    summary: str, heading: str = "", entries: Mapping[str, str] = {}, indent: str = "    "
) -> str:
    """Return a docstring with `summary`, and a section `heading` with the text of `entries`.

    Quotes and control characters are escaped. Lines after the first start with `indent`.
    """
    lines = _wrap_text(summary, "")
    if entries:
        lines += ["", f"{heading}:"] if lines else [f"{heading}:"]
    for name, text in entries.items():
        lines += [f"    {line}" for line in _wrap_text(f"{name}: {text}", "    ")]
    if len(lines) > 1:
        lines.append("")
    return '"""' + f"\n{indent}".join(lines) + '"""'


def _wrap_text(text: str, continuation_indent: str) -> list[str]:
    escaped = "".join(repr(character)[1:-1] for character in text).replace('"', '\\"')
    if len(escaped) <= _DOCSTRING_WIDTH or escaped.count(" ") < 2:
        return [escaped] if escaped else []
    # Splitting a word could split an escape sequence.
    return textwrap.wrap(
        escaped,
        _DOCSTRING_WIDTH,
        subsequent_indent=continuation_indent,
        break_long_words=False,
        break_on_hyphens=False,
    )
