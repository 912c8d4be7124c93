"""Finds the characters of edited blocks that the edit did not change."""

import re
from collections.abc import Hashable, Iterable, Iterator
from itertools import groupby

from toil.markup.alignment import MatchingRun, count_common_ends, find_matches
from toil.markup.inline_text import InlineText
from toil.markup.model import Mark

_INNER_SPACE = re.compile(r"(?<!\s)\s++(?=\S)")
# A shorter run that appears in another block is more likely a coincidence than a move.
_MIN_MOVED_WORD_COUNT = 3

Gap = tuple[InlineText, range]


def match_words(old: InlineText, new: InlineText) -> list[MatchingRun]:
    """Align `old` and `new` by words, so that no space or letter matches far from its position."""
    old_words, new_words = (text.find_words(range(len(text.text))) for text in (old, new))
    matches: list[MatchingRun] = []
    for run in find_matches([word[0] for word in old_words], [word[0] for word in new_words]):
        for index in range(run.size):
            old_word, new_word = old_words[run.old_start + index], new_words[run.new_start + index]
            matches.append(MatchingRun(old_word.start(), new_word.start(), len(old_word[0])))
    return matches


def match_gap(
    old: InlineText, new: InlineText, old_gap: range, new_gap: range
) -> list[MatchingRun]:
    """Match spaces and partial words in `old_gap` of `old` and `new_gap` of `new`.

    The two ranges have no word in common.
    """
    if old.text[old_gap.start : old_gap.stop] == new.text[new_gap.start : new_gap.stop]:
        return [MatchingRun(old_gap.start, new_gap.start, len(old_gap))]
    # Aligning the spaces between replaced words lets each new word inherit an old one's markup.
    old_spaces, old_keys = _find_inner_spaces(old.text, old.displayed_marks, old_gap)
    new_spaces, new_keys = _find_inner_spaces(new.text, new.marks, new_gap)
    matches: list[MatchingRun] = []
    old_offset, new_offset = old_gap.start, new_gap.start
    for run in find_matches(old_keys, new_keys):
        for index in range(run.size):
            old_end, new_end = old_spaces[run.old_start + index], new_spaces[run.new_start + index]
            matches += _match_ends(old, new, range(old_offset, old_end), range(new_offset, new_end))
            old_offset, new_offset = old_end, new_end
    remainders = range(old_offset, old_gap.stop), range(new_offset, new_gap.stop)
    return matches + _match_ends(old, new, *remainders)


def _find_inner_spaces(
    text: str, marks: list[frozenset[Mark]], gap: range
) -> tuple[list[int], list[Hashable]]:
    """Return the end offset of each run of whitespace between words, and a key to compare."""
    spaces = [
        space
        for space in _INNER_SPACE.finditer(text, gap.start, gap.stop)
        if space.start() > gap.start
    ]
    keys: list[Hashable] = [
        (space[0], marks[space.start() - 1], marks[space.end()]) for space in spaces
    ]
    return [space.end() for space in spaces], keys


def _match_ends(
    old: InlineText, new: InlineText, old_gap: range, new_gap: range
) -> list[MatchingRun]:
    """Match the common prefix and suffix, preferring characters whose marks are equal too."""
    old_keys = [(old.text[offset], old.displayed_marks[offset]) for offset in old_gap]
    new_keys = [(new.text[offset], new.marks[offset]) for offset in new_gap]
    prefix, suffix = count_common_ends(old_keys, new_keys, range(len(old_gap)), range(len(new_gap)))
    if prefix + suffix == len(new_gap) < len(old_gap):
        # A deletion can include the space on either side. Prefer the one in the same node.
        deleted_start, deleted_end = old_gap.start + prefix, old_gap.stop - suffix
        can_shift = prefix > 0 and old_keys[prefix - 1] == old_keys[-suffix - 1]
        current, shifted = (
            len(list(old.slice_nodes(deleted_start - shift, deleted_end - shift)))
            for shift in (0, int(can_shift))
        )
        if shifted < current:
            prefix, suffix = prefix - 1, suffix + 1
    remainders = (range(gap.start + prefix, gap.stop - suffix) for gap in (old_gap, new_gap))
    extra_prefix, extra_suffix = count_common_ends(old.text, new.text, *remainders)
    prefix, suffix = prefix + extra_prefix, suffix + extra_suffix
    return [
        MatchingRun(old_gap.start, new_gap.start, prefix),
        MatchingRun(old_gap.stop - suffix, new_gap.stop - suffix, suffix),
    ]


def find_moves(
    deleted: Iterable[Gap], inserted: Iterable[Gap]
) -> Iterator[tuple[InlineText, InlineText, MatchingRun]]:
    """Yield the text in `inserted` that is also in `deleted`, as after splitting a block."""
    old_words = [(gap, word) for gap in deleted for word in gap[0].find_words(gap[1])]
    if not old_words:
        return
    new_words = [(gap, word) for gap in inserted for word in gap[0].find_words(gap[1])]
    for run in find_matches(*([word[0] for _, word in words] for words in (old_words, new_words))):
        pairs = zip(
            old_words[run.old_start : run.old_start + run.size],
            new_words[run.new_start : run.new_start + run.size],
            strict=True,
        )
        for (old_gap, new_gap, _), group in groupby(
            pairs, lambda pair: (pair[0][0], pair[1][0], pair[0][1].start() - pair[1][1].start())
        ):
            (old, _), (new, _), words = old_gap, new_gap, list(group)
            old_start, new_start = words[0][0][1].start(), words[0][1][1].start()
            text = old.text[old_start : words[-1][0][1].end()]
            is_move = len(words) >= _MIN_MOVED_WORD_COUNT or text in (old.text, new.text)
            if is_move and new.text.startswith(text, new_start):
                yield old, new, MatchingRun(old_start, new_start, len(text))
