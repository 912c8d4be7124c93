import re
import tracemalloc
from functools import reduce

import pytest

from tests.markup.samples import (
    build_doc,
    build_node,
    build_paragraph,
    build_text,
    for_all_formats,
    from_markdown,
)
from toil.errors import ToilError
from toil.markup import replace_text, to_markdown


def test_adf_preserves_code_brackets_and_underscores():
    url = "https://x.test/a_b_c"
    assert from_markdown(f"`load_all_rows` on list[0], snake_case\n{url}", "adf") == build_doc(
        build_paragraph(
            build_text("load_all_rows", build_node("code")),
            " on list[0], snake_case",
            build_node("hardBreak"),
            build_text(url, build_node("link", href=url)),
        )
    )


@pytest.mark.parametrize(
    ("markdown", "wiki"),
    [
        ("`a_b` list[0] a_b https://x.test/a_b", r"{{a_b}} list\[0\] a_b https://x.test/a_b"),
        ("**hi** un*believ*able", "*hi* un{_}believ{_}able"),
        ("f(x) :) {a} -b- done!", r"f\(x) :\) \{a\} \-b\- done!"),
        ("- a\n  1. b", "* a\n*# b"),
        ("| a |\n|---|\n| b\\|c |", "||a||\n|b&#124;c|"),
        ("3. c\n4. d", "3. c\n4. d"),
        ("```\n```", "{noformat}\n{noformat}"),
        ("![](a.png)", "!a.png!"),
    ],
)
def test_wiki_is_written(markdown, wiki):
    assert from_markdown(markdown, "wiki") == wiki


@pytest.mark.parametrize(
    ("wiki", "markdown"),
    [
        ("h2.Title\r\n*a* _b_ -c-\r\nnext", "## Title\n\n**a** *b* ~~c~~\nnext"),
        (
            "list[0] a_b_c 2027-01-02 /users/{id} Hi! Bye!",
            "list[0] a_b_c 2027-01-02 /users/{id} Hi! Bye!",
        ),
        ("see {code:java}x{code} here", "see\n\n```java\nx\n```\n\nhere"),
        ("*" * 60 + " a", "*" * 60 + " a"),
        ("*** ", "-\n  -\n    -"),
        ("bq. said", "> said"),
        ("- a\n- b", "- a\n- b"),
        ("||a||b||\n|[l|https://x.test]|", "| a | b |\n|---|---|\n| [l](https://x.test) |  |"),
        ("{*}a{*}b {{{}c{}}}d", "**a**b `c`d"),
        ("a\\\\ b", "a\nb"),
        ("{code}never closed", "{code}never closed"),
    ],
)
def test_wiki_is_read(wiki, markdown):
    assert to_markdown(wiki, "wiki") == markdown


@pytest.mark.parametrize(
    ("format", "user", "native"),
    [
        (
            "adf",
            "accountid:1:a",
            build_doc(build_paragraph(build_node("mention", id="1:a", text="@Kim"))),
        ),
        ("wiki", "accountid:1:a", "[~accountid:1:a]"),
        ("wiki", "username:k_im", "[~k_im]"),
        ("storage", "accountid:1:a", '<p><ac:link><ri:user ri:account-id="1:a" /></ac:link></p>'),
        ("storage", "username:kim", '<p><ac:link><ri:user ri:username="kim" /></ac:link></p>'),
        ("storage", "userkey:ff80", '<p><ac:link><ri:user ri:userkey="ff80" /></ac:link></p>'),
    ],
)
def test_mentions_are_native(format, user, native):
    assert from_markdown(f"[@Kim]({user})", format) == native
    assert to_markdown(native, format).endswith(f"]({user})")


def test_storage_escapes_text_and_code():
    page = from_markdown("a < b & c\n\n```\n]]>\n```", "storage")
    assert "<p>a &lt; b &amp; c</p>" in page
    assert "<![CDATA[]]]]><![CDATA[>]]>" in page


def test_emphasis_that_delimiters_cannot_express_uses_tags():
    assert to_markdown("<p>a<strong>(b)</strong>c</p>", "storage") == "a<b>(b)</b>c"
    assert to_markdown("<p><strong>a </strong>b</p>", "storage") == "**a** b"


@pytest.mark.parametrize(
    ("storage", "markdown"),
    [
        ("<em>_</em>", "*_*"),
        ("<s>~a</s>", "<s>\\~a</s>"),
        ("a <s>b~</s>", "a <s>b\\~</s>"),
        ("_id in *.log", "_id in *.log"),
        ("_a_", "\\_a\\_"),
        ("<em>a</em> b*", "*a* b*"),
        ("<em>a* b</em>", "*a\\* b*"),
        ('(<a href="http://a.test/b">http://a.test/b</a>)', "(http://a.test/b)"),
        ('<a href="http://a.test/b">http://a.test/b</a>.c', "<http://a.test/b>.c"),
    ],
)
def test_symbol_is_escaped_only_where_it_would_be_read_as_markup(storage, markdown):
    assert to_markdown(storage, "storage") == markdown


def test_layout_ends_at_matching_tag():
    inner = "<ac:layout-cell><p>b</p></ac:layout-cell><ac:layout-cell />"
    page = f"<ac:layout-cell><p><![CDATA[</ac:layout-cell>]]></p>{inner}</ac:layout-cell><p>c</p>"
    assert re.sub("#[0-9a-f]*", "", to_markdown(page, "storage")) == (
        "<column>\n</ac:layout-cell>\n\n<column>\nb\n</column>\n\n<column>\n</column>\n</column>\n\nc"
    )


@pytest.mark.parametrize(
    ("frame", "part"),
    [
        ("{}", "{}"),
        ("<ac:layout><ac:layout-cell>{}</ac:layout-cell></ac:layout>", "{}"),
        ("<table><tbody>{}</tbody></table>", "<tr><td>{}</td></tr>"),
    ],
)
def test_peak_memory_of_read_and_edit_is_proportional_to_page_size(frame, part):
    part = part.format("<p>Run <code>it</code> on <b>every</b> shard, then sign off.</p>")
    page = frame.format(part * 2000)
    to_markdown(frame.format(part), "storage")
    replace_text(frame.format(part), "sign", "log")
    assert measure_peak_bytes(to_markdown, page, "storage") < 2 * len(page)
    assert measure_peak_bytes(replace_text, page + "<p>a pin</p>", "pin", "nail") < 3 * len(page)


def measure_peak_bytes(function, *arguments):
    tracemalloc.start()
    try:
        function(*arguments)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@for_all_formats
def test_missing_or_empty_text_converts_to_empty_string(format):
    assert to_markdown(None, format) == to_markdown(from_markdown("", format), format) == ""


@pytest.mark.parametrize(
    ("markdown", "format", "reason"),
    [
        ("[@Kim](username:kim)", "adf", "cannot mention"),
        ("[@Kim](userkey:ff80)", "wiki", "cannot mention"),
        ("![](a.png)", "adf", "attachment a.png"),
        ("> # title", "adf", "heading inside a quote"),
        ("> > deep", "wiki", "quote inside a quote"),
        ("```\n{code}{noformat}\n```", "wiki", "closing"),
        ("| a |\n|---|\n| `b|c` |", "storage", "more cells"),
        ("\x1b[0m", "storage", "U\\+001B"),
        (">" * 500 + " deep", "storage", "too deeply"),
    ],
)
def test_unsupported_markdown_is_rejected(markdown, format, reason):
    with pytest.raises(ToilError, match=reason) as exception_info:
        from_markdown(markdown, format)
    assert exception_info.value.code == "INVALID_INPUT"


@pytest.mark.parametrize(
    ("native", "format", "reason"),
    [
        ("plain words", "adf", "no type"),
        ({"type": "doc", "content": ["x"]}, "adf", "no type"),
        (
            reduce(lambda inner, _: build_doc(inner), range(200), build_paragraph("deep")),
            "adf",
            "too deeply",
        ),
        ("<p>a", "storage", "never closed"),
        ("<p>a</b>", "storage", "does not close"),
        ("<ac:layout><p>a</p>", "storage", "never closed"),
        ("<ac:layout><p>a</ac:layout>", "storage", "does not close"),
        ("<ac:layout>" * 200 + "</ac:layout>" * 200, "storage", "too deeply"),
        ("<span>" * 5000, "storage", "too deeply"),
        (build_doc(), "wiki", "must be a string"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_malformed_native_text_is_rejected(native, format, reason):
    with pytest.raises(ToilError, match=reason):
        to_markdown(native, format)
