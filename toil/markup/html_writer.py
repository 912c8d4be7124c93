"""Serializes the document model as HTML."""

import html
import re
from dataclasses import replace
from itertools import filterfalse

from toil.errors import InvalidInputError
from toil.markup.element_reader import BARE, Shell
from toil.markup.element_writer import ElementWriter, create_shell
from toil.markup.html_reader import MENTION_ATTRIBUTE, USER_MENTION_PREFIX
from toil.markup.model import Mark, Node, Span, Wrapper
from toil.markup.runs import get_new_url
from toil.markup.syntax import DEFAULT_MENTION_NAME, PANEL_COLOURS
from toil.markup.xhtml import quote_attribute

_SCRIPT_URL = re.compile(r"(?i)(?:javascript|vbscript|data):")


def write_document(blocks: list[Node]) -> str:
    """Return the HTML for `blocks`."""
    writer = _HtmlWriter()
    if any(block.source or block.original for block in blocks):
        return writer.write_blocks(blocks)
    return "".join(f"{writer.write_blocks([block])}\n" for block in blocks)


class _HtmlWriter(ElementWriter):
    rule_tag = "<hr>"
    break_tag = "<br>"

    def write_blocks(self, blocks: list[Node]) -> str:
        """A new paragraph among `div` lines is a `div` too, since `p` has margins."""
        if any(_is_div_line(block) for block in blocks):
            shell = create_shell("div")
            blocks = [
                replace(block, shell=shell) if _is_new_paragraph(block) else block
                for block in blocks
            ]
        return super().write_blocks(blocks)

    def escape_text(self, text: str) -> str:
        """Unlike XML, HTML can contain control characters, such as a log's color codes."""
        return html.escape(text, quote=False)

    def create_block_shell(self, node: Node) -> Shell:
        match node.kind:
            case "panel":
                style = f' style="background-color:{PANEL_COLOURS[node.arg]}"'
                return create_shell("blockquote", style)
            case "expand":
                summary = self.escape_text(node.text or "Details")
                return Shell(f"<details><summary>{summary}</summary>", "</details>")
            case "tasks":
                return create_shell("ul")
            case "item" if node.arg is not None:
                return Shell("<li>[ ] ", "</li>")
        return super().create_block_shell(node)

    def prepare_children(self, node: Node) -> list[Node]:
        if node.kind in ("item", "cell") and node.children and _is_new_paragraph(node.children[0]):
            return [replace(node.children[0], shell=BARE), *node.children[1:]]
        return super().prepare_children(node)

    def set_task_state(self, opener: str, *, is_done: bool) -> str:
        was_done = not opener.endswith("[ ] ")
        return opener if was_done == is_done else f"{opener[:-3]}{'x' if is_done else ' '}] "

    def write_new_code(self, node: Node) -> str:
        language = node.arg and f" class={quote_attribute(f'language-{node.arg.split()[0]}')}"
        # A browser ignores one newline at each end.
        padding = "\n" if node.text.startswith("\n") else ""
        return f"<pre><code{language}>{padding}{self.escape_text(node.text)}\n</code></pre>"

    def get_mark_tags(self, mark: Mark) -> tuple[str, str]:
        url = get_new_url(mark)
        if url and _is_script_url(url):
            return "[", self.escape_text(f"]({url})")
        return super().get_mark_tags(mark)

    def write_new_atom(self, node: Node) -> str:
        if node.kind == "image":
            title = f" title={quote_attribute(node.shell)}" if node.shell else ""
            return f"<img src={quote_attribute(node.arg)} alt={quote_attribute(node.text)}{title}>"
        scheme, _, user_id = node.arg.partition(":")
        if scheme != "identity":
            fix = "Write [@Name](identity:ID), with the user's Azure DevOps identity id."
            raise InvalidInputError(f"HTML cannot mention {node.arg}.", fix)
        attribute = f"{MENTION_ATTRIBUTE}={quote_attribute(USER_MENTION_PREFIX + user_id)}"
        return f'<a href="#" {attribute}>@{self.escape_text(node.text or DEFAULT_MENTION_NAME)}</a>'


def rewrap_code_lines(block: Node) -> list[Node]:
    """Return the children of the code `block` with a separate `div` around each line.

    This repairs the markup after an edit has joined or added lines.
    """
    lines: list[list[Node]] = [[]]
    for node in block.children:
        if node.kind == "break":
            lines.append([])
        elif node.text:
            lines[-1].append(node)
    rewrapped: list[Node] = []
    containers: list[Wrapper] = []
    for line in lines:
        first_wrappers = line[0].wrappers if line else ()
        containers = list(filter(_is_block_wrapper, first_wrappers)) or containers
        line_wrapper = replace(containers[-1]) if containers else Wrapper(None, "<div>", "</div>")
        for node in line or [Node("text", source=Span("<br>", 0, len("<br>")))]:
            inline_wrappers = filterfalse(_is_block_wrapper, node.wrappers)
            wrappers = (*containers[:-1], line_wrapper, *inline_wrappers)
            rewrapped.append(replace(node, wrappers=wrappers))
    return rewrapped


def _is_block_wrapper(wrapper: Wrapper) -> bool:
    return bool(re.match(r"(?i)<(?:div|p)\b", wrapper.opener))


def _is_script_url(url: str) -> bool:
    # A browser ignores whitespace and control characters in the scheme.
    return bool(_SCRIPT_URL.match(re.sub(r"[\x00-\x20]", "", url)))


def _is_new_paragraph(block: Node) -> bool:
    return block.kind == "paragraph" and block.shell is None and not block.text


def _is_div_line(block: Node) -> bool:
    return block.kind == "paragraph" and bool(block.shell) and block.shell.opener.startswith("<div")
