"""Edits wiki markup and HTML, and reads the result back to verify it.

Neither format is strict, so an edit can change how the untouched text beside it is read.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from toil._internal.naming import format_input_name
from toil.errors import ToilError
from toil.markup import formats, markdown_writer
from toil.markup.losses import reject_merge_losses
from toil.markup.merge import merge_document
from toil.markup.model import TEXT_BLOCKS, Node, filter_visible, walk_blocks

TolerantFormat = Literal["html", "wiki"]

_LOST_MARKUP = "the original markup around the edit"


def edit_document(original: str, markdown: str, format: TolerantFormat, *, allow_loss: bool) -> str:
    """Return `original`, a text in `format`, changed to have the content `markdown`.

    Candidates are tried in order of how much source they preserve, until one parses as expected.
    `allow_loss` permits dropping rich content, and regenerating the edited blocks.
    """

    def merge_into(source: str) -> tuple[list[Node], list[Node]]:
        old = list(formats.read_blocks(source, format))
        return old, merge_document(old, formats.read_markdown(markdown, format))

    old, merged = merge_into(original)
    if not allow_loss:
        reject_merge_losses(old, merged)
    for result, blocks in _generate_candidates(original, old, merged, format):
        if _is_read_as(result, blocks, format):
            return result
    repaired = _repair_source(original, format)
    if repaired != original:
        for result, blocks in _generate_candidates(repaired, *merge_into(repaired), format):
            if _is_read_as(result, blocks, format):
                return result
    if not allow_loss and not _is_canonical(original, old, format):
        raise ToilError(
            "INVALID_INPUT",
            "This edit would change how the markup beside it is read, unless that is rewritten.",
            f"Change the wording, or pass {format_input_name('allowLoss')} "
            "to rewrite it from the Markdown.",
            {"lost": [_LOST_MARKUP]},
        )
    blocks = [block if block.source else _remove_sources(block) for block in merged]
    result = _write_blocks(blocks, original, old, format)
    if _is_read_as(result, merged, format):
        return result
    return _write_blocks(list(map(_remove_sources, filter_visible(merged))), original, old, format)


def _generate_candidates(
    source: str, old: list[Node], merged: list[Node], format: TolerantFormat
) -> Iterator[tuple[str, list[Node]]]:
    yield _write_blocks(merged, source, old, format), merged
    if format == "wiki":
        from toil.markup.wiki_escape import detach_symbols_at_edits as adjust_inline

        kinds: tuple[str, ...] = TEXT_BLOCKS
    else:
        from toil.markup.html_writer import rewrap_code_lines as adjust_inline

        kinds = ("code",)
    for block in walk_blocks(merged):
        if block.kind in kinds and block.source is None and block.children:
            block.children = adjust_inline(block)
    yield _write_blocks(merged, source, old, format), merged


def _repair_source(source: str, format: TolerantFormat) -> str:
    """Return an equivalent text in which no markup is left open."""
    if format == "wiki":
        from toil.markup.wiki_reader import escape_unclosed_macros

        return escape_unclosed_macros(source)
    from toil.markup.html_parser import insert_implied_end_tags

    return insert_implied_end_tags(source)


def _write_blocks(blocks: list[Node], source: str, old: list[Node], format: TolerantFormat) -> str:
    result = str(formats.write_blocks(blocks, format))
    if format == "html":
        return result
    from toil.markup.wiki_writer import restore_document_whitespace

    return restore_document_whitespace(result, source, old)


def _is_read_as(result: str, blocks: list[Node], format: TolerantFormat) -> bool:
    actual = markdown_writer.write_markdown(formats.read_blocks(result, format))
    if actual == markdown_writer.write_markdown(blocks):
        return True
    # A format writes some Markdown differently, such as column alignment in wiki markup.
    return actual == markdown_writer.write_markdown(
        stored for block in blocks for stored in _round_trip_if_edited(block, format)
    )


def _round_trip_if_edited(block: Node, format: TolerantFormat) -> list[Node]:
    if block.source is None:
        with suppress(ToilError):
            return list(
                formats.read_blocks(formats.write_blocks([_remove_sources(block)], format), format)
            )
    return [block]


def _is_canonical(source: str, blocks: list[Node], format: TolerantFormat) -> bool:
    """Whether writing `blocks` from their Markdown reproduces `source`."""
    with suppress(ToilError):
        return source == formats.write_blocks(
            list(map(_remove_sources, filter_visible(blocks))), format
        )
    return False


def _remove_sources(node: Node) -> Node:
    """Return a copy that is written from its Markdown, except for what only its source has."""
    if node.kind in ("embed", "placeholder", "image", "mention"):
        return replace(node, wrappers=())
    children = [] if node.kind == "code" else filter_visible(node.children)
    children = [_remove_sources(child) for child in children if child.text or child.kind != "text"]
    shell = node.shell if node.kind == "box" or node.hidden else None
    return replace(node, children=children, source=None, shell=shell, original=None, wrappers=())
