"""The generated table of areas, and the costs that it reports."""

import re
from statistics import mean

import pytest

from release import areas_page


def test_the_page_is_current():
    committed_text = areas_page.PAGE.read_text(encoding="utf-8")
    assert committed_text == areas_page.render_page(), "Run: ./dev docs"


@pytest.mark.parametrize("area", areas_page.METADATA)
def test_each_link_leads_to_a_heading(area):
    name, _, anchor = areas_page.METADATA[area].page.partition("#")
    text = areas_page.PAGE.with_name(name).read_text(encoding="utf-8")
    headings = [heading.lower().replace(" ", "-") for heading in re.findall(r"(?m)^#+ (.*)", text)]
    assert (anchor or area) in headings


def test_a_curated_tool_averages_at_most_160_tokens():
    costs = [
        cost
        for area in areas_page.list_bundled_areas()
        for cost in areas_page.measure_curated_costs(area)
    ]
    assert len(costs) > 300
    assert mean(costs) <= 160
