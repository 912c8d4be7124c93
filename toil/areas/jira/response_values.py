"""Simplifies the field values in Jira's responses for output."""

import re
from typing import Any

from toil.areas.jira.api import Json
from toil.areas.jira.comments import is_internal_comment
from toil.areas.jira.fields import IssueField
from toil.areas.jira.rich_text import to_markdown

_LABEL_KEYS = ("displayName", "value", "name", "filename", "key", "watchCount", "votes")
_OMITTED_KEYS = ("self", "avatarUrls", "iconUrl", "_links")
# Data Center returns a sprint as the `toString()` output of a Java object.
_SPRINT_NAME = r"(?s)[\[,]name=(.*?),(?:startDate|goal|rapidViewId|sequence|state)="


def simplify_field_value(field: IssueField, value: Any, *, is_native: bool = False) -> Any:
    """Reduce `value` of `field` to names and scalars where possible.

    Rich text becomes Markdown, unless `is_native` is set.
    """
    if value is None:
        return [] if field.is_list else None
    if isinstance(value, list):
        return [simplify_field_value(field, item, is_native=is_native) for item in value]
    if field.is_rich_text or (isinstance(value, dict) and value.get("type") == "doc"):
        return value if is_native else to_markdown(value)
    if isinstance(value, dict):
        return _simplify_object(field, value)
    if field.custom_type == "gh-sprint" and (match := re.search(_SPRINT_NAME, str(value))):
        return match[1]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def get_label(value: Json) -> Any:
    """Return the identifying property of `value`, which is a user, option, version or similar."""
    for key in _LABEL_KEYS:
        if value.get(key) is not None:
            return value[key]
    return None


def _simplify_object(field: IssueField, value: Json) -> Any:
    if field.id == "issuelinks":
        return _simplify_link(value)
    if field.id == "comment":
        return [_simplify_comment(item) for item in value.get("comments") or []]
    # The value of Parent Link is editor state, with the parent, if any, under `data`.
    if "nonEditableReason" in value or "hasEpicLinkFieldDependency" in value:
        return (value.get("data") or {}).get("key")
    # A service desk field of an issue that is not a request contains an error message.
    if "i18nErrorMessage" in value:
        return None
    if field.type == "project":
        return value.get("key")
    if child := value.get("child"):
        return f"{get_label(value)}>{get_label(child)}"
    label = get_label(value)
    if label is not None and (not field.custom_type or field.type == "user"):
        return label
    properties = _remove_omitted_keys(value)
    # The name alone does not describe an app's structured value, such as an SLA timer.
    is_structured = any(isinstance(item, dict | list) for item in properties.values())
    if label is not None and not is_structured:
        return label
    return properties or None


def _simplify_link(link: Json) -> dict[str, Any]:
    direction = "outward" if "outwardIssue" in link else "inward"
    linked_issue = link.get(f"{direction}Issue") or {}
    fields = linked_issue.get("fields") or {}
    return {
        "id": link.get("id"),
        "type": (link.get("type") or {}).get(direction),
        "key": linked_issue.get("key"),
        "summary": fields.get("summary"),
        "status": get_label(fields.get("status") or {}),
    }


def _simplify_comment(comment: Json) -> dict[str, Any]:
    return {
        "id": comment.get("id"),
        "author": get_label(comment.get("author") or {}),
        "created": comment.get("created"),
        "restrictedTo": (comment.get("visibility") or {}).get("value"),
        "internal": is_internal_comment(comment),
        "body": to_markdown(comment.get("body")),
    }


def _remove_omitted_keys(value: Any) -> Any:
    if isinstance(value, dict):
        return {
            key: _remove_omitted_keys(item)
            for key, item in value.items()
            if key not in _OMITTED_KEYS
        }
    return [_remove_omitted_keys(item) for item in value] if isinstance(value, list) else value
