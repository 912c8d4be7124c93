"""The inline content of a block, indexed by offsets in the text that Markdown shows."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

from toil.errors import ToilError
from toil.markup.markdown_inline import write_inline
from toil.markup.markdown_reader import read_inline
from toil.markup.model import CODE, Mark, Node, get_atom_identity, slice_text

_WORD = re.compile(r"\w+|[^\w\s]|\n")
_FIRST_PRIVATE_USE_CHARACTER = 0xF0000
_PRIVATE_USE_CHARACTER_COUNT = 0x20000


class AtomCharacters(dict[tuple[str, str, str], str]):
    """Assigns a private-use character to each distinct image, mention and placeholder."""

    def __missing__(self, identity: tuple[str, str, str]) -> str:
        index = len(self) % _PRIVATE_USE_CHARACTER_COUNT
        return self.setdefault(identity, chr(_FIRST_PRIVATE_USE_CHARACTER + index))

    def get_text(self, node: Node) -> str:
        """Return the text of `node`, or the single character that represents it."""
        if node.kind == "text":
            return node.text
        if node.kind == "break":
            return "\n"
        return self[get_atom_identity(node)]


class InlineText:
    """The visible text of `block`, in which `atoms` represents each non-text node as a character.

    `nodes` are the visible nodes. `invisible` has the others, by their offset in `text`.
    `is_stored` is false for a block parsed from edited Markdown.
    """

    def __init__(self, block: Node, atoms: AtomCharacters, *, is_stored: bool) -> None:
        self.block, self._atoms = block, atoms
        self.nodes: list[Node] = []
        self.invisible: dict[int, list[Node]] = {}
        self._offsets = [0]
        hides_line_ends = is_stored and block.kind != "code"
        for node, is_visible in _classify_nodes(block.children, hides_line_ends):
            if is_visible:
                self.nodes.append(node)
                self._offsets.append(self._offsets[-1] + len(atoms.get_text(node)))
            else:
                self.invisible.setdefault(self._offsets[-1], []).append(node)
        self.text = "".join(map(atoms.get_text, self.nodes))

    @cached_property
    def marks(self) -> list[frozenset[Mark]]:
        """The marks of each character."""
        return self._expand_marks(self.nodes)

    @cached_property
    def displayed_marks(self) -> list[frozenset[Mark]]:
        """The marks of each character after a round trip through Markdown.

        Markdown moves whitespace out of emphasis and makes a URL a link. Neither is an edit.
        """
        if self.block.kind == "code" or not (any(self.marks) or "://" in self.text):
            return self.marks
        try:
            marks = self._expand_marks(read_inline(write_inline(self.nodes)))
        except ToilError:
            return self.marks
        return marks if len(marks) == len(self.marks) else self.marks

    def _expand_marks(self, nodes: list[Node]) -> list[frozenset[Mark]]:
        marks: list[frozenset[Mark]] = []
        for node in nodes:
            marks += [frozenset(node.marks)] * (len(node.text) if node.kind == "text" else 1)
        return marks

    def to_visible_offset(self, offset: int) -> int:
        """Convert `offset`, which also counts invisible characters, to an offset in `text`."""
        for start, nodes in self.invisible.items():
            if offset > start:
                length = sum(len(self._atoms.get_text(node)) for node in nodes)
                offset = max(start, offset - length)
        return offset

    def find_words(self, extent: range) -> list[re.Match[str]]:
        """Return the words, symbols and line breaks in `extent`."""
        return list(_WORD.finditer(self.text, extent.start, extent.stop))

    def slice_nodes(self, start: int, end: int) -> Iterator[tuple[int, Node]]:
        """Yield the visible nodes from `start` to `end`, clipped, each with its offset."""
        index = bisect_right(self._offsets, start) - 1
        while start < end:
            node, offset = self.nodes[index], self._offsets[index]
            index += 1
            yield start, slice_text(node, start - offset, end - offset)
            start = self._offsets[index]


def _classify_nodes(nodes: list[Node], hides_line_ends: bool) -> list[tuple[Node, bool]]:
    """Pair each of `nodes` with whether Markdown shows it, following `runs.trim_trailing_space`."""
    classified: list[tuple[Node, bool]] = []
    is_line_end = is_block_end = hides_line_ends
    for node in reversed(nodes):
        if node.kind == "break":
            classified.append((node, not is_block_end))
            is_line_end = hides_line_ends
            continue
        if node.kind == "text":
            is_trimmed = is_line_end and CODE not in node.marks
            length = len(node.text.rstrip() if is_trimmed else node.text)
            if length < len(node.text) or not length:
                classified.append((slice_text(node, length, len(node.text)), False))
            if not length:
                continue
            node = slice_text(node, 0, length)
        classified.append((node, True))
        is_line_end = is_block_end = False
    return classified[::-1]
