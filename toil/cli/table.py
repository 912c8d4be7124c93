"""Formats a result as aligned text, for `--output-format table`."""

import shutil
import sys
import unicodedata
from collections.abc import Iterable
from typing import Any

from toil._internal.json_codec import to_text
from toil._internal.terminal import escape_control_characters
from toil.cli.output import print_text
from toil.results.envelope import Envelope

_COLUMN_GAP = "  "
_MIN_COLUMN_WIDTH = 8
# Where nothing is truncated, a wider cell overflows its column instead of padding every other row.
_MAX_ALIGNED_WIDTH = 120
# Non-spacing marks, enclosing marks and format characters.
_ZERO_WIDTH_CATEGORIES = ("Mn", "Me", "Cf")


def print_table(envelope: Envelope) -> None:
    """Print the data of `envelope` on stdout, and its warnings and next cursor on stderr."""
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
    print_text(format_table(envelope["data"], width))
    meta = envelope["meta"]
    notes = [f"{warning['code']}: {warning['message']}" for warning in meta.get("warnings", [])]
    if cursor := meta.get("page", {}).get("nextCursor"):
        notes.append(f"There are more rows: use --all, or --cursor {cursor}")
    print_text("".join(f"{note}\n" for note in notes), sys.stderr)


def format_table(data: Any, max_width: int | None) -> str:
    """Format `data` as aligned columns. Rows are truncated to `max_width` unless it is None."""
    if isinstance(data, dict):
        key_width = _get_aligned_width(map(_format_cell, data))
        line_break = "\n" + " " * key_width + _COLUMN_GAP
        lines = [
            _pad_cell(_format_cell(key), key_width)
            + _COLUMN_GAP
            + _format_value(value).rstrip().replace("\n", line_break)
            for key, value in data.items()
        ]
    elif isinstance(data, list) and data and all(isinstance(row, dict) for row in data):
        lines = _format_rows(data, max_width)
    else:
        items = data if isinstance(data, list) else [data]
        lines = [_format_value(item) for item in items]
    return "".join(f"{line.rstrip()}\n" for line in lines)


def _format_rows(rows: list[dict[str, Any]], max_width: int | None) -> list[str]:
    column_names = list(dict.fromkeys(name for row in rows for name in row))
    lines = [[_format_cell(name) for name in column_names]]
    lines += [[_format_cell(row.get(name)) for name in column_names] for row in rows]
    columns = list(zip(*lines, strict=True))
    if not max_width:
        widths = list(map(_get_aligned_width, columns))
        return [_COLUMN_GAP.join(map(_pad_cell, cells, widths)) for cells in lines]
    widths = [max(map(_get_display_width, column)) for column in columns]
    widths = _shrink_widths(widths, max_width - len(_COLUMN_GAP) * (len(widths) - 1))
    return [_COLUMN_GAP.join(map(_truncate_cell, cells, widths)) for cells in lines]


def _shrink_widths(widths: list[int], max_total: int) -> list[int]:
    """Narrow the widest columns until `widths` add up to `max_total` or reach the minimum."""
    limit = max(max_total, _MIN_COLUMN_WIDTH)
    while limit > _MIN_COLUMN_WIDTH and sum(min(width, limit) for width in widths) > max_total:
        limit -= 1
    return [min(width, limit) for width in widths]


def _get_aligned_width(cells: Iterable[str]) -> int:
    widths = map(_get_display_width, cells)
    return max((width for width in widths if width <= _MAX_ALIGNED_WIDTH), default=0)


def _format_value(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = ", ".join(value)
    # Escaped here, and not only when printed, so that column widths include the escapes.
    return "" if value is None else escape_control_characters(to_text(value).replace("\r\n", "\n"))


def _format_cell(value: Any) -> str:
    return " ".join(_format_value(value).split())


def _get_display_width(text: str) -> int:
    if text.isascii():
        return len(text)
    visible = (char for char in text if unicodedata.category(char) not in _ZERO_WIDTH_CATEGORIES)
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in visible)


def _truncate_cell(text: str, width: int) -> str:
    if _get_display_width(text) > width:
        text = text[:width]
        while _get_display_width(text) >= width:
            text = text[:-1]
        text += "…"
    return _pad_cell(text, width)


def _pad_cell(text: str, width: int) -> str:
    return text + " " * (width - _get_display_width(text))
