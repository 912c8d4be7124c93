"""Unified diffs that toil computes itself."""

import random
import re
import subprocess
from itertools import pairwise
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from toil._internal.call_state import Cancellation
from toil._internal.hunks import format_hunks
from toil._internal.line_matching import match_lines
from toil.errors import ToilError


def diff_lines(before, after):
    return format_hunks(before, after, Cancellation().raise_if_cancelled)


def compute_lcs_length(before, after):
    lengths = [0] * (len(after) + 1)
    for old in before:
        previous, lengths = lengths, [0]
        for index, new in enumerate(after):
            lengths.append(
                previous[index] + 1 if old == new else max(lengths[-1], previous[index + 1])
            )
    return lengths[-1]


@pytest.mark.parametrize("seed", range(5))
def test_git_applies_the_hunks_of_a_long_file(workspace, seed):
    generator = random.Random(seed)
    before = [f"{generator.randrange(10 ** (seed + 1))}\n" for _ in range(3000)]
    after = [new for line in before for new in [line] * generator.choices([0, 1, 2], [1, 40, 1])[0]]
    after = after[:1400] + after[1600:] + after[1400:1600]
    (workspace / "a").write_bytes("".join(before).encode())
    patch = f"--- a/a\n+++ b/a\n{diff_lines(before, after)}"
    subprocess.run(["git", "apply"], input=patch.encode(), check=True)
    assert (workspace / "a").read_text() == "".join(after)


def test_diff_contains_only_the_moved_block():
    before = [f"{number}\n" for number in range(3000)]
    after = before[:1400] + before[1600:] + before[1400:1600]
    assert len(re.findall("(?m)^[-+]", diff_lines(before, after))) == 400


LINES = st.lists(st.sampled_from("aaabbcdefgh"), max_size=40)


@settings(max_examples=300)
@given(before=LINES, after=LINES, max_table_bits=st.sampled_from([1, 600, 1 << 27]))
def test_matches_are_valid_in_any_band_and_minimal_in_a_wide_one(before, after, max_table_bits):
    with mock.patch.multiple(
        "toil._internal.line_matching", _MIN_RADIUS=2, _MAX_TABLE_BITS=max_table_bits
    ):
        matches = match_lines(before, after, lambda: None)
    assert all(before[i] == after[j] for i, j in matches)
    assert all(
        i < next_i and j < next_j for (i, j), (next_i, next_j) in pairwise([(-1, -1), *matches])
    )
    expected_length = compute_lcs_length(before, after)
    if max_table_bits == 1 << 27 or max(len(before), len(after)) - expected_length <= 2:
        assert len(matches) == expected_length


def test_block_moved_past_the_widest_band_is_found_by_its_unique_lines():
    before = [f"{number}\n" for number in range(20_000)]
    after = before[5000:] + before[:5000]
    assert len(re.findall("(?m)^[-+]", diff_lines(before, after))) == 10_000


def test_cancellation_stops_a_diff_in_progress():
    generator = random.Random(0)
    before, after = ([f"{generator.randrange(9)}\n" for _ in range(5000)] for _ in range(2))
    cancellation, check_count = Cancellation(), 0

    def cancel_on_third_check():
        nonlocal check_count
        if (check_count := check_count + 1) == 3:
            cancellation.cancel()
        cancellation.raise_if_cancelled()

    with pytest.raises(ToilError, match="CANCELLED"):
        format_hunks(before, after, cancel_on_third_check)
