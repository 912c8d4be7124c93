"""Converts input text to the `body` object of a Confluence request."""

from typing import TYPE_CHECKING

from toil import markup
from toil.extension import Inputs, ToilError, format_input_name

if TYPE_CHECKING:
    from toil_generated.confluence.cloud.models import CreatePageBodyBody

    PageBody = CreatePageBodyBody
else:
    PageBody = dict


def build_storage_body(value: str) -> PageBody:
    """Return the body object for the storage XHTML `value`."""
    return {"representation": "storage", "value": value}


def build_body(original: str | None, text: str, inputs: Inputs) -> PageBody:
    """Return the body object for `text`, using `format` and `allowLoss` from `inputs`.

    `original` is the storage XHTML that it replaces, if any.
    """
    input_format, allow_loss = inputs.get("format", "markdown"), inputs.get("allowLoss", False)
    if input_format == "markdown":
        return build_storage_body(
            markup.replace_document(original, text, "storage", allow_loss=allow_loss)
        )
    if original and not allow_loss:
        # Only the server can convert wiki markup, so assume that it preserves no rich content.
        _reject_losses(original, text if input_format == "storage" else "")
    return {"representation": input_format, "value": text}


def _reject_losses(old: str, new: str) -> None:
    try:
        markup.to_markdown(new, "storage")
    except ToilError as error:
        error.fix = f"Correct it, or pass {format_input_name('allowLoss')} to send it unchecked."
        raise
    markup.reject_losses(old, new, "storage")
