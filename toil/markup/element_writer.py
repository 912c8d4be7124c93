"""Writes the document model as elements, for both storage XHTML and HTML."""

import re
from abc import ABC, abstractmethod
from dataclasses import replace

from toil.markup.element_reader import BARE, Shell
from toil.markup.model import Mark, Node, PlaceholderMark, Wrapper, filter_visible, get_origin
from toil.markup.runs import Tree, build_wrapper_tree, get_new_url
from toil.markup.syntax import HTML_TAGS
from toil.markup.xhtml import escape_xml, quote_attribute

_INLINE_TAGS = HTML_TAGS | {"strong": "strong", "em": "em", "code": "code"}
_BLOCK_TAGS = {"quote": "blockquote", "bullets": "ul", "item": "li", "row": "tr"}
_ATTRIBUTE = re.compile(r"""([^\s=]+\s*=\s*)("[^"]*"|'[^']*'|[^\s>]+)""")


def create_shell(name: str, attributes: str = "") -> Shell:
    """Return the start and end tags for the element `name`, with serialized `attributes`."""
    return Shell(f"<{name}{attributes}>", f"</{name}>")


class ElementWriter(ABC):
    """Serializes nodes as elements.

    A subclass supplies the markup that is specific to its format.
    """

    rule_tag = "<hr />"
    break_tag = "<br />"

    @abstractmethod
    def write_new_atom(self, node: Node) -> str:
        """Serialize `node`, a mention or an image that has no source."""

    @abstractmethod
    def write_new_code(self, node: Node) -> str:
        """Serialize `node`, a code block that is not stored as a `pre` element."""

    @abstractmethod
    def set_task_state(self, opener: str, *, is_done: bool) -> str:
        """Return `opener`, the markup before a task's text, with the state `is_done`."""

    def escape_text(self, text: str) -> str:
        """Escape `text` for use as element content."""
        return escape_xml(text)

    def prepare_children(self, node: Node) -> list[Node]:
        """Return the children of `node`, with the shells that their parent determines."""
        if node.kind != "row":
            return node.children
        shell = create_shell("th" if node.arg else "td")
        return [child if child.shell else replace(child, shell=shell) for child in node.children]

    def needs_separator(self, first: Node, second: Node) -> bool:
        """Return whether the adjacent bare paragraphs `first` and `second` would parse as one."""
        return True

    def create_block_shell(self, node: Node) -> Shell:
        """Return the default markup around the content of the block `node`."""
        match node.kind:
            case "paragraph":
                return create_shell("p", node.text and f' style="text-align: {node.text};"')
            case "heading":
                return create_shell(f"h{node.arg}")
            case "numbers":
                return create_shell("ol", "" if node.arg == 1 else f' start="{node.arg}"')
            case "table":
                return Shell("<table><tbody>", "</tbody></table>")
        return create_shell(_BLOCK_TAGS[node.kind])

    def write_blocks(self, blocks: list[Node]) -> str:
        """Serialize `blocks`, with the stored wrappers that enclose them."""
        parts: list[str] = []
        open_wrappers: tuple[Wrapper, ...] = ()
        previous_bare = None
        for block in blocks:
            if block.wrappers != open_wrappers:
                parts += (
                    wrapper.closer
                    for wrapper in reversed(open_wrappers)
                    if wrapper not in block.wrappers
                )
                parts += (
                    wrapper.opener for wrapper in block.wrappers if wrapper not in open_wrappers
                )
                open_wrappers, previous_bare = block.wrappers, None
            text = self.write_block(block)
            if block.kind != "blank" or block.shell not in (None, BARE):
                is_bare = block.kind == "paragraph" and block.shell == BARE
                if is_bare and previous_bare and self.needs_separator(previous_bare, block):
                    text, is_bare = f"<p>{text}</p>", False
                previous_bare = block if is_bare else None
            parts.append(text)
        return "".join([*parts, *(wrapper.closer for wrapper in reversed(open_wrappers))])

    def write_block(self, node: Node) -> str:
        """Serialize the block `node`, as its source if it is unchanged."""
        if node.source is not None:
            return str(node.source.raw)
        if node.kind == "rule":
            return self.rule_tag
        if node.kind == "code":
            if not (node.shell and node.shell.opener[:4].lower() == "<pre"):
                return self.write_new_code(node)
            code = (
                self.write_inline(node.children, "\n")
                if node.children
                else self.escape_text(node.text)
            )
            return f"{node.shell.opener}{code}{node.shell.closer}"
        shell: Shell = node.shell or self.create_block_shell(node)
        if node.kind in ("paragraph", "heading"):
            return shell.opener + self.write_inline(node.children, self.break_tag) + shell.closer
        children = self.prepare_children(node)
        if node.kind == "item":
            return self._write_item(node, shell, children)
        head_length = children.index(rows[0]) + 1 if (rows := filter_visible(children)) else 0
        if shell.separator:
            head, body = children[:head_length], children[head_length:]
            content = self.write_blocks(head) + shell.separator + self.write_blocks(body)
        else:
            content = self.write_blocks(children)
        return shell.opener + content + shell.closer

    def _write_item(self, item: Node, shell: Shell, children: list[Node]) -> str:
        inner_count = len(children)
        if shell.sibling_offset is not None:
            for index, child in enumerate(children):
                if (origin := get_origin(child)) and origin.start >= shell.sibling_offset:
                    if all(map(get_origin, children[index:])):
                        inner_count = index
                    break
        if not shell.opener and (inner_count or not children):
            shell = create_shell("li")
        opener = shell.opener
        if item.arg is not None:
            opener = self.set_task_state(opener, is_done=item.arg)
        inner, siblings = children[:inner_count], children[inner_count:]
        return opener + self.write_blocks(inner) + shell.closer + self.write_blocks(siblings)

    def write_inline(self, nodes: list[Node], line_break: str) -> str:
        """Serialize the inline `nodes`, writing each new line break as `line_break`."""
        return self._write_tree(build_wrapper_tree(nodes), line_break)

    def _write_tree(self, tree: Tree, line_break: str) -> str:
        parts: list[str] = []
        for part in tree:
            if not isinstance(part, Node):
                opener, closer = self.get_mark_tags(part[0])
                parts += (opener, self._write_tree(part[1], line_break), closer)
            elif part.source is not None:
                parts.append(part.source.raw)
            elif part.kind == "text":
                parts.append(self.escape_text(part.text))
            else:
                parts.append(line_break if part.kind == "break" else self.write_new_atom(part))
        return "".join(parts)

    def get_mark_tags(self, mark: Mark) -> tuple[str, str]:
        """Return the start and end tags for `mark`."""
        if isinstance(mark, PlaceholderMark):
            if mark.kind == "wrapper":
                opener, url = mark.native.opener, get_new_url(mark)
                return _replace_href(opener, url) if url else opener, mark.native.closer
            return mark.native[0], mark.native[1]
        if mark.kind == "link":
            title = f" title={quote_attribute(mark.title)}" if mark.title else ""
            return create_shell("a", f" href={quote_attribute(mark.value)}{title}")[:2]
        return create_shell(_INLINE_TAGS[mark.kind])[:2]


def _replace_href(tag: str, url: str) -> str:
    return _ATTRIBUTE.sub(
        lambda match: (
            match[1] + quote_attribute(url) if match[1].lower().startswith("href") else match[0]
        ),
        tag,
    )
