"""Syntax definitions that the readers and writers share.

Here and in the readers, rarely used patterns are strings, which `re` compiles on first use.
Compiling all of them at import would cost a CLI call more time than the conversion does.
"""

import re
from collections.abc import Iterator, Sequence

from toil.markup.model import CODE, Mark, Node

# <label#id hint/>, <label#id hint> and </label#>
PLACEHOLDER = (
    r"<(?P<key>[A-Za-z][A-Za-z0-9-]{0,40}#[0-9a-f]{4,32})(?: (?P<hint>[^<>\n]*?))?(?P<leaf>/)?>"
    r"|</(?P<closes>[A-Za-z][A-Za-z0-9-]{0,40})#[0-9a-f]{0,32}>"
)
DEFAULT_MENTION_NAME = "user"
# Mentions in the notation of wiki markup and of Azure DevOps. `items[~mask]` is not one.
NATIVE_MENTION = (
    r"\[~(?P<accountid>accountid:[\w:-]{1,128})\](?!\()"
    r"|(?<![\w\])])\[~(?P<username>[^\W\d][\w.@+-]{0,255})\](?!\()"
    r"|@<(?P<identity>[0-9A-Fa-f]{8}(?:-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12})>"
)
ENTITY = r"&#?[A-Za-z0-9]{1,32};"
HTML_TAGS = {
    "strong": "b",
    "em": "i",
    "strike": "s",
    "underline": "u",
    "sub": "sub",
    "sup": "sup",
}
MARKS_BY_TAG = {tag: Mark(kind) for kind, tag in HTML_TAGS.items()} | {
    "strong": Mark("strong"),
    "em": Mark("em"),
    "del": Mark("strike"),
}
# Stored HTML and XHTML have more formatting elements than Markdown accepts as tags.
MARKS_BY_ELEMENT = MARKS_BY_TAG | {"code": CODE, "tt": CODE, "strike": Mark("strike")}
# The colours that Atlassian's converter reads as its five panels.
PANEL_COLOURS = {
    "NOTE": "#deebff",
    "TIP": "#e3fcef",
    "IMPORTANT": "#eae6ff",
    "WARNING": "#fefae6",
    "CAUTION": "#ffebe6",
}
PANELS_BY_COLOUR = {colour: name for name, colour in PANEL_COLOURS.items()}

URL = r"https?://[A-Za-z0-9][^\s<>\[\]{}|\\`\"\x00-\x1f\u3000-\u303f\uff00-\uffef]*"


def decode_entities(raw: str) -> str:
    """Replace the entities in `raw`, such as &amp;, with their characters."""
    if "&" not in raw:
        return raw
    from html import unescape

    return re.sub(ENTITY, lambda entity: unescape(entity[0]), raw)


def iterate_lines(text: str) -> Iterator[str]:
    """Yield the lines of `text`, split at LF, without building a list."""
    return (line[0] for line in re.finditer(r"(?m)^.*", text))


def remove_mention_names(markdown: str) -> str:
    """Reset the mention labels in `markdown`, because storage XHTML does not store them."""
    pattern = r"\[@(?:\\.|[^\[\]\\\n])*\](?=\((?:accountid|userkey):)"
    return re.sub(pattern, f"[@{DEFAULT_MENTION_NAME}]", markdown) if "[@" in markdown else markdown


def match_url(text: str, start: int = 0, end: int | None = None) -> str:
    """Return the bare URL at `start` in `text`, without trailing punctuation, or "".

    The match stops at the offset `end`.
    """
    if not (match := re.compile(URL).match(text, start, len(text) if end is None else end)):
        return ""
    url = match[0]
    size, unopened = len(url), url.count(")") - url.count("(")
    while (last := url[size - 1]) in ".,:;!?*_~'" or (last == ")" and unopened > 0):
        unopened -= 1 if last == ")" else 0
        size -= 1
    return url[:size]


def is_attachment(url: str) -> bool:
    """Return whether the image source `url` is an attachment's file name."""
    return not re.match("[A-Za-z][A-Za-z0-9+.-]*:|/", url)


def is_bare_link(mark: Mark, content: Sequence[object]) -> bool:
    """Return whether the link `mark` around `content` can be written as only its URL."""
    return not mark.title and is_url_label(mark, content) and match_url(mark.value) == mark.value


def is_url_label(link: Mark, content: Sequence[object]) -> bool:
    """Whether `content` is unformatted text that equals the URL of `link`."""
    texts = [node.text for node in content if isinstance(node, Node) and node.kind == "text"]
    return len(texts) == len(content) and "".join(texts) == link.value
