"""Recognizes an error message that arrives with a 2xx status.

A resource may report a failure of its own, as a failed task does. A body therefore counts as an
error only if it reports a failure and has nothing else that belongs to a resource.
"""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import Any

_MESSAGE_KEY = re.compile(r"(?i)message|msg|detail|reason|title")
_ERROR_KEY = re.compile(r"(?i)err|errors?|error_?(messages?|description|code|summary)|exception")
# Gateways and maintenance pages use these names too, so they do not identify a resource.
_GENERIC_KEY = re.compile(
    rf"{_MESSAGE_KEY.pattern}|{_ERROR_KEY.pattern.removeprefix('(?i)')}|ok|success|status|type|path"
    r"|time(stamp)?|instance|documentation_url|retry_?after|(status|reason|http)?_?code"
    r"|(request|trace|correlation)_?id|error_\w+|error(Id|Type)|warnings?"
)
# An error may have these too, but they also identify a resource.
_ENVELOPE_KEYS = ("id", "kind", "apiVersion", "metadata")
_FAILURE_PHRASES = re.compile(
    r"(?i)\b(maintenance|unavailable|error|fail(ed|ure)?|denied|forbidden|unauthori[sz]ed|invalid"
    r"|expired|blocked|unable|cannot|down|offline|timeout|timed out|try again|(log|sign) ?in"
    r"|bad (request|gateway|credentials)|not (found|allowed|permitted|available|authenticated)"
    r"|could not|rate limit|too many)\b"
)
_SUCCESS_PHRASES = re.compile(
    r"(?i)(?<!not )(?<!be )\b(success\w*|created|added|updated|saved|deleted|removed|cleared)\b"
)


@lru_cache(maxsize=4096)
def is_generic_key(name: str) -> bool:
    """Return whether the key `name` is common in error bodies, and so identifies no resource."""
    return bool(_GENERIC_KEY.fullmatch(name))


def has_message(body: dict[str, Any]) -> bool:
    """Return whether `body` has a non-empty message or error field."""
    return any(
        value and (_MESSAGE_KEY.fullmatch(name) or _ERROR_KEY.fullmatch(name))
        for name, value in body.items()
    )


def has_failure_flag(body: dict[str, Any]) -> bool:
    """Return whether `body` reports a failure by a flag, status code or error field."""
    if (is_success := _get_success_flag(body)) is not None:
        return not is_success
    codes = (body.get(name) for name in ("status", "statusCode", "code"))
    if any(isinstance(code, int) and 400 <= code < 600 for code in codes):
        return True
    return any(value and _ERROR_KEY.fullmatch(name) for name, value in body.items())


def is_error_body(body: Any, field_names: Collection[str] = ()) -> bool:
    """Return whether `body` is an error message rather than a resource.

    `field_names` are the resource's top-level keys, and are empty if it has no schema.
    """
    if not isinstance(body, dict):
        return False
    for name, value in body.items():
        is_specific = not is_generic_key(name) and name not in _ENVELOPE_KEYS
        is_documented = not field_names or name in field_names
        if is_specific and is_documented and value not in (None, "", [], {}):
            return False
    if not field_names:
        # Without a schema, a task that failed cannot be distinguished from an error that has an id.
        status = body.get("status")
        is_task = "id" in body or (isinstance(status, str) and status.lower() != "error")
        return not is_task and is_failure_report(body)
    if all(map(is_generic_key, field_names)) and body.keys() <= set(field_names):
        return False
    if len(body) == 1 or _get_success_flag(body) is False:
        return is_failure_report(body)
    # The resource's own `status` or `error` describes the resource, not the request.
    return is_failure_report({name: body[name] for name in body.keys() - set(field_names)})


def _get_success_flag(body: dict[str, Any]) -> bool | None:
    flags = (body.get(name) for name in ("success", "ok"))
    return next((flag for flag in flags if isinstance(flag, bool)), None)


def is_failure_report(body: dict[str, Any]) -> bool:
    """Return whether `body` reports a failure, by its structure or by an English message."""
    if has_failure_flag(body) or _get_success_flag(body):
        return has_failure_flag(body)
    text = " ".join(
        value
        for name, value in body.items()
        if isinstance(value, str) and (name == "status" or _MESSAGE_KEY.fullmatch(name))
    )
    return bool(_FAILURE_PHRASES.search(text)) and not _SUCCESS_PHRASES.search(text)
