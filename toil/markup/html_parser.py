"""Parses HTML, well formed or not, into elements that cover every character of the source."""

import re
from html.parser import HTMLParser

from toil.markup.model import MAX_DEPTH, build_depth_error
from toil.markup.xhtml import BLOCK_NAMES, HEADINGS, Element

VOID_NAMES = {
    *("area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param"),
    *("source", "track", "wbr"),
}
HTML_BLOCK_NAMES = {
    *BLOCK_NAMES,
    *("address", "article", "aside", "body", "center", "details", "fieldset", "figcaption"),
    *("figure", "footer", "form", "header", "html", "main", "nav", "summary"),
}
# A browser does not display these.
_METADATA_NAMES = {"base", "head", "link", "meta", "script", "style", "title", "wbr", "xml"}
_CELL_SCOPE = {"td", "th", "table"}
_TABLE_SECTIONS = {"thead", "tbody", "tfoot", "caption", "colgroup"}
# For a start tag: the open elements that it ends, and those at which the search for them stops.
_IMPLIED_ENDS: dict[str, tuple[set[str], set[str]]] = {
    "a": ({"a"}, HTML_BLOCK_NAMES),
    "body": ({"head"}, set()),
    "li": ({"li"}, {"ul", "ol", *_CELL_SCOPE}),
    "tr": ({"tr", "td", "th", "caption", "colgroup"}, {"table"}),
    **dict.fromkeys(("dt", "dd"), ({"dt", "dd"}, {"dl", *_CELL_SCOPE})),
    **dict.fromkeys(("td", "th"), ({"td", "th"}, {"table"})),
    **dict.fromkeys(_TABLE_SECTIONS, ({"tr", "td", "th", *_TABLE_SECTIONS}, {"table"})),
}


class HtmlElement(Element):
    """An HTML element. `is_block` is also true of an inline element that contains a block."""

    __slots__ = ("is_block", "preserves_newlines")

    def __init__(self, name: str, document: str, start: int) -> None:
        super().__init__(name, document, start, start)
        self.is_block = name in HTML_BLOCK_NAMES
        self.preserves_newlines = False


def parse_html(document: str) -> list[Element]:
    """Return the top-level elements of the HTML `document`."""
    return _TreeBuilder(document).root.children


def insert_implied_end_tags(document: str) -> str:
    """Return HTML that is equivalent to `document`, and in which every element has an end tag."""
    parts: list[str] = []
    previous_offset = 0
    for offset, name in _TreeBuilder(document).implied_ends:
        parts += (document[previous_offset:offset], f"</{name}>")
        previous_offset = offset
    return "".join([*parts, document[previous_offset:]])


class _TreeBuilder(HTMLParser):
    """`HTMLParser` reports where a token starts, so each token ends where the next one starts."""

    def __init__(self, document: str) -> None:
        super().__init__()
        self._document = document
        self._line_offsets = [0, *(newline.end() for newline in re.finditer("\n", document))]
        self.root = HtmlElement("#document", document, 0)
        # Text without any tag was stored by a program that treated the field as plain text.
        self.root.preserves_newlines = not re.search("<[A-Za-z]", document)
        self._stack = [self.root]
        self._unfinished: HtmlElement | None = self.root
        self.implied_ends: list[tuple[int, str]] = []
        self.feed(document)
        # What remains is text or an unterminated tag, on which `close` can take quadratic time.
        if self._get_offset() < len(document):
            self.handle_data("")
        self._finish_token(len(document))
        self._close_elements(1, len(document))

    def _get_offset(self) -> int:
        line, column = self.getpos()
        return self._line_offsets[line - 1] + column

    def _start_token(self) -> int:
        offset = self._get_offset()
        self._finish_token(offset)
        return offset

    def _finish_token(self, offset: int) -> None:
        parent = self._stack[-1]
        if self._unfinished is parent and parent.inner_start < offset:
            # The parser skips some malformed markup, such as `</>`, without reporting it.
            self._add_element("#comment", parent.inner_start)
        if self._unfinished:
            self._unfinished.end = offset
        self._unfinished = None

    def _add_element(self, name: str, start: int) -> HtmlElement:
        element, parent = HtmlElement(name, self._document, start), self._stack[-1]
        element.preserves_newlines = parent.preserves_newlines
        parent.children.append(element)
        # It ends at the next token, unless it is closed later.
        self._unfinished = element
        return element

    def _close_elements(self, depth: int, offset: int) -> None:
        """Close the open elements from `depth` on, which have no end tag."""
        while len(self._stack) > depth:
            self.implied_ends.append((offset, self._stack[-1].name))
            self._close_element(offset)

    def _close_element(self, offset: int) -> HtmlElement:
        element = self._stack.pop()
        element.inner_end = element.end = offset
        if element.name in _METADATA_NAMES:
            element.name, element.is_block = "#comment", False
        self._stack[-1].is_block |= element.is_block
        return element

    def _find_open_elements(self, names: set[str], scope: set[str]) -> list[int]:
        """Return the depths of the open elements in `names`, innermost first, up to `scope`."""
        depths: list[int] = []
        for depth in range(len(self._stack) - 1, 0, -1):
            if (name := self._stack[depth].name) in names:
                depths.append(depth)
            elif name in scope:
                break
        return depths

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        start = self._start_token()
        if tag in _IMPLIED_ENDS and (depths := self._find_open_elements(*_IMPLIED_ENDS[tag])):
            self._close_elements(depths[-1], start)
        parent_name = self._stack[-1].name
        ends_paragraph = parent_name == "p" and tag in HTML_BLOCK_NAMES
        if ends_paragraph or (parent_name in HEADINGS and tag in HEADINGS):
            self._close_elements(len(self._stack) - 1, start)
        elif tag == "p" and (depths := self._find_open_elements({"p"}, HTML_BLOCK_NAMES)):
            self._close_elements(depths[0], start)
        element = self._add_element(tag, start)
        element.attrs = {name: value or "" for name, value in reversed(attrs)}
        start_tag = self.get_starttag_text() or ""
        element.inner_start = start + len(start_tag)
        if tag == "pre" or re.search(r"white-space:\s*pre", element.attrs.get("style", "")):
            element.preserves_newlines = True
        if len(self._stack) > MAX_DEPTH:
            raise build_depth_error()
        self._stack.append(element)
        if tag in VOID_NAMES:
            self._close_element(element.inner_start)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)
        if tag not in VOID_NAMES:
            self._close_element(self._stack[-1].inner_start)

    def handle_endtag(self, tag: str) -> None:
        start = self._start_token()
        if tag in ("table", "tr", "td", "th", *_TABLE_SECTIONS):
            scope = {"table"}
        else:
            scope = _CELL_SCOPE if tag in HTML_BLOCK_NAMES else HTML_BLOCK_NAMES
        if depths := self._find_open_elements(set(HEADINGS) if tag in HEADINGS else {tag}, scope):
            self._close_elements(depths[0] + 1, start)
            self._unfinished = self._close_element(start)
        else:
            self._add_element("br" if tag == "br" else "#comment", start)

    def handle_data(self, data: str) -> None:
        if not (self._unfinished and self._unfinished.name == "#text"):
            self._add_element("#text", self._start_token())

    def handle_comment(self, data: str) -> None:
        self._add_element("#comment", self._start_token())

    # Declarations and processing instructions are not displayed either.
    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """A browser reads `<![...>` as a comment. The base class raises on an unknown keyword."""
        return self.parse_bogus_comment(i)
