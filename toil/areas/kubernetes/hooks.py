"""Redacts the values of Secrets, and rejects the requests that could bypass the redaction."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from toil.areas.kubernetes.selectors import format_selector
from toil.areas.kubernetes.tables import extract_rows
from toil.extension import (
    JSON,
    JSON_PATCH,
    MERGE_PATCH,
    REDACTION_MASK,
    ImportedConnection,
    InvalidInputError,
    Request,
    parse_duration,
    render_path,
    to_text,
)

FUNCTIONS = {
    "seconds": lambda text: int(parse_duration(text) or 0),
    "format_selector": format_selector,
    "extract_rows": extract_rows,
}

_SECRET_PATH = re.compile(r"/api/[^/]+/(watch/)?(namespaces/[^/]+/)?secrets(/|$)", re.IGNORECASE)
_WATCH_PATH = re.compile(r"/(api|apis/[^/]+)/[^/]+/watch/")
_STRATEGIC_MERGE_PATCH = "application/strategic-merge-patch+json"
_LAST_APPLIED_ANNOTATION = "kubectl.kubernetes.io/last-applied-configuration"
_PUBLIC_SECRET_FIELDS = {"apiVersion", "kind", "metadata", "type", "immutable"}
_UNKNOWN_FIELD = re.compile(r'unknown field "[\w.]+"')
# The messages of these failures never quote the object.
_SAFE_FAILURE_REASONS = ("NotFound", "AlreadyExists", "Conflict", "Unauthorized")


def import_connection(path: Path, context_name: str | None) -> ImportedConnection:
    """Return the connection of `context_name` in the kubeconfig at `path`."""
    from toil.areas.kubernetes.kubeconfig import read_kubeconfig  # loads PyYAML

    return read_kubeconfig(path, context_name)


def prepare_request(request: Request[Any]) -> Request[Any]:
    """Validate `request`, and set the field validation and patch type that kubectl would send."""
    path, body = _normalize_path(request), request.body
    stream_flags = (to_text(request.query.get(name) or 0) for name in ("watch", "follow"))
    if _WATCH_PATH.match(path) or any(flag.lower() not in ("0", "false") for flag in stream_flags):
        raise InvalidInputError(
            "A watch or a followed log never ends.", "Poll a normal read with wait."
        )
    if (
        _SECRET_PATH.search(path)
        and isinstance(body, list)
        and not all(map(_is_write_only_operation, body))
    ):
        raise InvalidInputError(
            "A patch that copies, moves or tests a Secret's fields could show its values.",
            "Use only add, replace and remove.",
        )
    if request.effect == "write" and body is not None and not request.query.get("fieldValidation"):
        # As kubectl does. By default the server drops an unknown field and reports success.
        request = request._replace(query={**request.query, "fieldValidation": "Strict"})
    if isinstance(body, dict) and _STRATEGIC_MERGE_PATCH in request.media_types:
        # As kubectl does. A JSON merge patch would replace the entire list of containers.
        return request._replace(media_types=[_STRATEGIC_MERGE_PATCH])
    if request.method == "PATCH" and JSON in request.media_types:
        # An operation outside the catalogue. No kind accepts application/json as a patch.
        return request._replace(media_types=[MERGE_PATCH, JSON_PATCH])
    return request


def redact(request: Request[Any], body: Any) -> Any:
    """Return `body`, which is sent or received by `request`, without the values of any Secret."""
    if not _SECRET_PATH.search(_normalize_path(request)):
        return _redact_secrets(body)
    if isinstance(body, list):  # a JSON patch, as a dry run shows it
        return [
            operation | {"value": REDACTION_MASK} if "value" in operation else operation
            for operation in body
        ]
    if not isinstance(body, dict):
        return _mask_values(body)
    if body.get("kind") == "Status":
        return body if request.method == "GET" else _redact_status(body)
    if body.get("kind") == "Secret":
        # In a dry run, any other field may be a misspelt `stringData`.
        body = body | {key: _mask_values(body[key]) for key in body.keys() - _PUBLIC_SECRET_FIELDS}
    return _redact_secrets(body, is_secret=True)


def skips_redaction(request: Request[Any]) -> bool:
    """Return whether the text response to `request` can be streamed without redaction.

    `redact` changes text only on a Secret's path.
    """
    return not _SECRET_PATH.search(_normalize_path(request))


def _normalize_path(request: Request[Any]) -> str:
    """Return the path of `request` as the server interprets it."""
    return re.sub(r"/+", "/", unquote(render_path(request)))


def _is_write_only_operation(operation: Any) -> bool:
    return isinstance(operation, dict) and operation.get("op") in ("add", "replace", "remove")


def _redact_secrets(value: Any, is_secret: bool = False) -> Any:
    """Return `value` with every nested Secret redacted.

    The items of a SecretList have no `kind`, so `is_secret` is passed down to them.
    """
    if isinstance(value, list):
        return [_redact_secrets(element, is_secret) for element in value]
    if not isinstance(value, dict):
        return value
    kind = value.get("kind")
    is_secret = is_secret or kind in ("Secret", "SecretList")
    redacted = {}
    for key, item in value.items():
        # Tools store copies of the values in annotations, under arbitrary names.
        if is_secret and key in ("data", "stringData", "annotations"):
            redacted[key] = _mask_values(item)
        elif key == _LAST_APPLIED_ANNOTATION and re.search(r'"kind":\s*"Secret"', str(item)):
            redacted[key] = REDACTION_MASK
        elif key == "status" and kind == "TokenRequest" and isinstance(item, dict):
            redacted[key] = item | {"token": REDACTION_MASK}
        else:
            redacted[key] = _redact_secrets(item, is_secret)
    return redacted


def _mask_values(value: Any) -> Any:
    """Mask the values of a mapping, or any other `value` that is not empty."""
    return (
        dict.fromkeys(value, REDACTION_MASK)
        if isinstance(value, dict)
        else value and REDACTION_MASK
    )


def _redact_status(status: dict[str, Any]) -> dict[str, Any]:
    """Replace the message of a failure `status`, which can quote the complete stored Secret."""
    reason = status.get("reason", "Refused")
    if status.get("status") == "Success" or reason in _SAFE_FAILURE_REASONS:
        return status
    causes = (status.get("details") or {}).get("causes") or []
    fields = [f"{cause.get('field')}: {cause.get('reason')}" for cause in causes]
    fields += _UNKNOWN_FIELD.findall(str(status.get("message")))
    summary = ", ".join([reason, *fields])
    return {"message": f"{summary}. The server's message is hidden: it may quote the Secret."}
