"""Escapes new text in wiki markup, so that Jira displays it literally."""

import re
from dataclasses import replace

from toil.markup.model import Node, slice_text
from toil.markup.wiki_inline import EMOTICON

_SPECIAL = re.compile(
    rf"(?P<emoticon>{EMOTICON})"
    # Inside a word, or between spaces, these symbols are just text.
    r"|(?P<inert>(?<=[A-Za-z0-9])[-*_+^~](?=[A-Za-z0-9])|(?<= )[-*_+^~](?= ))"
    # `#` after `*` could form a list marker, and `)` after an entity's `;` an emoticon.
    r"|(?P<symbol>[-*_+^~{}\[\]|]|\?(?=\?)|(?<=\?)\?|!(?!\s)|^#|(?<=[\\|\[\]])\))"
    # A backslash does not escape these, so they become entities.
    r"|(?P<entity>\\(?![A-Za-z0-9 ])|&(?=#?[A-Za-z0-9]+;)|(?:(?<=http)|(?<=https)):(?=//))"
)
_LINE_START = re.compile(r"^(?:(?P<symbol>#)|(?P<name>h[1-6]|bq)\.|(?P<space>[ \t]))")


def escape_as_entities(text: str, pattern: str = "(?s).") -> str:
    """Replace each character of `text` that matches `pattern` with its entity."""
    return re.sub(
        pattern, lambda match: "&amp;" if match[0] == "&" else f"&#{ord(match[0])};", text
    )


def escape_line_start(line: str) -> str:
    """Escape what would make `line` a heading, a quote or a list item."""
    match = _LINE_START.match(line)
    if not match:
        return line
    if match["name"]:
        return f"{match['name']}&#46;{line[match.end() :]}"
    return f"\\{line}" if match["symbol"] else escape_as_entities(line[0]) + line[1:]


def escape_text(text: str, context: str) -> str:
    """Escape the markup characters in `text`. `context` is "cell", "link", "code" or ""."""
    return _SPECIAL.sub(lambda match: _escape_match(match, context), text)


def _escape_match(match: re.Match[str], context: str) -> str:
    text = match[0]
    if match.lastgroup == "inert" or (text == ":" and context in ("link", "code")):
        return text
    if match.lastgroup == "emoticon":
        if text[0] == "(":
            return f"\\({escape_text(text[1:-1], context)})"
        if text[-1] in "()":
            return f"{text[:-1]}\\{text[-1]}"
        return escape_as_entities(":") + text[1:]
    # Not every renderer honors a backslash while it looks for the end of a cell or link.
    is_terminator = (context and text == "|") or (context == "link" and text in "[]")
    if match.lastgroup == "entity" or is_terminator:
        return escape_as_entities(text)
    return f"\\{text}"


def write_text(nodes: list[Node], context: str, *, ends_line: bool = False) -> str:
    """Write the adjacent text `nodes`: stored ones as their source, and new ones escaped.

    `context` is as for `escape_text`. `ends_line` is true if no content follows on the line.
    """
    output: list[str] = []
    is_new = bytearray()
    # Source that shows nothing, by the offset of the character that follows it.
    invisible: dict[int, str] = {}
    for node in nodes:
        if node.source is None:
            output += node.text
        elif node.text:
            raw = node.source.raw
            output += raw if raw == node.text else [raw, *[""] * (len(node.text) - 1)]
        else:
            invisible[len(output)] = invisible.get(len(output), "") + node.source.raw
        is_new += bytes([node.source is None]) * len(node.text)
    text = "".join(node.text for node in nodes)
    for match in _SPECIAL.finditer(text) if any(is_new) else ():
        start, end = match.span()
        # An exclamation mark that ends a line starts no image.
        if any(is_new[start:end]) and not (ends_line and match[0] == "!" and end == len(text)):
            output[start:end] = [_escape_match(match, context), *[""] * (end - start - 1)]
    output.append("")
    for offset, raw in invisible.items():
        output[offset] = raw + output[offset]
    return "".join(output)


def detach_symbols_at_edits(block: Node) -> list[Node]:
    """Return the children of `block`, with stored symbols next to an edit marked as new text.

    They are then escaped. An edit can turn them into markup, as when it removes the space in `a *
    b*`.
    """
    detached: list[Node] = []
    first = last = Node("blank")
    if block.original and (stored := block.original.children):
        # Empty nodes at the two ends of the stored content.
        first = replace(stored[0], source=stored[0].source._replace(end=stored[0].source.start))
        last = replace(stored[-1], source=stored[-1].source._replace(start=stored[-1].source.end))
    nodes = [first, *block.children, last]
    for index, node in enumerate(block.children, 1):
        if node.kind != "text" or node.source is None or node.source.raw != node.text:
            detached.append(node)
            continue
        start, end = 0, len(node.text)
        if not _is_adjacent(nodes[index - 1], node):
            start = _count_leading(node.text, r"^(?:h[1-6]\.|bq\.|[\W_]+)")
        elif nodes[index - 1].kind == "break":
            # In a list item, a line that starts with "-- " is a nested item.
            start = _count_leading(node.text, "^-+(?= )")
        if not _is_adjacent(node, nodes[index + 1]):
            end = max(start, end - _count_leading(node.text[::-1], r"^[\W_]+"))
        for part_start, part_end in ((0, start), (start, end), (end, len(node.text))):
            text = node.text[part_start:part_end]
            if text and (part_start, part_end) == (start, end):
                detached.append(slice_text(node, start, end))
            elif text:
                detached.append(Node("text", [], text, None, node.marks, wrappers=node.wrappers))
    return detached


def _count_leading(text: str, pattern: str) -> int:
    return len(text) - len(re.sub(pattern, "", text))


def _is_adjacent(first: Node, second: Node) -> bool:
    """Whether only their delimiters are between the two nodes in the source."""
    delimiters = [wrapper.closer for wrapper in first.wrappers if wrapper not in second.wrappers]
    delimiters += (wrapper.opener for wrapper in second.wrappers if wrapper not in first.wrappers)
    length = sum(map(len, delimiters))
    return bool(first.source and second.source and first.source.end + length == second.source.start)
