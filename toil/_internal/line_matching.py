"""The longest common subsequence of two lists of lines, in near-linear time.

It runs the bit-parallel LCS recurrence on Python integers, in a band around the diagonal. A result
with no more unmatched lines than the band's radius is minimal. Past the widest band that fits the
memory limit, the lists are also split at their unique lines, and the result may not be minimal.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from itertools import pairwise

# Indexes of equal lines in the two lists, increasing in both.
Matches = list[tuple[int, int]]
CancellationCheck = Callable[[], None]

_MIN_RADIUS = 256
_MAX_TABLE_BITS = 1 << 27


def match_lines(before: list[str], after: list[str], check: CancellationCheck) -> Matches:
    """Return the index pairs of a common subsequence of `before` and `after`.

    `check` is called often, and stops the search by raising.
    """
    prefix_length = _count_equal_lines(before, after)
    suffix_length = _count_equal_lines(before[prefix_length:][::-1], after[prefix_length:][::-1])
    # A line that only one side has cannot match, and would widen the band.
    shared_lines = set(before).intersection(after)
    before_indexes, after_indexes = (
        [i for i in range(prefix_length, len(lines) - suffix_length) if lines[i] in shared_lines]
        for lines in (before, after)
    )
    matches = _match_shared_lines(
        [before[i] for i in before_indexes], [after[j] for j in after_indexes], check
    )
    return [
        *((i, i) for i in range(prefix_length)),
        *((before_indexes[i], after_indexes[j]) for i, j in matches),
        *((len(before) - i, len(after) - i) for i in range(suffix_length, 0, -1)),
    ]


def _count_equal_lines(before: list[str], after: list[str]) -> int:
    pairs = enumerate(zip(before, after, strict=False))
    return next((index for index, (old, new) in pairs if old != new), min(len(before), len(after)))


def _match_shared_lines(before: list[str], after: list[str], check: CancellationCheck) -> Matches:
    min_count, max_count = sorted([len(before), len(after)])
    max_radius = max(_MIN_RADIUS, _MAX_TABLE_BITS // (3 * max_count + 1))
    for radius in sorted({_MIN_RADIUS, max_radius}):
        matches = _match_in_band(before, after, radius, check)
        # A longer match would deviate from the diagonal by less than this one's unmatched lines.
        if len(matches) == min_count or radius >= min(min_count, max_count - len(matches)):
            return matches
    return max(matches, _match_between_anchors(before, after, check), key=len)


def _match_in_band(
    rows: list[str], columns: list[str], radius: int, check: CancellationCheck
) -> Matches:
    if len(rows) < len(columns):
        return [(i, j) for j, i in _match_in_band(columns, rows, radius, check)]
    # Per row: its first column, its end column, and a bit per column that is 0 where the LCS grows.
    table: list[tuple[int, int, int]] = []
    start = end = bits = 0
    for first_row in range(0, len(rows), radius):
        check()
        new_start = max(0, first_row * len(columns) // len(rows) - radius)
        new_end = min(len(columns), (first_row + radius) * len(columns) // len(rows) + radius + 1)
        all_ones = (1 << new_end - new_start) - 1
        bits = (bits | -1 << end - start) >> new_start - start & all_ones
        start, end = new_start, new_end
        masks: dict[str, int] = {}
        for offset, line in enumerate(columns[start:end]):
            masks[line] = masks.get(line, 0) | 1 << offset
        for line in rows[first_row : first_row + radius]:
            matched_bits = bits & masks.get(line, 0)
            bits = ((bits + matched_bits) | (bits - matched_bits)) & all_ones
            table.append((start, end, bits))
    return _trace_back(rows, columns, table, check)


def _trace_back(
    rows: list[str], columns: list[str], table: list[tuple[int, int, int]], check: CancellationCheck
) -> Matches:
    matches = []
    row, column = len(rows) - 1, len(columns) - 1
    while row >= 0 and column >= 0:
        if row % _MIN_RADIUS == 0:
            check()
        start, end, bits = table[row]
        if rows[row] == columns[column]:
            matches.append((row, column))
            row, column = row - 1, column - 1
        elif column >= end or (column >= start and bits >> column - start & 1):
            column -= 1
        else:
            row -= 1
    return matches[::-1]


def _match_between_anchors(
    before: list[str], after: list[str], check: CancellationCheck
) -> Matches:
    anchors = [(-1, -1), *_find_anchors(before, after), (len(before), len(after))]
    matches = []
    for (i, j), (next_i, next_j) in pairwise(anchors):
        gap = _match_in_band(before[i + 1 : next_i], after[j + 1 : next_j], _MIN_RADIUS, check)
        matches += [(i + 1 + gap_i, j + 1 + gap_j) for gap_i, gap_j in gap]
        matches.append((next_i, next_j))
    return matches[:-1]


def _find_anchors(before: list[str], after: list[str]) -> Matches:
    """The longest increasing run of the lines that occur once in each list, by patience sorting."""
    before_counts, after_counts = Counter(before), Counter(after)
    after_indexes = {line: j for j, line in enumerate(after) if after_counts[line] == 1}
    tails: Matches = []
    predecessors: dict[tuple[int, int], tuple[int, int]] = {}
    for i, line in enumerate(before):
        if before_counts[line] == 1 and (j := after_indexes.get(line)) is not None:
            length = bisect_left(tails, j, key=lambda match: match[1])
            tails[length : length + 1] = [(i, j)]
            if length:
                predecessors[i, j] = tails[length - 1]
    anchors = tails[-1:]
    while anchors and anchors[-1] in predecessors:
        anchors.append(predecessors[anchors[-1]])
    return anchors[::-1]
