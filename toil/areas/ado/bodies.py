"""The body of a work item: which field stores it, and its conversion to and from Markdown."""

import re
from typing import Any

from toil import markup

DESCRIPTION = "System.Description"
REPRO_STEPS = "Microsoft.VSTS.TCM.ReproSteps"
_TAG = re.compile(r"<(?:[^<>]*>)?")


def get_body_field(item: Any) -> str:
    """Return the name of the field that stores the body of the work item `item`.

    A bug's form shows the repro steps instead of the description.
    """
    fields = item["fields"]
    is_bug = fields["System.WorkItemType"].casefold() == "bug"
    has_steps = fields.get(REPRO_STEPS) or (is_bug and not fields.get(DESCRIPTION))
    return REPRO_STEPS if has_steps else DESCRIPTION


def _is_markdown_field(item: Any, field: str) -> bool:
    return bool(item.get("multilineFieldsFormat", {}).get(field, "").casefold() == "markdown")


def read_body(item: Any) -> str | None:
    """Return the body of the work item `item` as Markdown."""
    field = get_body_field(item)
    stored: str | None = item["fields"].get(field)
    if not stored or _is_markdown_field(item, field):
        return stored
    return markup.to_markdown(stored, "html")


def convert_body(item: Any, markdown: str, *, allow_loss: bool) -> str:
    """Convert `markdown` to the value that replaces the body of the work item `item`.

    Unless `allow_loss` is true, raise if that would drop content such as an image or a mention.
    """
    field = get_body_field(item)
    stored = item["fields"].get(field) or ""
    if _is_markdown_field(item, field):
        return _escape_new_tags(markdown, stored)
    return markup.replace_document(stored, markdown, "html", allow_loss=allow_loss)


def _escape_new_tags(markdown: str, stored: str) -> str:
    """Escape the tags in `markdown` that the `stored` body does not already contain.

    The service drops what looks like an unknown tag, even in code, and decodes `&lt;`.
    """
    from toil.markup.syntax import NATIVE_MENTION

    stored_tags = set(_TAG.findall(stored))
    stored_lines = set(stored.split("\n"))

    def escape_tag(tag: re.Match[str]) -> str:
        is_mention = tag.start() and re.compile(NATIVE_MENTION).match(tag.string, tag.start() - 1)
        return tag[0] if is_mention or tag[0] in stored_tags else f"&lt;{tag[0][1:]}"

    lines = markdown.split("\n")
    return "\n".join(line if line in stored_lines else _TAG.sub(escape_tag, line) for line in lines)
