"""Comment visibility, and the handler for `comment update`."""

from typing import Any

from toil.areas.jira.api import JiraApi, Json
from toil.areas.jira.rich_text import to_stored_text
from toil.extension import Call, Inputs

_PUBLIC_PROPERTY = "sd.public.comment"
_LEGACY_PUBLIC_PROPERTY = "sd.allow.public.comment"


def is_internal_comment(comment: Json) -> bool:
    """Return whether a service desk hides `comment` from customers.

    On Data Center, the comment must have been read with `expand=properties`.
    """
    if comment.get("jsdPublic") is False:
        return True
    values = {entry.get("key"): entry.get("value") for entry in comment.get("properties") or []}
    if _PUBLIC_PROPERTY in values:
        return _get_flag(values[_PUBLIC_PROPERTY], "internal") == "true"
    return _get_flag(values.get(_LEGACY_PUBLIC_PROPERTY), "allow") == "false"


def _get_flag(property_value: Any, name: str) -> str | None:
    """Return the flag `name` as lowercase text, since clients store booleans or strings."""
    return str(property_value.get(name)).lower() if isinstance(property_value, dict) else None


def update_comment(call: Call, inputs: Inputs) -> Json:
    """Replace the text of the comment `inputs["id"]`, preserving its visibility restrictions."""
    from toil_generated.jira.cloud import comment as cloud
    from toil_generated.jira.server import comment as server

    jira, key, comment_id = JiraApi(call), inputs["key"], inputs["id"]
    get_comment = jira.select_variant(cloud.get_comment, server.get_comment)
    comment: Json = get_comment(jira.client, key, comment_id, expand="properties")
    input_format, allow_loss = inputs.get("format"), inputs.get("allowLoss", False)
    text = to_stored_text(
        inputs["body"], input_format, jira.text_format, comment.get("body"), allow_loss=allow_loss
    )
    # An update that omits the restrictions would make the comment public.
    body: Any = {"body": text}
    if comment.get("visibility"):
        body["visibility"] = comment["visibility"]
    if is_internal_comment(comment):
        body["properties"] = [{"key": _PUBLIC_PROPERTY, "value": {"internal": True}}]
    jira.select_variant(cloud.update_comment, server.update_comment)(
        jira.client, key, comment_id, body=body
    )
    return {"id": comment_id}
