"""Render comparisons as an SVG bar chart. Each pair of bars has a separate scale."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

_LABEL_WIDTH, _MAX_BAR_WIDTH, _ROW_HEIGHT = 250, 330, 52


class Comparison(NamedTuple):
    """One `measure` of toil and of a `baseline` program, in the same `unit`."""

    measure: str
    unit: str
    toil_value: float
    baseline: str
    baseline_value: float

    @property
    def ratio(self) -> float:
        return self.toil_value / self.baseline_value


def format_amount(value: float, unit: str) -> str:
    """Format `value` and its `unit`, with one decimal place for a small value."""
    precision = 1 if value < 20 else 0
    return f"{value:,.{precision}f} {unit}"


def render_svg(comparisons: Sequence[Comparison]) -> str:
    """Return an SVG document with two bars for each of `comparisons`."""
    height = len(comparisons) * _ROW_HEIGHT + 16
    elements = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 800 {height}" '
        'font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="#fff"/>',
    ]
    for index, row in enumerate(comparisons):
        top = 12 + index * _ROW_HEIGHT
        title = escape(row.measure)
        elements.append(f'<text x="12" y="{top + 23}" font-weight="bold">{title}</text>')
        for y, name, value, color in [
            (top, "toil", row.toil_value, "#1a7f5a"),
            (top + 20, row.baseline, row.baseline_value, "#b8bec6"),
        ]:
            width = round(_MAX_BAR_WIDTH * value / max(row.toil_value, row.baseline_value))
            label = escape(f"{name}: {format_amount(value, row.unit)}")
            elements += [
                f'<rect x="{_LABEL_WIDTH}" y="{y}" width="{width}" height="17" fill="{color}"/>',
                f'<text x="{_LABEL_WIDTH + width + 6}" y="{y + 13}">{label}</text>',
            ]
    return "\n".join([*elements, "</svg>\n"])
