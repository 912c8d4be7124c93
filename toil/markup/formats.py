"""Dispatches to a format's reader or writer module, importing only that module."""

from collections.abc import Iterable
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import cast

from toil.errors import InvalidInputError
from toil.markup import Format, Native
from toil.markup.model import Node

_MENTION_SCHEMES = {"html": ("identity",), "wiki": ("username",)}


def read_blocks(native: Native | None, format: Format) -> Iterable[Node]:
    """Parse `native`, a text in `format`, into blocks."""
    if native is None or native == "":
        return []
    if format != "adf" and not isinstance(native, str):
        raise InvalidInputError(
            f"Text in the {format} format must be a string, not {type(native).__name__}.",
            "Specify the format that the text has.",
        )
    return cast(Iterable[Node], _import_format_module(format, "reader").read_document(native))


def stream_blocks(native: Native | None, format: Format) -> Iterable[Node]:
    """Parse `native` in `format` for a single pass, which needs less memory for a large page."""
    if format == "storage" and isinstance(native, str):
        from toil.markup import storage_reader

        return storage_reader.read_document(native, is_streaming=True)
    return read_blocks(native, format)


def read_markdown(markdown: str, format: Format) -> list[Node]:
    """Parse `markdown` into blocks, also accepting the mention syntax of `format`."""
    from toil.markup.markdown_reader import parse_markdown

    return parse_markdown(markdown, _MENTION_SCHEMES.get(format, ()))


def write_blocks(blocks: list[Node], format: Format) -> Native:
    """Serialize `blocks` in `format`."""
    return cast(Native, _import_format_module(format, "writer").write_document(blocks))


@cache
def _import_format_module(format: Format, role: str) -> ModuleType:
    return import_module(f"{__package__}.{format}_{role}")
