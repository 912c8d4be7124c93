"""`confluence page diff` on long pages: minimal, and linear in its work."""

import re

import pytest

from tests.support.call_counts import count_function_calls
from tests.support.interfaces import assert_success
from tests.vendors import confluence

site = confluence.site


def diff_versions(site, before, after):
    site.versions = ["".join(f"<p>{line}</p>" for line in lines) for lines in (before, after)]
    return assert_success(confluence.run_read("page", "diff", "4711", "--format", "storage"))[
        "diff"
    ]


@pytest.mark.parametrize("period", [1, 2, 7])
def test_two_edits_in_repeating_lines_are_four_changed_lines(site, period):
    before = [f"step {index % period}" for index in range(2000)]
    after = [*before[:3], "edited", *before[4:1990], "edited", *before[1991:]]
    assert len(re.findall("(?m)^[-+]<", diff_versions(site, before, after))) == 4


def test_changed_column_needs_linear_work(site):
    def diff_table(row_count):
        before, after = (
            [cell for row in range(row_count) for cell in (f"{state} {row}", f"area {row % 150}")]
            for state in ("open", "done")
        )
        assert len(re.findall("(?m)^[-+]<", diff_versions(site, before, after))) == 2 * row_count

    diff_table(1)  # loads the modules
    small_count = count_function_calls(lambda: diff_table(200))
    assert count_function_calls(lambda: diff_table(2000)) < 12 * small_count
