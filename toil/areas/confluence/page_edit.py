"""The handler for `page edit`, which changes part of a page and preserves every other byte."""

from typing import Any

from toil import markup
from toil.areas.confluence import bodies, page_store
from toil.areas.confluence.references import resolve_page_id
from toil.extension import Call, Inputs, InvalidInputError, format_input_name


def edit_page(call: Call, inputs: Inputs) -> Any:
    """Apply the `find`, `section` or `append` edit in `inputs`, and save the next version."""
    new_text = _get_new_text(inputs)
    page = page_store.read_page_for_update(
        call, resolve_page_id(call, inputs["id"]), inputs.get("version")
    )
    if inputs.get("format") == "storage":
        body = bodies.build_body(
            page.storage, _apply_storage_edit(page.storage, new_text, inputs), inputs
        )
    else:
        body = bodies.build_storage_body(_apply_markdown_edit(page.storage, new_text, inputs))
    return page_store.save_page(call, page, body, None, inputs.get("message"))


def _get_new_text(inputs: Inputs) -> str:
    if "section" in inputs and inputs.get("format") == "storage":
        message = f"{format_input_name('section')} supports only Markdown."
        raise InvalidInputError(
            message,
            f"Use {format_input_name('find')} for XHTML, or omit {format_input_name('format')}.",
        )
    for name in ("append", "replace", "body"):
        if name in inputs:
            return str(inputs[name])
    provided, missing = ("find", "replace") if "find" in inputs else ("section", "body")
    message = f"{format_input_name(provided)} needs {format_input_name(missing)}."
    raise InvalidInputError(
        message, "Pass the new text, or an empty string to delete the old text."
    )


def _apply_markdown_edit(storage: str, new_text: str, inputs: Inputs) -> str:
    allow_loss = inputs.get("allowLoss", False)
    if "find" in inputs:
        return markup.replace_text(storage, inputs["find"], new_text, allow_loss=allow_loss)
    if "section" in inputs:
        return markup.replace_section(storage, inputs["section"], new_text, allow_loss=allow_loss)
    return markup.append_markdown(storage, new_text)


def _apply_storage_edit(storage: str, new_text: str, inputs: Inputs) -> str:
    if "find" not in inputs:
        return markup.append_storage(storage, new_text)
    old_text = inputs["find"]
    offset = storage.find(old_text)
    if offset < 0 or offset != storage.rfind(old_text):
        problem = "does not have" if offset < 0 else "has several occurrences of"
        message = f"The page's XHTML {problem} {old_text[:80]!r}."
        raise InvalidInputError(
            message, "Copy a part that occurs once from the page in the storage format."
        )
    return storage.replace(old_text, new_text)
