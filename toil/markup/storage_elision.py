"""Merges edited Markdown into a large page in little memory, by eliding what is unchanged.

A line diff finds the unchanged runs of blocks, list items and table rows. Each run is reduced to
its first and last member, with the source of the others as one blank node between them, and its
lines are removed from the Markdown. Only the remainder is parsed and merged.
"""

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from hashlib import blake2s
from itertools import pairwise

from toil.errors import ToilError
from toil.markup import markdown_reader, storage_reader, storage_writer
from toil.markup.alignment import find_line_matches, iterate_gaps
from toil.markup.element_reader import Shell
from toil.markup.losses import count_features, reject_merge_losses
from toil.markup.markdown_writer import write_block
from toil.markup.merge import merge_document
from toil.markup.model import LISTS, Node, normalize_newlines, walk_blocks
from toil.markup.syntax import iterate_lines, remove_mention_names

# An edit can extend the block before it or after it, so this many lines are never elided.
_CONTEXT_LINE_COUNT = 2
# Of a long deleted range, this many lines at each end can still be matched with new text.
_DELETION_MARGIN = 100
# Unlike whitespace, an elided run separates the text on its two sides.
_ELIDED_SHELL = Shell("<!--", "-->")


def edit_storage(storage: str, stored_markdown: str, markdown: str, *, allow_loss: bool) -> str:
    """Return `storage`, whose Markdown is `stored_markdown`, with the content `markdown`.

    Dropping rich content is an error, unless `allow_loss` is set.
    """
    markdown = normalize_newlines(markdown.removeprefix("\ufeff"))
    elider = _Elider(stored_markdown, markdown)
    old = list(elider.elide_blocks(storage_reader.read_document(storage, is_streaming=True)))
    try:
        merged = merge_document(
            old, markdown_reader.parse_markdown(elider.get_remaining_markdown())
        )
        is_valid = elider.is_valid_for(merged)
    except ToilError:
        if not elider.has_elided:
            raise
        # The edit may have copied a placeholder from an elided block.
        is_valid = False
    if not is_valid:
        old = list(storage_reader.read_document(storage))
        merged = merge_document(old, markdown_reader.parse_markdown(markdown))
    if not allow_loss:
        reject_merge_losses(old, merged)
    return storage_writer.write_document(merged)


def _hash_lines(markdown: str) -> "array[int]":
    return array("q", map(_hash_line, iterate_lines(markdown)))


def _hash_line(line: str) -> int:
    """Hash `line` deterministically, unlike `hash`, so that edits are reproducible."""
    data = remove_mention_names(line).encode(errors="surrogatepass")
    return int.from_bytes(blake2s(data, digest_size=8).digest(), signed=True)


class _Elider:
    def __init__(self, stored_markdown: str, markdown: str) -> None:
        self._markdown = markdown
        self._old_lines, new_lines = _hash_lines(stored_markdown), _hash_lines(markdown)
        matches = find_line_matches(self._old_lines, new_lines)
        self._hunks = list(iterate_gaps(matches, len(self._old_lines), len(new_lines)))
        self._hunk_starts = [old_gap.start for old_gap, _, _ in self._hunks]
        self._inserted_lines = {new_lines[index] for _, gap, _ in self._hunks for index in gap}
        self._is_line_elided = bytearray(len(new_lines))
        self._line_index = self._quote_depth = 0
        # For each blank node that replaces a run, the first and last member of the run.
        self._contexts: dict[Node, tuple[Node, Node]] = {}
        self.has_elided = False

    def elide_blocks(self, blocks: Iterable[Node], parent_kind: str = "") -> Iterator[Node]:
        """Consume the lines of `blocks`, and yield the nodes that the merge needs."""
        separator_hash = _hash_line(("> " * self._quote_depth).rstrip())
        run = _Run()
        is_first = True
        for block in blocks:
            if block.kind == "blank":
                run.pending.append(block)
                continue
            while self._old_lines[self._line_index] == separator_hash:
                self._line_index += 1
            if not isinstance(block.children, list):
                yield from self._finish_run(run)
                run, is_first = _Run(), False
                yield self._elide_container(block)
                continue
            start = self._line_index
            self._line_index += write_block(block).count("\n") + 1
            shift = self._get_shift(start, self._line_index)
            if is_first and parent_kind == "table":
                # The delimiter row, and an empty header row if the table has none.
                self._line_index += 1 if block.arg else 2
                # The markup between `thead` and `tbody` belongs to the table's shell.
                shift = None
            is_first = False
            if shift is None or shift != run.shift:
                yield from self._finish_run(run)
                run = _Run(shift)
            if shift is not None:
                yield from run.add_block(block, self._line_index + shift)
            elif self._is_deleted(block, start):
                self.has_elided = True
            else:
                yield block
        yield from self._finish_run(run)

    def _elide_container(self, block: Node) -> Node:
        is_quoted = block.kind in ("quote", "panel")
        # A box starts with its opening tag, and a panel with its name.
        self._line_index += 1 if block.kind in ("box", "panel") else 0
        self._quote_depth += int(is_quoted)
        start = self._line_index
        children = list(self.elide_blocks(block.children, block.kind))
        self._quote_depth -= int(is_quoted)
        # A box ends with its closing tag, and an empty quote is one line.
        if block.kind == "box" or (block.kind == "quote" and start == self._line_index):
            self._line_index += 1
        return replace(block, children=children)

    def _get_shift(self, start: int, end: int) -> int | None:
        """If the lines from `start` to `end` are unchanged, return how far they have moved."""
        match = self._hunks[bisect_right(self._hunk_starts, start) - 1][2]
        first, last = match.old_start, match.old_start + match.size
        if first + _CONTEXT_LINE_COUNT <= start and end <= last - _CONTEXT_LINE_COUNT:
            return match.new_start - match.old_start
        return None

    def _is_deleted(self, block: Node, start: int) -> bool:
        """Whether `block` is far inside a deleted range, and neither moved nor a loss."""
        old_gap, new_gap, _ = self._hunks[bisect_right(self._hunk_starts, start) - 1]
        margin = len(new_gap) + _DELETION_MARGIN
        return (
            old_gap.start + margin < start < self._line_index < old_gap.stop - margin
            and self._old_lines[start] not in self._inserted_lines
            and not count_features([block])
        )

    def _finish_run(self, run: "_Run") -> Iterator[Node]:
        if run.first and run.elided and run.last:
            self._contexts[run.elided] = run.first, run.last
            self._is_line_elided[run.first_end : run.elided_end] = b"\1" * (
                run.elided_end - run.first_end
            )
            self.has_elided = True
        yield from filter(None, (run.elided, run.last, *run.pending))

    def get_remaining_markdown(self) -> str:
        lines = zip(iterate_lines(self._markdown), self._is_line_elided, strict=True)
        return "\n".join(line for line, is_elided in lines if not is_elided)

    def is_valid_for(self, merged: list[Node]) -> bool:
        """Whether each elided run is still between its first and last member.

        It is not if the edit changed how its lines are parsed, as by opening a code fence.
        """
        valid_count = sum(
            self._contexts.get(blank) == (before.original or before, after.original or after)
            for parent in walk_blocks([Node("document", merged)])
            for (before, blank), (_, after) in pairwise(pairwise(parent.children))
        )
        return valid_count == len(self._contexts)


class _Run:
    """Consecutive unchanged blocks. `first_end` and `elided_end` are indexes of edited lines."""

    def __init__(self, shift: int | None = None) -> None:
        self.shift = shift
        self.first: Node | None = None
        self.elided: Node | None = None
        self.last: Node | None = None
        self.first_end = self.elided_end = self._last_end = 0
        # The blank nodes after the latest block.
        self.pending: list[Node] = []

    def add_block(self, block: Node, end: int) -> Iterator[Node]:
        # Two lists would be parsed as one if everything between them were removed.
        if self.first is None or self.first.kind in LISTS:
            yield from (*self.pending, block)
            self.first, self.first_end = block, end
        else:
            source = block.source._replace(start=self.first.source.end, end=block.source.start)
            self.elided = Node("blank", source=source, shell=_ELIDED_SHELL)
            self.elided_end = self._last_end if self.last else self.first_end
            self.last, self._last_end = block, end
        self.pending = []
