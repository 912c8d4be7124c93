"""Format the hunks of a unified diff between two versions of a text."""

from collections.abc import Iterator
from difflib import Match, SequenceMatcher
from itertools import groupby

from toil._internal.line_matching import CancellationCheck, match_lines


class _PrecomputedMatcher(SequenceMatcher[str]):
    """Uses difflib only to group changes. Its own matching is quadratic, and not minimal."""

    def __init__(self, before: list[str], after: list[str], check: CancellationCheck) -> None:
        super().__init__()
        self._blocks: list[Match] = []
        matches = enumerate(match_lines(before, after, check))
        # Consecutive matches are at a constant offset from their position in the list.
        for _, run in groupby(matches, lambda item: (item[1][0] - item[0], item[1][1] - item[0])):
            (_, (before_index, after_index)), *others = run
            self._blocks.append(Match(before_index, after_index, 1 + len(others)))
        self._blocks.append(Match(len(before), len(after), 0))

    def get_matching_blocks(self) -> list[Match]:
        """Return the blocks that `match_lines` found, instead of computing them."""
        return self._blocks


def format_hunks(
    before: list[str], after: list[str], check_cancelled: CancellationCheck, context: int = 3
) -> str:
    """Return the hunks that turn the lines `before` into `after`. Lines include their endings.

    `context` is the number of unchanged lines around each change. `check_cancelled` is called
    often, and stops the diff by raising.
    """
    matcher = _PrecomputedMatcher(before, after, check_cancelled)
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
        for line in _iter_diff_lines(before, after, matcher, context)
    )


def _iter_diff_lines(
    before: list[str], after: list[str], matcher: _PrecomputedMatcher, context: int
) -> Iterator[str]:
    for group in matcher.get_grouped_opcodes(context):
        first, last = group[0], group[-1]
        yield f"@@ -{_format_range(first[1], last[2])} +{_format_range(first[3], last[4])} @@\n"
        for tag, start, end, new_start, new_end in group:
            yield from ((" " if tag == "equal" else "-") + line for line in before[start:end])
            if tag != "equal":
                yield from ("+" + line for line in after[new_start:new_end])


def _format_range(start: int, end: int) -> str:
    return f"{start + (end > start)},{end - start}"
