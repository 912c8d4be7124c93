"""Parses storage XHTML into elements that record their offsets in the source.

An XML parser is unsuitable: storage XHTML declares neither its entities nor its namespaces, and
edits need the exact extent of every tag.
"""

import re
from collections.abc import Iterable, Iterator

from toil.errors import InvalidInputError, ToilError
from toil.markup.model import MAX_DEPTH, Span, build_depth_error
from toil.markup.syntax import decode_entities

HEADINGS = {f"h{level}": level for level in range(1, 7)}
BLOCK_NAMES = {
    *HEADINGS,
    *("p", "ul", "ol", "li", "blockquote", "pre", "hr", "div", "section", "dl", "dt", "dd"),
    *("table", "thead", "tbody", "tfoot", "caption", "tr", "td", "th"),
}
_UNPARSED = r"<!\[CDATA\[.*?\]\]>|<!--.*?-->|<\?.*?\?>"
# A text, which may be empty, and the markup that ends it.
_TOKEN = re.compile(
    r"([^<]*+)(?:<([A-Za-z][\w:.-]*+)((?:\s+[\w:.-]+\s*=\s*(?:\"[^\"]*\"|'[^']*'))*)\s*(/?)>"
    rf"|</([\w:.-]+)\s*>|({_UNPARSED})|<|\Z)",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(r"([\w:.-]+)\s*=\s*(?:\"([^\"]*)\"|'([^']*)')")
_NOT_XML = "[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]"
# One of these may contain an entire page. If it is large, its content is parsed only as it is read.
_STREAMED_NAMES = {
    *("ac:layout", "ac:layout-section", "ac:layout-cell", "ac:rich-text-body"),
    *("ac:task-list", "blockquote", "div", "ol", "ul", "tbody", "tr", "td"),
}
MIN_STREAMED_LENGTH = 8192


class Element:
    """An element, or a "#text", "#cdata" or "#comment" node.

    It spans `start` to `end` in `document`, and its content spans `inner_start` to `inner_end`.
    """

    __slots__ = (
        "attrs",
        "children",
        "document",
        "end",
        "inner_end",
        "inner_start",
        "name",
        "start",
    )

    def __init__(self, name: str, document: str, start: int, end: int) -> None:
        self.name, self.document, self.start = name, document, start
        self.end = self.inner_start = self.inner_end = end
        self.attrs: dict[str, str] = {}
        self.children: list[Element] = []

    @property
    def span(self) -> Span:
        """The range of the element, including its tags."""
        return Span(self.document, self.start, self.end)

    @property
    def raw(self) -> str:
        """The source text of the element, including its tags."""
        return self.document[self.start : self.end]

    @property
    def is_spacing(self) -> bool:
        """Whether this is a comment or only whitespace."""
        return self.name == "#comment" or (self.name == "#text" and self.raw.isspace())

    def get_children(self) -> Iterable["Element"]:
        """Return the children. A streamed element parses them again on each call."""
        return self.children

    def iterate_parts(self) -> Iterator["Element"]:
        """Yield the children that are not comments or whitespace."""
        return (child for child in self.get_children() if not child.is_spacing)

    def list_parts(self) -> list["Element"]:
        """Return the children that are not comments or whitespace."""
        return list(self.iterate_parts())

    def has_only_parts(self, *names: str) -> bool:
        """Return whether there is at least one part, and all parts have a name in `names`."""
        part_names = {part.name for part in self.iterate_parts()}
        return bool(part_names) and part_names.issubset(names)

    def find_child(self, name: str) -> "Element | None":
        """Return the first child element named `name`, or None."""
        return next((child for child in self.get_children() if child.name == name), None)

    def get_text(self) -> str:
        """Return the decoded text of the element and its descendants."""
        if self.name == "#text":
            return decode_entities(self.raw)
        if self.name == "#comment":
            return ""
        if self.name == "#cdata":
            return self.raw[len("<![CDATA[") : -len("]]>")]
        return (
            "\n"
            if self.name == "br"
            else "".join(child.get_text() for child in self.get_children())
        )

    def get_shell(self, body: "Element | None" = None) -> tuple[str, str]:
        """Return the markup before and after the content, or that of the descendant `body`."""
        body = body or self
        before = self.document[self.start : body.inner_start]
        after = self.document[body.inner_end : self.end]
        if body.inner_start == body.end and before.endswith("/>"):
            return f"{before[:-2]}>", f"</{body.name}>{after}"
        return before, after


class _StreamedElement(Element):
    """A large element that parses its children on demand instead of storing them."""

    def __init__(self, opener: Element, closing_tag: re.Match[str], depth: int) -> None:
        super().__init__(opener.name, opener.document, opener.start, opener.end)
        self.attrs, self._depth = opener.attrs, depth
        self.inner_end, self.end = closing_tag.span()

    def get_children(self) -> Iterable[Element]:
        return _parse_elements(self.document, self.inner_start, self.inner_end, self._depth)


def _find_closing_tag(element: Element, limit: int) -> re.Match[str]:
    tags = re.compile(rf"(?s){_UNPARSED}|<(/?){element.name}(?![\w:.-])[^<>]*?(/?)>|<[!?]")
    open_count = 1
    for tag in tags.finditer(element.document, element.inner_start, limit):
        if tag[0] in ("<!", "<?"):
            raise _build_syntax_error(element.document, tag.start(), "a < starts no tag")
        if tag[1]:
            open_count -= 1
        elif tag[2] == "":
            open_count += 1
        if not open_count:
            return tag
    raise _build_unclosed_error(element)


def parse_xhtml(document: str) -> Iterator[Element]:
    """Yield each top-level element of `document` as soon as it is complete."""
    return _parse_elements(document, 1 if document.startswith("\ufeff") else 0, len(document), 0)


def _parse_elements(document: str, offset: int, end: int, depth: int) -> Iterator[Element]:
    stack: list[Element] = []
    # Up to this offset, every element is inside one that is too small to be streamed.
    small_until = end if end - offset < MIN_STREAMED_LENGTH else 0
    while offset < end and (token := _TOKEN.match(document, offset, end)):
        text, name, attrs, empty, closes, unparsed = token.groups()
        if text:
            element = Element("#text", document, offset, offset + len(text))
            offset = element.end
            if stack:
                stack[-1].children.append(element)
            else:
                yield element
        start, offset = offset, token.end()
        if name:
            element = Element(name, document, start, offset)
            if attrs:
                for key, double, single in _ATTRIBUTE.findall(attrs):
                    element.attrs[key] = decode_entities(double or single)
            if not empty:
                if depth + len(stack) >= MAX_DEPTH:
                    raise build_depth_error()
                if name in _STREAMED_NAMES and start >= small_until:
                    closing_tag = _find_closing_tag(element, end)
                    if closing_tag.end() - start < MIN_STREAMED_LENGTH:
                        small_until = closing_tag.end()
                if name not in _STREAMED_NAMES or start < small_until:
                    stack.append(element)
                    continue
                element = _StreamedElement(element, closing_tag, depth + len(stack) + 1)
                offset = element.end
        elif closes:
            if not stack or (element := stack.pop()).name != closes:
                raise _build_syntax_error(
                    document, start, f"</{closes}> does not close the open element"
                )
            element.inner_end, element.end = start, offset
        elif unparsed:
            element = Element(
                "#cdata" if unparsed[:3] == "<![" else "#comment", document, start, offset
            )
        elif start < end:
            raise _build_syntax_error(document, start, "a < starts no tag")
        else:
            break
        if stack:
            stack[-1].children.append(element)
        else:
            yield element
    if stack:
        raise _build_unclosed_error(stack[-1])


def _build_unclosed_error(element: Element) -> ToilError:
    return _build_syntax_error(element.document, element.start, f"<{element.name}> is never closed")


def _build_syntax_error(document: str, offset: int, reason: str) -> ToilError:
    return InvalidInputError(
        f"The storage XHTML is not well formed: {reason}, at {document[offset : offset + 40]!r}.",
        "Read and write this text in the storage format.",
    )


def escape_xml(text: str) -> str:
    """Escape `text` for use as element content, rejecting characters that XML forbids."""
    return (
        _validate_characters(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    )


def quote_attribute(value: str) -> str:
    """Return `value` as an escaped and quoted attribute value."""
    return '"' + escape_xml(value).replace('"', "&quot;") + '"'


def wrap_cdata(text: str) -> str:
    """Return `text` as a CDATA section, split wherever it contains the terminator."""
    return "<![CDATA[" + _validate_characters(text).replace("]]>", "]]]]><![CDATA[>") + "]]>"


def _validate_characters(text: str) -> str:
    if match := re.search(_NOT_XML, text):
        raise InvalidInputError(
            f"XHTML cannot contain the control character U+{ord(match[0]):04X}.", "Remove it."
        )
    return text
