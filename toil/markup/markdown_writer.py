"""Serializes the document model as Markdown."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from toil.markup.markdown_inline import (
    build_backtick_run,
    format_closing_tag,
    format_placeholder,
    write_inline,
)
from toil.markup.model import LISTS, Node, filter_visible, join_paragraphs, normalize_newlines
from toil.markup.runs import trim_trailing_space
from toil.markup.syntax import iterate_lines

_COLUMN_DELIMITERS = {"": "---", "center": ":-:", "right": "--:"}


def write_markdown(blocks: Iterable[Node]) -> str:
    """Return the Markdown for `blocks`, without a final newline."""
    return _join_in_batches("\n\n", (text for _, text in _iterate_block_texts(blocks)))


def _join_in_batches(separator: str, texts: Iterator[str]) -> str:
    """Join `texts` in batches, because many short strings use more memory than their content."""
    batches: list[str] = []
    while batch := list(islice(texts, 500)):
        batches.append(separator.join(batch))
    return separator.join(batches)


def _iterate_block_texts(blocks: Iterable[Node]) -> Iterator[tuple[Node, str]]:
    """Yield each visible block of `blocks` with its Markdown."""
    previous, use_alternate_marker = "", False
    for block in blocks:
        if block.kind == "blank":
            continue
        # Two adjacent lists of the same kind are separate only if their markers differ.
        if block.kind == previous:
            use_alternate_marker = not use_alternate_marker
        elif previous not in LISTS or "numbers" in (previous, block.kind):
            use_alternate_marker = False
        previous = block.kind
        yield (
            block,
            _write_list(block, use_alternate_marker) if block.kind in LISTS else write_block(block),
        )


def write_block(node: Node) -> str:
    """Return the Markdown for `node`, which is a block, list item, table row or cell."""
    match node.kind:
        case "paragraph":
            return write_inline(node.children)
        case "heading":
            title = write_inline(node.children, one_line=True)
            if title.endswith("#") and title.rstrip("#")[-1:] in ("", " ", "\t"):
                title = f"{title[:-1]}\\#"
            return f"{'#' * node.arg} {title}".rstrip()
        case "code":
            fence = build_backtick_run(node.text, 3)
            language = " ".join(node.arg.replace("`", "").split())
            body = f"{normalize_newlines(node.text)}\n" if node.text else ""
            return f"{fence}{language}\n{body}{fence}"
        case "quote" | "panel":
            body = (
                f"[!{node.arg}]\n{_write_after_line(node.children)}"
                if node.kind == "panel"
                else write_markdown(node.children)
            )
            return _join_in_batches(
                "\n", (f"> {line}" if line else ">" for line in iterate_lines(body.rstrip("\n")))
            )
        case "bullets" | "numbers" | "tasks":
            return _write_list(node, False)
        case "item":
            return _write_item(node, "- ")
        case "table":
            return _write_table(node.children)
        case "row":
            return f"| {' | '.join(map(write_block, filter_visible(node.children)))} |"
        case "cell":
            paragraphs = (
                Node(block.kind, trim_trailing_space(block.children)) for block in node.children
            )
            return write_inline(join_paragraphs(paragraphs), one_line=True).replace("|", "\\|")
        case "rule":
            return "---"
        case "embed":
            return format_placeholder(node.arg, node.text, "/>")
        case "expand":
            body = write_markdown(node.children)
            return f"<details><summary>{node.text}</summary>\n\n{body}\n</details>"
        case _:
            lines = (
                format_placeholder(node.arg, node.text),
                _write_box_content(node.children),
                format_closing_tag(node.arg),
            )
            return "\n".join(filter(None, lines))


def _write_after_line(blocks: list[Node]) -> str:
    """Write `blocks` after a line of text, which only a paragraph can follow directly."""
    visible_blocks = (block for block in blocks if block.kind != "blank")
    first = list(islice(visible_blocks, 1))
    return ("" if first and first[0].kind == "paragraph" else "\n") + write_markdown(
        chain(first, visible_blocks)
    )


def _write_box_content(blocks: Iterable[Node]) -> str:
    """Write `blocks`, without empty lines between them if they are all boxes."""
    block_texts = _iterate_block_texts(blocks)
    texts: list[str] = []
    for block, text in block_texts:
        texts.append(text)
        if block.kind != "box":
            return _join_in_batches("\n\n", chain(texts, (text for _, text in block_texts)))
    return "\n".join(texts)


def _write_list(node: Node, use_alternate_marker: bool) -> str:
    items = (item for item in node.children if item.kind != "blank")
    if node.kind == "numbers":
        end = ")" if use_alternate_marker else "."
        return _join_in_batches(
            "\n",
            (_write_item(item, f"{number}{end} ") for number, item in enumerate(items, node.arg)),
        )
    return _join_in_batches(
        "\n", (_write_item(item, "* " if use_alternate_marker else "- ") for item in items)
    )


def _write_item(item: Node, marker: str) -> str:
    parts = [] if item.arg is None else ["[x]" if item.arg else "[ ]"]
    for index, (block, text) in enumerate(_iterate_block_texts(item.children)):
        if not parts:
            # On the marker's line, "---" or "- -" would be parsed as a horizontal rule.
            has_only_dashes = not text.partition("\n")[0].strip("-* ")
            parts.append(f"\n{text}" if has_only_dashes else text)
        elif index == 0 and block.kind == "paragraph":
            parts.append(f" {text}")
        else:
            parts.append(f"\n{text}" if _can_interrupt_paragraph(block, text) else f"\n\n{text}")
    first, *rest = "".join(parts).split("\n")
    indent = " " * len(marker)
    return "\n".join([f"{marker}{first}".rstrip(" "), *(line and indent + line for line in rest)])


def _can_interrupt_paragraph(block: Node, text: str) -> bool:
    """Return whether `block`, written as `text`, needs no empty line after a paragraph."""
    if block.kind in LISTS:
        return text.startswith(("- ", "* ", "1. ", "1) "))
    return block.kind == "code"


def _write_table(children: Iterable[Node]) -> str:
    rows = (row for row in children if row.kind != "blank")
    first = next(rows)
    delimiters = [_COLUMN_DELIMITERS[cell.text] for cell in filter_visible(first.children)]
    line, rule = write_block(first), f"|{'|'.join(delimiters)}|"
    top = [line, rule] if first.arg else ["|" + " |" * len(delimiters), rule, line]
    return _join_in_batches("\n", chain(top, map(write_block, rows)))
