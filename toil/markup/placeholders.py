"""Replaces the placeholders in edited Markdown with the stored content that they represent."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import groupby

from toil.errors import InvalidInputError, ToilError
from toil.markup.model import (
    PLACEHOLDERS,
    Mark,
    Node,
    build_hint,
    get_atom_identity,
    get_key_label,
    is_space,
)
from toil.markup.tables import FRAME_PARTS, FRAMES

_ATOMS = ("image", "mention")
# The labels of the placeholders that a collapsible section is read back as.
_EXPAND_LABELS = ("expand", "details", "panel")


class _PlaceholderIndex:
    def __init__(self, blocks: Iterable[Node]) -> None:
        self.nodes: dict[tuple[bool, str], Node] = {}
        self.marks: dict[str, Mark] = {}
        # An image may appear several times, with different sizes.
        self.atoms: dict[tuple[str, str, str], list[Node]] = {}
        self.expands: dict[str, list[Node]] = {}
        # The label of each box, or "", with the label or kind of each of its children.
        self.nestings: set[tuple[str, str]] = set()
        self._add_nodes(blocks, "")
        for nodes in (*self.atoms.values(), *self.expands.values()):
            nodes.reverse()

    def _add_nodes(self, nodes: Iterable[Node], parent: str) -> None:
        for node in nodes:
            label = _get_label(node)
            self.nestings.add((parent, label))
            if node.kind == "box" and label in _EXPAND_LABELS:
                self.expands.setdefault(node.text, []).append(node)
            if node.kind in PLACEHOLDERS:
                self.nodes[node.kind == "box", node.arg] = node
            elif node.kind in _ATOMS:
                self.atoms.setdefault(get_atom_identity(node), []).append(node)
            self.marks.update(
                (mark.value, mark) for mark in node.marks if mark.kind == "placeholder"
            )
            self._add_nodes(node.children, label if node.kind == "box" else "")


class PlaceholderRestorer:
    """Restores placeholders from the stored `blocks`, which it reads only when first needed."""

    def __init__(self, blocks: Iterable[Node], *, reuses_expands: bool = True) -> None:
        """With `reuses_expands`, a `<details>` block reuses the stored section with its title."""
        self._blocks, self._reuses_expands = blocks, reuses_expands

    @cached_property
    def _index(self) -> _PlaceholderIndex:
        return _PlaceholderIndex(self._blocks)

    def restore_nodes(self, nodes: list[Node], parent: str = "") -> list[Node]:
        """Return `nodes` with their placeholders restored.

        `parent` is the enclosing box's label.
        """
        restored = [block for node in nodes for block in self._restore_node(node)]
        for node in restored:
            # Malformed nesting is accepted where the stored text has it.
            label = _get_label(node)
            if not _is_valid_nesting(parent, node) and (parent, label) not in self._index.nestings:
                location = f"<{parent}#>" if parent else "the text"
                raise InvalidInputError(
                    f"A {label} cannot be directly inside {location}.",
                    "Nest the placeholders of a table or layout as in the original text.",
                )
        return restored

    def _restore_node(self, node: Node) -> list[Node]:
        if node.marks:
            node.marks = tuple(dict.fromkeys(map(self._restore_mark, node.marks)))
        if node.kind in PLACEHOLDERS:
            old = self._index.nodes.get((node.kind == "box", node.arg))
            if old is None:
                raise _build_unknown_key_error(node.arg)
            _validate_hint(node.arg, node.text, old.text)
            if node.kind != "box":
                return [replace(old, marks=node.marks, wrappers=())]
            children = self.restore_nodes(node.children, get_key_label(node.arg))
            return [replace(old, children=children, source=None, wrappers=())]
        if node.kind in _ATOMS and (atoms := self._index.atoms.get(get_atom_identity(node))):
            old = atoms.pop() if len(atoms) > 1 else atoms[0]
            return [replace(old, marks=node.marks, wrappers=())]
        node.children = self.restore_nodes(node.children)
        is_reusable = node.kind == "expand" and self._reuses_expands
        if is_reusable and (expands := self._index.expands.get(build_hint(node.text))):
            return [replace(expands.pop(), children=node.children, source=None, wrappers=())]
        return _split_around_embeds(node) if node.kind in ("paragraph", "heading") else [node]

    def _restore_mark(self, mark: Mark) -> Mark:
        if mark.kind != "placeholder":
            return mark
        if mark.value not in self._index.marks:
            raise _build_unknown_key_error(mark.value)
        _validate_hint(mark.value, mark.title, self._index.marks[mark.value].title)
        return self._index.marks[mark.value]


def _split_around_embeds(block: Node) -> list[Node]:
    """Split the text block `block` at its block-level placeholders."""
    if all(node.kind != "embed" for node in block.children):
        return [block]
    blocks: list[Node] = []
    for is_embed, group in groupby(block.children, lambda node: node.kind == "embed"):
        run = list(group)
        content_indexes = [index for index, node in enumerate(run) if not is_space(node)]
        if is_embed:
            blocks += run
        elif content_indexes:
            blocks.append(
                replace(block, children=run[content_indexes[0] : content_indexes[-1] + 1])
            )
    return blocks


def _build_unknown_key_error(key: str) -> ToilError:
    return InvalidInputError(
        f"The placeholder <{key}> matches nothing in the text that is being replaced.",
        "Read that text again and copy its placeholders. For literal text, write \\<.",
    )


def _validate_hint(key: str, actual: str, expected: str) -> None:
    if actual.strip("/ ") not in ("", expected.strip("/ ")):
        raise InvalidInputError(
            f"The hint of the placeholder <{key}> cannot be edited to {actual!r}.",
            "Leave the placeholder unchanged, or write in the native format.",
        )


def _get_label(node: Node) -> str:
    return get_key_label(node.arg) if node.kind == "box" else node.kind


def _is_valid_nesting(parent: str, node: Node) -> bool:
    if parent not in FRAMES:
        return _get_label(node) not in FRAME_PARTS
    inner = [node, *node.children] if node.kind == "paragraph" else [node]
    return any(
        candidate.kind in PLACEHOLDERS and get_key_label(candidate.arg) in FRAMES[parent]
        for candidate in inner
    )
