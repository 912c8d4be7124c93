"""Aligns two sequences as runs of equal items."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple, cast

from toil._internal.line_matching import match_lines

_MEAN_CHUNK_LINE_COUNT = 17

Items = Sequence[Hashable]


class MatchingRun(NamedTuple):
    """`size` consecutive items that are equal in the old and the new sequence."""

    old_start: int
    new_start: int
    size: int


def find_matches(old: Items, new: Items) -> list[MatchingRun]:
    """Return the maximal runs that are equal in `old` and `new`, ascending in both."""
    prefix, suffix = count_common_ends(old, new, range(len(old)), range(len(new)))
    # `match_lines` only hashes and compares its items. It returns a tuple for each equal pair.
    before, after = (
        cast(list[str], list(items[prefix : len(items) - suffix])) for items in (old, new)
    )
    pairs = match_lines(before, after, lambda: None) if before and after else []
    matches = chain(
        [MatchingRun(0, 0, prefix)],
        (MatchingRun(prefix + old_index, prefix + new_index, 1) for old_index, new_index in pairs),
        [MatchingRun(len(old) - suffix, len(new) - suffix, suffix)],
    )
    return coalesce_matches(_slide_matches(old, new, coalesce_matches(matches)))


def _slide_matches(old: Items, new: Items, matches: list[MatchingRun]) -> Iterator[MatchingRun]:
    """Of equally long alignments, prefer the one in which a run continues the previous run."""
    old_end = new_end = 0
    for index, (old_start, new_start, size) in enumerate(matches):
        can_slide = index > 0 and (old_start == old_end or new_start == new_end)
        is_suffix = (old_start + size, new_start + size) == (len(old), len(new))
        if (
            can_slide
            and not is_suffix
            and old[old_end : old_end + size] == new[new_end : new_end + size]
        ):
            old_start, new_start = old_end, new_end
        yield MatchingRun(old_start, new_start, size)
        old_end, new_end = old_start + size, new_start + size


def find_line_matches(old: Sequence[int], new: Sequence[int]) -> list[MatchingRun]:
    """Align the line hashes `old` and `new` like `find_matches`, by chunks first to save memory."""
    prefix, suffix = count_common_ends(old, new, range(len(old)), range(len(new)))
    (old_offsets, old_chunks), (new_offsets, new_chunks) = (
        _split_chunks(lines, prefix, len(lines) - suffix) for lines in (old, new)
    )
    chunk_matches = [
        MatchingRun(
            old_offsets[old_start],
            new_offsets[new_start],
            old_offsets[old_start + size] - old_offsets[old_start],
        )
        for old_start, new_start, size in find_matches(old_chunks, new_chunks)
    ]
    ends = MatchingRun(0, 0, prefix), MatchingRun(len(old) - suffix, len(new) - suffix, suffix)
    matches: list[MatchingRun] = []
    for old_gap, new_gap, match in iterate_gaps(
        [ends[0], *chunk_matches, ends[1]], len(old), len(new)
    ):
        gaps = old[old_gap.start : old_gap.stop], new[new_gap.start : new_gap.stop]
        matches += (
            MatchingRun(old_gap.start + old_start, new_gap.start + new_start, size)
            for old_start, new_start, size in find_matches(*gaps)
        )
        matches.append(match)
    return coalesce_matches(matches)


def _split_chunks(lines: Sequence[int], start: int, end: int) -> tuple[list[int], list[int]]:
    """Return the offsets and hashes of chunks whose boundaries depend only on nearby lines."""
    offsets = [start]
    for index in range(start + 1, end):
        if (lines[index - 1] + 3 * lines[index]) % _MEAN_CHUNK_LINE_COUNT == 1:
            offsets.append(index)
    offsets.append(end)
    return offsets, [hash(tuple(lines[first:last])) for first, last in pairwise(offsets)]


def coalesce_matches(matches: Iterable[MatchingRun]) -> list[MatchingRun]:
    """Join the adjacent runs in `matches`, and drop the empty ones."""
    runs: list[MatchingRun] = []
    for match in matches:
        if runs and _is_continuation(runs[-1], match):
            runs[-1] = MatchingRun(
                runs[-1].old_start, runs[-1].new_start, runs[-1].size + match.size
            )
        elif match.size:
            runs.append(match)
    return runs


def _is_continuation(first: MatchingRun, second: MatchingRun) -> bool:
    return first.size == second.old_start - first.old_start == second.new_start - first.new_start


def iterate_gaps(
    matches: list[MatchingRun], old_length: int, new_length: int
) -> Iterator[tuple[range, range, MatchingRun]]:
    """Yield each of `matches` with the unmatched old and new ranges before it.

    A final empty match is at `old_length` and `new_length`.
    """
    old_offset = new_offset = 0
    for match in (*matches, MatchingRun(old_length, new_length, 0)):
        yield range(old_offset, match.old_start), range(new_offset, match.new_start), match
        old_offset, new_offset = match.old_start + match.size, match.new_start + match.size


def count_common_ends(
    old: Items, new: Items, old_range: range, new_range: range
) -> tuple[int, int]:
    """Return the lengths of the common prefix and the non-overlapping common suffix.

    The items compared are `old_range` of `old` and `new_range` of `new`.
    """
    prefix, suffix, limit = 0, 0, min(len(old_range), len(new_range))
    while prefix < limit and old[old_range.start + prefix] == new[new_range.start + prefix]:
        prefix += 1
    old_last, new_last = old_range.stop - 1, new_range.stop - 1
    while suffix < limit - prefix and old[old_last - suffix] == new[new_last - suffix]:
        suffix += 1
    return prefix, suffix
