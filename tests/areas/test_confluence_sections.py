"""`page get --section` and `page edit --section` select the same text."""

import tracemalloc

import pytest

from tests.support.interfaces import assert_error, assert_success
from tests.vendors import confluence
from tests.vendors.confluence import run_read, run_write

site = confluence.site

SECTIONS = "<h2>Tools</h2><h3>Setup</h3><p>inner</p><h2>Setup</h2><p>outer</p>"
COLUMNS = (
    '<ac:layout><ac:layout-section ac:type="two_equal"><ac:layout-cell>{}</ac:layout-cell>'
    "<ac:layout-cell><p>right</p></ac:layout-cell></ac:layout-section></ac:layout>"
)
PANEL = (
    '<ac:structured-macro ac:name="info"><ac:rich-text-body>{}</ac:rich-text-body>'
    "</ac:structured-macro><p>after</p>"
)


def get_section(selector):
    return run_read("page", "get", "4711", "--section", selector)


def edit_section(selector, body):
    return run_write("page", "edit", "4711", "--section", selector, "--body", body)


@pytest.mark.parametrize(
    "container",
    ["{}", COLUMNS, PANEL, "<ol><li>{}</li><li>next</li></ol>"],
    ids=["page", "column", "panel", "item"],
)
@pytest.mark.parametrize(
    ("selector", "expected"),
    [
        ("## Setup", "## Setup\n\nouter"),
        ("### Setup", "### Setup\n\ninner"),
        ("setup[2]", "## Setup\n\nouter"),
    ],
)
def test_section_is_read_and_written_back(site, container, selector, expected):
    stored = site.versions[-1] = container.format(SECTIONS)
    body = assert_success(get_section(selector))["body"]
    assert body.strip() == expected
    word = expected.split()[-1]
    assert_success(edit_section(selector, body.replace(word, "new")))
    assert site.versions[-1] == stored.replace(word, "new")


def test_ambiguous_heading_is_rejected_by_both_commands(site):
    site.versions[-1] = SECTIONS
    errors = [
        assert_error(e, "INVALID_INPUT") for e in (get_section("Setup"), edit_section("Setup", "a"))
    ]
    assert errors[0] == errors[1]
    assert "'Setup[2]' for '## Setup'" in errors[0]["fix"]


def test_heading_in_a_nested_container_does_not_end_a_section(site):
    site.versions[-1] = f"<h2>A</h2>{COLUMNS.format('<h1>B</h1>')}<p>last</p><h2>C</h2>"
    stored, body = site.versions[-1], assert_success(get_section("A"))["body"]
    assert body.strip().endswith("last")
    assert_success(edit_section("A", body.replace("last", "new")))
    assert site.versions[-1] == stored.replace("last", "new")


def test_edited_heading_replaces_the_stored_one(site):
    site.versions[-1] = SECTIONS
    assert_success(
        edit_section("Tools", assert_success(get_section("Tools"))["body"].replace("Tools", "Kit"))
    )
    assert site.versions[-1] == SECTIONS.replace("Tools", "Kit")


def test_unrelated_heading_does_not_replace_the_stored_one(site):
    site.versions[-1] = SECTIONS
    assert_success(edit_section("## Setup", "## Other\n\nnew"))
    assert site.versions[-1] == SECTIONS.replace("<p>outer</p>", "<h2>Other</h2><p>new</p>")


def test_unclosed_code_fence_ends_with_the_section(site):
    site.versions[-1] = SECTIONS
    assert_success(edit_section("### Setup", "```\ncode"))
    assert site.versions[-1].endswith("</ac:structured-macro><h2>Setup</h2><p>outer</p>")


@pytest.mark.parametrize("site", ["cloud"], indirect=True)
@pytest.mark.parametrize("container", ["{}", COLUMNS], ids=["page", "column"])
def test_section_edit_memory_is_under_ten_times_page_size(site, container):
    assert_success(edit_section("Setup", "Loads the modules."))
    section = "<h2>Step {0}</h2><p>Run <code>load</code> on <b>shard {0}</b>, then sign off.</p>"
    stored = site.versions[-1] = container.format("".join(map(section.format, range(3000))))
    peak_bytes = []

    def record_peak(request):
        # Before the loopback server, which is in this process, makes its copies of the new page.
        peak_bytes.append(tracemalloc.get_traced_memory()[1])
        return site.handle_request(request)

    site.server.response = record_peak
    tracemalloc.start()
    try:
        assert_success(edit_section("Step 1500", "new"))
    finally:
        tracemalloc.stop()
    assert peak_bytes[-1] < 10 * len(stored)
    assert site.versions[-1] == stored.replace(section.format(1500), "<h2>Step 1500</h2><p>new</p>")
