"""Determines whether a stored table can be represented as a Markdown table."""

from toil.markup.model import Node, filter_visible

# The hidden setting that is valid only while the column count is unchanged.
COLUMN_WIDTHS = "column widths"
# For the placeholders of irregular tables and other structures, the labels of the allowed children.
FRAMES = {
    "table": {"tr", "thead", "tbody", "tfoot", "colgroup", "col", "caption"},
    "thead": {"tr"},
    "tbody": {"tr"},
    "tfoot": {"tr"},
    "tr": {"td", "th"},
    "layout": {"columns"},
    "columns": {"column"},
    "decisions": {"decision"},
}
FRAME_PARTS = {"tr", "td", "th", "thead", "tbody", "tfoot", "column", "decision"}


def try_normalize_grid(rows: list[Node]) -> bool:
    """If `rows` are a rectangular grid of paragraphs, normalize them and return True.

    On entry, each cell's `arg` specifies whether it is a header cell.
    """
    grid = [filter_visible(row.children) for row in rows]
    if not grid or not grid[0] or any(len(cells) != len(grid[0]) for cells in grid):
        return False
    if any(
        block.kind != "paragraph"
        for cells in grid
        for cell in cells
        for block in filter_visible(cell.children)
    ):
        return False
    if len(rows) > 1 and is_empty_header(rows[0]):
        return False
    for row in rows:
        normalize_row(row, rows[0])
    return True


def is_empty_header(row: Node) -> bool:
    """Return whether `row` has only empty header cells, which in Markdown means no header."""
    return all(
        cell.arg and not filter_visible(cell.children) for cell in filter_visible(row.children)
    )


def normalize_row(row: Node, first_row: Node) -> None:
    """Set whether `row` is the header, and align its cells as those of `first_row` are."""
    cells = filter_visible(row.children)
    row.arg = row is first_row and all(cell.arg for cell in cells)
    for cell, first_cell in zip(cells, filter_visible(first_row.children), strict=True):
        if cell.arg and not row.arg:
            cell.hidden = cell.hidden or "header cell"
        cell.arg = None
        paragraphs = filter_visible(cell.children)
        cell.text = paragraphs[0].text if paragraphs and cell is first_cell else first_cell.text
        for paragraph in paragraphs:
            # The delimiter row shows this alignment, so it is not a hidden setting.
            if cell.text and paragraph.text == cell.text:
                paragraph.hidden = ""
