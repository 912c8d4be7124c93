"""The envelope: the JSON object that every command returns."""

from typing import Any, TypedDict

from toil.errors import ToilError

_EXIT_STATUSES = {"INVALID_INPUT": 2, "CANCELLED": 130}


class Envelope(TypedDict):
    """`data` is set if `ok`, and `error` otherwise. `meta` has paging, warnings and the like."""

    ok: bool
    data: Any
    error: dict[str, Any] | None
    meta: dict[str, Any]


def build_success_envelope(data: Any, meta: dict[str, Any]) -> Envelope:
    """Return the envelope of a successful call with `data` and `meta`."""
    return {"ok": True, "data": data, "error": None, "meta": meta}


def build_error_envelope(error: ToilError, meta: dict[str, Any] | None = None) -> Envelope:
    """Return the envelope of a call that failed with `error`, with optional `meta`."""
    fields: dict[str, Any] = {"code": error.code, "message": error.message, "fix": error.fix}
    if error.details:
        fields["details"] = error.details
    return {"ok": False, "data": None, "error": fields, "meta": meta or {}}


def get_exit_status(envelope: Envelope) -> int:
    """Return the CLI's exit status for `envelope`."""
    error = envelope["error"]
    return 0 if error is None else _EXIT_STATUSES.get(error["code"], 1)
