"""Generates stored texts that imitate users and rich-text editors. Each word occurs once."""

import itertools
import re

WORD = re.compile(r"w\d+x")
ATTACHMENT = "https://dev.azure.com/acme/Pay/_apis/wit/attachments/7d1c?fileName=image.png"
USER_ID = "6011f8b0-2c1d-4e5f-9a7b-0c1d2e3f4a5b"


class TextGenerator:
    """In a template, `$w` is words, `$i` inline content, and `$b` blocks."""

    inline_templates = leaf_templates = block_templates = container_templates = ()
    block_separators = ("",)

    def __init__(self, random):
        self.random = random
        self.numbers = itertools.count()

    def generate_document(self, max_block_count=5):
        return self.generate_blocks(0, max_block_count)

    def generate_blocks(self, depth, max_block_count=2):
        templates = [*self.block_templates, *(self.container_templates if depth < 2 else ())]
        count = self.random.randint(1, max_block_count)
        blocks = (self.fill_template(self.random.choice(templates), depth) for _ in range(count))
        return "".join(block + self.random.choice(self.block_separators) for block in blocks)

    def generate_inline(self, depth):
        templates = ["$w", "$w", "$w", *self.random.sample(self.leaf_templates, 3)]
        templates += self.random.sample(self.inline_templates, 3) if depth < 4 else []
        parts = self.random.choices(templates, k=self.random.randint(0, 2))
        return " ".join(self.fill_template(part, depth + 1) for part in ["$w", *parts])

    def fill_template(self, template, depth):
        def expand_variable(match):
            if match[1] == "w":
                count = self.random.randint(1, 2)
                return " ".join(f"w{next(self.numbers)}x" for _ in range(count))
            return (self.generate_inline if match[1] == "i" else self.generate_blocks)(depth + 1)

        return re.sub(r"\$([wib])", expand_variable, template)


class HtmlGenerator(TextGenerator):
    """The Azure DevOps editor, text pasted from Office and browsers, and hand-written tag soup."""

    leaf_templates = (
        *("$w&nbsp;$w", "&gt; $w", "&quot;$w&quot;", "R&D $w", "&#128522;", "1 < 2 $w", "&nbsp $w"),
        *("*$w*", "_$w_", "[$w]", "`$w`", "$w\r\n  $w", "C:\\$w", "https://x.test/a_b", "$w | $w"),
        *("<br>$w", "<br/>\n$w", "<br><br>$w", "&nbsp;<br>&nbsp; $w", "<o:p></o:p>", "<!-- c -->"),
        *("</font>", "<span></span>", "<a name=_Hlk1></a>", "<input type=checkbox checked>"),
        f'<img src="{ATTACHMENT}" alt=Image>',
        f"<img width=320 src='{ATTACHMENT}&amp;download=true' style=\"width:320px;\"/>",
        '<img src="data:image/png;base64,AAAA">',
        f'<a href="#" data-vss-mention="version:2.0,{USER_ID}">@Ana</a>&nbsp;$w',
        '<a href="/Pay/_workitems/edit/9/" data-vss-mention="version:1.0">#9</a>',
        "<a href=https://x.test/a>https://x.test/a</a>",
        "<code>$w &lt;T&gt;</code>",
    )
    inline_templates = (
        *("<b>$i</b>", "<B>$i </B>", "<strong>$w</strong><strong> $w</strong>", "<i>$i</i>"),
        *("<u>$i</u>", "<strike>$i</strike>", "<b><i>$w</b> $w</i>", "<mark>$i</mark>", "<b>$w"),
        '<span style="color:rgb(200, 38, 19);">$i</span>',
        '<span style="font-weight:bold;">$i</span>',
        '<span style="color:rgba(0, 0, 0, 0.9);display:inline !important;">$i</span>',
        "<span lang=EN-US style='font-size:11.0pt;\nfont-family:\"Calibri\"'>$i<o:p></o:p></span>",
        '<font face="Arial" color="#ff0000">$i</font>',
        '<a href="https://x.test/?a=1&amp;b=2" target=_blank rel=noopener>$w</a>',
    )
    block_templates = (
        *("<div>$i</div>", "<div>$i </div>", "<div>$i<br></div>", "<div><br></div>", "<hr>"),
        *("<div># of $w: 3</div>", "<div>- $w</div>", "<div>1. $w</div>", "<div>&gt; $w</div>"),
        *("<div>&nbsp;&nbsp;$i</div>", "<p>$i", "<P ALIGN=center>$i</P>", "$i<br>", "<h2>$i</h2>"),
        '<div style="box-sizing:border-box;">$i</div>',
        "<p class=MsoNormal style='margin:0in'>$i</p><p class=MsoNormal><o:p>&nbsp;</o:p></p>",
        "<p class=MsoListParagraph><![if !supportLists]><span>·&nbsp;</span><![endif]>$i</p>",
        "<!--[if gte mso 9]><xml><o:x/></xml><![endif]--><style>p > b {margin:0}</style>",
        "<ul><li>$i </li><li>$i<br></li><ul><li>$i</li></ul><li></li></ul>",
        "<ol start=3>\n<li>$i\n<li>$i\n</ol>",
        "<pre><code><div>$w &lt;<span style='color:blue'>$w</span></div><div><br></div>"
        "<div>  $w</div></code></pre>",
        "<pre>\r\n$w\r\n\t$w &amp;&amp;\r\n</pre>",
        "<table><tbody><tr><td>$i</td><td><br></td></tr><tr><td><div>$i</div><div>$i<br></div>"
        "</td><td style='background:yellow'>$i</td></tr></tbody></table>",
        "<table border=1><col width=64><col width=80>\n<tr><th>$i<th>$i\n<tr><td>$i<td>$i</table>",
        "<table><thead><tr><th>$w</th></tr></thead><tbody><tr><td>$i</td></tr></tbody></table>",
    )
    container_templates = (
        *("<div>$b</div>", "<div><span>$b</span></div>", "<blockquote>$b</blockquote>"),
        *("<ul><li>$b</li></ul>", "<div style='color:red'>$b</div>", "<dl><dt>$w<dd>$b</dl>"),
        '<b style="font-weight:normal;" id="docs-internal-guid-1">$b</b>',
        "<table><tr><td colspan=2>$b</td></tr><tr><td>$w</td><td>$w</td></tr></table>",
        "<details><summary>More</summary>$b</details>",
    )
    block_separators = ("", "", "\n", " ", "\r\n\r\n")


class WikiGenerator(TextGenerator):
    """Wiki markup as users type it, and as the visual editor of Data Center saves it."""

    leaf_templates = (
        *("&gt; $w", "a -> b", "$w&nbsp;$w", "f(x)", "list[0]", "{id}", "2 * 3", "a_b_c", "--"),
        *("(/)", ":)", "[~kim]", "[^log.txt]", "!a.png|thumbnail!", "PAY-1", "[PAY-1]", "$w!"),
        *("https://x.test/a_b", "[https://x.test/a]", "[Some Page]", "\\[$w\\]", "\\\\ $w", "#1"),
        *("{anchor:top}", "{{$w}}", "{{{}$w{}}}", "{{a\\_b $w}}", "C:\\temp", "?", "5%", "$w  $w"),
        *("[$w|https://x.test/a_b]", "[$w| https://x.test |Tip]", "{color:red}*$w{color}*"),
        *("{color:#172b4d}{color}", "{*}$w{*}:", "_*$w*_", "*_$w_*", "-$w-", "+$w+", "??$w??"),
    )
    inline_templates = ("*$w* $i", "_$w_, $i", "{color:#de350b}$w{color} $i")
    block_templates = (
        *("$i", "$i ", " $i", "$i\n$i", "$i \n  $i", "$i\n#tag $i", "$i\n\xa0\n$i", "----"),
        *("h1. $i", "h3.$i ", "bq. $i", "$i\n-- $w", "\xa0"),
        *("- $i\n- $i", "- $i\n-- $i\n- $i", " * $i \n ** $i\n * $i\n$i", "# $i\n#* $i\n# $i"),
        *("** $i\n* $i", "* \\[x\\] $i\n* \\[ \\] $i", "* $i\n{code}\n$w\n{code}\n* $i"),
        *("{Code}$w *a*{Code}", "{code:java}\n$w\n\n  $w\n{code}", "{noformat}$w\n{noformat}"),
        *("$i {code:title=A.java|borderStyle=solid}$w{code} $i", "{NOFORMAT}\n$w\n{NOFORMAT}"),
        *("||$w||$w||\n|$i|$i|", "|| $w || $w ||\n| $i | |\n| $i |  ", "|$i|$i\n|$w\n$w|$w|"),
        *("||$w|* $w\n* $w|", "|$w {code}a|b{code}|$w|"),
    )
    container_templates = (
        *("{quote}$i{quote}", "{Quote}\n$i\n\n* $i\n{Quote}", "{panel}\nh2. $w\n$i{panel}"),
        *("{panel:title=Note|bgColor=#eee}\n$i\n{panel}", "{panel:bgColor=#deebff}$i{panel}"),
    )
    block_separators = ("\n\n", "\n\n", "\n", "\n\n\n", "\n \n")

    def generate_document(self, max_block_count=5):
        wiki = super().generate_document(max_block_count)
        return wiki.replace("\n", self.random.choice(["\n", "\r\n"]))


class StorageGenerator(TextGenerator):
    """Storage XHTML as the editors of Cloud and Data Center save it."""

    leaf_templates = (
        *("$w&nbsp;$w", "&mdash; $w", "&quot;$w&quot;", "$w\n  $w", "<br/>$w", "<br /><br />$w"),
        *("<!-- c -->", "<b></b>", "*$w*", "https://x.test/a_b", '<time datetime="2026-03-31"/>'),
        '<ac:link><ri:user ri:userkey="ff80"/></ac:link>',
        '<ac:image ac:width="200"><ri:attachment ri:filename="a.png"/></ac:image>',
        '<a class="external-link" href="https://x.test/a" rel="nofollow">$w</a>',
        "<code>$w &lt;T&gt;</code>",
    )
    inline_templates = (
        *("<b>$i</b>", "<strong>$i </strong>", "<em>$w</em><em> $w</em>", "<span>$i</span>"),
        '<span style="color: rgb(255,0,0);">$i</span>',
        '<ac:inline-comment-marker ac:ref="c1">$i</ac:inline-comment-marker>',
    )
    block_templates = (
        *("<p>$i</p>", "<p>$i </p>", "<p>$i<br/></p>", "<p><br/></p>", "<h2 id='a'>$i</h2>"),
        *('<p style="text-align: center;">$i</p>', "<hr/>", "<pre>$w &lt;<br/>$w</pre>"),
        "<ul>\n<li>$i</li>\n<li><p>$i</p></li>\n<ul><li>$i</li></ul></ul>",
        '<ac:structured-macro ac:name="code"><ac:plain-text-body><![CDATA[$w\r\n$w\n<b>]]>'
        "</ac:plain-text-body></ac:structured-macro>",
        '<ac:structured-macro ac:name="toc"/>',
        "<ac:task-list>\n<ac:task><ac:task-id>1</ac:task-id><ac:task-status>complete"
        "</ac:task-status><ac:task-body>$i</ac:task-body></ac:task>\n<ac:task-list><ac:task>"
        "<ac:task-body>$i</ac:task-body></ac:task></ac:task-list></ac:task-list>",
        '<table class="wrapped"><thead><tr><th>$w</th><th><br/></th></tr></thead><tbody>\n<tr><td>'
        '<div class="content-wrapper"><p>$i<br/></p><p>$i</p></div></td><td>$i</td></tr>\n</tbody>'
        "</table>",
    )
    container_templates = (
        "<blockquote>$b</blockquote>",
        "<ol><li>$i$b</li></ol>",
        '<ac:structured-macro ac:name="expand"><ac:rich-text-body>$b</ac:rich-text-body>'
        "</ac:structured-macro>",
        '<ac:structured-macro ac:name="info"><ac:rich-text-body>$b</ac:rich-text-body>'
        "</ac:structured-macro>",
        '<table><tbody><tr><td colspan="2">$b</td></tr></tbody></table>',
    )
    block_separators = ("", "", "\n")


GENERATORS = {"html": HtmlGenerator, "wiki": WikiGenerator, "storage": StorageGenerator}
