"""Partial edits of storage XHTML, which preserve the rest of the page byte for byte."""

import re
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from toil.errors import InvalidInputError, ToilError
from toil.markup import to_markdown
from toil.markup.inline_merge import merge_inline
from toil.markup.inline_text import AtomCharacters, InlineText
from toil.markup.losses import reject_merge_losses
from toil.markup.markdown_reader import parse_markdown, read_inline
from toil.markup.merge import replace_code
from toil.markup.model import CODE, TEXT_BLOCKS, Node, normalize_newlines, slice_text, walk_blocks
from toil.markup.placeholders import PlaceholderRestorer
from toil.markup.sections import (
    Heading,
    MarkdownSection,
    find_section,
    get_unclosed_fence,
    get_unformatted_title,
    parse_heading,
)
from toil.markup.storage_elision import edit_storage
from toil.markup.storage_reader import read_document
from toil.markup.storage_writer import write_document
from toil.markup.syntax import PLACEHOLDER, iterate_lines, remove_mention_names
from toil.markup.xhtml import parse_xhtml

# The parts of Markdown that come from tags and attributes, which cannot be matched partially.
_MARKUP = re.compile(
    rf"\\[^\w\s]|&#\d+;|</?[a-z]{{1,3}}>|{PLACEHOLDER}|\[![A-Z]+\]|```[^\s`]+"
    r"|(?:!\[|\[@)[^\[\]\n]*\]\([^()\n]*\)|\]\((?:[^()\n]|\([^()\n]*\))*\)"
)


class _BlockMatch(NamedTuple):
    block: Node
    start: int
    end: int


def replace_text(storage: str, find: str, replacement: str, allow_loss: bool) -> str:
    """Replace `find` in `storage` with `replacement`. See `toil.markup` for `allow_loss`."""
    find, replacement = normalize_newlines(find), normalize_newlines(replacement)
    if not find.strip():
        raise InvalidInputError("The text to find is empty.", "Pass text that occurs in the page.")
    match = _find_in_blocks(storage, find)
    if not match or not _is_within_block(match, replacement):
        return _replace_in_markdown(storage, find, replacement, allow_loss)
    old, new = match.block, _replace_in_block(match, replacement, storage)
    if not allow_loss:
        reject_merge_losses([old], [new])
    return storage[: old.source.start] + write_document([new]) + storage[old.source.end :]


def _build_pattern(text: str) -> str:
    """Return a regex for `text`, in which a space and a non-breaking space are equivalent."""
    equivalents = {" ": "[ \xa0]", "\xa0": "[ \xa0]", "\n": "(?:\r?\n)"}
    return "".join(equivalents.get(char) or re.escape(char) for char in text)


def _get_unformatted_text(block: Node) -> str:
    if block.kind == "code":
        return block.text
    other = {"break": "\n"}
    return "".join(
        node.text if node.kind == "text" else other.get(node.kind, "\0") for node in block.children
    )


def _find_in_blocks(storage: str, find: str) -> _BlockMatch | None:
    """Return where `find` is in the text of one block, whatever its formatting."""
    unescaped = re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", find)
    # A lookahead, so that overlapping matches count as several.
    pattern = re.compile(f"(?=({_build_pattern(find)}|{_build_pattern(unescaped)}))")
    matches = (
        _BlockMatch(block, *match.span(1))
        for block in walk_blocks(read_document(storage, is_streaming=True))
        if block.kind in (*TEXT_BLOCKS, "code")
        for match in pattern.finditer(_get_unformatted_text(block))
    )
    first_match = next(matches, None)
    if other_count := sum(1 for _ in matches):
        raise _build_ambiguity_error(find, other_count + 1)
    return first_match


def _is_within_block(match: _BlockMatch, replacement: str) -> bool:
    if match.block.kind == "code":
        return True
    if "\n" in replacement:
        return False
    # A paragraph that is replaced completely may become another kind of block, or none.
    is_complete = match.end - match.start >= len(_get_unformatted_text(match.block).rstrip())
    if is_complete and match.block.kind == "paragraph":
        return [block.kind for block in parse_markdown(replacement)] == ["paragraph"]
    return True


def _replace_in_block(match: _BlockMatch, replacement: str, storage: str) -> Node:
    block, start, end = match
    if block.kind == "code":
        return replace_code(
            block, normalize_newlines(block.text[:start] + replacement + block.text[end:])
        )
    stored = InlineText(block, AtomCharacters(), is_stored=True)
    # Markdown's view of the block, so that only the replacement differs from it.
    old = [
        replace(node, marks=tuple(stored.displayed_marks[offset]))
        for offset in range(len(stored.text))
        for _, node in stored.slice_nodes(offset, offset + 1)
    ]
    start, end = stored.to_visible_offset(start), stored.to_visible_offset(end)
    removed = old[start:end]
    if removed and all(CODE in node.marks for node in removed):
        inserted = [Node("text", text=replacement)]
    else:
        inserted = PlaceholderRestorer(read_document(storage, is_streaming=True)).restore_nodes(
            read_inline(replacement)
        )
    inserted = [
        slice_text(node, offset, offset + 1)
        for node in inserted
        for offset in range(len(node.text) if node.kind == "text" else 1)
    ]
    # Characters that the replacement repeats at either end retain their formatting.
    for side in (0, -1):
        while len(removed) > 1 and inserted and _is_repeated(inserted[side], removed[side]):
            del inserted[side], removed[side]
            start, end = (start + 1, end) if side == 0 else (start, end - 1)
    shared = {mark for node in removed[:1] for mark in node.marks}
    shared = shared.intersection(*(node.marks for node in removed))
    for node in inserted:
        if node.kind != "break":
            replaced_kinds = {mark.kind for mark in node.marks} - {"placeholder"}
            marks = (
                *sorted(mark for mark in shared if mark.kind not in replaced_kinds),
                *node.marks,
            )
            node.marks = tuple(dict.fromkeys(marks))
    children = [
        replace(node, source=node.source if node.arg else None, wrappers=())
        for node in (*old[:start], *inserted, *old[end:])
    ]
    new = replace(block, children=children, source=None, original=block)
    merge_inline([(block, new)], [block])
    return new


def _is_repeated(new: Node, old: Node) -> bool:
    is_equal = new.text.replace("\xa0", " ") == old.text.replace("\xa0", " ")
    return new.kind == old.kind == "text" and is_equal and not new.marks


def _replace_in_markdown(storage: str, find: str, replacement: str, allow_loss: bool) -> str:
    markdown = to_markdown(storage, "storage")
    is_inside_markup = bytearray(len(markdown) + 1)
    for markup in _MARKUP.finditer(markdown):
        is_inside_markup[markup.start() + 1 : markup.end()] = b"\1" * (len(markup[0]) - 1)
    pattern = f"(?=({_build_pattern(find)}|{_build_pattern(remove_mention_names(find))}))"
    spans = [
        (start, end)
        for start, end in (match.span(1) for match in re.finditer(pattern, markdown))
        if not is_inside_markup[start] and not is_inside_markup[end]
    ]
    if len(spans) > 1:
        raise _build_ambiguity_error(find, len(spans))
    if not spans:
        raise InvalidInputError(
            f"The page does not have the text {find[:80]!r}.",
            "Copy it from the page's Markdown. A link, image or placeholder must be complete.",
        )
    start, end = spans[0]
    edited = markdown[:start] + replacement + markdown[end:]
    if get_unclosed_fence(edited):
        raise InvalidInputError(
            "The replacement leaves a code block open.", "Add its closing fence."
        )
    return edit_storage(storage, markdown, edited, allow_loss=allow_loss)


def _build_ambiguity_error(find: str, count: int) -> ToilError:
    return InvalidInputError(
        f"The page has the text {find[:80]!r} {count} times.",
        "Include more of the surrounding text, so that it matches once.",
    )


def replace_section(storage: str, selector: str, body: str, allow_loss: bool) -> str:
    """Replace the section `selector` of `storage` with `body`.

    See `toil.markup` for `allow_loss`.
    """
    markdown = to_markdown(storage, "storage")
    section = find_section(iterate_lines(markdown), selector, missing_code="INVALID_INPUT")
    start, end = (_get_line_offset(markdown, index) for index in (section.start, section.end))
    heading, body = _split_heading(section, markdown[start:end], body)
    edited = markdown[:start] + _format_section(section, heading, body) + markdown[end:]
    return edit_storage(storage, markdown, edited, allow_loss=allow_loss)


def _get_line_offset(text: str, line_index: int) -> int:
    return sum(len(line) + 1 for line in islice(iterate_lines(text), line_index))


def _split_heading(section: MarkdownSection, stored_text: str, body: str) -> tuple[Heading, str]:
    """Return the section's heading after the edit, and `body` without it if it starts with it."""
    body = normalize_newlines(body.removeprefix("\ufeff")).strip("\n")
    stored = section.heading
    first_line, _, rest = body.partition("\n")
    heading = parse_heading(first_line)
    if heading is None or heading.level != stored.level:
        return stored, body
    rest = rest.lstrip("\n")
    # An unformatted title does not remove the heading's formatting or anchor.
    if heading.title in (stored.title, get_unformatted_title(stored)):
        return stored, rest
    # Another title renames the section only in an edited copy of it. Otherwise it is a new heading.
    old_words, new_words = (
        set(re.findall(r"\w+", version.title.casefold())) for version in (stored, heading)
    )
    new_lines = {line for line in iterate_lines(rest) if re.search(r"\w", line)}
    old_lines = map(section.remove_prefix, islice(iterate_lines(stored_text), 1, None))
    is_copy = old_words & new_words or not new_lines.isdisjoint(old_lines)
    return (heading, rest) if is_copy else (stored, body)


def _format_section(section: MarkdownSection, heading: Heading, body: str) -> str:
    # A code block must not continue into the next section.
    parts = (body, get_unclosed_fence(body))
    body = "".join(f"\n{part}" for part in parts if part)
    text = f"{heading}\n{body}\n" if body else f"{heading}\n"
    return section.first_prefix + text.replace("\n", f"\n{section.prefix}") + "\n"


def append_markdown(storage: str, text: str) -> str:
    """Append the Markdown `text` to `storage`."""
    originals = PlaceholderRestorer(read_document(storage, is_streaming=True), reuses_expands=False)
    return append_storage(storage, write_document(originals.restore_nodes(parse_markdown(text))))


def append_storage(storage: str, added: str) -> str:
    """Append the XHTML `added` to `storage`, inside its layout if it ends with one."""
    # On a page with a layout, all content must be inside the layout.
    layouts = [element for element in parse_xhtml(storage) if element.name == "ac:layout"]
    if not added or not layouts or (last := layouts[-1]).inner_end == last.end:
        return storage + added
    if any(
        block.kind != "blank" for block in read_document(storage[last.end :], is_streaming=True)
    ):
        return storage + added
    section = (
        '<ac:layout-section ac:type="single">'
        f"<ac:layout-cell>{added}</ac:layout-cell></ac:layout-section>"
    )
    return storage[: last.inner_end] + section + storage[last.inner_end :]
