"""Reading and writing HTML."""

import re

import pytest

from tests.markup.samples import STABLE, from_markdown
from toil.errors import ToilError
from toil.markup import replace_document, to_markdown


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<div>a&nbsp;b </div><div><br></div><div>c<br>d<br></div>", "a\xa0b\n\nc\nd"),
        ("<div># of retries</div><div>1. a</div>", "\\# of retries\n\n1\\. a"),
        ("<ul><li>a<ul><li>b</ul><li>c</li><ol><li>d</ol></ul>", "- a\n  - b\n- c\n  1. d"),
        ("<p class=MsoNormal><span lang=EN style='font-size:11pt'>a<o:p></o:p></span>", "a"),
        ("<style>p{}</style><!--[if mso]>x<![endif]--><![if !x]>a<![endif]>", "a"),
        ('<span style="color:rgba(0, 0, 0, 0.9);font-weight:700">a</span>', "**a**"),
        ('<b style="font-weight:normal"><p>a</p><p>b</p></b>', "a\n\nb"),
        ('<span style="color:red;font-size:9px">a</span>', "<style color:red>a</style>"),
        ('<a href="#" data-vss-mention="version:2.0,a1">@Ana</a>', "[@Ana](identity:a1)"),
        ('<a href="/9" data-vss-mention="version:1.0">#9</a>', "<link #9 /9/>"),
        ('<h2><img src="/a.png" alt=Image></h2>', "## ![Image](/a.png)"),
        ('<img src="data:image/png;base64,AAAA" alt=chart>', "<image chart/>"),
        ("<table><tr><td><div>a</div><td><img src=/a>", "| | |\n|---|---|\n| a | ![](/a) |"),
        ("<pre><code><div>a</div><div><br></div><div> b</div></code></pre>", "```\na\n\n b\n```"),
        ('<pre><code class="language-go">a\n</code></pre>', "```go\na\n```"),
        ('<div style="white-space:pre-wrap">a\nb</div><div>c\nd</div>', "a\nb\n\nc d"),
        ("a < b &amp c</b> <d", "a < b & c <d"),
    ],
)
def test_html_is_read(html, markdown):
    assert re.sub("#[0-9a-f]{4}|#(?=>)", "", to_markdown(html, "html")) == markdown
    assert replace_document(html, to_markdown(html, "html"), "html") == html


@pytest.mark.parametrize("text", [text for text in STABLE if "accountid" not in text])
def test_markdown_round_trips(text):
    assert to_markdown(from_markdown(text, "html"), "html") == text


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("[a](javascript:b)", "<p>[a](javascript:b)</p>"),
        ('[a](/b"onclick=c)', '<p><a href="/b&quot;onclick=c">a</a></p>'),
        ("\x1b[0m", "<p>\x1b[0m</p>"),
        ("<script>a</script>", "<p>&lt;script&gt;a&lt;/script&gt;</p>"),
        ('![a](/b "c")', '<p><img src="/b" alt="a" title="c"></p>'),
        ("[a][1]\n\n[1]: https://x.test", '<p><a href="https://x.test">a</a></p>'),
    ],
)
def test_html_is_written(markdown, html):
    assert from_markdown(markdown, "html") == f"{html}\n"


@pytest.mark.parametrize(
    ("html", "name"),
    [
        ("<div style='color:#c82613'>a</div>", "div style"),
        ("<font color=red>a</font>", "<style#"),
        ("<table><tr><td bgcolor=yellow>a</table>", "cell style"),
        ("<img src=/a.png>", "image /a.png"),
        ("<video src=/a.mp4></video>", "<video#"),
    ],
)
def test_loss_is_rejected(html, name):
    with pytest.raises(ToilError, match=f"would lose: {name}"):
        replace_document(html, "- new", "html")


def test_fonts_and_default_colors_are_not_a_loss():
    html = "<div style='box-sizing:border-box;color:black'><font face=Arial>a</font></div>"
    assert replace_document(html, "- new", "html") == "<ul><li>new</li></ul>\n"
