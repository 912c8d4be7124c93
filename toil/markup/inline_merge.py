"""Rebuilds edited blocks from the stored nodes of their unchanged text.

A stored node has its source and its wrappers, so a writer reproduces it byte for byte.
"""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import dropwhile, groupby, takewhile

from toil.markup.alignment import MatchingRun, coalesce_matches, iterate_gaps
from toil.markup.inline_matches import Gap, find_moves, match_gap, match_words
from toil.markup.inline_text import AtomCharacters, InlineText
from toil.markup.model import Mark, Node, Wrapper, is_space, slice_text

_Move = tuple[InlineText, MatchingRun]


def merge_inline(edits: list[tuple[Node | None, Node]], replaced_blocks: Iterable[Node]) -> None:
    """Update the children of each new block in `edits`, which pairs it with its predecessor.

    `replaced_blocks` are all stored text blocks that are not retained, in document order.
    """
    atoms = AtomCharacters()
    stored = {block: InlineText(block, atoms, is_stored=True) for block in replaced_blocks}
    if not stored:
        return
    deleted = {text: [range(len(text.text))] for text in stored.values()}
    inserted: list[Gap] = []
    builders: dict[InlineText, _InlineBuilder] = {}
    for old_block, new_block in edits:
        new = InlineText(new_block, atoms, is_stored=False)
        old = stored[old_block] if old_block else InlineText(Node("blank"), atoms, is_stored=True)
        gaps = list(iterate_gaps(match_words(old, new), len(old.text), len(new.text)))
        builders[new] = _InlineBuilder(old, new, gaps)
        deleted[old] = [old_gap for old_gap, _, _ in gaps]
        if new_block.kind != "code":
            inserted += [(new, new_gap) for _, new_gap, _ in gaps]
    movable = (
        (text, gap) for text, gaps in deleted.items() if text.block.kind != "code" for gap in gaps
    )
    for old, new, match in find_moves(movable, inserted):
        builders[new].moves.append((old, match))
    for new, builder in builders.items():
        new.block.children = builder.build_nodes()


class _InlineBuilder:
    def __init__(
        self, old: InlineText, new: InlineText, gaps: list[tuple[range, range, MatchingRun]]
    ) -> None:
        self._old, self._new, self._gaps = old, new, gaps
        self.moves: deque[_Move] = deque()
        self._retargeted_links: dict[tuple[Wrapper, Mark], Wrapper] = {}
        # Links that Markdown derived from an edited URL that is stored as plain text.
        self._implicit_links: set[Mark] = set()

    def build_nodes(self) -> list[Node]:
        nodes: list[Node] = []
        previous: list[Node] = []
        matches = coalesce_matches(self._refine_matches())
        lengths = len(self._old.text), len(self._new.text)
        for old_gap, new_gap, match in iterate_gaps(matches, *lengths):
            retained = list(self._retain_nodes(self._old, match, with_invisible=True))
            replaced = [node for _, node in self._old.slice_nodes(old_gap.start, old_gap.stop)]
            neighbors = [*replaced, *previous[-1:], *retained[:1]]
            leading, trailing = self._split_invisible(old_gap)
            nodes += [*leading, *self._fill_gap(new_gap, neighbors), *trailing, *retained]
            previous = retained
        _wrap_new_breaks(nodes)
        return self._remove_leftover_markup(nodes)

    def _refine_matches(self) -> Iterator[MatchingRun]:
        """Add the matches within the gaps between words, unless a gap receives moved text."""
        move_offsets = [match.new_start for _, match in self.moves]
        for old_gap, new_gap, match in self._gaps:
            if bisect_left(move_offsets, new_gap.start) == bisect_left(move_offsets, new_gap.stop):
                yield from match_gap(self._old, self._new, old_gap, new_gap)
            yield match

    def _split_invisible(self, gap: range) -> tuple[list[Node], list[Node]]:
        """Return the invisible stored nodes that go before and after the replacement of `gap`."""
        text, invisible = self._old.text, self._old.invisible
        at_start = invisible.get(gap.start, [])
        is_line_start = gap.start == 0 or text[gap.start - 1] == "\n"
        if not gap:
            leading = list(takewhile(lambda node: is_line_start and _is_empty(node), at_start))
            return leading, at_start[len(leading) :]
        # Whitespace next to a deleted line break would become visible.
        leading = [node for node in at_start if _is_empty(node)]
        inside = (node for offset in gap[1:] for node in invisible.get(offset, ()))
        at_end: Iterable[Node] = invisible.get(gap.stop, ())
        if text[gap.stop - 1] == "\n":
            at_end = dropwhile(lambda node: _is_empty(node) and not _is_markup(node), at_end)
        return leading, [*filter(_is_markup, inside), *at_end]

    def _fill_gap(self, gap: range, neighbors: list[Node]) -> Iterator[Node]:
        # One per combination of marks. The replaced text has precedence.
        templates: dict[frozenset[Mark], Node] = {}
        for node in sorted(neighbors, key=lambda node: node.kind == "break"):
            templates.setdefault(frozenset(node.marks), node)
        offset = gap.start
        while offset < gap.stop:
            has_move = self.moves and self.moves[0][1].new_start < gap.stop
            old, match = (
                self.moves.popleft() if has_move else (self._old, MatchingRun(0, gap.stop, 0))
            )
            for _, node in self._new.slice_nodes(offset, match.new_start):
                yield replace(node, wrappers=_inherit_wrappers(node, templates))
            yield from self._retain_nodes(old, match, with_invisible=False)
            offset = match.new_start + match.size

    def _retain_nodes(
        self, old: InlineText, match: MatchingRun, *, with_invisible: bool
    ) -> Iterator[Node]:
        shift = match.new_start - match.old_start
        for start, node in old.slice_nodes(match.old_start, match.old_start + match.size):
            if with_invisible and start > match.old_start:
                yield from old.invisible.get(start, ())
            end = start + (len(node.text) if node.kind == "text" else 1)
            old_marks = old.displayed_marks[start:end]
            new_marks = self._new.marks[start + shift : end + shift]
            if old_marks == new_marks:
                yield node
                continue
            offset = 0
            for (before, after), group in groupby(zip(old_marks, new_marks, strict=True)):
                part = slice_text(node, offset, offset := offset + len(list(group)))
                yield self._change_marks(part, before - after, after - before)

    def _change_marks(self, node: Node, removed: frozenset[Mark], added: frozenset[Mark]) -> Node:
        old_link, new_link = (
            next((mark for mark in marks if mark.kind == "link"), None)
            for marks in (removed, added)
        )
        if old_link and new_link and old_link not in node.marks:
            self._implicit_links.add(new_link)
        wrappers: list[Wrapper] = []
        for wrapper in node.wrappers:
            if wrapper.mark not in removed:
                wrappers.append(wrapper)
            elif old_link and new_link and wrapper.mark == old_link._replace(title=new_link.title):
                retargeted = replace(wrapper, mark=new_link)
                wrappers.append(self._retargeted_links.setdefault((wrapper, new_link), retargeted))
        marks = (*(mark for mark in node.marks if mark not in removed), *sorted(added))
        return replace(node, marks=tuple(dict.fromkeys(marks)), wrappers=tuple(wrappers))

    def _remove_leftover_markup(self, nodes: list[Node]) -> list[Node]:
        """Remove implicit links, and formatting that enclosed text and now has only whitespace."""
        emptied = _get_text_wrappers(self._old.nodes) - _get_text_wrappers(nodes)
        emptied = {wrapper for wrapper in emptied if wrapper.mark}
        labels: dict[Mark, str] = defaultdict(str)
        for node in nodes:
            for link in self._implicit_links.intersection(node.marks):
                labels[link] += node.text
        implicit_links = {link for link, label in labels.items() if label == link.value}
        for index, node in enumerate(nodes):
            removed = emptied.intersection(node.wrappers)
            if removed or implicit_links.intersection(node.marks):
                removed_marks = implicit_links | {wrapper.mark for wrapper in removed}
                nodes[index] = replace(
                    node,
                    marks=tuple(mark for mark in node.marks if mark not in removed_marks),
                    wrappers=tuple(wrapper for wrapper in node.wrappers if wrapper not in removed),
                )
        # An invisible delimiter has its wrapper as `arg`.
        return [node for node in nodes if node.arg not in emptied]


def _is_empty(node: Node) -> bool:
    return node.kind == "text" and not node.text


def _is_markup(node: Node) -> bool:
    return _is_empty(node) and node.source is not None and bool(node.source.raw.strip())


def _get_text_wrappers(nodes: list[Node]) -> set[Wrapper]:
    return {wrapper for node in nodes if not is_space(node) for wrapper in node.wrappers}


def _inherit_wrappers(node: Node, templates: dict[frozenset[Mark], Node]) -> tuple[Wrapper, ...]:
    """Return the wrappers that the new `node` can share with a stored neighbor in `templates`."""
    template = templates.get(frozenset(node.marks)) or next(iter(templates.values()), node)
    wrappers = takewhile(lambda wrapper: wrapper.mark in (None, *node.marks), template.wrappers)
    return tuple(wrappers)


def _wrap_new_breaks(nodes: list[Node]) -> None:
    """Put each new line break in `nodes` inside the wrappers that both of its neighbors have."""
    groups = [
        (is_new, list(group))
        for is_new, group in groupby(
            nodes, lambda node: node.kind == "break" and node.source is None
        )
    ]
    for index, (is_new, breaks) in enumerate(groups):
        if is_new and 0 < index < len(groups) - 1:
            next_wrappers = groups[index + 1][1][0].wrappers
            shared = tuple(takewhile(next_wrappers.__contains__, groups[index - 1][1][-1].wrappers))
            for node in breaks:
                node.wrappers = shared
