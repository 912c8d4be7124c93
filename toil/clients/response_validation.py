"""Decides whether a 2xx response is the resource that the vendor's document describes.

Vendors break their own schemas in details, so only the type and the top-level names are compared.
"""

from collections.abc import Collection
from typing import Any

from toil.clients.error_bodies import has_message, is_error_body, is_generic_key
from toil.clients.error_mapping import extract_error_text
from toil.errors import ToilError
from toil.registry.model import DocumentedResponse

_NO_CONTENT_STATUSES = (204, 205)
_MAX_LISTED_KEYS = 10


class UnexpectedResponseError(ToilError):
    """A 2xx response whose `body` is not the resource. `expected` is a noun phrase."""

    def __init__(self, expected: str, body: Any) -> None:
        super().__init__(
            "HTTP",
            f"Expected {expected}, but the response was {_describe_body(body)}.",
            "Check the baseUrl, and whether a gateway or maintenance page responded instead of "
            "the service.",
        )


def _describe_body(body: Any) -> str:
    if body is None or body == "":
        return "empty"
    if isinstance(body, str):
        return (
            "a web page"
            if body.lstrip().startswith("<")
            else f"text: {extract_error_text(body):.200}"
        )
    if isinstance(body, list):
        return f"a list of {len(body)} items"
    if not isinstance(body, dict):
        return f"the value {body!r:.50}"
    if not body:
        return "an empty object"
    keys = ", ".join(f"{key:.50}" for key in list(body)[:_MAX_LISTED_KEYS])
    message = f": {extract_error_text(body):.200}" if has_message(body) else ""
    return f"an object with {keys}{message.rstrip('.')}"


def has_expected_fields(
    body: Any, field_names: Collection[str], *, is_strict: bool = False
) -> bool:
    """Return whether `body` is an object with some of `field_names`.

    With `is_strict`, one generic name such as `status` suffices only if all `field_names` are
    generic.
    """
    if not isinstance(body, dict):
        return False
    shared_names = body.keys() & field_names
    if len(shared_names) > 1 or not all(map(is_generic_key, shared_names)):
        return True
    if all(map(is_generic_key, field_names)):
        return bool(shared_names)
    return len(shared_names) == 1 == len(body) and not is_strict and not has_message(body)


def is_message_only(body: Any) -> bool:
    """Return whether `body` is a scalar, or an object with a message and only generic keys."""
    if isinstance(body, dict):
        return has_message(body) and all(map(is_generic_key, body))
    return not isinstance(body, list)


def is_web_page_text(body: Any) -> bool:
    """Return whether `body` is a string that starts like an HTML document."""
    return isinstance(body, str) and "<html" in body[:1000].lower() and body.lstrip()[:1] == "<"


def describe_fields(field_names: Collection[str]) -> str:
    """Return a noun phrase for an object with `field_names`, for an error message."""
    specific_names = [name for name in field_names if not is_generic_key(name)]
    names = sorted(specific_names or field_names, key=len)[:3]
    return f"an object with fields such as {', '.join(names)}"


def find_mismatch(
    body: Any, status: int, documented: DocumentedResponse, *, omits_empty: bool, is_strict: bool
) -> str | None:
    """Describe the expected body, or return None if `body` and `status` match `documented`.

    `omits_empty` allows an empty body. `is_strict` is passed to `has_expected_fields`.
    """
    if status in _NO_CONTENT_STATUSES or status >= 300:
        return None
    if body in (None, "", {}) and (omits_empty or status in documented.empty_statuses):
        return None
    if documented.type == "array":
        return None if isinstance(body, list) else "a list"
    if documented.type == "object" and documented.fields:
        # Many documents declare a list's item type as the type of the response.
        items = body[:1] if isinstance(body, list) else [body]
        is_match = not is_error_body(body, documented.fields) and all(
            has_expected_fields(item, documented.fields, is_strict=is_strict) for item in items
        )
        return None if is_match else describe_fields(documented.fields)
    if documented.type == "object":
        return None if isinstance(body, dict) and not is_error_body(body) else "an object"
    if is_error_body(body) or is_web_page_text(body):
        return "the operation's result"
    is_undocumented_status = documented.empty_statuses and status not in documented.empty_statuses
    is_success = body in (None, "", {}) or (isinstance(body, dict) and body.get("success") is True)
    if is_undocumented_status and status == 200 and not is_success:
        return f"the status {documented.empty_statuses[0]}"
    return None
