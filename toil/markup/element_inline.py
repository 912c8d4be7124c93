"""Reads inline elements, for both storage XHTML and HTML."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from html import unescape

from toil.markup.model import CODE, Mark, Node, PlaceholderKeys, Span, Wrapper
from toil.markup.xhtml import Element

# What is displayed differently from its source: an entity, or the whitespace around a newline.
_ENTITY = r"&#?[A-Za-z0-9]{1,32};?"
_COLLAPSED_UNIT = re.compile(rf"{_ENTITY}|[ \t\r\n]+")
_PREFORMATTED_UNIT = re.compile(rf"{_ENTITY}|\r\n?|\n")
_WHITESPACE = " \t\r\n"


class InlineElementReader(ABC):
    """Converts inline elements to nodes. A subclass classifies the elements of its format."""

    def __init__(self) -> None:
        self.keys = PlaceholderKeys()

    @abstractmethod
    def is_block(self, element: Element) -> bool:
        """Return whether `element` is a block element."""

    @abstractmethod
    def read_wrapper(self, element: Element) -> Wrapper | None:
        """Return the wrapper for `element` if it only formats its content, or else None."""

    @abstractmethod
    def read_atom(self, element: Element) -> Node:
        """Return `element` as a mention, an image or a placeholder."""

    def preserves_newlines(self, element: Element) -> bool:
        """Return whether newlines in the text node `element` are line breaks."""
        return False

    def read_inline(self, elements: Iterable[Element]) -> list[Node]:
        """Return the inline nodes for `elements`."""
        collector = _InlineCollector(self, is_code=False)
        collector.add_elements(elements, (), ())
        return collector.nodes

    def read_code(self, elements: Iterable[Element]) -> list[Node]:
        """Return the inline nodes for `elements`, the content of a code block."""
        collector = _InlineCollector(self, is_code=True)
        collector.add_elements(elements, (), ())
        nodes = collector.nodes
        # A browser displays neither a newline after `<pre>` nor a final line break.
        if nodes and nodes[0].kind == "break" and nodes[0].source.raw.isspace():
            nodes[0].kind = "text"
        last = next((node for node in reversed(nodes) if node.text or node.kind != "text"), None)
        if last and last.kind == "break":
            last.kind = "text"
        return nodes


class _InlineCollector:
    def __init__(self, reader: InlineElementReader, *, is_code: bool) -> None:
        self._reader, self._is_code = reader, is_code
        self.nodes: list[Node] = []
        self._is_line_start = True
        # A block inside a heading or `pre` has ended, so further content is on a new line.
        self._has_pending_break = False

    def add_elements(
        self, elements: Iterable[Element], marks: tuple[Mark, ...], wrappers: tuple[Wrapper, ...]
    ) -> None:
        for element in elements:
            name = element.name
            if name == "#text":
                self._add_text(element, marks, wrappers)
            elif name == "#cdata":
                text = element.get_text()
                text = text if self._is_code else text.replace("\r", "").replace("\n", " ")
                self._add_node(Node("text", [], text, None, marks), element.span, wrappers)
            elif name == "#comment":
                self._add_node(Node("text"), element.span, wrappers)
            elif name == "br":
                self._add_node(Node("break"), element.span, wrappers)
            elif (wrapper := self._reader.read_wrapper(element)) is None:
                atom = self._reader.read_atom(element)
                is_mention = atom.kind == "mention"
                atom.marks = tuple(
                    mark
                    for mark in marks
                    if mark != CODE and not (is_mention and mark.kind == "link")
                )
                self._add_node(atom, element.span, wrappers)
            elif element.inner_start == element.inner_end:
                self._add_node(Node("text"), element.span, wrappers)
            else:
                is_block = self._reader.is_block(element)
                if is_block:
                    self._add_implied_break(element, wrappers)
                self.add_elements(
                    element.get_children(), self._add_mark(marks, wrapper), (*wrappers, wrapper)
                )
                self._has_pending_break |= is_block and not self._is_line_start

    def _add_mark(self, marks: tuple[Mark, ...], wrapper: Wrapper) -> tuple[Mark, ...]:
        if self._is_code:
            wrapper.mark = None
        if wrapper.mark is None or wrapper.mark in marks:
            return marks
        if wrapper.mark.kind == "link":
            marks = tuple(mark for mark in marks if mark.kind != "link")
        return (*marks, wrapper.mark)

    def _add_implied_break(self, element: Element, wrappers: tuple[Wrapper, ...]) -> None:
        self._has_pending_break = False
        if not self._is_line_start:
            self._add_node(Node("break"), Span(element.document, 0, 0), wrappers)

    def _add_node(self, node: Node, source: Span, wrappers: tuple[Wrapper, ...]) -> None:
        node.source, node.wrappers = source, wrappers
        if node.text or node.kind != "text":
            if self._has_pending_break:
                self._has_pending_break = False
                self.nodes.append(
                    Node("break", source=source._replace(end=source.start), wrappers=wrappers)
                )
            self._is_line_start = node.kind == "break"
        self.nodes.append(node)

    def _add_text(
        self, element: Element, marks: tuple[Mark, ...], wrappers: tuple[Wrapper, ...]
    ) -> None:
        document, start, end = element.span
        is_preformatted = self._is_code or self._reader.preserves_newlines(element)

        def add_unit(text: str, unit_start: int, unit_end: int) -> None:
            node = Node("break") if text == "\n" else Node("text", [], text)
            node.marks = marks if node.text else ()
            self._add_node(node, Span(document, unit_start, unit_end), wrappers)

        raw = document[start:end]
        is_line_start = self._is_line_start or self._has_pending_break
        if is_line_start and not is_preformatted and CODE not in marks and raw[0] in _WHITESPACE:
            raw = raw.lstrip(_WHITESPACE)
            add_unit("", start, start := end - len(raw))
        if "&" in raw or "\n" in raw or "\r" in raw:
            pattern = _PREFORMATTED_UNIT if is_preformatted else _COLLAPSED_UNIT
            for unit in pattern.finditer(document, start, end):
                text = unescape(unit[0])
                if "\n" in text or "\r" in text:
                    text = "\n" if is_preformatted else " "
                elif text == unit[0]:
                    continue
                if start < unit.start():
                    add_unit(document[start : unit.start()], start, unit.start())
                add_unit(text, *unit.span())
                start = unit.end()
        if start < end:
            add_unit(document[start:end], start, end)
