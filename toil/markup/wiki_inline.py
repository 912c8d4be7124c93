"""Parses inline wiki markup into the document model, in one pass."""

import re

from toil.markup.model import (
    CODE,
    Mark,
    Node,
    PlaceholderKeys,
    Span,
    Wrapper,
    build_hint,
    create_placeholder_mark,
)
from toil.markup.syntax import ENTITY, decode_entities, match_url

EFFECTS = {"strong": "*", "em": "_", "strike": "-", "underline": "+", "sup": "^", "sub": "~"}
ESCAPABLE = r"[-#*_+?^~|%{}\[\]()!@]"
EMOTICON = (
    r"(?::-?[()]|;-?\)|:-?[PpD](?![^\W_])"
    r"|\((?:[ynix/!+?-]|on|off|\*[rgby]?|flag|flagoff)\))"
)
LINK = r"\[(?:\\.|[^\[\]\\\n])+\]"
IMAGE = r"![^\s!|][^!|\n]{0,2000}(?:\|[^!\n]{0,2000})?!"
_MONOSPACE = r"\{\{(?!\{)(?:\\.|\{(?!\{)|\}(?!\})|[^{}\\\n])+\}\}(?:\}(?!\}))?"
_MARKS = {symbol: Mark(kind) for kind, symbol in EFFECTS.items()}
# Each alternative starts with its character, so that `re` skips quickly to the next of those.
_SYMBOL = re.compile(r"\*|_|\+|\^|~|-(?<!--)(?!-)|\?\?|\n|\r|\\|&|\{|\[|!|\(|:|;|https?://")
# For each symbol that is not a formatting delimiter, the tokens that can start with it.
_TOKENS = {
    "\\": r"(?P<newline>\\\\(?!\S{0,80}\\) ?(?:\r?\n)?)"
    rf"|(?P<escaped>\\{ESCAPABLE}|\\(?=[:;]){EMOTICON})",
    "&": f"(?P<entity>{ENTITY})",
    "{": r"(?P<tight_code>\{\{\{\}(?:\\.|[^{\\\n])+\{\}\}\})"
    rf"|(?P<code>{_MONOSPACE})"
    r"|(?P<effect>\{(?:[-*_+^~]|\?\?)\})"
    r"|(?P<color>\{color(?::[^{}\n]*)?\})"
    r"|(?P<macro>\{(?i:[a-z][a-z-]+:[^\s{}][^{}\n]*|loremipsum|html|info|note|tip|warning)\})",
    "[": f"(?P<link>{LINK})",
    "!": f"(?P<image>{IMAGE})",
    **dict.fromkeys("\r\n", r"(?P<newline>\r?\n[ \t]*|\r)"),
    **dict.fromkeys("(:;", rf"(?P<emoticon>(?<![^\W_]){EMOTICON})"),
    **dict.fromkeys(("http://", "https://"), "(?P<url>https?://[A-Za-z0-9])"),
}
_LINK_URL = r"[A-Za-z][A-Za-z0-9+.-]*://|mailto:"
_OTHER_LINK = r"[\^#]\S|[A-Z][A-Z0-9_]+-\d+$"
_FILE = r"https?://|.*\.[A-Za-z0-9]{2,5}$"


def unescape_wiki(raw: str) -> str:
    """Resolve the backslash escapes and entities in `raw`."""
    return decode_entities(re.sub(rf"\\({ESCAPABLE})", r"\1", raw) if "\\" in raw else raw)


class WikiInlineReader:
    """Parses ranges of the text `wiki`. The nodes' sources and wrappers cover every character."""

    def __init__(self, wiki: str) -> None:
        self.wiki = wiki
        self.keys = PlaceholderKeys()

    def read_inline(self, start: int, end: int, in_link: bool = False) -> list[Node]:
        """Return the nodes between the offsets `start` and `end`. `in_link` is true in a label."""
        raw, base = self.wiki[start:end], start
        nodes: list[Node] = []
        # A symbol that opens formatting is text until its closing symbol. By name, the index in
        # `nodes` of each such symbol.
        openers: dict[str, int] = {}
        # The openers that are inside formatting that has been closed since.
        overlapping: set[int] = set()
        # The text from `consumed` on is not in a node yet.
        offset = consumed = 0

        def add_text(text_end: int) -> None:
            if consumed < text_end:
                nodes.append(self._create_text(base + consumed, base + text_end))

        while symbol_match := _SYMBOL.search(raw, offset):
            start, offset = symbol_match.span()
            name = symbol = symbol_match[0]
            if symbol not in _TOKENS:
                before, after = raw[start - 1] if start else " ", raw[offset : offset + 1] or " "
                opens = not (before.isalnum() or after.isspace() or after in name)
                closes = not (before.isspace() or after.isalnum() or before in name)
            elif not (token := re.compile(_TOKENS[symbol]).match(raw, start)):
                continue
            elif token.lastgroup == "effect":
                name, offset = token[0][1:-1], token.end()
                opens = closes = True
            elif token.lastgroup == "color":
                name, offset = "color", token.end()
                opens, closes = ":" in token[0], ":" not in token[0]
            elif token.lastgroup == "newline":
                if symbol == "\\" and raw.endswith(" ", consumed, start):
                    start -= 1
                add_text(start)
                offset = consumed = token.end()
                nodes.append(Node("break", source=Span(self.wiki, base + start, base + offset)))
                # Only a color continues on the next line.
                openers = {"color": openers["color"]} if "color" in openers else {}
                continue
            else:
                text = (
                    _match_bare_url(raw, start, in_link) if token.lastgroup == "url" else token[0]
                )
                span = Span(self.wiki, base + start, base + start + len(text))
                # What only looked like a link or an image may have markup inside.
                if leaves := self._read_token(token.lastgroup, span, in_link):
                    add_text(start)
                    nodes += leaves
                    offset = consumed = start + len(text)
                continue
            if opens or (closes and name in openers):
                add_text(start)
                nodes.append(self._create_text(base + start, base + offset))
                consumed = offset
            if closes and name in openers:
                index = openers.pop(name)
                self._apply_mark(nodes, index, name, is_overlapping=index in overlapping)
                overlapping.update(other for other in openers.values() if other > index)
            elif opens:
                openers[name] = len(nodes) - 1
        add_text(len(raw))
        return [node for node in nodes if node.source is not None]

    def _create_text(self, start: int, end: int, text: str | None = None) -> Node:
        text = self.wiki[start:end] if text is None else text
        return Node("text", [], text, None, (), Span(self.wiki, start, end))

    def _apply_mark(
        self, nodes: list[Node], index: int, name: str, *, is_overlapping: bool
    ) -> None:
        """Make `nodes[index]` and the last node the delimiters of the nodes between them."""
        opener, closer, content = nodes[index], nodes[-1], nodes[index + 1 : -1]
        mark = _MARKS.get(name) or self._create_placeholder_mark(name, opener.text)
        wrapper = self._create_wrapper(mark, opener.source, closer.source)
        opener.text = closer.text = ""
        if is_overlapping or not content:
            # Wrappers must nest, so these delimiters remain as invisible nodes.
            wrapper.opener = wrapper.closer = ""
            opener.arg = closer.arg = wrapper
        else:
            opener.source = closer.source = None
        _wrap_nodes(content, wrapper)

    def _create_wrapper(self, mark: Mark, opener: Span, closer: Span) -> Wrapper:
        """`native` is the pair of characters that are adjacent to it in the source."""
        neighbors = (
            self.wiki[opener.start - 1 : opener.start],
            self.wiki[closer.end : closer.end + 1],
        )
        return Wrapper(mark, opener.raw, closer.raw, mark.value, neighbors)

    def _wrap_content(self, nodes: list[Node], mark: Mark, outer: Span, inner: Span) -> list[Node]:
        opener, closer = outer._replace(end=inner.start), outer._replace(start=inner.end)
        _wrap_nodes(nodes, self._create_wrapper(mark, opener, closer))
        return nodes

    def create_placeholder(self, label: str, span: Span, description: str = "") -> Node:
        """Return an inline placeholder for `span`, with `label` and the hint `description`."""
        key = self.keys.create_key(label, span.raw)
        return Node("placeholder", text=build_hint(description or span.raw), arg=key, source=span)

    def _create_placeholder_mark(self, name: str, opener: str) -> Mark:
        if name == "color":
            return create_placeholder_mark(
                self.keys.create_key(name, opener), build_hint(opener[7:-1]), (opener, "{color}")
            )
        return create_placeholder_mark(self.keys.create_key("cite", ""), "", ("??", "??"))

    def _read_token(self, kind: str | None, span: Span, in_link: bool) -> list[Node]:
        _, start, end = span
        match kind:
            case "escaped":
                return [self._create_text(start, end, span.raw[1:])]
            case "entity":
                return self._read_literal(span, ENTITY)
            case "url" if in_link:
                return self._read_literal(span, ENTITY)
            case "url":
                link = Mark("link", span.raw)
                return self._wrap_content([self._create_text(start, end)], link, span, span)
            case "code" | "tight_code":
                fence_length = 2 if kind == "code" else 4
                inner = Span(self.wiki, start + fence_length, end - fence_length)
                nodes = self._read_literal(inner, rf"{ENTITY}|\\{ESCAPABLE}")
                return self._wrap_content(nodes, CODE, span, inner)
            case "link":
                return self._read_link(span)
            case "image":
                return _read_image(span)
        return [self.create_placeholder(str(kind), span)]

    def _read_literal(self, span: Span, escape_pattern: str) -> list[Node]:
        """Read text in which only the matches of `escape_pattern` are markup."""
        _, offset, end = span
        nodes: list[Node] = []
        for escape in re.compile(escape_pattern).finditer(self.wiki, offset, end):
            node = self._create_text(*escape.span(), unescape_wiki(escape[0]))
            if node.text in ("\n", "\r"):
                node.kind, node.text = "break", ""
            nodes += (self._create_text(offset, escape.start()), node)
            offset = escape.end()
        nodes.append(self._create_text(offset, end))
        return [node for node in nodes if node.source.start < node.source.end]

    def _read_link(self, span: Span) -> list[Node]:
        inner = span.raw[1:-1]
        if inner[0] == "!" and (image := re.match(rf"{IMAGE}(?=\|)", inner)):
            parts = [image[0], *inner[image.end() + 1 :].split("|")]
        else:
            parts = re.split(r"(?<!\\)\|", inner)
        label, target, *rest = parts if len(parts) > 1 else ("", inner)
        target = target.strip()
        if target.startswith("~") and len(target) > 1:
            user = target[1:]
            is_cloud = user.startswith("accountid:")
            name = unescape_wiki(label) or ("" if is_cloud else user)
            return [Node("mention", [], name, user if is_cloud else f"username:{user}", (), span)]
        if re.match(_OTHER_LINK, target) and not (label and target[0] == "#"):
            return [self.create_placeholder("link", span, inner)]
        if rest[-1:] in (["smart-link"], ["smart-card"], ["smart-embed"]):
            return [self.create_placeholder("link", span, target)]
        if not (re.match(_LINK_URL, target) or (label and target and " " not in target)):
            return []
        start = span.start + 1 + (0 if label else inner.index(target))
        end = start + len(label or target)
        nodes = self.read_inline(start, end, True) if label else [self._create_text(start, end)]
        link = Mark("link", target, unescape_wiki("|".join(rest)))
        return self._wrap_content(nodes, link, span, Span(self.wiki, start, end))


def _wrap_nodes(nodes: list[Node], wrapper: Wrapper) -> None:
    for node in nodes:
        node.wrappers = (wrapper, *node.wrappers)
        if wrapper.mark and node.kind != "break" and (node.text or node.kind != "text"):
            node.marks = tuple(dict.fromkeys((*node.marks, wrapper.mark)))


def _read_image(span: Span) -> list[Node]:
    url, _, settings = span.raw[1:-1].partition("|")
    if not re.match(_FILE, url):
        return []
    options = [option.strip() for option in settings.split(",") if option.strip()]
    alts = [option[4:].strip('"') for option in options if option.startswith("alt=")]
    hidden = "image size" if len(options) > len(alts) else ""
    return [Node("image", text=decode_entities("".join(alts)), arg=url, source=span, hidden=hidden)]


def _match_bare_url(raw: str, start: int, in_link: bool) -> str:
    url = match_url(raw, start)
    # In a label it is only text, which may end in an entity.
    return f"{url};" if in_link and raw.startswith(";", start + len(url)) else url
