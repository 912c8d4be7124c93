"""The extensions to CommonMark: native mentions, `<details>` and link definitions."""

import re

import pytest

from tests.markup.samples import build_doc, build_node, build_paragraph, from_markdown
from toil.errors import ToilError
from toil.markup import replace_document, to_markdown

USER_ID = "6011f8b0-2c1d-4e5f-9a7b-0c1d2e3f4a5b"
DETAILS = "<details>\n<summary>More</summary>\n\na\n\n</details>"


@pytest.mark.parametrize(
    ("markdown", "format", "expected"),
    [
        ("[~accountid:1:a]", "storage", "[@user](accountid:1:a)"),
        ("cc [~kim.lee]", "wiki", "cc [@kim.lee](username:kim.lee)"),
        (f"@<{USER_ID}>", "html", f"[@user](identity:{USER_ID})"),
        ("rows[~mask] [~5]", "wiki", "rows[~mask] [~5]"),
        ("`[~accountid:1:a]`", "adf", "`[~accountid:1:a]`"),
        ("\\[~accountid:1:a]", "adf", "\\[~accountid:1:a]"),
        ("[~kim]", "adf", "\\[~kim]"),
    ],
)
def test_mention_in_native_notation_is_parsed(markdown, format, expected):
    assert to_markdown(from_markdown(markdown, format), format) == expected


@pytest.mark.parametrize(
    "markdown",
    [
        DETAILS,
        "<details><summary>More</summary>a</details>",
        "<details open>\n  <summary><b>More</b></summary>\n  a\n</details>",
        "<details>\n\n<summary>\nMore\n</summary>\na\n</details>",
    ],
)
def test_details_is_an_expand(markdown):
    assert from_markdown(markdown, "adf") == build_doc(
        build_node("expand", build_paragraph("a"), title="More")
    )


def test_details_inside_details_is_a_nested_expand():
    nested = build_node("nestedExpand", build_paragraph("a"), title="More")
    markdown = f"<details><summary>Outer</summary>\n\n{DETAILS}\n\n</details>"
    assert from_markdown(markdown, "adf") == build_doc(build_node("expand", nested, title="Outer"))


@pytest.mark.parametrize(
    ("format", "label"),
    [("adf", "expand"), ("storage", "expand"), ("wiki", "panel"), ("html", "details")],
)
def test_same_details_can_be_written_again(format, label):
    stored = from_markdown(DETAILS, format)
    assert re.sub("#[0-9a-f]*", "", to_markdown(stored, format)) == f"<{label} More>\na\n</{label}>"
    edited = DETAILS.replace("\na\n", "\nb\n")
    assert replace_document(stored, edited, format) == from_markdown(edited, format)


@pytest.mark.parametrize("text", ["<details> is a tag", "</details>", "`<details></details>`"])
def test_details_without_a_pair_stays_text(text):
    assert to_markdown(from_markdown(text, "storage"), "storage").lstrip("\\") == text


def test_details_that_is_closed_at_another_level_is_rejected():
    with pytest.raises(ToilError, match="<details> is not opened and closed as a pair"):
        from_markdown("> <details>\n\n</details>", "storage")


def test_link_definition_is_applied_only_if_it_is_used():
    markdown = "[a][1] [ERROR]\n\n[1]: https://x.test\n\n[2]: https://y.test\n\n[ERROR]: failed"
    assert to_markdown(from_markdown(markdown, "adf"), "adf") == (
        "[a](https://x.test) [ERROR]\n\n\\[2]: https://y.test\n\n[ERROR]: failed"
    )
