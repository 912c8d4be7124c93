"""Merges edited Markdown into the stored blocks, retaining everything that it did not change."""

import re
from dataclasses import replace
from itertools import islice

from toil.markup.alignment import find_matches, iterate_gaps
from toil.markup.block_matches import match_blocks
from toil.markup.inline_merge import merge_inline
from toil.markup.markdown_reader import split_cell_paragraphs
from toil.markup.markdown_writer import write_block
from toil.markup.model import (
    TEXT_BLOCKS,
    Node,
    Span,
    create_text_nodes,
    filter_visible,
    join_paragraphs,
    walk_blocks,
)
from toil.markup.placeholders import PlaceholderRestorer
from toil.markup.runs import trim_trailing_space
from toil.markup.tables import COLUMN_WIDTHS


def merge_document(old: list[Node], edited: list[Node]) -> list[Node]:
    """Return the blocks that replace `old`, with the content of `edited`.

    An unchanged block is the same object as in `old`.
    """
    new = PlaceholderRestorer(old).restore_nodes(edited)
    if not old:
        return new
    merger = _BlockMerger()
    merged = merger.merge_blocks(old, new)
    merged_blocks = list(walk_blocks(merged))
    stored_blocks = list(walk_blocks(old))
    retained = set(stored_blocks).intersection(merged_blocks) | merger.realigned
    edits = [
        (merger.predecessors.get(block), block)
        for block in merged_blocks
        if _has_inline(block) and block not in retained
    ]
    merge_inline(
        edits, (block for block in stored_blocks if _has_inline(block) and block not in retained)
    )
    return merged


def _has_inline(block: Node) -> bool:
    return block.kind in TEXT_BLOCKS or (block.kind == "code" and bool(block.children))


def replace_code(old: Node, code: str) -> Node:
    """Return the stored code block `old` with the content `code`."""
    new = _BlockMerger().merge_block(old, Node("code", text=code, arg=old.arg))
    if _has_inline(new):
        merge_inline([(old, new)], [old])
    return new


class _BlockMerger:
    def __init__(self) -> None:
        self.predecessors: dict[Node, Node] = {}
        # Paragraphs whose column has a new alignment, and whose content is unchanged.
        self.realigned: set[Node] = set()

    def merge_blocks(self, old: list[Node], new: list[Node]) -> list[Node]:
        blocks: list[Node] = []
        # The blank nodes before each block, and at the end.
        spacing: list[list[Node]] = [[]]
        for node in old:
            if node.kind == "blank":
                spacing[-1].append(node)
            else:
                blocks.append(node)
                spacing.append([])
        if not blocks:
            return _replace_empty_paragraph(old, new)
        unchanged, edited = match_blocks(blocks, new)
        origins = unchanged | edited
        retained_indexes = {-1, *origins.values()}
        merged = list(spacing[0])
        for index in range(len(new) + 1):
            old_index = origins.get(index) if index < len(new) else len(blocks)
            if old_index is None:
                neighbor = merged[-1] if merged else blocks[0]
                merged.append(replace(new[index], wrappers=neighbor.wrappers))
                continue
            if old_index - 1 not in retained_indexes:
                # The previous block was deleted. Whitespace is not needed on both of its sides.
                has_gap = not merged or (merged[-1].kind == "blank" and _is_gap(merged[-1]))
                blanks = spacing[old_index]
                merged += blanks[1:] if has_gap and blanks and _is_gap(blanks[0]) else blanks
            if index < len(new):
                block = blocks[old_index]
                merged.append(block if index in unchanged else self.merge_block(block, new[index]))
                merged += spacing[old_index + 1]
        return merged

    def merge_block(self, old: Node, new: Node) -> Node:
        """Return the content of `new` in the native markup of `old`."""
        merged = replace(new, wrappers=old.wrappers)
        self.predecessors[merged] = old
        if new.kind == "code":
            merged.text = _restore_line_endings(old.text, new.text)
            merged.children = create_text_nodes(new.text) if old.children else []
        elif new.kind == "row" and len(filter_visible(old.children)) == len(new.children):
            # Cells are matched by column, even if two of them contain the same text.
            cells = iter(new.children)
            merged.children = [
                node if node.kind == "blank" else self._merge_cell(node, next(cells))
                for node in old.children
            ]
        elif new.kind == "cell":
            paragraphs = _regroup_paragraphs(filter_visible(old.children), new.children)
            merged.children = self.merge_blocks(old.children, paragraphs)
            if old.text != new.text:
                merged.children = [
                    self._realign_paragraph(block, new.text) for block in merged.children
                ]
        elif new.kind not in TEXT_BLOCKS:
            merged.children = self.merge_blocks(old.children, new.children)
        # Completing a task changes only `arg`.
        is_same_type = old.arg == new.arg or old.kind == "item"
        if is_same_type and (old.hidden != COLUMN_WIDTHS or _get_width(old) == _get_width(new)):
            merged.shell, merged.hidden, merged.original = old.shell, old.hidden, old
            merged.text = old.text if new.kind == "paragraph" else merged.text
        return merged

    def _merge_cell(self, old: Node, new: Node) -> Node:
        is_unchanged = old.text == new.text and write_block(old) == write_block(new)
        return old if is_unchanged else self.merge_block(old, new)

    def _realign_paragraph(self, block: Node, alignment: str) -> Node:
        if block.kind != "paragraph" or block.text == alignment:
            return block
        aligned = Node("paragraph", block.children, alignment, wrappers=block.wrappers)
        if block in self.predecessors:
            self.predecessors[aligned] = self.predecessors[block]
        else:
            self.realigned |= {block, aligned}
        return aligned


def _is_gap(blank: Node) -> bool:
    return isinstance(blank.source, Span) and not blank.source.raw.strip()


def _get_width(table: Node) -> int:
    return len(filter_visible(filter_visible(table.children)[0].children))


def _replace_empty_paragraph(blanks: list[Node], new: list[Node]) -> list[Node]:
    """Replace the empty paragraph in `blanks`, which editors add to empty cells, with `new`."""
    for index, blank in enumerate(blanks):
        if new and blank.shell is not None and not _is_gap(blank):
            new = [replace(block, wrappers=blank.wrappers) for block in new]
            if new[0].kind == "paragraph" and not new[0].text:
                new[0].shell = blank.shell
            return [*blanks[:index], *new, *blanks[index + 1 :]]
    return [*blanks, *new]


def _regroup_paragraphs(old: list[Node], new: list[Node]) -> list[Node]:
    """In a cell, Markdown shows two line breaks and a paragraph boundary alike. Follow `old`."""
    counts = [len(split_cell_paragraphs(trim_trailing_space(block.children))) for block in old]
    if len(old) == 1 and counts[0] > 1:
        counts = [len(new)]
    if not new or sum(counts) != len(new) or any(block.kind != "paragraph" for block in new):
        return new
    remaining = iter(new)
    groups = (list(islice(remaining, count)) for count in counts)
    return [replace(group[0], children=join_paragraphs(group)) for group in groups]


def _restore_line_endings(old: str, new: str) -> str:
    """Restore the line endings of `old` in `new`, because Markdown normalizes them."""
    if "\r" not in old:
        return new
    parts = re.split(r"(\r\n?|\n)", old)
    old_lines, old_endings = parts[::2], [*parts[1::2], parts[-2]]
    lines = new.split("\n")
    endings = [old_endings[0]] * len(lines)
    for old_gap, new_gap, match in iterate_gaps(
        find_matches(old_lines, lines), len(old_lines), len(lines)
    ):
        size = min(len(old_gap), len(new_gap))
        for old_start, new_start, count in ((old_gap.start, new_gap.start, size), match):
            endings[new_start : new_start + count] = old_endings[old_start : old_start + count]
    return "".join(map(str.__add__, lines, [*endings[:-1], ""]))
