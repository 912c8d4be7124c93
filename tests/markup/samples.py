"""Texts and strategies that the rich-text tests share."""

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

for_all_formats = pytest.mark.parametrize("format", ["adf", "wiki", "storage"])

property_settings = settings(max_examples=60, suppress_health_check=list(HealthCheck))

# Markdown that round-trips exactly through every format.
STABLE = [
    "call `load_all_rows` on list[0], snake_case_name, https://x.test/a_b_c",
    "https://x.test/_a_/b*c*d?e=1&f=-g- and (https://x.test/a_(b)).",
    "one\ntwo",
    "one<br>\nthree",
    "a {b} [c] d|e <f> & g, List<String>, R&D, 2 * 3, C:\\temp\\x, ~5, a-b, -x-, +y+, ^z^",
    "f(x) (y) :) :-( ;) :D :P (!) (/) ??what?? !a.png! -- ---",
    "h1. not a heading\nbq. not a quote\n{code}\n{noformat}",
    "[ERROR]: failed",
    "**#** of rows",
    "pkg/__init__.py, __main__ and obj.__len__()",
    "\\````not a fence",
    "- [ ]not a task",
    "\\# one\n\\- two\n1\\. three\n\\> four",
    "\\*not em\\* \\&amp;",
    r"\\\<https://x.test/a_b",
    "**bold** *em* ~~gone~~ <u>under</u> H<sub>2</sub>O x<sup>2</sup> un**believ**able",
    "***both*** and **bold with *em* inside**",
    "`{a}` `*b*` `[c|d]` `` `e` `` `\\n` `__init__`s",
    '[label](https://x.test/a_b) **[bold](https://x.test "Title")** [a|b](https://x.test)',
    "[@user](accountid:557058:f5e6-a1) please look",
    "# One\n\n###### Six `code`",
    "- a\n  - b\n    1. c\n    2. d\n- e\n  f",
    "1. a\n   ```python\n   x = 1\n   ```\n2. b",
    "- [ ] open\n  - [x] nested\n- [x] done",
    "| a | b |\n|---|---|\n| `x\\|y` | one<br>two |\n|  | [l](https://x.test) \\| z |",
    "| | |\n|---|---|\n| no | header |",
    "```\n```",
    "```xml\n<![CDATA[ a ]]> & <b>\n\n  {panel} *x*\n```",
    "```typescript\nlet a_b = `c`\n```",
    "```\n{code}\n```",
    "````\n```\n````",
    "> quoted\n>\n> - item",
    *(f"> [!{name}]\n> Mind this" for name in ("NOTE", "TIP", "IMPORTANT", "WARNING", "CAUTION")),
    "a\n\n---\n\nb",
    "![a chart](https://x.test/a_b.png)",
    "日本語 émoji 🎉",
]

PUNCTUATION = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
_FRAGMENTS = [
    *PUNCTUATION,
    *("a", "b1", "é", "D", "x", " ", " ", " ", "snake_case", "h1.", "bq.", "1.", "--", "??"),
    *("&amp;", "&#92;", "]]>", "<b>", "<br>", "{code}", "{{", "}}", ":)", "(y)", "(/)", "a.png"),
    *("https://x.test/a_b", "[~kim]", "<toc#1234/>", "[ ]", "[!NOTE]", "```", "~~", "**"),
]
line = st.lists(st.sampled_from(_FRAGMENTS), min_size=1, max_size=10).map("".join)
line = line.map(str.strip).filter(bool)
plain_text = st.lists(line, min_size=1, max_size=3).map("\n".join)


def from_markdown(text, format):
    # Imported here, so that tests of commands can use this module's builders without it.
    from toil.markup import replace_document

    return replace_document(None, text, format)


def escape_markdown(text):
    """Return Markdown that parses as the literal `text`."""
    return "".join(f"\\{char}" if char in PUNCTUATION else char for char in text)


_escaped_line = line.map(escape_markdown)
_styled = st.one_of(
    _escaped_line,
    st.builds("<{0}>{1}</{0}>".format, st.sampled_from(["b", "i", "s", "u", "sup"]), _escaped_line),
    st.builds("<b>{}<i>{}</i></b>".format, _escaped_line, _escaped_line),
    st.builds("[{}](https://x.test/a_b)".format, _escaped_line),
    line.filter(lambda text: "`" not in text and "|" not in text).map("`{}` ".format),
    st.sampled_from([" ", " https://x.test/a_b_c ", "[@user](accountid:1:a)"]),
)
_inline = st.lists(_styled, min_size=1, max_size=4).map("".join).map(str.strip).filter(bool)
_paragraph = st.lists(_inline, min_size=1, max_size=2).map("\n".join)
_code = st.builds(
    "`````{}\n{}\n`````".format,
    st.sampled_from(["", "python"]),
    plain_text.filter(lambda text: "`````" not in text and "{code}" not in text),
)


def _add_prefixes(first, rest, text):
    return first + text.replace("\n", f"\n{rest}")


def _build_list_strategy(markers, bodies):
    def build_list(marker, items):
        indent = "   " if marker == "1. " else "  "
        return "\n".join(_add_prefixes(marker, indent, item) for item in items)

    return st.builds(build_list, st.sampled_from(markers), st.lists(bodies, min_size=1, max_size=3))


_flat_list = _build_list_strategy(["- ", "1. "], _paragraph)
_block = st.one_of(
    _paragraph,
    _code,
    st.builds("{} {}".format, st.sampled_from(["#", "###"]), _inline),
    _build_list_strategy(
        ["- ", "1. "], st.builds("{}\n{}".format, _paragraph, st.one_of(_flat_list, _code))
    ),
    _build_list_strategy(["- [ ] ", "- [x] "], _paragraph),
    st.builds(_add_prefixes, st.sampled_from(["> ", "> [!TIP]\n> "]), st.just("> "), _paragraph),
    st.builds("| {} | {} |\n|---|---|\n| {} | {} |".format, *[_inline] * 4),
    st.just("---"),
)
markdown = st.lists(_block, min_size=1, max_size=3).map("\n\n".join)

_NOISE = [
    *_FRAGMENTS,
    *("\n", "\n", "\n\n", "\r\n", "\t", "\xa0", "* ", "# ", "- ", "> ", "  ", "||", "|---|\n"),
    *("{quote}", "{panel}", "{noformat}", "{color:red}", "{color}", "\\\\", "](", "</b>", "!["),
]
noise = st.lists(st.sampled_from(_NOISE), max_size=25).map("".join)


def build_doc(*content):
    return {"version": 1, "type": "doc", "content": list(content)}


def build_node(type, /, *content, **attrs):
    children = [build_text(child) if isinstance(child, str) else child for child in content]
    return (
        {"type": type}
        | ({"attrs": attrs} if attrs else {})
        | ({"content": children} if content else {})
    )


def build_text(content, *marks):
    return {"type": "text", "text": content} | ({"marks": list(marks)} if marks else {})


def build_paragraph(*content):
    return build_node("paragraph", *content)


RICH_ADF = build_doc(
    build_paragraph(
        "alpha ",
        build_node("status", text="DONE", color="green"),
        build_text(" red", build_node("textColor", color="#ff0000")),
        build_text(" noted", build_node("annotation", id="c1", annotationType="inlineComment")),
        build_node("mention", id="1:a", text="@Kim", accessLevel="CONTAINER"),
        build_node("inlineCard", url="https://x.test/browse/PAY-1"),
        build_node("emoji", shortName=":tada:"),
        build_node("date", timestamp="1798761600000"),
    ),
    build_node("paragraph"),
    build_paragraph("bravo") | {"marks": [build_node("alignment", align="center")]},
    build_node(
        "mediaSingle", build_node("media", type="file", id="f1", collection=""), layout="center"
    ),
    build_node("expand", build_paragraph("charlie"), title="More"),
    build_node(
        "table",
        build_node("tableRow", build_node("tableHeader", build_paragraph("delta"), colspan=2)),
        build_node(
            "tableRow",
            build_node("tableCell", build_paragraph("1")),
            build_node("tableCell", build_paragraph("2")),
        ),
    ),
    build_node(
        "table",
        build_node(
            "tableRow", build_node("tableCell", build_paragraph("echo"), background="#ffeeee")
        ),
    ),
    build_node(
        "taskList", build_node("taskItem", "foxtrot", localId="t1", state="TODO"), localId="l1"
    ),
    build_node(
        "decisionList",
        build_node("decisionItem", "golf", localId="d", state="DECIDED"),
        localId="e",
    ),
    build_node(
        "layoutSection",
        build_node("layoutColumn", build_paragraph("hotel"), width=50),
        build_node("layoutColumn", build_paragraph("right"), width=50),
    ),
)

RICH_STORAGE = """<h1 id='top'>Title</h1>
<p>alpha&nbsp;&mdash; <b>bold</b> <span style="color: red;">red</span> <ac:inline-comment-marker \
ac:ref="c1">noted</ac:inline-comment-marker> <ac:link><ri:user ri:userkey="ff80"/></ac:link></p>
<p><br/></p>
<p style="text-align: center;">bravo</p>
<ac:structured-macro ac:name="toc"/><ac:image ac:width="200"><ri:attachment ri:filename="a.png"/>\
</ac:image>
<ac:structured-macro ac:name="expand" ac:macro-id="m1"><ac:parameter ac:name="title">More\
</ac:parameter><ac:rich-text-body><p>charlie</p></ac:rich-text-body></ac:structured-macro>
<table><tbody><tr><th colspan="2">delta</th></tr> <tr><td>1</td><td><ul><li>2</li></ul></td></tr>\
</tbody></table>
<table class="wrapped"><colgroup><col style="width: 9px;"/><col/></colgroup><thead><tr><th>k</th>\
<th>v</th></tr></thead><tbody><tr><th>row</th><td data-highlight-colour="red">\
<div class="content-wrapper"><p>echo</p></div></td></tr></tbody></table>
<ac:task-list>
<ac:task><ac:task-id>7</ac:task-id><ac:task-status>incomplete</ac:task-status>\
<ac:task-body>foxtrot</ac:task-body></ac:task>
</ac:task-list>
<ac:structured-macro ac:name="code"><ac:parameter ac:name="title">T</ac:parameter>\
<ac:plain-text-body><![CDATA[golf < 1]]></ac:plain-text-body></ac:structured-macro>
<ac:layout><ac:layout-section ac:type="two_equal"><ac:layout-cell><p>hotel <ac:link>\
<ri:page ri:content-title="Other"/></ac:link></p></ac:layout-cell><ac:layout-cell/>\
</ac:layout-section></ac:layout>
"""

RICH_WIKI = """h1. Title
alpha {color:red}red{color} (/) [~kim] [^log.txt] {anchor:here} !a.png|thumbnail!

bravo ??cited??

{panel:title=More|borderStyle=dashed}
charlie
{panel}
||k||v||
||delta|{code}x{code}|
|echo|* one
* two|

* foxtrot
{code:title=A.java}
golf
{code}


hotel"""

RICH = {"adf": RICH_ADF, "wiki": RICH_WIKI, "storage": RICH_STORAGE}
WORDS = ("alpha", "bravo", "charlie", "delta", "echo", "foxtrot", "golf", "hotel")
