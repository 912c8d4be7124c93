"""Serializes inline content as wiki markup. Stored nodes and delimiters retain their source."""

import re
from dataclasses import dataclass
from itertools import groupby
from urllib.parse import quote

from toil.errors import InvalidInputError
from toil.markup.model import Mark, Node, PlaceholderMark, Wrapper
from toil.markup.runs import Tree, build_wrapper_tree, get_new_url, trim_trailing_space
from toil.markup.syntax import is_bare_link, is_url_label
from toil.markup.wiki_escape import escape_as_entities, escape_line_start, escape_text, write_text
from toil.markup.wiki_inline import EFFECTS

_ENDS_URL = re.compile(r"[.,:;?]?(?:\s|$)")


@dataclass(slots=True)
class _Piece:
    """`role` is text, break, open, close, code or url.

    `safe_text` replaces `text` where its neighbors would make Jira misread it. For stored markup,
    `stored_neighbors` are the characters before and after it in the source.
    """

    role: str
    text: str
    safe_text: str = ""
    stored_neighbors: tuple[str, str] | None = None
    is_new: bool = False


def write_inline(nodes: list[Node], block: str = "") -> str:
    """Return the wiki markup for the inline `nodes`.

    `block` is "heading" or "cell" inside one of those, where a newline is not a line break.
    """
    if not any(node.source for node in nodes if node.kind in ("text", "break")):
        nodes = trim_trailing_space(nodes)
    tree = build_wrapper_tree(nodes, _is_nestable)
    pieces = _create_pieces(tree, "cell" if block else "", ends_line=True)
    _select_safe_texts(pieces)
    lines: list[list[_Piece]] = [[]]
    line_breaks: list[str] = []
    for piece in pieces:
        if piece.role == "break":
            lines.append([])
            line_breaks.append(piece.text)
        else:
            lines[-1].append(piece)
    texts = ["".join(piece.text for piece in line) for line in lines]
    parts = [_escape_new_line_start(lines[0], texts[0])]
    for index, line_break in enumerate(line_breaks):
        previous, text = texts[index : index + 2]
        # An empty line would end the paragraph, so a break beside one is written as a symbol.
        follows_empty_line = not previous and (not index or parts[-2].rstrip(" \t").endswith("\n"))
        if line_break.isspace() and (follows_empty_line or block == "heading"):
            line_break = ""
        if not line_break and (block or not text or not previous):
            line_break = " \\\\ " if previous else "\\\\ "
        line_break = line_break or "\n"
        if line_break.rstrip(" \t").endswith("\n"):
            text = _escape_new_line_start(lines[index + 1], text)
        parts += (line_break, text)
    return "".join(parts)


def _escape_new_line_start(pieces: list[_Piece], text: str) -> str:
    return escape_line_start(text) if pieces and pieces[0].is_new else text


def _is_nestable(node: Node, wrapper: Wrapper) -> bool:
    """Code and a link without a label can contain only text, so their marks decide the nesting."""
    if node.kind == "break":
        return node.source is not None or wrapper.opener.startswith("{color")
    kind = wrapper.mark.kind if wrapper.mark else ""
    return kind != "code" and (kind != "link" or _has_label(wrapper))


def _has_label(link: Wrapper) -> bool:
    return link.opener == "[" and link.closer[1:].lstrip().startswith(link.stored_url)


def _create_pieces(tree: Tree, context: str, *, ends_line: bool = False) -> list[_Piece]:
    pieces: list[_Piece] = []
    index = 0
    for is_text, group in groupby(
        tree, lambda part: isinstance(part, Node) and part.kind == "text"
    ):
        parts = list(group)
        index += len(parts)
        if is_text:
            nodes = [part for part in parts if isinstance(part, Node)]
            next_part = tree[index] if index < len(tree) else None
            is_last = getattr(next_part, "kind", "") == "break" if next_part else ends_line
            text = write_text(nodes, context, ends_line=is_last)
            pieces.append(_Piece("text", text, is_new=nodes[0].source is None))
            continue
        for part in parts:
            if isinstance(part, Node):
                pieces.append(
                    _Piece("break" if part.kind == "break" else "text", _write_leaf(part))
                )
            else:
                pieces += _create_mark_pieces(*part, context)
    return pieces


def _create_mark_pieces(mark: Mark, content: Tree, context: str) -> list[_Piece]:
    if mark.kind == "link":
        return [_create_link_piece(mark, content)]
    if mark.kind == "code":
        return [_create_code_piece(content, context)]
    if not isinstance(mark, PlaceholderMark):
        symbol = EFFECTS[mark.kind]
        opener, closer = (_Piece(role, symbol, f"{{{symbol}}}") for role in ("open", "close"))
    elif mark.kind == "placeholder":
        opener, closer = (_Piece("text", text) for text in mark.native)
    elif mark.native.mark.kind == "link":
        wrapper, url = mark.native, get_new_url(mark)
        target = wrapper.closer.replace(wrapper.stored_url, _encode_link_url(url), 1) if url else ""
        return [_Piece("text", f"[{_write_label(content)}{target or wrapper.closer}")]
    else:
        opener, closer = (
            _Piece(role, text, f"{{{text}}}" if len(text) == 1 else text, mark.native.native)
            for role, text in (("open", mark.native.opener), ("close", mark.native.closer))
        )
    return [opener, *_create_pieces(content, context), closer]


def _find_stored_wrapper(content: Tree, kind: str) -> Wrapper | None:
    wrappers = (wrapper for node in content if isinstance(node, Node) for wrapper in node.wrappers)
    return next(
        (wrapper for wrapper in wrappers if wrapper.mark and wrapper.mark.kind == kind), None
    )


def _create_code_piece(content: Tree, context: str) -> _Piece:
    nodes = [node for node in content if isinstance(node, Node)]
    code = write_text(nodes, "link" if context == "link" else "code")
    stored = _find_stored_wrapper(content, "code")
    for node, pattern in ((nodes[0], r"^\s"), (nodes[-1], r"\s$")):
        if not stored or node.source is None:
            code = escape_as_entities(code, pattern)
    text = f"{stored.opener}{code}{stored.closer}" if stored else f"{{{{{code}}}}}"
    return _Piece("code", text, f"{{{{{{}}{code}{{}}}}}}", stored.native if stored else None)


def _create_link_piece(mark: Mark, content: Tree) -> _Piece:
    stored = _find_stored_wrapper(content, "link")
    is_unchanged = stored is not None and stored.stored_url == mark.value
    url = mark.value if is_unchanged else _encode_link_url(mark.value)
    if stored and is_url_label(mark, content) and (stored.opener or is_unchanged):
        text = f"{stored.opener}{url}{stored.closer}"
        return _Piece("url", text, text if stored.opener else f"[{url}]", stored.native)
    if is_bare_link(mark, content):
        return _Piece("url", url, f"[{url}]", stored.native if stored else None)
    title = f"|{escape_text(' '.join(mark.title.split()), 'link')}" if mark.title else ""
    return _Piece("text", f"[{_write_label(content)}|{url}{title}]")


def _write_label(content: Tree) -> str:
    pieces = _create_pieces(content, "link")
    _select_safe_texts(pieces)
    return "".join(piece.text for piece in pieces)


def _select_safe_texts(pieces: list[_Piece]) -> None:
    """Use the safe text of each of `pieces` that Jira would misparse because of its neighbors."""
    pieces = [piece for piece in pieces if piece.text or piece.role != "text"]
    texts = ["\n" if piece.role == "break" else piece.text or " " for piece in pieces] + [" "]
    opener_indexes: list[int] = []
    for index, piece in enumerate(pieces):
        if piece.role == "open":
            opener_indexes.append(index)
        if piece.role not in ("close", "code", "url"):
            continue
        start = opener_indexes.pop() if piece.role == "close" else index
        before, after = texts[start - 1][-1], texts[index + 1]
        # A stored neighbor did not prevent the markup before the edit.
        stored_before, stored_after = piece.stored_neighbors or ("", "")
        before = " " if _is_equivalent(before, stored_before) else before
        after = " " if _is_equivalent(after[0], stored_after) else after
        outside = before + after[0]
        if piece.role == "close":
            edges = ((pieces[start], texts[start + 1][0]), (piece, texts[index - 1][-1]))
            inside = [character for edge, character in edges if edge.text != edge.safe_text]
            is_misread = any(
                character.isalnum() or character in f"{piece.text}{{}}(" for character in outside
            ) or any(character.isspace() or character == piece.text for character in inside)
        elif piece.role == "code":
            is_misread = any(character.isalnum() or character in "{}" for character in outside)
        else:
            is_last = index + 2 >= len(pieces)
            is_delimited = _ENDS_URL.match(after) and (is_last or after.strip(".,:;?"))
            is_misread = not (before.isspace() and is_delimited)
        if is_misread:
            pieces[start].text, piece.text = pieces[start].safe_text, piece.safe_text


def _is_equivalent(character: str, stored: str) -> bool:
    return character == stored or (character.isalnum() and stored.isalnum())


def _encode_url(url: str, unsafe: str) -> str:
    return "".join(
        quote(character, safe="") if character in unsafe or character in "\r\n" else character
        for character in url
    )


def _encode_link_url(url: str) -> str:
    # A leading ~ or ^ would make it a mention or an attachment.
    url = _encode_url(url, "[]| \\")
    return {"~": "%7E", "^": "%5E"}.get(url[0], url[0]) + url[1:]


def _write_leaf(node: Node) -> str:
    if node.source is not None:
        return str(node.source.raw)
    if node.kind == "break":
        return ""
    if node.kind == "image":
        alt = escape_as_entities(node.text, r'[!|,"\[\]{}&\n]')
        return f"!{_encode_url(node.arg, '!|')}{f'|alt={alt}' if alt else ''}!"
    scheme, _, user = node.arg.partition(":")
    if scheme not in ("accountid", "username") or any(char in user for char in "[]|\\\n"):
        raise InvalidInputError(f"Jira cannot mention {node.arg}.", "Write [@Name](username:NAME).")
    return f"[~{user if scheme == 'username' else node.arg}]"
