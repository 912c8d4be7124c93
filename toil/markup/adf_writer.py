"""Serializes the document model as Atlassian Document Format (ADF)."""

from itertools import groupby
from uuid import uuid4

from toil.errors import InvalidInputError
from toil.markup.adf_reader import PANEL_TYPES, Json, create_alignment_mark
from toil.markup.model import (
    CODE,
    Mark,
    Node,
    PlaceholderMark,
    Wrapper,
    build_nesting_error,
    filter_visible,
    get_key_label,
    is_space,
    join_paragraphs,
)
from toil.markup.runs import get_added_marks
from toil.markup.syntax import is_attachment

_ANYWHERE = {"paragraph", "bulletList", "orderedList", "codeBlock", "mediaSingle", "extension"}
_IN_PANEL = _ANYWHERE | {"heading", "mediaGroup", "taskList", "rule", "decisionList", "blockCard"}
_IN_CELL = _IN_PANEL | {"panel", "blockquote", "embedCard", "nestedExpand"}
# For each container: the child types that the ADF schema allows, and its name in error messages.
_ALLOWED_CHILDREN = {
    "listItem": (_ANYWHERE | {"taskList"}, "list item"),
    "blockTaskItem": ({"paragraph", "extension"}, "task"),
    "blockquote": (_ANYWHERE | {"mediaGroup"}, "quote"),
    "panel": (_IN_PANEL, "panel"),
    "tableCell": (_IN_CELL, "table cell"),
    "tableHeader": (_IN_CELL, "table cell"),
    "expand": (_IN_CELL | {"table"}, "collapsed section"),
    "nestedExpand": (_IN_PANEL - {"blockCard"} | {"panel", "blockquote"}, "collapsed section"),
}
_TYPES = {"quote": "blockquote", "bullets": "bulletList", "item": "listItem", "table": "table"}


def write_document(blocks: list[Node]) -> Json:
    """Return the ADF document for `blocks`."""
    return {
        "version": 1,
        "type": "doc",
        "content": [adf_node for block in blocks for adf_node in _write_block(block)],
    }


def _write_block(node: Node) -> list[Json]:
    if node.source is not None:
        return [node.source]
    match node.kind:
        case "blank":
            return []
        case "paragraph":
            return _write_paragraphs(node)
        case "heading":
            shell = node.shell or _create_shell("heading", level=node.arg)
            return [shell | {"content": _write_inline(node.children, "heading")}]
        case "code":
            shell = node.shell or _create_shell("codeBlock", language=node.arg or None)
            return [shell | {"content": [{"type": "text", "text": node.text}] if node.text else []}]
        case "rule":
            return [{"type": "rule"}]
        case "tasks":
            shell = node.shell or _create_shell("taskList", localId=str(uuid4()))
            return [
                shell
                | {
                    "content": [
                        adf_node for item in node.children for adf_node in _write_task(item)
                    ]
                }
            ]
        case "row":
            cell = _create_shell("tableHeader" if node.arg else "tableCell")
            cells = [
                child.source or _write_container(child.shell or cell, child)
                for child in node.children
            ]
            return [(node.shell or _create_shell("tableRow")) | {"content": cells}]
        case "box" if "content" in node.shell:
            name = get_key_label(node.arg)
            return [
                node.shell
                | {"content": _write_inline(_flatten_paragraphs(node.children, name), name)}
            ]
        case "numbers":
            shell = _create_shell("orderedList", order=None if node.arg == 1 else node.arg)
        case "panel":
            shell = _create_shell("panel", panelType=PANEL_TYPES[node.arg])
        case "expand":
            shell = _create_shell("expand", title=node.text)
        case _:
            shell = node.shell or _create_shell(_TYPES[node.kind])
    return [_write_container(node.shell or shell, node)]


def _create_shell(type: str, /, **attrs: object) -> Json:
    attrs = {name: value for name, value in attrs.items() if value is not None}
    return {"type": type, "attrs": attrs} if attrs else {"type": type}


def _write_container(shell: Json, node: Node) -> Json:
    content: list[Json] = []
    allowed, name = _ALLOWED_CHILDREN.get(shell["type"], (None, ""))
    # A child type that the stored container already has is accepted, even if it is not listed.
    stored_types = (
        {child["type"] for child in node.original.source.get("content") or ()}
        if node.original
        else set()
    )
    for child in node.children:
        for block in _write_block(child):
            if allowed and block["type"] == "expand" and "nestedExpand" in allowed:
                block = _write_container(_create_shell("nestedExpand", title=child.text), child)
            if allowed and block["type"] not in allowed and block["type"] not in stored_types:
                is_placeholder = child.kind in ("box", "embed")
                raise build_nesting_error(
                    "ADF", get_key_label(child.arg) if is_placeholder else child.kind, name
                )
            content.append(block)
    # Older editors require an item to start with a paragraph.
    if not content or (node.kind == "item" and content[0]["type"].endswith("List")):
        if shell["type"] in ("table", "layoutSection", "decisionList"):
            raise InvalidInputError(
                f"A {shell['type']} cannot be empty.", "Remove its placeholders too."
            )
        if shell["type"] != "tableRow":
            content.insert(0, {"type": "paragraph", "content": []})
    return shell | {"content": content}


def _flatten_paragraphs(blocks: list[Node], container: str) -> list[Node]:
    for block in filter_visible(blocks):
        if block.kind != "paragraph":
            raise build_nesting_error("ADF", block.kind, container)
    return join_paragraphs(blocks)


def _write_task(item: Node) -> list[Json]:
    lists = [
        adf_node
        for child in item.children
        if child.kind == "tasks"
        for adf_node in _write_block(child)
    ]
    if item.source is not None:
        return [item.source, *lists]
    blocks = [child for child in item.children if child.kind != "tasks"]
    task = item.shell or _create_shell("taskItem", localId=str(uuid4()))
    task = task | {"attrs": (task.get("attrs") or {}) | {"state": "DONE" if item.arg else "TODO"}}
    if task["type"] == "blockTaskItem":
        return [_write_container(task, Node("item", blocks, original=item.original)), *lists]
    return [task | {"content": _write_inline(_flatten_paragraphs(blocks, "task"), "task")}, *lists]


def _write_paragraphs(node: Node) -> list[Json]:
    """Write the paragraph `node`, split at each image, because an image is a block in ADF."""
    shell = node.shell or _create_shell("paragraph")
    if node.text and not node.shell:
        shell["marks"] = [create_alignment_mark(node.text)]
    runs = [
        list(run) for _, run in groupby(node.children, lambda adf_node: adf_node.kind == "image")
    ]
    blocks: list[Json] = []
    for run in runs:
        if run[0].kind == "image":
            blocks += map(_write_image, run)
        elif content_indexes := [index for index, part in enumerate(run) if not is_space(part)]:
            text = run if len(runs) == 1 else run[content_indexes[0] : content_indexes[-1] + 1]
            blocks.append(shell | {"content": _write_inline(text, "paragraph")})
    return blocks


def _write_image(image: Node) -> Json:
    if image.source is None and is_attachment(image.arg):
        raise InvalidInputError(
            f"ADF cannot show the attachment {image.arg} by its name.",
            "Use the image's absolute URL.",
        )
    single = image.source or _create_shell("mediaSingle", layout="center")
    attrs = {"type": "external", "url": image.arg} | ({"alt": image.text} if image.text else {})
    media = {"type": "media", "attrs": single["content"][0]["attrs"] if image.source else attrs}
    links = [_write_mark(mark) for mark in image.marks if mark.kind == "link"]
    return single | {"content": [media | {"marks": links} if links else media]}


def _write_inline(inline: list[Node], container: str) -> list[Json]:
    content: list[Json] = []
    for text_key, group in groupby(inline, _get_text_key):
        nodes = list(group)
        if text_key:
            content.append(_write_text(nodes))
            continue
        for node in nodes:
            if node.kind == "image":
                raise build_nesting_error("ADF", "image", container)
            is_break = node.kind == "break"
            content.append(
                node.source or ({"type": "hardBreak"} if is_break else _write_mention(node))
            )
    return content


def _get_text_key(node: Node) -> tuple[tuple[Wrapper, ...], set[Mark]] | None:
    """Adjacent nodes with equal keys form one ADF text node, which may contain a stored newline."""
    is_text = node.kind == "text" or isinstance(node.source, str)
    return (node.wrappers, set(get_added_marks(node))) if is_text else None


def _write_text(nodes: list[Node]) -> Json:
    wrappers, added_marks = nodes[0].wrappers, get_added_marks(nodes[0])
    stored: Json = wrappers[0].native if wrappers else {"type": "text"}
    marks = [_write_stored_mark(wrapper) for wrapper in wrappers[1:]]
    if added_marks:
        # ADF allows one mark of each type, so the innermost wins. Comments can repeat.
        marks_by_type = {
            (mark["type"], str(mark["attrs"]) if mark["type"] == "annotation" else ""): mark
            for mark in (*marks, *map(_write_mark, added_marks))
        }
        marks = list(marks_by_type.values())
        if CODE in nodes[0].marks:
            marks = [mark for mark in marks if mark["type"] in ("code", "link", "annotation")]
    text = stored | {"text": "".join(node.source or node.text for node in nodes)}
    if marks:
        text["marks"] = marks
    elif stored.get("marks"):
        del text["marks"]
    return text


def _write_stored_mark(wrapper: Wrapper) -> Json:
    mark: Json = wrapper.native
    if wrapper.mark and wrapper.mark.kind == "link":
        return mark | {"attrs": mark["attrs"] | {"href": wrapper.mark.value}}
    return mark


def _write_mark(mark: Mark) -> Json:
    if isinstance(mark, PlaceholderMark):
        return dict(mark.native)
    if mark.kind == "link":
        return _create_shell("link", href=mark.value, title=mark.title or None)
    if mark.kind in ("sub", "sup"):
        return {"type": "subsup", "attrs": {"type": mark.kind}}
    return {"type": mark.kind}


def _write_mention(node: Node) -> Json:
    scheme, _, user = node.arg.partition(":")
    if scheme != "accountid":
        raise InvalidInputError(
            f"Cloud cannot mention {node.arg}.", "Write [@Name](accountid:ID) with the account id."
        )
    return _create_shell("mention", id=user, text=f"@{node.text}" if node.text else None)
