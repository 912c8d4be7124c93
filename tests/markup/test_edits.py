"""Edits of wiki markup, HTML and storage XHTML that are more than replacing a word."""

import pytest

from toil.errors import ToilError
from toil.markup import replace_document, to_markdown

FONT = "<span style='font-size:11pt'>{}</span>".format


def edit_text(stored, format, old, new, **options):
    markdown = to_markdown(stored, format)
    assert markdown.count(old) == 1
    return replace_document(stored, markdown.replace(old, new), format, **options)


@pytest.mark.parametrize(
    ("stored", "old", "new", "expected"),
    [
        ("<div>a <B>b</B>&nbsp;c </div>", "**b**", "b", "<div>a b&nbsp;c </div>"),
        ("<b>a b </b>c", "**a b**", "a b", "a b c"),
        ("<div>a &gt; b</div>", "a > b", "*a > b*", "<div><em>a &gt; b</em></div>"),
        ("<b>a b c</b>", "**a b c**", "**a** b **c**", "<b>a</b> b <b>c</b>"),
        ("<a target=_top href=/a>l</a>", "/a", "/b", '<a target=_top href="/b">l</a>'),
        ("<div>see https://x.test/a</div>", "/a", "/b", "<div>see https://x.test/b</div>"),
        ("<div>a</div>", "a", "a\n\nb", "<div>a</div><div>b</div>"),
        ("<div>a</div>\n<div>b</div>\n<div>c</div>", "b\n\n", "", "<div>a</div>\n<div>c</div>"),
        ("<p>a</p><p>b</p><style>i{}</style>", "\n\nb", "", "<p>a</p><style>i{}</style>"),
        ("<ul><li>a </li></ul>", "- a", "- a\n- b", "<ul><li>a </li><li>b</li></ul>"),
        ("<ul><li>[ ] a</li></ul>", "[ ]", "[x]", "<ul><li>[x] a</li></ul>"),
        ("<table><tr><td>a<td><br></table>", "a |  |", "a | b |", "<table><tr><td>a<td>b</table>"),
        (f"<p>{FONT('a b')}</p>", "a b", "## a b", f"<h2>{FONT('a b')}</h2>\n"),
        (f"<p>{FONT('a b c d')}</p>", " c", "\n\nc", f"<p>{FONT('a b')}</p><p>{FONT('c d')}</p>"),
        (
            "<pre><div>a</div><div>b</div><div>c</div></pre>",
            "a\nb",
            "a b",
            "<pre><div>a b</div><div>c</div></pre>",
        ),
        ("<b>a", "**a**", "**a**\n\nb", "<b>a</b><p>b</p>"),
        ("one\ntwo", "two", "three", "one\nthree"),
    ],
)
def test_html_edit(stored, old, new, expected):
    assert edit_text(stored, "html", old, new) == expected


@pytest.mark.parametrize(
    ("stored", "old", "new", "expected"),
    [
        ("- a &gt;\n- b", "- b", "- b\n- c\n  - d", "- a &gt;\n- b\n- c\n-* d"),
        ("* a\n* b &gt; f(x)", "- b", "  - b", "* a\n** b &gt; f(x)"),
        ("h1. T\r\na\r\n", "a", "a\n\nb\nc", "h1. T\r\na\r\n\r\nb\r\nc\r\n"),
        ("|| a || b ||\n| c |", "| c |  |", "| c | d |", "|| a || b ||\n| c |d|"),
        ("||a||\n|b|", "| b |", "| b |\n| c |", "||a||\n|b|\n|c|"),
        ("* \\[ \\] a &gt;", "[ ]", "[x]", "* \\[x\\] a &gt;"),
        ("a *b* [c]", "a **", "a**", "a{*}b{*} [c]"),
        ("[l| https://x.test/a |Tip]", "/a", "/b", "[l| https://x.test/b |Tip]"),
        ("bq. a [b]", "a [b]", "a [b]\n>\n> c", "{quote}\na [b]\n\nc\n{quote}"),
        ("{color:red}*a{color}* b", "**a**", "a", "{color:red}a{color} b"),
        ("a - b [c]", "a -", "\\-", "\\- b [c]"),
        ("a (b) [c]", "b", "x", "a \\(x) [c]"),
    ],
)
def test_wiki_edit(stored, old, new, expected):
    assert edit_text(stored, "wiki", old, new) == expected


def test_edit_that_would_change_how_its_neighbor_is_read_needs_allow_loss():
    stored = "<div>a <&nbsp;b &copy;</div>"
    with pytest.raises(ToilError, match="markup beside it") as rejection:
        edit_text(stored, "html", "<\xa0b", "<b")
    assert rejection.value.details["lost"]
    result = edit_text(stored, "html", "<\xa0b", "<b", allow_loss=True)
    assert to_markdown(result, "html") == "a <b ©"


@pytest.mark.parametrize("format", ["adf", "html", "storage"])
def test_column_alignment_is_stored_and_can_be_edited(format):
    table = "| a | b | c |\n|---|:-:|--:|\n| 1 | 2 | 3 |\n| 4 | 5 | 6 |"
    stored = replace_document(None, table, format)
    assert to_markdown(stored, format) == table
    for old, new in (("\n| 4 | 5 | 6 |", ""), ("|---|:-:|", "|--:|---|")):
        edited = edit_text(stored, format, old, new)
        assert edited == replace_document(None, table.replace(old, new), format)


def test_one_of_two_mentions_of_a_user_is_a_loss():
    with pytest.raises(ToilError, match="mention of username:kim"):
        edit_text("[~kim] a\n\n[~kim] b", "wiki", "[@kim](username:kim) b", "b")


LARGE_PAGE = "".join(f"<p>line {number}&hellip;</p>" for number in range(50))


def test_code_fence_around_unchanged_lines_of_a_page_makes_them_code():
    markdown = to_markdown(LARGE_PAGE, "storage")
    result = replace_document(LARGE_PAGE, f"```\n{markdown}\n```", "storage")
    assert to_markdown(result, "storage") == f"```\n{markdown}\n```"


def test_placeholder_is_copied_from_an_unchanged_part_of_a_page():
    macro = '<ac:structured-macro ac:name="toc"/>'
    stored = LARGE_PAGE.replace("line 25", macro)
    markdown = to_markdown(stored, "storage")
    placeholder = markdown.split("\n\n")[25]
    result = replace_document(stored, f"{markdown}\n\n{placeholder}", "storage")
    assert result == f"{stored}<p>{macro}…</p>"


def test_loss_inside_a_long_deleted_range_is_rejected():
    paragraphs = "".join(f"<p>line {number}</p>" for number in range(500))
    stored = paragraphs.replace("line 250", '<ac:structured-macro ac:name="toc"/>')
    with pytest.raises(ToilError, match="would lose: <toc#"):
        replace_document(stored, "new", "storage")
    assert replace_document(stored, "new", "storage", allow_loss=True) == "<p>new</p>"
