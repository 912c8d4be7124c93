"""Markdown to and from rich-text formats. Pure functions: no HTTP, no state.

The caller always specifies the format:

- "adf": Atlassian Document Format (Jira Cloud). A dict.
- "html": HTML, well formed or not (Azure DevOps, and the overlay's functions). A string.
- "wiki": wiki markup (Jira Data Center). A string.
- "storage": storage XHTML (Confluence, both deployments). A string.

Which function to call:

- to read a text: `to_markdown`;
- to write a text, new or over an existing one: `replace_document`, or `reject_losses` if the
  new text is already native;
- to change part of a Confluence page: `replace_text`, `replace_section`, `append_markdown`.

docs/rich-text.md describes the Markdown and its placeholders. Each function imports what it needs,
so that a call loads only the format that it uses.

Every error is a `ToilError` with the code INVALID_INPUT. If `allow_loss=True` would permit the
write, `details["lost"]` lists the affected content and `fix` suggests `--allow-loss`, so every
command that overwrites text must define that flag.
"""

from typing import Any, Literal, overload

from toil.errors import ToilError

__all__ = [
    "Format",
    "Native",
    "append_markdown",
    "append_storage",
    "page_to_markdown",
    "reject_losses",
    "replace_document",
    "replace_section",
    "replace_text",
    "to_markdown",
]

Format = Literal["adf", "html", "wiki", "storage"]
Native = str | dict[str, Any]


def to_markdown(native: Native | None, format: Format) -> str:
    """Convert `native`, a text in `format` or None, to Markdown without a final newline."""
    from toil.markup import formats, markdown_writer

    return markdown_writer.write_markdown(formats.stream_blocks(native, format))


def page_to_markdown(storage: str, names: dict[str, str]) -> str:
    """Convert the XHTML `storage` to Markdown. `names` maps "accountid:ID" to a user's name."""
    from toil.markup import markdown_writer, storage_reader

    # A layout or a table is one block, and may contain the entire page.
    return markdown_writer.write_markdown(
        storage_reader.read_document(storage, names, is_streaming=True)
    )


@overload
def replace_document(
    original: Native | None, text: str, format: Literal["adf"], *, allow_loss: bool = False
) -> dict[str, Any]: ...
@overload
def replace_document(
    original: Native | None,
    text: str,
    format: Literal["html", "wiki", "storage"],
    *,
    allow_loss: bool = False,
) -> str: ...
@overload
def replace_document(
    original: Native | None, text: str, format: Format, *, allow_loss: bool = False
) -> Native: ...
def replace_document(
    original: Native | None, text: str, format: Format, *, allow_loss: bool = False
) -> Native:
    """Convert the Markdown `text` to `format`, as the replacement for `original`.

    `original` is None for a new text, and is not modified. Placeholders are restored from it, and
    unchanged content retains its source. Unless `allow_loss` is set, dropping a macro, image,
    mention, comment anchor or similar content is an error. Nesting that `format` does not support
    is always an error.
    """
    from toil.markup import formats, losses, merge

    if allow_loss and not _is_readable(original, format):
        original = None
    if original and isinstance(original, str):
        if format == "storage":
            from toil.markup.storage_elision import edit_storage

            return edit_storage(
                original, to_markdown(original, format), text, allow_loss=allow_loss
            )
        if format != "adf":
            from toil.markup.checked_edit import edit_document

            return edit_document(original, text, format, allow_loss=allow_loss)
    old = list(formats.read_blocks(original, format))
    merged = merge.merge_document(old, formats.read_markdown(text, format))
    if not allow_loss:
        losses.reject_merge_losses(old, merged)
    return formats.write_blocks(merged, format)


def _is_readable(native: Native | None, format: Format) -> bool:
    try:
        to_markdown(native, format)
    except ToilError:
        return False
    return True


def reject_losses(original: Native | None, new: Native | None, format: Format) -> None:
    """Raise an error if `new` lacks rich content that `original` has.

    Both are texts in `format`.
    """
    from toil.markup import formats, losses

    before, after = (
        losses.count_features(formats.stream_blocks(native, format)) for native in (original, new)
    )
    losses.reject_losses(before - after)


def replace_text(storage: str, find: str, replace: str, *, allow_loss: bool = False) -> str:
    """Return the XHTML `storage` with the only occurrence of `find` replaced by `replace`.

    `find` is text as `to_markdown` returns it, with or without its formatting and escapes, and may
    span blocks. It never matches inside a tag, a link's URL or a placeholder, and must match
    exactly once. `replace` is Markdown, or literal text inside code. `allow_loss` is as for
    `replace_document`.
    """
    from toil.markup import storage_edit

    return storage_edit.replace_text(storage, find, replace, allow_loss)


def replace_section(storage: str, heading: str, text: str, *, allow_loss: bool = False) -> str:
    """Return the XHTML `storage` with the content under `heading` replaced by the Markdown `text`.

    `heading` is a selector for `sections.find_section`. The heading is retained, unless `text` is a
    copy of the section with an edited heading. `allow_loss` is as for `replace_document`.
    """
    from toil.markup import storage_edit

    return storage_edit.replace_section(storage, heading, text, allow_loss)


def append_markdown(storage: str, text: str) -> str:
    """Return the XHTML `storage` with the Markdown `text` appended, and no other byte changed."""
    from toil.markup import storage_edit

    return storage_edit.append_markdown(storage, text)


def append_storage(storage: str, added: str) -> str:
    """Return the XHTML `storage` with the XHTML `added` appended."""
    from toil.markup import storage_edit

    return storage_edit.append_storage(storage, added)
