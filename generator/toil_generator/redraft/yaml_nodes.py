"""Locates the values and comments in a YAML text, so that they can be edited in place."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import yaml

from toil_generator.documents.yaml_parser import YAML_LOADER

# The line breaks that the YAML parser counts.
_LINE_BREAK_PATTERN = re.compile("\r\n|[\n\r\x85\u2028\u2029]")
_COMMENT_PATTERN = re.compile(r"#[^\r\n]*")


@dataclass(slots=True)
class YamlNode:
    """A value that spans the text from offset `start` to `end`.

    children: the items of a list, or the alternating keys and values of a mapping.
    is_block: whether it is a collection without brackets, or a `|` or `>` scalar.
    is_shared: whether it has an anchor, is an alias, or has a merge key.
    scalar_text: the content of a scalar, and None for anything else.
    """

    start: int
    end: int
    is_block: bool = False
    is_shared: bool = False
    scalar_text: str | None = None
    children: list["YamlNode"] = field(default_factory=list)

    def get_entries(self) -> dict[str, tuple["YamlNode", "YamlNode"]]:
        """Return the key node and the value node of each entry of this mapping, by key."""
        pairs = zip(self.children[::2], self.children[1::2], strict=True)
        return {key.scalar_text or "": (key, value) for key, value in pairs}

    def iter_nodes(self) -> Iterator["YamlNode"]:
        """Yield this node and its descendants, in the order of the text."""
        yield self
        for child in self.children:
            yield from child.iter_nodes()


class YamlSource:
    """The valid YAML `text`, which ends with a line break, and the node `root` of its document."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._line_starts = [0, *(match.end() for match in _LINE_BREAK_PATTERN.finditer(text))]
        self.root = self._parse_nodes()

    def get_line_number(self, offset: int) -> int:
        """Return the number, starting at 1, of the line that contains `offset`."""
        return bisect_right(self._line_starts, offset)

    def get_line_start(self, offset: int) -> int:
        """Return the offset at which the line that contains `offset` starts."""
        return self._line_starts[self.get_line_number(offset) - 1]

    def get_line_end(self, offset: int) -> int:
        """Return the offset after the line break that follows `offset`."""
        return self._line_starts[min(self.get_line_number(offset), len(self._line_starts) - 1)]

    def get_indent(self, node: YamlNode) -> str:
        """Return the spaces that align a new line with the start of `node`."""
        return " " * (node.start - self.get_line_start(node.start))

    def is_first_on_line(self, node: YamlNode) -> bool:
        """Return whether only spaces precede `node` on its line."""
        return not self.text[self.get_line_start(node.start) : node.start].strip()

    def list_comments(self, nodes: list[YamlNode], end: int) -> list[str]:
        """Return the comments from the start of the consecutive `nodes` to the offset `end`."""
        comments, offset = [], nodes[0].start
        for node in (descendant for root in nodes for descendant in root.iter_nodes()):
            if node.scalar_text is not None:
                # The header line of a block scalar can have a comment.
                content_start = self.get_line_end(node.start) if node.is_block else node.start
                comments += _COMMENT_PATTERN.findall(self.text, offset, content_start)
                offset = max(node.end, content_start)
        return comments + _COMMENT_PATTERN.findall(self.text, offset, end)

    def _parse_nodes(self) -> YamlNode:
        stack = [YamlNode(0, 0)]
        for event in yaml.parse(self.text, YAML_LOADER):
            if isinstance(event, yaml.NodeEvent):
                node = self._create_node(event)
                stack[-1].children.append(node)
                stack[-1].is_shared |= node.scalar_text == "<<"
                if isinstance(event, yaml.CollectionStartEvent):
                    stack.append(node)
            elif isinstance(event, yaml.CollectionEndEvent):
                node = stack.pop()
                # The end mark of a block collection is at the next key, after any comments.
                node.end = (
                    node.children[-1].end if node.is_block else self._get_offset(event.end_mark)
                )
        return next(document for document in stack[0].children if document.children)

    def _create_node(self, event: Any) -> YamlNode:
        start, end = self._get_offset(event.start_mark), self._get_offset(event.end_mark)
        node = YamlNode(start, end, is_shared=event.anchor is not None)
        if isinstance(event, yaml.CollectionStartEvent):
            node.is_block = not event.flow_style
        elif isinstance(event, yaml.ScalarEvent):
            node.scalar_text, node.is_block = event.value, event.style in ("|", ">")
            if node.is_block:
                node.end = start + len(self.text[start:end].rstrip())
        return node

    def _get_offset(self, mark: Any) -> int:
        # `mark.index` counts bytes in some versions of libyaml, and characters in others.
        return int(self._line_starts[mark.line] + mark.column)
