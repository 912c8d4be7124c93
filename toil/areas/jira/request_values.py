"""Encodes input values as the JSON that Jira expects for each field type."""

import math
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from typing import Any

from toil.areas.jira.fields import IssueField
from toil.areas.jira.timestamps import to_jira_timestamp
from toil.extension import InvalidInputError, is_empty, parse_json, to_text

# For each field type whose value is a reference, the JSON key for the name.
_REFERENCE_KEYS_BY_TYPE = {
    "option": "value",
    "project": "key",
    "issuelink": "key",
    "timetracking": "originalEstimate",
    **dict.fromkeys(
        ["priority", "resolution", "issuetype", "version", "component", "securitylevel", "group"],
        "name",
    ),
}

UserResolver = Callable[[str], Any]


def encode_field_value(field: IssueField, value: Any, resolve_user: UserResolver) -> Any:
    """Return the request JSON for `value` of `field`.

    A JSON object is sent unchanged. `resolve_user` converts a user's name to a user reference.
    """
    value = _decode_value(field, value)
    # The sprint field is read as a list, but written as one sprint id.
    if field.is_list and field.custom_type != "gh-sprint":
        return [_encode_item(field, item, resolve_user) for item in split_items(field, value)]
    if isinstance(value, list) and field.type != "any":
        raise InvalidInputError(
            f"{field.name} accepts one value, not {value!r}.", "Specify it once."
        )
    return _encode_item(field, value, resolve_user)


def split_items(field: IssueField, value: Any) -> list[Any]:
    """Return `value` of the list field `field` as a list.

    Only labels are split at commas, because the name of an option or a component can contain one.
    """
    values = value if isinstance(value, list) else [value]
    if (
        "labels" in (field.id, field.custom_type)
        and len(values) == 1
        and isinstance(values[0], str)
    ):
        return [part.strip() for part in values[0].split(",")]
    return values


def is_empty_value(field: IssueField, value: Any) -> bool:
    """Return whether setting `field` to `value` would leave it empty."""
    value = _decode_value(field, value)
    values = split_items(field, value) if field.is_list else [value]
    return all(item is None or is_empty(field.id, item) for item in values)


def _decode_value(field: IssueField, value: Any) -> Any:
    is_text = field.is_rich_text or (field.type == "string" and not field.is_list)
    if not is_text and isinstance(value, str) and value.startswith(("{", "[")):
        with suppress(ValueError):
            return parse_json(value)
    return value


def _encode_item(field: IssueField, value: Any, resolve_user: UserResolver) -> Any:
    if value is None or (isinstance(value, str) and not value.strip()):
        raise InvalidInputError(
            f"One of the values of {field.name} is empty.", "Remove that value."
        )
    if isinstance(value, dict | list):
        return value
    text = to_text(value)
    if field.custom_type == "gh-sprint":
        return _parse_field_value(field, text, int, "a sprint id")
    if field.type in _REFERENCE_KEYS_BY_TYPE:
        return {_REFERENCE_KEYS_BY_TYPE[field.type]: text}
    match field.type:
        case "option-with-child":
            parent, _, child = (part.strip() for part in text.partition(">"))
            return {"value": parent} | ({"child": {"value": child}} if child else {})
        case "user":
            return resolve_user(text)
        case "number":
            return _parse_field_value(field, text, _parse_number, "a number")
        case "date":
            return _parse_field_value(
                field, text, date.fromisoformat, "a date as YYYY-MM-DD"
            ).isoformat()
        case "datetime":
            return to_jira_timestamp(text)
        case "string":
            return text
    return value


def _parse_number(text: str) -> float:
    number = float(text)
    if not math.isfinite(number):
        raise ValueError(text)
    return int(number) if number.is_integer() else number


def _parse_field_value(
    field: IssueField, text: str, parse: Callable[[str], Any], expected: str
) -> Any:
    try:
        return parse(text)
    except ValueError:
        raise InvalidInputError(f"{field.name} cannot be {text!r}.", f"Pass {expected}.") from None
