"""The one document model that every format is read into and written from.

Kinds of node, with the meaning of `arg`:

    blocks   paragraph, heading (level), code (language), quote, panel (alert name), rule,
             bullets, numbers (first number), tasks, item (is done, or None if not a task),
             table, row (is the header), cell
             expand: a new collapsible section
             blank: spacing that Markdown does not show
             embed, box: a placeholder for a block, without and with blocks inside
    inline   text, break, mention ("scheme:id"), image (URL), placeholder

A text node that a reader creates is either identical to its source, or one indivisible unit such as
an entity. One with no text is source that Markdown does not show, such as a comment.

Terms used throughout this package:

    native   a text in the format that the server stores
    mark     inline formatting, such as bold or a link
    wrapper  one occurrence of stored markup around nodes
    shell    the stored markup before and after the content of a block
    atom     an inline node without editable text: an image, a mention or a placeholder
    hint     the read-only description inside a placeholder tag
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from hashlib import blake2s
from typing import Any, NamedTuple

from toil._internal.naming import format_input_name
from toil.errors import InvalidInputError, ToilError

MAX_DEPTH = 100
MAX_HINT_LENGTH = 300
TEXT_BLOCKS = ("paragraph", "heading")
PLACEHOLDERS = ("placeholder", "embed", "box")
LISTS = ("bullets", "numbers", "tasks")
EMPHASIS = ("strike", "strong", "em")


class Span(NamedTuple):
    """A range of offsets in a native text."""

    document: str
    start: int
    end: int

    @property
    def raw(self) -> str:
        """The source text in the range."""
        return self.document[self.start : self.end]


class Mark(NamedTuple):
    """Inline formatting. `value` and `title` are a link's, or a placeholder's key and hint."""

    kind: str
    value: str = ""
    title: str = ""


class PlaceholderMark(Mark):
    """A placeholder around text. It compares equal to the mark parsed from its Markdown."""

    native: Any


def create_placeholder_mark(key: str, hint: str, native: Any) -> PlaceholderMark:
    """Return the mark with `key` and `hint` that represents the stored markup `native`."""
    mark = PlaceholderMark("placeholder", key, hint)
    mark.native = native
    return mark


CODE = Mark("code")


@dataclass(slots=True, eq=False)
class Wrapper:
    """One occurrence of markup around nodes: an element, a pair of delimiters or an ADF mark.

    `mark` is None if Markdown does not show it. The nodes that it encloses share the instance.
    """

    mark: Mark | None
    opener: str = ""
    closer: str = ""
    # For a link, its URL in the stored text, which an edit may have changed in `mark`.
    stored_url: str = ""
    # Format-specific data for the writer.
    native: Any = None


@dataclass(slots=True, eq=False, repr=False)
class Node:
    """A block, or a piece of a block's text. No mark occurs twice in `marks`."""

    kind: str
    children: list["Node"] = field(default_factory=list)
    # Content; for a mention its name, for an image its alt text, for a placeholder its hint,
    # for a paragraph or cell its alignment, for an expand its title.
    text: str = ""
    # For a placeholder, its key.
    arg: Any = None
    marks: tuple[Mark, ...] = ()
    # The native form, written back as it is while the node is unchanged.
    source: Any = None
    # The native markup around the content, which is reused when the content changes.
    shell: Any = None
    # The name of a setting that the native form has and Markdown does not show.
    hidden: str = ""
    # For a changed block, the block it replaces.
    original: "Node | None" = None
    # The stored markup that encloses it within its parent, outermost first.
    wrappers: tuple[Wrapper, ...] = ()


def get_atom_identity(node: Node) -> tuple[str, str, str]:
    """Return the key that identifies `node`, an image, mention or inline placeholder.

    The name in an Atlassian mention is ignored, because the server displays the user's current
    name.
    """
    stores_text = node.kind == "image" or node.arg.startswith("identity:")
    return node.kind, node.arg, node.text if stores_text else ""


def get_origin(block: Node) -> Span | None:
    """Return the source of `block` in a textual format, or of the block that it is an edit of."""
    origin: Span | None = (block.original or block).source
    return origin


def slice_text(node: Node, start: int, end: int) -> Node:
    """Return the text from `start` to `end` of `node`, with its source range if divisible."""
    end = min(end, len(node.text))
    if node.kind != "text" or end - start == len(node.text):
        return node
    source = node.source
    if source is not None:
        is_divisible = source.end - source.start == len(node.text)
        start_offset, end_offset = source.start + start, source.start + end
        source = Span(source.document, start_offset, end_offset) if is_divisible else None
    return Node("text", [], node.text[start:end], None, node.marks, source, wrappers=node.wrappers)


class PlaceholderKeys:
    """Derives placeholder keys from content, so that a stale or foreign key restores nothing."""

    def __init__(self) -> None:
        self._digests: dict[str, str] = {}

    def create_key(self, label: str, native: str) -> str:
        """Return "label#hash" for `label` and the source `native`, extended on a collision."""
        label = re.sub("[^A-Za-z0-9-]", "", label[:40])
        label = label if label[:1].isalpha() else f"x{label}"
        digest = blake2s(native.encode(errors="surrogatepass"), digest_size=16).hexdigest()
        size = 4
        while self._digests.setdefault(key := f"{label}#{digest[:size]}", digest) != digest:
            size += 2
        return key


_NOT_IN_HINT = str.maketrans("<>`\\|\0", "‹›'/¦ ")


def build_hint(*parts: object) -> str:
    """Join `parts` into the truncated description that appears inside a placeholder tag."""
    text = " ".join(" ".join(str(part) for part in parts if part).translate(_NOT_IN_HINT).split())
    text = text[:MAX_HINT_LENGTH] + "…" if len(text) > MAX_HINT_LENGTH else text
    return text.rstrip("/ ")


def get_key_label(key: str) -> str:
    """Return the label of the placeholder `key`, such as "toc" for "toc#1a2b"."""
    return key.partition("#")[0]


def build_depth_error() -> ToilError:
    """Return the error for a text that exceeds the nesting limits."""
    return InvalidInputError(
        f"The text is nested too deeply: the limit is {MAX_DEPTH} elements, or 18 lists.",
        f"Use fewer levels. To read such a text, pass {format_input_name('raw')}; to overwrite it, "
        f"{format_input_name('allowLoss')}.",
    )


def build_nesting_error(format: str, inner: str, outer: str) -> ToilError:
    """Return the error for an `inner` block that `format` does not allow inside `outer`."""
    names = {"bullets": "bullet list", "numbers": "numbered list", "tasks": "task list"}
    return InvalidInputError(
        f"{format} cannot represent this {names.get(inner, inner)} inside a {outer}.",
        f"Move it out of the {outer}.",
    )


def walk_blocks(blocks: Iterable[Node]) -> Iterator[Node]:
    """Yield `blocks` and their descendants in document order, excluding inline nodes."""
    for block in blocks:
        yield block
        if block.kind not in (*TEXT_BLOCKS, "code"):
            yield from walk_blocks(block.children)


def filter_visible(nodes: Iterable[Node]) -> list[Node]:
    """Return `nodes` without the blank ones."""
    return [node for node in nodes if node.kind != "blank"]


def is_space(node: Node) -> bool:
    """Return whether `node` is a line break, or text that is only whitespace."""
    return node.kind == "break" or (node.kind == "text" and not node.text.strip())


def create_paragraph(inline: list[Node], source: Any = None, shell: Any = None) -> Node:
    """Return a paragraph of `inline` with `source` and `shell`, or a blank for whitespace."""
    node = Node("blank") if all(map(is_space, inline)) else Node("paragraph", inline)
    node.source, node.shell = source, shell
    return node


def create_text_nodes(text: str, marks: tuple[Mark, ...] = ()) -> list[Node]:
    """Return `text` as inline nodes with `marks`, converting newlines to line breaks."""
    nodes: list[Node] = []
    for number, line in enumerate(normalize_newlines(text).split("\n")):
        if number:
            nodes.append(Node("break"))
        if line:
            nodes.append(Node("text", [], line, None, marks))
    return nodes


def normalize_newlines(text: str) -> str:
    """Convert the CRLF and CR line endings in `text` to LF."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def join_paragraphs(paragraphs: Iterable[Node]) -> list[Node]:
    """Return the inline content of `paragraphs`, separated by double line breaks."""
    inline: list[Node] = []
    for block in filter_visible(paragraphs):
        inline += [Node("break"), Node("break"), *block.children] if inline else block.children
    return inline
