"""Matches the blocks of edited Markdown to the stored blocks that they came from."""

from collections import defaultdict, deque

from toil.markup.alignment import find_matches, iterate_gaps
from toil.markup.markdown_writer import write_block
from toil.markup.model import Node

# How many stored blocks on each side of its position an edited block is compared with.
_WINDOW_SIZE = 8
# The kinds for which a different `arg` means a different block.
_KEYED_KINDS = ("box", "embed", "row")


def match_blocks(old: list[Node], new: list[Node]) -> tuple[dict[int, int], dict[int, int]]:
    """Map indexes in `new` to indexes in `old`: first the unchanged blocks, then the edited."""
    old_keys, new_keys = list(map(_get_key, old)), list(map(_get_key, new))
    gaps = list(iterate_gaps(find_matches(old_keys, new_keys), len(old), len(new)))
    unchanged = {
        match.new_start + offset: match.old_start + offset
        for _, _, match in gaps
        for offset in range(match.size)
    }
    # The remaining blocks with equal Markdown were moved.
    unmatched: dict[str, deque[int]] = defaultdict(deque)
    for old_gap, _, _ in gaps:
        for index in old_gap:
            unmatched[old_keys[index]].append(index)
    for index, key in enumerate(new_keys):
        if index not in unchanged and unmatched.get(key):
            unchanged[index] = unmatched[key].popleft()

    used_indexes = set(unchanged.values())
    candidates: list[tuple[float, int, int, int]] = []
    for old_gap, new_gap, _ in gaps:
        for index in new_gap:
            if index in unchanged:
                continue
            words = set(new_keys[index].split())
            # Its position, counted from the start and from the end of the gap.
            first, last = old_gap.start + index - new_gap.start, old_gap.stop + index - new_gap.stop
            window = {
                center + offset
                for center in (first, last)
                for offset in range(-_WINDOW_SIZE, _WINDOW_SIZE)
            }
            for old_index in window - used_indexes:
                if 0 <= old_index < len(old) and _is_same_type(old[old_index], new[index]):
                    old_words = set(old_keys[old_index].split())
                    similarity = len(words & old_words) / len(words | old_words)
                    is_aligned = old_index == first and old_index in old_gap
                    # With equal counts, every block was most likely edited without being moved.
                    similarity += 0.5 if is_aligned and first == last else 0
                    if similarity >= 0.5 or (old_index in old_gap and old_index in (first, last)):
                        candidates.append((-similarity, abs(old_index - first), index, old_index))
    edited: dict[int, int] = {}
    for *_, index, old_index in sorted(candidates):
        if index not in edited and old_index not in used_indexes:
            edited[index] = old_index
            used_indexes.add(old_index)
    return unchanged, edited


def _get_key(block: Node) -> str:
    cells = block.children if block.kind == "row" else [block]
    alignments = ",".join(cell.text for cell in cells if cell.kind == "cell")
    return f"{block.kind} {block.arg}{alignments} {write_block(block)}"


def _is_same_type(old: Node, new: Node) -> bool:
    return old.kind == new.kind and (old.arg == new.arg or old.kind not in _KEYED_KINDS)
