"""Parses Atlassian Document Format (ADF) into the document model."""

import json
import re
from datetime import UTC, datetime
from typing import Any

from toil.errors import InvalidInputError, ToilError
from toil.markup.model import (
    MAX_DEPTH,
    Mark,
    Node,
    PlaceholderKeys,
    Wrapper,
    build_depth_error,
    build_hint,
    create_paragraph,
    create_placeholder_mark,
)
from toil.markup.tables import try_normalize_grid

Json = dict[str, Any]

PANEL_TYPES = {
    "NOTE": "info",
    "TIP": "success",
    "IMPORTANT": "note",
    "WARNING": "warning",
    "CAUTION": "error",
}
INLINE_CONTAINERS = ("decisionItem", "caption")
_PANELS = {panel_type: name for name, panel_type in PANEL_TYPES.items()}
ALIGNMENTS = {"center": "center", "right": "end"}
_SIMPLE_MARKS = ("strong", "em", "strike", "underline", "code")
_LABELS = {
    "annotation": "comment",
    "backgroundColor": "highlight",
    "blockCard": "link",
    "decisionItem": "decision",
    "decisionList": "decisions",
    "embedCard": "link",
    "inlineCard": "link",
    "layoutColumn": "column",
    "layoutSection": "columns",
    "mediaGroup": "files",
    "mediaInline": "file",
    "mediaSingle": "image",
    "nestedExpand": "expand",
    "tableCell": "td",
    "tableHeader": "th",
    "tableRow": "tr",
    "textColor": "color",
}
_NEWLINE = re.compile(r"(\r\n?|\n)")
_PROPERTY_TYPES = {"content": list, "marks": list, "attrs": dict, "text": str}
_HINT_ATTRS = ("title", "text", "url", "alt", "extensionKey", "color", "background", "state")


def read_document(document: Json) -> list[Node]:
    """Validate the ADF `document`, and return its blocks."""
    _validate_node(document, 0)
    if document["type"] != "doc":
        raise _build_adf_error('its type is not "doc"')
    return _AdfReader().read_blocks(document)


def create_alignment_mark(alignment: str) -> Json:
    """Return the ADF mark for `alignment`, which is "center" or "right"."""
    return {"type": "alignment", "attrs": {"align": ALIGNMENTS[alignment]}}


def _build_adf_error(reason: str) -> ToilError:
    return InvalidInputError(
        f"This is not an ADF document: {reason}.", "Pass valid ADF, or use Markdown."
    )


def _validate_node(node: object, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise build_depth_error()
    if not isinstance(node, dict) or not isinstance(node.get("type"), str):
        raise _build_adf_error("a node has no type")
    for name, value in node.items():
        if value is None or (expected_type := _PROPERTY_TYPES.get(name)) is None:
            continue
        if not isinstance(value, expected_type):
            raise _build_adf_error(f"the {name} of a {node['type']} has the wrong type")
        if name == "marks" and len(value) > MAX_DEPTH:
            raise build_depth_error()
        if isinstance(value, list):
            for child in value:
                _validate_node(child, depth + 1)


def _get_content(node: Json) -> list[Json]:
    return node.get("content") or []


def _get_attrs(node: Json) -> Json:
    return node.get("attrs") or {}


def _get_shell(node: Json) -> Json:
    return {name: value for name, value in node.items() if name != "content"}


def _has_only_children(node: Json, *types: str) -> bool:
    return bool(_get_content(node)) and all(child["type"] in types for child in _get_content(node))


def _collect_hint_parts(node: Json) -> list[object]:
    attrs = _get_attrs(node)
    parts = [node.get("text"), *(attrs.get(name) for name in _HINT_ATTRS)]
    if node["type"] == "emoji":
        return [attrs.get("text") or attrs.get("shortName")]
    if (timestamp := str(attrs.get("timestamp"))).isdecimal() and len(timestamp) < 15:
        parts.append(datetime.fromtimestamp(int(timestamp) / 1000, UTC).date())
    parts += [
        f"{name}={attrs[name]}"
        for name in ("colspan", "rowspan")
        if attrs.get(name) not in (None, 1)
    ]
    return parts + [part for child in _get_content(node) for part in _collect_hint_parts(child)]


class _AdfReader:
    def __init__(self) -> None:
        self._keys = PlaceholderKeys()

    def read_blocks(self, parent: Json) -> list[Node]:
        return [self._read_block(node) for node in _get_content(parent)]

    def _read_block(self, node: Json) -> Node:
        block = self._read_supported_block(node) or self._read_unsupported_block(node)
        block.source = node
        if block.kind not in ("embed", "box") and node["type"] != "mediaSingle":
            block.shell = _get_shell(node)
            if block.kind != "blank" and node.get("marks"):
                block.hidden = f"{block.kind} {node['marks'][0]['type']}"
        return block

    def _read_supported_block(self, node: Json) -> Node | None:
        attrs = _get_attrs(node)
        match node["type"]:
            case "paragraph":
                block = create_paragraph(self._read_inline(node))
                for alignment in ALIGNMENTS if node.get("marks") else ():
                    if node["marks"] == [create_alignment_mark(alignment)]:
                        block.text = alignment
                return block
            case "heading" if attrs.get("level") in range(1, 7):
                return Node("heading", self._read_inline(node), arg=int(attrs["level"]))
            case "codeBlock":
                code = "".join(child.get("text") or "" for child in _get_content(node))
                return Node("code", text=code, arg=str(attrs.get("language") or ""))
            case "blockquote":
                return Node("quote", self.read_blocks(node))
            case "panel" if str(attrs.get("panelType")) in _PANELS:
                return Node("panel", self.read_blocks(node), arg=_PANELS[attrs["panelType"]])
            case "rule":
                return Node("rule")
            case "bulletList" if _has_only_children(node, "listItem"):
                return Node("bullets", self.read_blocks(node))
            case "orderedList" if _has_only_children(node, "listItem"):
                order = attrs.get("order")
                first = order if isinstance(order, int) and 0 <= order < 10**8 else 1
                return Node("numbers", self.read_blocks(node), arg=first)
            case "listItem":
                return Node("item", self.read_blocks(node))
            case "taskList" if _has_only_children(node, "taskItem", "blockTaskItem", "taskList"):
                return self._read_tasks(node)
            case "table" if _has_only_children(node, "tableRow"):
                return self._read_table(node)
            case "mediaSingle" if (
                _has_only_children(node, "media") and len(_get_content(node)) == 1
            ):
                return self._read_image(node)
        return None

    def _read_tasks(self, node: Json) -> Node:
        items: list[Node] = []
        for child in _get_content(node):
            if child["type"] == "taskList":
                # ADF puts a nested list beside its task, not inside it.
                items = items or [Node("item", arg=False)]
                items[-1].children.append(self._read_block(child))
                continue
            is_inline = child["type"] == "taskItem"
            body = (
                [create_paragraph(self._read_inline(child))]
                if is_inline
                else self.read_blocks(child)
            )
            is_done = _get_attrs(child).get("state") == "DONE"
            items.append(Node("item", body, arg=is_done, source=child, shell=_get_shell(child)))
        return Node("tasks", items)

    def _read_table(self, node: Json) -> Node | None:
        cells = [cell for row in _get_content(node) for cell in _get_content(row)]
        for cell in cells:
            is_merged = any(
                _get_attrs(cell).get(name) not in (None, 1) for name in ("colspan", "rowspan")
            )
            # Checked before anything is read, so that nested tables are read once.
            if is_merged or any(block["type"] != "paragraph" for block in _get_content(cell)):
                return None
        rows = [
            Node(
                "row",
                [self._read_cell(child) for child in _get_content(row)],
                source=row,
                shell=_get_shell(row),
            )
            for row in _get_content(node)
        ]
        hidden = "row numbers" if _get_attrs(node).get("isNumberColumnEnabled") else ""
        return Node("table", rows, hidden=hidden) if try_normalize_grid(rows) else None

    def _read_cell(self, cell: Json) -> Node:
        return Node(
            "cell",
            self.read_blocks(cell),
            arg=cell["type"] == "tableHeader",
            source=cell,
            shell=_get_shell(cell),
            hidden="cell colour" if _get_attrs(cell).get("background") else "",
        )

    def _read_image(self, node: Json) -> Node | None:
        media = _get_content(node)[0]
        attrs, marks = _get_attrs(media), self._read_marks(media)
        if not attrs.get("url") or node.get("marks") or any(mark.kind != "link" for mark in marks):
            return None
        image = Node("image", text=str(attrs.get("alt") or ""), arg=str(attrs["url"]), marks=marks)
        image.source, image.hidden = node, "image size" if _get_attrs(node).get("width") else ""
        return Node("paragraph", [image])

    def _read_unsupported_block(self, node: Json) -> Node:
        content = _get_content(node)
        if not content or node["type"] in ("mediaSingle", "mediaGroup"):
            return self._create_placeholder("embed", node)
        is_inline = node["type"] in INLINE_CONTAINERS or any(
            child["type"] == "text" for child in content
        )
        box = self._create_placeholder("box", _get_shell(node))
        box.children = (
            [create_paragraph(self._read_inline(node))] if is_inline else self.read_blocks(node)
        )
        # Empty content tells the writer that the node contains text, not blocks.
        box.shell = _get_shell(node) | ({"content": []} if is_inline else {})
        return box

    def _create_placeholder(self, kind: str, node: Json) -> Node:
        label = _LABELS.get(node["type"]) or node["type"]
        key = self._keys.create_key(label, json.dumps(node, sort_keys=True))
        return Node(kind, text=build_hint(*_collect_hint_parts(node)), arg=key, source=node)

    def _read_inline(self, parent: Json) -> list[Node]:
        inline: list[Node] = []
        for node in _get_content(parent):
            attrs = _get_attrs(node)
            if node["type"] == "text":
                inline += self._read_text(node)
            elif node["type"] == "hardBreak":
                inline.append(Node("break", source=node))
            elif node["type"] == "mention" and attrs.get("id") and not node.get("marks"):
                name = str(attrs.get("text") or "").removeprefix("@")
                inline.append(
                    Node("mention", text=name, arg=f"accountid:{attrs['id']}", source=node)
                )
            else:
                inline.append(self._create_placeholder("placeholder", node))
        return inline

    def _read_text(self, node: Json) -> list[Node]:
        """Split `node` at newlines. The first wrapper is the text node, and the rest its marks."""
        wrappers = [Wrapper(None, native=node)]
        wrappers += (
            Wrapper(self._read_mark(mark), native=mark) for mark in node.get("marks") or ()
        )
        marks = tuple(dict.fromkeys(wrapper.mark for wrapper in wrappers if wrapper.mark))
        return [
            Node("break", source=part, wrappers=tuple(wrappers))
            if index % 2
            else Node("text", [], part, None, marks, wrappers=tuple(wrappers))
            for index, part in enumerate(_NEWLINE.split(node.get("text") or ""))
            if part
        ]

    def _read_marks(self, node: Json) -> tuple[Mark, ...]:
        return tuple(dict.fromkeys(map(self._read_mark, node.get("marks") or ())))

    def _read_mark(self, mark: Json) -> Mark:
        attrs = _get_attrs(mark)
        if mark["type"] in _SIMPLE_MARKS:
            return Mark(mark["type"])
        if mark["type"] == "subsup" and attrs.get("type") in ("sub", "sup"):
            return Mark(attrs["type"])
        if mark["type"] == "link" and attrs.get("href"):
            return Mark("link", str(attrs["href"]), str(attrs.get("title") or ""))
        placeholder = self._create_placeholder("placeholder", mark)
        return create_placeholder_mark(placeholder.arg, placeholder.text, mark)
