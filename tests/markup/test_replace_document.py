import copy
import json
import re

import pytest

from tests.markup.samples import (
    RICH,
    RICH_ADF,
    RICH_STORAGE,
    WORDS,
    build_doc,
    build_node,
    build_paragraph,
    for_all_formats,
    from_markdown,
)
from toil.errors import ToilError
from toil.markup import replace_document, to_markdown


def edit_document(native, format, old, new, **options):
    markdown = to_markdown(native, format)
    assert old in markdown
    return replace_document(native, markdown.replace(old, new), format, **options)


def get_losses(native, format, old, new):
    with pytest.raises(ToilError) as exception_info:
        edit_document(native, format, old, new)
    return exception_info.value.details["lost"]


@for_all_formats
def test_unedited_markdown_reproduces_source(format):
    assert replace_document(RICH[format], to_markdown(RICH[format], format), format) == RICH[format]


@pytest.mark.parametrize("format", ["adf", "storage"])
@pytest.mark.parametrize("word", WORDS)
def test_edit_changes_only_its_word(format, word):
    original = copy.deepcopy(RICH[format])
    expected = json.loads(json.dumps(original).replace(word, "new"))
    assert edit_document(original, format, word, "new") == expected
    assert original == RICH[format]


@pytest.mark.parametrize("word", WORDS)
def test_edit_of_wiki_changes_only_its_word(word):
    def split_nonempty_lines(wiki):
        return [line for line in wiki.split("\n") if line]

    assert split_nonempty_lines(
        edit_document(RICH["wiki"], "wiki", word, "new")
    ) == split_nonempty_lines(RICH["wiki"].replace(word, "new"))


@pytest.mark.parametrize(
    ("format", "names"),
    [
        ("adf", ["<status#", "<comment#", "<image#", "mention of accountid:1:a", "cell colour"]),
        ("wiki", ["<color#", "image a.png", "mention of username:kim", "code block title"]),
        ("storage", ["<toc#", "<comment#", "image a.png", "mention of userkey:ff80"]),
    ],
)
def test_loss_error_lists_content_unless_allowed(format, names):
    with pytest.raises(ToilError) as exception_info:
        replace_document(RICH[format], "new", format)
    assert [name for name in names if name not in exception_info.value.message] == []
    allowed = replace_document(RICH[format], "new", format, allow_loss=True)
    assert to_markdown(allowed, format) == "new"


@for_all_formats
def test_placeholder_needs_its_original(format):
    markdown = to_markdown(RICH[format], format)
    with pytest.raises(ToilError, match="matches nothing"):
        from_markdown(markdown, format)


def test_stale_placeholder_is_rejected():
    before, after = (
        build_doc(build_paragraph(build_node("status", text="A", color=c)))
        for c in ("red", "green")
    )
    with pytest.raises(ToilError, match="matches nothing"):
        replace_document(after, to_markdown(before, "adf"), "adf", allow_loss=True)


def test_placeholder_hint_cannot_be_edited():
    with pytest.raises(ToilError, match="cannot be edited"):
        edit_document(RICH_ADF, "adf", "DONE", "FAILED")


def test_unpaired_placeholder_tag_is_rejected():
    with pytest.raises(ToilError, match="as a pair"):
        edit_document(RICH_ADF, "adf", "</expand#>", "")


def test_text_cannot_be_put_between_the_rows_of_a_table():
    with pytest.raises(ToilError, match="cannot be directly inside"):
        edit_document(RICH_STORAGE, "storage", "</tr#>\n</table#>", "</tr#>\nstray\n</table#>")


def test_unknown_node_is_preserved_and_movable():
    future = build_node("hologram", depth=3)
    original = build_doc(future, build_paragraph("a"))
    placeholder, _ = to_markdown(original, "adf").split("\n\n")
    assert replace_document(original, f"b\n{placeholder}", "adf") == build_doc(
        build_paragraph("b"), future
    )


def test_one_of_two_equal_macros_is_still_a_loss():
    page = (
        '<p>a<ac:structured-macro ac:name="toc"/></p><p>b<ac:structured-macro ac:name="toc"/></p>'
    )
    last = to_markdown(page, "storage").split("\n\n")[1]
    assert len(get_losses(page, "storage", last, "b")) == 1


def test_placeholder_keys_are_unique():
    page = "".join(
        f'<p><ac:structured-macro ac:name="m" ac:macro-id="{n}"/></p>' for n in range(900)
    )
    assert len(set(re.findall("#[0-9a-f]+", to_markdown(page, "storage")))) == 900


def test_completing_task_preserves_its_id():
    ticked = edit_document(RICH_STORAGE, "storage", "- [ ]", "- [x]")
    assert ticked == RICH_STORAGE.replace(">incomplete<", ">complete<")
    assert '"localId": "t1", "state": "DONE"' in json.dumps(
        edit_document(RICH_ADF, "adf", "[ ]", "[x]")
    )


def test_new_row_preserves_table_markup():
    added = edit_document(RICH_STORAGE, "storage", "| echo |", "| echo |\n| n | m |")
    row = "<tr><td><p>n</p></td><td><p>m</p></td></tr>"
    assert added == RICH_STORAGE.replace("</div></td></tr>", f"</div></td></tr>{row}")


def test_paragraph_retains_style_after_insertion_before_it():
    page = '<p style="text-align: right;">one two three four</p>'
    result = replace_document(page, "new\n\none two three five", "storage")
    assert result == "<p>new</p>" + page.replace("four", "five")


def test_setting_that_cannot_be_preserved_is_a_loss():
    assert get_losses(RICH_STORAGE, "storage", "```\ngolf", "```sql\ngolf") == ["code block title"]


def test_unclosed_macro_does_not_enclose_new_block():
    text = "use {code} here\n\n```java\nx\n```"
    assert to_markdown(replace_document("use {code} here", text, "wiki"), "wiki") == text


def test_new_column_loses_only_explicit_widths():
    page = '<table data-table-width="760">{}<tbody><tr><th>a</th></tr></tbody></table>'.format
    wider = ("| a |\n|---|", "| a | b |\n|---|---|")
    assert edit_document(page(""), "storage", *wider) == page("").replace(
        "</th>", "</th><th><p>b</p></th>"
    )
    sized = page('<colgroup><col style="width: 9px;"/></colgroup>')
    assert get_losses(sized, "storage", *wider) == ["column widths"]


@pytest.mark.parametrize("frame", ["|old {}|b|", "h2. old {}"])
def test_code_in_cell_or_heading_is_preserved_by_adjacent_edit(frame):
    wiki = frame.format("{code}\r\n# one\n\n  two\\!\n{code}")
    edited = to_markdown(wiki, "wiki").replace("old", "new")
    assert replace_document(wiki, edited, "wiki") == wiki.replace("old", "new")


def test_link_is_preserved_if_its_url_is_also_literal_text():
    link = '<a href="https://x.test/a">https://x.test/a</a>'
    page = f"<p>old {link} or https://x.test/a</p>"
    edited = to_markdown(page, "storage").replace("old", "new")
    assert replace_document(page, edited, "storage").startswith(f"<p>new {link} or ")
