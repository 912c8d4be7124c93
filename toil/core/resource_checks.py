"""Rejects a 2xx response that lacks the fields of the view, which would otherwise be null."""

from functools import lru_cache
from typing import Any

from toil._internal.field_references import find_root_fields
from toil.clients.error_bodies import is_error_body
from toil.clients.response_validation import (
    UnexpectedResponseError,
    describe_fields,
    has_expected_fields,
)
from toil.core.call import Call
from toil.errors import ToilError
from toil.registry import expressions

View = dict[str, str] | str

# A view's first field identifies the resource if it has one of these names. Otherwise `id` does.
_IDENTIFIER_NAMES = ("id", "key", "number", "uid", "uuid", "sha")


@lru_cache(maxsize=1024)
def _get_root_fields(expression: str) -> list[str]:
    if expressions.is_dotted_path(expression):
        return expression.split(".")[:1]
    return find_root_fields(expressions.parse_expression(expression))


def _get_view_fields(view: View) -> list[str]:
    texts = [view] if isinstance(view, str) else view.values()
    return list(dict.fromkeys(name for text in texts for name in _get_root_fields(text)))


def _find_view_mismatch(call: Call, view: View, body: Any) -> str | None:
    """Return a description of the expected body, or None if `view` can read `body`."""
    field_names = _get_view_fields(view)
    if not field_names:
        expects_list = isinstance(view, str) and view.startswith(("[]", "[*]", "[?"))
        return "a list" if expects_list and body and not isinstance(body, list) else None
    if is_error_body(body) and not body.keys() <= set(field_names):
        return describe_fields(field_names)
    if identifier := _find_identifier(view):
        value = call.evaluator.compile_expression(identifier)(body)
        return f"an object with {identifier}" if value is None else None
    return None if has_expected_fields(body, field_names) else describe_fields(field_names)


def _find_identifier(view: View) -> str | None:
    """Return the expression of the view's identifying field, if it is a dotted path."""
    if isinstance(view, str):
        return None
    names = [name for name in list(view)[:1] if name in _IDENTIFIER_NAMES]
    texts = [view[name] for name in (*names, "id") if name in view]
    return texts[0] if texts and expressions.is_dotted_path(texts[0]) else None


def validate_resource(call: Call, view: View, body: Any) -> None:
    """Raise unless `view` can read `body`, or the API of `call` documents an empty response."""
    expected = _find_view_mismatch(call, view, body)
    if expected and not call.client.inspector.is_documented_empty(body):
        raise _build_error(call, expected, body)


def validate_lookup(call: Call, expression: str, body: Any) -> None:
    """Raise if the lookup `expression` of `call` is null because `body` is not the resource."""
    client = call.client
    documented = client.request and client.inspector.get_documented_response(client.request)
    # Where the document lists the fields, the client has already compared them.
    if isinstance(body, dict) and not (documented and documented.fields):
        validate_resource(call, expression, body)


def validate_rows(call: Call, view: View, rows: list[Any]) -> list[Any]:
    """Return the `rows` of `call`, or raise if none of them has the fields that `view` reads."""
    field_names = _get_view_fields(view)
    if field_names and not any(has_expected_fields(row, field_names) for row in rows):
        raise _build_error(call, f"each row to be {describe_fields(field_names)}", rows[0])
    return rows


def validate_omitted_row(call: Call, view: View | None, row: Any) -> None:
    """Raise if `row`, which the filter of `call` omits, is an error body and not one for `view`."""
    if is_error_body(row) and not has_expected_fields(row, _get_view_fields(view or "@")):
        raise _build_error(call, "a row", row)


def _build_error(call: Call, expected: str, body: Any) -> ToilError:
    client, error = call.client, UnexpectedResponseError(expected, body)
    return client.inspector.reject_response(client.request, error) if client.request else error
