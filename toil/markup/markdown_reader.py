"""Parses Markdown into the document model."""

import re
from itertools import groupby
from typing import Any

from markdown_it.token import Token

from toil.errors import InvalidInputError, ToilError
from toil.markup.markdown_details import CLOSING_TAG
from toil.markup.markdown_parser import MAX_NESTING, get_parser
from toil.markup.model import (
    CODE,
    MAX_DEPTH,
    Mark,
    Node,
    build_depth_error,
    create_paragraph,
    create_text_nodes,
    filter_visible,
    get_key_label,
    is_space,
    normalize_newlines,
)
from toil.markup.runs import join_adjacent_text
from toil.markup.syntax import DEFAULT_MENTION_NAME, MARKS_BY_TAG, PANEL_COLOURS

_MENTION = re.compile(r"(accountid|identity|username|userkey):.+")
_TASK_BOX = re.compile(r"\[([ xX])\](?:[ \t]+|$)", re.MULTILINE)
_ALERT = re.compile(r"\[!([A-Za-z]+)\][ \t]*(?:\n|$)")
_CONTAINERS = {
    "blockquote": "quote",
    "bullet_list": "bullets",
    "ordered_list": "numbers",
    "list_item": "item",
    "table": "table",
    "tr": "row",
    "th": "cell",
    "td": "cell",
}
_ALERTS = {name: name for name in PANEL_COLOURS} | {
    "INFO": "NOTE",
    "SUCCESS": "TIP",
    "ERROR": "CAUTION",
}


def parse_markdown(text: str, mention_schemes: tuple[str, ...] = ()) -> list[Node]:
    """Return the blocks of the Markdown `text`.

    `mention_schemes` enables the groups of `NATIVE_MENTION` other than "accountid".
    """
    tokens: list[Token] = []
    env: dict[str, Any] = {"mention_schemes": mention_schemes}
    parser = get_parser()
    text = normalize_newlines(text.removeprefix("\ufeff"))
    # Parse only blocks here: checkboxes and alert names are removed before inline parsing.
    parser.block.parse(text, parser, env, tokens)
    stack = [Node("document")]
    for index, token in enumerate(tokens):
        # The parser silently skips content that is nested deeper.
        if token.level >= MAX_NESTING - 1 or len(stack) > MAX_DEPTH:
            raise build_depth_error()
        name, _, edge = token.type.rpartition("_")
        if name in _CONTAINERS and edge == "open":
            stack.append(Node(_CONTAINERS[name]))
            if name == "ordered_list":
                stack[-1].arg = int(token.attrs.get("start", 1))
            elif style := token.attrs.get("style"):
                stack[-1].text = str(style).removeprefix("text-align:").removeprefix("left")
        elif name in _CONTAINERS:
            if (node := stack.pop()).kind in ("box", "expand"):
                raise _build_unpaired_tag_error(node.arg or "details")
            stack[-1].children += _finish_container(node)
        elif token.type == "box":
            _read_box_tag(token, stack)
        elif token.type == "inline":
            # The parser leaves a closing tag that does not start a line in the paragraph.
            ends_details = stack[-1].kind == "expand" and token.content.endswith(CLOSING_TAG)
            content = token.content[: -len(CLOSING_TAG)].rstrip() if ends_details else token.content
            _read_text_block(tokens[index - 1], content, stack, env)
            if ends_details:
                _close_details(stack)
        elif token.type == "details":
            stack.append(Node("expand"))
        elif token.type == "summary":
            title = "".join(node.text or " " for node in read_inline(token.content))
            stack[-1].text = " ".join(title.split())
        elif token.type == "details_end":
            _close_details(stack)
        elif token.type in ("fence", "code_block"):
            code = token.content.removesuffix("\n")
            stack[-1].children.append(Node("code", text=code, arg=token.info.strip()))
        elif token.type == "hr":
            stack[-1].children.append(Node("rule"))
    if len(stack) > 1:
        raise _build_unpaired_tag_error(stack[-1].arg or "details")
    return stack[0].children


def _build_unpaired_tag_error(key: str) -> ToilError:
    return InvalidInputError(
        f"The tag <{key}> is not opened and closed as a pair.",
        "Use both of its tags, at the same nesting level. For literal text, write \\<.",
    )


def _close_details(stack: list[Node]) -> None:
    is_open = stack[-1].kind == "expand"
    block = stack.pop() if is_open else create_paragraph(create_text_nodes(CLOSING_TAG))
    stack[-1].children.append(block)


def _read_box_tag(token: Token, stack: list[Node]) -> None:
    if key := token.meta["key"]:
        stack.append(Node("box", text=token.meta["hint"] or "", arg=key))
    elif stack[-1].kind == "box" and get_key_label(stack[-1].arg) == token.meta["closes"]:
        box = stack.pop()
        stack[-1].children.append(box)
    else:
        raise _build_unpaired_tag_error(f"{token.meta['closes']}#")


def _read_text_block(opener: Token, text: str, stack: list[Node], env: dict[str, Any]) -> None:
    parent = stack[-1]
    if opener.type == "heading_open":
        parent.children.append(Node("heading", read_inline(text, env), arg=int(opener.tag[1])))
        return
    if parent.kind == "cell":
        parent.children = split_cell_paragraphs(read_inline(text, env))
        for block in parent.children:
            block.text = parent.text
        return
    if not parent.children and parent.arg is None:
        in_bullets = parent.kind == "item" and stack[-2].kind == "bullets"
        if in_bullets and (checkbox := _TASK_BOX.match(text)):
            parent.arg, text = checkbox[1] != " ", text[checkbox.end() :].lstrip()
        elif parent.kind == "quote" and (alert := _ALERT.match(text)):
            parent.arg = _ALERTS.get(alert[1].upper())
            if parent.arg:
                parent.kind, text = "panel", text[alert.end() :].lstrip()
    parent.children += filter_visible([create_paragraph(read_inline(text, env))])


def split_cell_paragraphs(inline: list[Node]) -> list[Node]:
    """Split a table cell's `inline` nodes into paragraphs at each double line break."""
    parts: list[list[Node]] = [[]]
    for node in inline:
        part = parts[-1]
        is_second_break = len(part) > 1 and node.kind == part[-1].kind == "break"
        if is_second_break and not is_space(part[-2]):
            part.pop()
            parts.append([])
        else:
            part.append(node)
    return filter_visible(map(create_paragraph, parts))


def _finish_container(node: Node) -> list[Node]:
    if node.kind == "bullets":
        runs = groupby(node.children, lambda item: "bullets" if item.arg is None else "tasks")
        return [Node(kind, list(items)) for kind, items in runs]
    if node.kind == "table":
        for number, row in enumerate(node.children):
            row.arg = number == 0
        # Markdown has no table without a header: an empty header row represents none.
        if len(node.children) > 1 and not any(cell.children for cell in node.children[0].children):
            del node.children[0]
    return [node]


def read_inline(text: str, env: dict[str, Any] | None = None) -> list[Node]:
    """Return the inline nodes of the Markdown `text`. `env` is markdown-it's parser environment."""
    parser = get_parser()
    tokens = parser.inline.parse(text, parser, env or {}, [])
    _match_tag_pairs(tokens)
    nodes: list[Node] = []
    # Each active mark, with the number of its unclosed openers.
    active: dict[Mark, int] = {}
    links: list[tuple[Mark, int]] = []
    for token in tokens:
        marks = tuple(active)
        if len(marks) > MAX_NESTING:
            raise build_depth_error()
        if token.type == "link_open":
            link = Mark("link", str(token.attrs["href"]), str(token.attrs.get("title", "")))
            links.append((link, len(nodes)))
        elif token.type == "link_close":
            link, start = links.pop()
            nodes[start:] = _apply_link(link, nodes[start:], marks)
        elif token.nesting:
            mark = token.meta.get("mark") or MARKS_BY_TAG[token.tag]
            active[mark] = active.get(mark, 0) + token.nesting
            if not active[mark]:
                del active[mark]
        else:
            nodes += _read_leaf(token, marks)
    return join_adjacent_text(nodes)


def _match_tag_pairs(tokens: list[Token]) -> None:
    """Convert each pair of tags in `tokens` to a mark. An unpaired HTML tag stays text."""
    openers: dict[str, list[Token]] = {}
    for token in tokens:
        meta = token.meta
        if token.type == "tag" and meta["name"]:
            name, is_closing = meta["name"], bool(meta["end"])
            meta["mark"] = MARKS_BY_TAG[name]
        elif token.type == "placeholder" and not meta["leaf"]:
            name, is_closing = (
                f"{meta['closes'] or get_key_label(meta['key'])}#",
                bool(meta["closes"]),
            )
            meta["mark"] = Mark("placeholder", meta["key"] or name, meta["hint"] or "")
        else:
            continue
        if not is_closing:
            openers.setdefault(name, []).append(token)
        elif openers.get(name):
            opener = openers[name].pop()
            opener.nesting, token.nesting, meta["mark"] = 1, -1, opener.meta["mark"]


def _read_leaf(token: Token, marks: tuple[Mark, ...]) -> list[Node]:
    meta = token.meta
    if token.type in ("softbreak", "hardbreak") or (token.type == "tag" and not meta["name"]):
        return [Node("break")]
    if token.type == "placeholder":
        if not meta["leaf"]:
            raise _build_unpaired_tag_error(meta["mark"].value)
        return [Node("placeholder", text=meta["hint"] or "", arg=meta["key"], marks=marks)]
    if token.type == "mention":
        return [Node("mention", arg=token.content, marks=marks)]
    if token.type == "image":
        alt = "".join(child.content or child.markup for child in token.children or [])
        if url := str(token.attrs["src"]):
            # The title is written where the format has one.
            return [Node("image", [], alt, url, marks, shell=token.attrs.get("title"))]
        return create_text_nodes(f"![{alt}]()", marks)
    if token.type == "code_inline":
        marks = (*marks, CODE)
    elif token.type == "url":
        marks = (*marks, Mark("link", token.content))
    return create_text_nodes(token.content, marks)


def _apply_link(link: Mark, label: list[Node], marks: tuple[Mark, ...]) -> list[Node]:
    if not link.value:
        return [*create_text_nodes("[", marks), *label, *create_text_nodes("]()", marks)]
    if _MENTION.fullmatch(link.value):
        name = "".join(node.text for node in label).removeprefix("@")
        return [
            Node(
                "mention",
                text="" if name == DEFAULT_MENTION_NAME else name,
                arg=link.value,
                marks=marks,
            )
        ]
    label = label or create_text_nodes(link.value, marks)
    for node in label:
        if node.kind != "break":
            node.marks = (*(mark for mark in node.marks if mark.kind != "link"), link)
    return label
