import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.markup.samples import RICH_STORAGE, WORDS, from_markdown, markdown, property_settings
from toil.errors import ToilError
from toil.markup import append_markdown, replace_section, replace_text, to_markdown

TOC = '<ac:structured-macro ac:name="toc"/>'
IMAGE = '<ac:image><ri:attachment ri:filename="a.png"/></ac:image>'
ANCHOR = '<ac:inline-comment-marker ac:ref="1">{}</ac:inline-comment-marker>'.format


@pytest.mark.parametrize("word", WORDS)
def test_only_the_word_changes(word):
    assert replace_text(RICH_STORAGE, word, "new") == RICH_STORAGE.replace(word, "new")


@pytest.mark.parametrize(
    ("page", "find", "replace", "expected"),
    [
        (f"<p>old</p>{TOC}{IMAGE}", "old", "new", f"<p>new</p>{TOC}{IMAGE}"),
        ("<p>&copy; R&amp;D &#8212;</p>", "R&D", "a < b", "<p>&copy; a &lt; b &#8212;</p>"),
        ("<p>a&nbsp;b c</p>", "a b c", "a b d", "<p>a&nbsp;b d</p>"),
        ("<p>\n  a\n  b &amp; c\n</p>", "b & c", "b & d", "<p>\n  a\n  b &amp; d\n</p>"),
        ('<p><a href="/old">old</a></p>', "old", "new", '<p><a href="/old">new</a></p>'),
        ("<p><b>a b</b> c</p>", "b", "x", "<p><b>a x</b> c</p>"),
        ("<p>a <b>b</b> c</p>", "a b c", "a b d", "<p>a <b>b</b> d</p>"),
        ("<p><i>i</i> <b>b</b> c</p>", "**b** c", "d", "<p><i>i</i> d</p>"),
        ("<p>a b&hellip;</p>", "b", "**c**", "<p>a <strong>c</strong>&hellip;</p>"),
        ("<p>a <b>b</b></p>", "b", "", "<p>a </p>"),
        ("<p>*a* b</p>", "\\*a\\*", "c", "<p>c b</p>"),
        ("<p><code>a</code></p>", "a", "*b*", "<p><code>*b*</code></p>"),
        (f"<p>{ANCHOR('old')}</p>", "old", "new", f"<p>{ANCHOR('new')}</p>"),
        ("<p>a</p><p>b</p> <p>c</p>", "a\n\nb", "x", "<p>x</p> <p>c</p>"),
        ("<pre>&#39;<br/>a &lt; b</pre>", "< b", "> c", "<pre>&#39;<br/>a &gt; c</pre>"),
        ("<p>a</p>", "a", "## b", "<h2>b</h2>"),
        ("<p>a</p><p>b</p>", "a", "", "<p>b</p>"),
        ("<ul><li>a</li></ul>", "- a", "- a\n- b", "<ul><li>a</li><li><p>b</p></li></ul>"),
        ("<p>a<br/>b</p>", "b", "b\nc", "<p>a<br/>b<br />c</p>"),
        ("<p>https://x.test a</p>", " a", " a\nb", "<p>https://x.test a<br />b</p>"),
        ('<p><a href="/a">l</a></p>', "[l](/a)", "[l](/b)", '<p><a href="/b">l</a></p>'),
    ],
)
def test_find_and_replace(page, find, replace, expected):
    assert replace_text(page, find, replace) == expected


def test_code_is_replaced_literally():
    page = from_markdown("```\nold\n```", "storage")
    assert to_markdown(replace_text(page, "old", "*a* ]]>"), "storage") == "```\n*a* ]]>\n```"


@pytest.mark.parametrize("find", ["toc", "a.png", "href", "target", "amp", "absent"])
def test_tags_and_attributes_never_match(find):
    with pytest.raises(ToilError, match="does not have"):
        replace_text(f'<p><a href="/target">x</a> &amp;</p>{TOC}{IMAGE}', find, "y")


@pytest.mark.parametrize(("page", "find"), [("<p>a</p><h1>a</h1>", "a"), ("<p>aaa</p>", "aa")])
def test_several_matches_are_rejected(page, find):
    with pytest.raises(ToilError, match="2 times"):
        replace_text(page, find, "b")


def test_replacing_across_a_comment_anchor_is_a_loss():
    page = f"<p>a {ANCHOR('b')} c</p>"
    with pytest.raises(ToilError, match="would lose: <comment#"):
        replace_text(page, "a b c", "x")
    assert replace_text(page, "a b c", "x", allow_loss=True) == "<p>x</p>"


@property_settings
@given(markdown, st.data())
def test_word_at_any_position_is_replaced(text, data):
    page = from_markdown(text, "storage").replace("snake_case", "snake&#95;case")
    if count := page.count("b1"):
        parts = page.split("b1")
        at = data.draw(st.integers(1, count))
        page = "b1".join(parts[:at]) + "NEEDLE" + "b1".join(parts[at:])
        assert replace_text(page, "NEEDLE", "pin") == page.replace("NEEDLE", "pin")


SECTIONS = f"<h1>A</h1>\n<h2>B &amp; C</h2><p>b</p><h3>D</h3><p>d</p><h2>E</h2>{TOC}"


@pytest.mark.parametrize("heading", ["B & C", "## B & C", "b & c"])
@pytest.mark.parametrize("text", ["new", "## B & C\n\nnew"])
def test_section_runs_to_the_next_heading_of_its_level(heading, text):
    expected = SECTIONS.replace("<p>b</p><h3>D</h3><p>d</p>", "<p>new</p>")
    assert replace_section(SECTIONS, heading, text) == expected


def test_section_ends_with_its_column():
    column = "<ac:layout-cell>{}</ac:layout-cell>".format
    page = column("<h2>A</h2><p>a</p>") + column("<p>b</p>")
    assert replace_section(page, "A", "new") == page.replace("<p>a</p>", "<p>new</p>")


@pytest.mark.parametrize(
    ("page", "heading", "reason"),
    [
        (SECTIONS, "E", "would lose: <toc#"),
        (SECTIONS, "B and C", "Did you mean B & C"),
        ("<h1>A</h1><h2>A</h2>", "A", "2 headings"),
    ],
)
def test_invalid_section_edit_is_rejected(page, heading, reason):
    with pytest.raises(ToilError, match=reason):
        replace_section(page, heading, "new")


def test_append_adds_to_the_end():
    assert append_markdown(SECTIONS, "**new**") == f"{SECTIONS}<p><strong>new</strong></p>"
    assert append_markdown("", "new") == "<p>new</p>"


def test_append_stays_inside_a_layout():
    section = '<ac:layout-section ac:type="single"><ac:layout-cell><p>new</p></ac:layout-cell>'
    expected = RICH_STORAGE.replace("</ac:layout>", f"{section}</ac:layout-section></ac:layout>")
    assert append_markdown(RICH_STORAGE, "new") == expected
