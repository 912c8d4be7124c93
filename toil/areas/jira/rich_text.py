"""Converts rich text between the caller's format and the format that Jira stores."""

from typing import Any

from toil import markup
from toil.areas.jira.api import TextFormat
from toil.extension import InvalidInputError, ToilError, format_input_name, parse_json


def is_native_format(input_format: str | None, stored_format: TextFormat) -> bool:
    """Return whether `input_format` is `stored_format`. Reject the other deployment's format."""
    if input_format not in (None, "markdown", stored_format):
        message = f"This Jira stores text as {stored_format}, not {input_format}."
        raise ToilError(
            "UNSUPPORTED",
            message,
            f"Set {format_input_name('format')} to markdown or {stored_format}.",
        )
    return input_format == stored_format


def to_stored_text(
    text: Any,
    input_format: str | None,
    stored_format: TextFormat,
    old_text: Any = None,
    *,
    allow_loss: bool = False,
) -> Any:
    """Convert `text` from `input_format` to `stored_format`.

    `old_text` is the stored text that it replaces. Dropping rich content from that is an error,
    unless `allow_loss` is set.
    """
    if is_native_format(input_format, stored_format) and stored_format == "adf":
        text = _parse_adf(text)
    elif not isinstance(text, str):
        fix = f"Pass a string. An ADF document needs {format_input_name('format')} adf, on Cloud."
        raise InvalidInputError(f"Rich text must be a string, not {type(text).__name__}.", fix)
    if input_format != stored_format:
        return markup.replace_document(old_text, text, stored_format, allow_loss=allow_loss)
    if old_text and not allow_loss:
        markup.reject_losses(old_text, text, stored_format)
    return text


def to_markdown(stored_text: Any) -> str:
    """Convert `stored_text`, an ADF document or a string of wiki markup, to Markdown."""
    return markup.to_markdown(stored_text, "adf" if isinstance(stored_text, dict) else "wiki")


def _parse_adf(text: Any) -> Any:
    try:
        document = parse_json(text) if isinstance(text, str) else text
    except ValueError:
        document = None
    if not isinstance(document, dict) or document.get("type") != "doc":
        raise InvalidInputError(
            "The text is not an ADF document.",
            'Pass JSON like {"type":"doc","version":1,…}, '
            f"or omit {format_input_name('format')}.",
        )
    return document
