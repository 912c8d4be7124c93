"""Reads block elements, for both storage XHTML and HTML."""

import re
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple, cast

from toil.markup.element_inline import InlineElementReader
from toil.markup.model import Node, Span, Wrapper, create_paragraph
from toil.markup.tables import COLUMN_WIDTHS, is_empty_header, normalize_row
from toil.markup.xhtml import HEADINGS, MIN_STREAMED_LENGTH, Element

_ALIGNMENT_STYLE = re.compile(r"\s*text-align:\s*(center|right);?\s*")
_COLUMN_NAMES = ("colgroup", "col")


class Shell(NamedTuple):
    """The markup around the content of a block."""

    opener: str
    closer: str
    # For a table, the markup between its header row and its body.
    separator: str = ""
    # For an item, the offset of a nested list that follows it instead of being inside it.
    sibling_offset: int | None = None


# The shell of text that is directly inside a cell, an item or the document.
BARE = Shell("", "")


class ElementReader(InlineElementReader):
    """Converts block elements to nodes.

    With `is_streaming`, the children of a large container are a single-use iterator.
    """

    def __init__(self, *, is_streaming: bool = False) -> None:
        super().__init__()
        self._is_streaming = is_streaming

    @abstractmethod
    def describe_box(self, element: Element, shell: Shell) -> tuple[str, str]:
        """Return the key and hint of the placeholder for `element`, whose markup is `shell`."""

    @abstractmethod
    def has_style(self, element: Element) -> bool:
        """Whether `element` has a style that must not be dropped silently."""

    @abstractmethod
    def is_valid_code_content(self, element: Element) -> bool:
        """Whether a code block can represent `element`, which is a descendant of `pre`."""

    @abstractmethod
    def is_paragraph(self, element: Element) -> bool:
        """Whether the block `element` is read as nothing but paragraphs."""

    def get_body(self, element: Element) -> Element:
        """Return the descendant of a box or cell that contains its blocks, or `element` itself."""
        return element

    def read_blocks(self, elements: Iterable[Element]) -> Iterator[Node]:
        """Yield the blocks for `elements`, reading each run of inline elements as a paragraph."""
        for are_blocks, group in groupby(elements, self.is_block):
            if are_blocks:
                for element in group:
                    yield from self.read_block(element)
            else:
                yield from self.read_bare_text(list(group))

    def read_bare_text(self, elements: list[Element]) -> Iterator[Node]:
        """Yield the paragraph for the inline `elements`, which are not in a block element."""
        span = Span(elements[0].document, elements[0].start, elements[-1].end)
        yield create_paragraph(self.read_inline(elements), source=span, shell=BARE)

    def read_block(self, element: Element) -> Iterator[Node]:
        """Yield the blocks for `element`. An unsupported element becomes a box placeholder."""
        node = self.read_supported_block(element) or self._read_box(element)
        node.source, node.shell = element.span, node.shell or Shell(*element.get_shell())
        if node.kind not in ("box", "blank", "panel") and self.has_style(element):
            node.hidden = node.hidden or f"{element.name} style"
            alignment = _ALIGNMENT_STYLE.fullmatch(element.attrs.get("style", ""))
            if alignment and node.kind == "paragraph":
                node.text = alignment[1]
        yield node

    def read_group(self, element: Element) -> Iterator[Node]:
        """Yield the blocks inside `element`, which has no representation in Markdown."""
        wrapper = Wrapper(None, *element.get_shell())
        for block in self.read_blocks(element.get_children()):
            block.wrappers = (wrapper, *block.wrappers)
            yield block

    def read_children(self, element: Element) -> list[Node]:
        """Return the blocks inside `element` as a list."""
        return self._read_eagerly(self.read_blocks(element.get_children()))

    def stream_children(self, element: Element) -> list[Node]:
        """Return the blocks inside `element`, lazily if it is large and streaming is enabled."""
        return self.collect_children(self.read_blocks(element.get_children()), element)

    def _read_eagerly(self, nodes: Iterator[Node]) -> list[Node]:
        """Consume `nodes` with streaming disabled, since their parent is not streamed."""
        was_streaming, self._is_streaming = self._is_streaming, False
        children = list(nodes)
        self._is_streaming = was_streaming
        return children

    def collect_children(self, nodes: Iterator[Node], parent: Element) -> list[Node]:
        """Return `nodes` as a list, or unchanged if `parent` is large and streaming is enabled."""
        if self._is_streaming and parent.end - parent.start >= MIN_STREAMED_LENGTH:
            return cast(list[Node], nodes)
        return self._read_eagerly(nodes)

    def read_supported_block(self, element: Element) -> Node | None:
        """Return the node for `element`, or None if Markdown cannot represent it."""
        name = element.name
        if name == "p" or name in HEADINGS:
            if any(map(self.is_block, element.children)):
                return None
            inline = self.read_inline(element.children)
            return (
                create_paragraph(inline)
                if name == "p"
                else Node("heading", inline, arg=HEADINGS[name])
            )
        if name in ("ul", "ol"):
            return self.read_list(element)
        if name == "blockquote":
            return Node("quote", self.stream_children(element))
        if name == "hr":
            return Node("rule")
        if name == "pre" and all(map(self.is_valid_code_content, element.children)):
            return self._read_preformatted(element)
        return self._read_table(element) if name == "table" else None

    def _read_preformatted(self, element: Element) -> Node:
        is_wrapped = [child.name for child in element.children] == ["code"]
        body = element.children[0] if is_wrapped else element
        nodes = self.read_code(body.children)
        code = "".join("\n" if node.kind == "break" else node.text for node in nodes)
        language = re.search(r"\blanguage-(\S+)", body.attrs.get("class", ""))
        shell = Shell(*element.get_shell(body))
        return Node("code", nodes, code, language[1] if language else "", shell=shell)

    def read_list(self, element: Element) -> Node | None:
        """Return the node for the `ul` or `ol` `element`, or None if it has other content."""
        if not element.has_only_parts("li", "ul", "ol"):
            return None
        items = self.collect_children(self.read_items(element, self.read_item), element)
        if element.name == "ul":
            return Node("bullets", items)
        start = element.attrs.get("start", "")
        return Node("numbers", items, arg=int(start) if start.isdecimal() and len(start) < 9 else 1)

    def read_item(self, element: Element) -> Node:
        """Return the node for the list item `element`."""
        shell = Shell(*element.get_shell())
        return Node("item", self.read_children(element), source=element.span, shell=shell)

    def read_items(self, element: Element, read_item: Callable[[Element], Node]) -> Iterator[Node]:
        """Yield the items of the list `element`, each converted by `read_item`.

        Editors put a nested list after its parent item. In the model, it is a child of that item.
        """
        item: Node | None = None
        blanks: list[Node] = []
        for child in element.get_children():
            if child.is_spacing:
                blanks.append(Node("blank", source=child.span))
            elif child.name not in ("ul", "ol", "ac:task-list"):
                yield from (item, *blanks) if item else blanks
                item, blanks = read_item(child), []
            else:
                if item is None:
                    yield from blanks
                    item, blanks = Node("item", source=child.span, shell=BARE), []
                if item.shell.sibling_offset is None:
                    closer = item.shell.closer + "".join(blank.source.raw for blank in blanks)
                    item.shell, blanks = Shell(item.shell.opener, closer, "", child.start), []
                item.children += [*blanks, *self._read_eagerly(self.read_block(child))]
                item.source, blanks = item.source._replace(end=child.end), []
        yield from (item, *blanks) if item else blanks

    def _read_table(self, table: Element) -> Node | None:
        # A table may be the entire page, so its rows are validated first, and then read one by one.
        first_two: list[Element] = []
        last, width, is_grid = None, 0, True
        for last in _iterate_rows(table):
            cells = last.list_parts()
            if (
                last.name != "tr"
                or not cells
                or any(cell.name not in ("td", "th") for cell in cells)
            ):
                return None
            if len(first_two) < 2:
                first_two.append(last)
            width = width or len(cells)
            is_grid = is_grid and len(cells) == width and all(map(self._is_simple_cell, cells))
        if last is None:
            return None
        first, second, document = first_two[0], first_two[-1], table.document
        is_grid = is_grid and (first is second or not is_empty_header(self._read_row(first)))
        # What separates the head from the body stays after the first row, whichever that becomes.
        separator = document[first.end : second.start] if table.find_child("thead") else ""
        opener, closer = document[table.start : first.start], document[last.end : table.end]
        node = Node("table", shell=Shell(opener, closer, separator))
        if not is_grid:
            self._convert_to_box(node, table)
        elif "width" in opener.partition("<col")[2]:
            node.hidden = COLUMN_WIDTHS
        rows = self._read_rows(table, is_grid, has_head=bool(separator))
        node.children = self.collect_children(rows, table)
        return node

    def _is_simple_cell(self, cell: Element) -> bool:
        """Whether it spans one row and one column, and contains only paragraphs."""
        if cell.attrs.get("colspan", "1") != "1" or cell.attrs.get("rowspan", "1") != "1":
            return False
        return all(
            map(self.is_paragraph, filter(self.is_block, self.get_body(cell).get_children()))
        )

    def _read_rows(self, table: Element, is_grid: bool, has_head: bool) -> Iterator[Node]:
        end, first_row = 0, None
        for index, element in enumerate(_iterate_rows(table)):
            if index > (1 if has_head else 0) and end < element.start:
                yield Node("blank", source=Span(table.document, end, element.start))
            end = element.end
            if is_grid:
                row = self._read_row(element)
                first_row = first_row or row
                normalize_row(row, first_row)
            else:
                row = self._read_box(element)
                row.source = element.span
            yield row

    def _read_row(self, row: Element) -> Node:
        cells = [
            Node("blank", source=child.span) if child.is_spacing else self._read_cell(child)
            for child in row.get_children()
        ]
        hidden = "row style" if self.has_style(row) else ""
        return Node("row", cells, source=row.span, shell=Shell(*row.get_shell()), hidden=hidden)

    def _read_cell(self, cell: Element) -> Node:
        body = self.get_body(cell)
        node = Node("cell", self.read_children(body), arg=cell.name == "th", source=cell.span)
        node.shell = Shell(*cell.get_shell(body))
        node.hidden = "cell style" if self.has_style(cell) else ""
        return node

    def _read_box(self, element: Element) -> Node:
        body = self.get_body(element)
        node = Node("box", shell=Shell(*element.get_shell(body)))
        self._convert_to_box(node, element)
        node.children = self.stream_children(body)
        return node

    def _convert_to_box(self, node: Node, element: Element) -> None:
        node.kind = "box"
        node.arg, node.text = self.describe_box(element, node.shell)


def _iterate_rows(table: Element) -> Iterator[Element]:
    """Yield the elements at the row level of `table`. Each call parses them again."""
    sections = [part for part in table.list_parts() if part.name not in _COLUMN_NAMES]
    names = [section.name for section in sections]
    has_one_header_row = names[:1] == ["thead"] and len(sections[0].list_parts()) == 1
    if names == ["tbody"] or (has_one_header_row and names[1:] in ([], ["tbody"])):
        return (row for section in sections for row in section.iterate_parts())
    return iter(sections)
