"""Serializes the document model as Jira wiki markup."""

import re
from dataclasses import replace

from toil.errors import InvalidInputError
from toil.markup.model import (
    LISTS,
    Node,
    build_nesting_error,
    filter_visible,
    get_origin,
    join_paragraphs,
)
from toil.markup.syntax import PANEL_COLOURS
from toil.markup.wiki_escape import escape_as_entities
from toil.markup.wiki_inline_writer import write_inline

_FORMAT = "Jira's wiki markup"
# Jira prints an error above code in any other language.
_LANGUAGES = {
    *("actionscript", "ada", "applescript", "bash", "c", "c#", "c++", "cpp", "css", "erlang", "go"),
    *("groovy", "haskell", "html", "java", "javascript", "js", "json", "lua", "objc", "perl"),
    *("php", "python", "r", "ruby", "scala", "sh", "sql", "swift", "visualbasic", "xml", "yaml"),
}
_WHITESPACE = re.compile(r"\s*")
_ITEM_MARKER = re.compile(r"\s*([-*#]+)")


def write_document(blocks: list[Node]) -> str:
    """Return the wiki markup for `blocks`."""
    parts: list[str] = []
    for index, block in enumerate(blocks):
        if index:
            parts.append(_get_block_separator(blocks[index - 1], block))
        parts.append(_write_block(block))
    return "".join(parts)


def restore_document_whitespace(wiki: str, original: str, stored_blocks: list[Node]) -> str:
    """Return `wiki` with the outer whitespace of `original`, whose blocks are `stored_blocks`.

    If all line endings in `original` are CRLF, so are those of the result.
    """
    if not wiki or not stored_blocks:
        return wiki or ("" if stored_blocks else original)
    if 0 < original.count("\r\n") == original.count("\n"):
        wiki = re.sub(r"(?<!\r)\n", "\r\n", wiki)
    start, end = stored_blocks[0].source.start, stored_blocks[-1].source.end
    return original[:start] + wiki + original[end:]


def _get_stored_separator(first: Node, second: Node) -> str | None:
    """Return the whitespace between two blocks that are adjacent in the stored text too."""
    before, after = get_origin(first), get_origin(second)
    if not (before and after and before.end <= after.start):
        return None
    separator = _WHITESPACE.fullmatch(before.document, before.end, after.start)
    return separator[0] if separator else None


def _get_block_separator(first: Node, second: Node) -> str:
    separator = _get_stored_separator(first, second)
    if separator is not None:
        return separator
    # A heading is one line, so it needs no empty line beside it.
    if origin := get_origin(first):
        whitespace = _WHITESPACE.match(origin.document, origin.end)
        separator = whitespace[0][: whitespace[0].rfind("\n") + 1] if whitespace else ""
        if separator.count("\n") >= (1 if first.kind == "heading" else 2):
            return separator
    origin = get_origin(second) if second.kind == "heading" else None
    preceding = origin.document[max(origin.start - 80, 0) : origin.start] if origin else ""
    return "\n" if re.search(r"\S[ \t\r]*\n\Z", preceding) else "\n\n"


def _join_lines(nodes: list[Node], lines: list[str]) -> str:
    """Join the items of a list or the rows of a table."""
    parts = lines[:1]
    for index in range(1, len(nodes)):
        parts += (_get_stored_separator(nodes[index - 1], nodes[index]) or "\n", lines[index])
    return "".join(parts)


def _write_block(node: Node) -> str:
    if node.source is not None:
        return str(node.source.raw)
    match node.kind:
        case "paragraph" | "blank":
            return write_inline(node.children)
        case "heading":
            opener, closer = node.shell or (f"h{node.arg}. ", "")
            return f"{opener}{write_inline(node.children, 'heading')}{closer}"
        case "code":
            return _write_code(node)
        case "rule":
            return "----"
        case "table":
            return _join_lines(node.children, list(map(_write_block, node.children)))
        case "row":
            return _write_row(node)
        case "numbers" if node.arg != 1:
            return _write_numbers_as_text(node)
        case "bullets" | "numbers" | "tasks":
            return _write_list(node, "")
    return _write_container(node)


def _write_container(node: Node) -> str:
    """Write a quote, panel or expand. Jira has no expand macro, so that becomes a panel."""
    body = write_document(node.children)
    if node.original and node.shell and node.shell[0].lstrip().startswith("bq."):
        kinds, stored_kinds = (
            [block.kind for block in quote.children] for quote in (node, node.original)
        )
        if kinds == stored_kinds and body.count("\n") <= node.original.source.raw.count("\n"):
            return f"{node.shell[0]}{body}{node.shell[1]}"
        opener, closer = "{quote}\n", "\n{quote}"
    elif node.shell:
        opener, closer = node.shell
    elif node.kind == "quote":
        opener, closer = "{quote}\n", "\n{quote}"
    elif node.kind == "panel":
        opener, closer = f"{{panel:bgColor={PANEL_COLOURS[node.arg]}}}\n", "\n{panel}"
    else:
        title = escape_as_entities(node.text or "Details", r"[|{}=]|&(?=#?\w+;)")
        opener, closer = f"{{panel:title={title}}}\n", "\n{panel}"
    name = closer.strip()[1:-1]
    if re.search(rf"(?<!\\)\{{{name}[:}}]", body):
        raise build_nesting_error(_FORMAT, name, name)
    return f"{opener}{body}{closer}"


def _write_code(node: Node) -> str:
    language = re.sub(r"[|{}=\s]+", "-", node.arg)
    settings = language if language.lower() in _LANGUAGES else f"none|title={language}"
    macros = [(f"code:{settings}" if language else "code:none", "code"), ("noformat", "noformat")]
    newline = "\n" if node.text else ""
    shells = [(f"{{{opener}}}\n", f"{newline}{{{closer}}}") for opener, closer in macros]
    shells = shells if language else shells[::-1]
    # Nothing can be escaped inside, so the code must not contain its closing tag.
    for opener, closer in [node.shell] if node.hidden else filter(None, [node.shell, *shells]):
        if closer.strip() not in node.text:
            # The reader drops one newline at each end.
            if node.text.lstrip(" \t").startswith("\n") and not opener.endswith("\n"):
                opener += "\n"
            if node.text.endswith("\n") and "\n" not in closer:
                closer = f"\n{closer}"
            return f"{opener}{node.text}{closer}"
    raise InvalidInputError(
        f"{_FORMAT} cannot represent code that contains the closing tag {{code}} or {{noformat}}.",
        "Split the code block between them, or attach the code as a file.",
    )


def _write_row(row: Node) -> str:
    cells = list(row.children)
    # The reader pads a short row with cells whose source is empty.
    while len(cells) > 1 and cells[-1].source is not None and not cells[-1].source.raw:
        cells.pop()
    texts = [_write_cell(cell, "||" if row.arg else "|") for cell in cells]
    opener, closer = row.shell or ("", "||" if texts[-1].startswith("||") else "|")
    if not closer and not texts[-1].strip("| "):
        closer = "|"
    return opener + "".join(texts) + closer


def _write_cell(cell: Node, bar: str) -> str:
    if cell.source is not None and cell.source.raw:
        return str(cell.source.raw)
    for block in filter_visible(cell.children):
        if block.kind != "paragraph":
            raise build_nesting_error(_FORMAT, block.kind, "table cell")
    opener, closer = cell.shell or (bar, "")
    text = f"{opener}{write_inline(join_paragraphs(cell.children), 'cell')}{closer}"
    return text if text.strip("|") else f"{text} "


def _write_numbers_as_text(node: Node) -> str:
    """Jira numbers every list from 1, so other numbers are written as text."""
    lines: list[str] = []
    for number, item in enumerate(node.children, node.arg):
        has_blocks = len(item.children) > 1 or any(
            block.kind != "paragraph" for block in item.children
        )
        starts_with_text = item.children and item.children[0].kind == "paragraph"
        separator = " " if starts_with_text else "\n"
        text = write_document([_detach_lists(block) for block in item.children])
        lines.append(f"{number}.{separator}{text}".rstrip("\n") + ("\n" if has_blocks else ""))
    return "\n".join(lines).rstrip("\n")


def _detach_lists(block: Node) -> Node:
    """Return `block` without its stored list markers, which are valid only at their depth."""
    if block.kind not in (*LISTS, "item"):
        return block
    return Node(block.kind, list(map(_detach_lists, block.children)), arg=block.arg)


def _write_list(node: Node, parent_marker: str) -> str:
    if node.source is not None:
        return str(node.source.raw)
    if node.kind == "numbers" and node.arg != 1:
        raise build_nesting_error(_FORMAT, f"list that starts at {node.arg}", "list item")
    # A new item gets the marker of the stored items.
    stored_items = node.original.children if node.original else []
    stored_markers = (_ITEM_MARKER.match(item.shell[0]) for item in stored_items)
    default_marker = parent_marker + ("#" if node.kind == "numbers" else "*")
    marker = next((match[1] for match in stored_markers if match), default_marker)
    # An item without a source line can only be the first.
    items = [
        replace(item, source=None, shell=None) if index and item.shell == ("", "") else item
        for index, item in enumerate(node.children)
    ]
    return _join_lines(node.children, [_write_item(item, marker) for item in items])


def _write_item(item: Node, marker: str) -> str:
    if item.source is not None:
        return str(item.source.raw)
    blocks = item.children
    has_text = bool(blocks) and blocks[0].kind not in LISTS
    opener, closer = item.shell or ("", "")
    if opener and item.original and item.original.arg != item.arg:
        opener = re.sub(r"\[.", "[x" if item.arg else "[ ", opener)
    elif not opener and (has_text or not blocks or not item.shell):
        opener = marker + {None: " ", False: " \\[ \\] ", True: " \\[x\\] "}[item.arg]
    parts = [opener, " " if has_text and not opener[-1].isspace() else ""]
    previous: Node | None = None
    for block in blocks:
        separator = _get_stored_separator(previous, block) if previous else None
        if block.kind in LISTS:
            line_break = separator or ("\n" if opener or previous else "")
            parts += ("" if separator else closer, line_break, _write_list(block, marker))
            closer = ""
        elif previous and previous.kind in LISTS:
            raise build_nesting_error(_FORMAT, f"{block.kind} after a nested list", "list item")
        elif block.kind not in ("paragraph", "blank", "code", "quote", "panel", "box", "expand"):
            raise build_nesting_error(_FORMAT, block.kind, "list item")
        else:
            if previous and separator is None:
                separator = "\n\\\\ " if block.kind == previous.kind == "paragraph" else "\n"
            parts += (separator or "", _write_block(block))
        previous = block
    return "".join([*parts, closer])
