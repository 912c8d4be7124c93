"""Drafts the `responses` rules for an API that reports a failure in a 2xx response."""

from collections import defaultdict
from typing import Any

from toil_generator.api.schemas import TypeSchema
from toil_generator.compiler.catalogue import CatalogueEntry
from toil_generator.json_format import format_compact_json
from toil_generator.text import split_words

# Field names, with their words joined.
_SUCCESS_FLAGS = ("ok", "isok", "success", "issuccess", "successful", "succeeded")
_FAILURE_FLAGS = ("error", "iserror", "haserror", "haserrors", "failed")
_STATUS_FIELDS = ("stat", "status", "result", "outcome")
_CODE_FIELDS = ("errcode", "errno", "errorcode", "retcode", "returncode")
_ERROR_FIELDS = ("error", "errors", "errormessage", "errorcode")

_SUCCESS_VALUES = frozenset(["ok", "success"])
_FAILURE_VALUES = frozenset(["error", "fail", "failed", "failure"])
# An object with one of these is a resource, whose flag describes the resource and not the request.
_IDENTIFIER_FIELDS = ("id", "uuid")


def draft_response_rules(entries: list[CatalogueEntry]) -> list[dict[str, Any]]:
    """Return a rule for each failure flag in the responses of `entries`.

    A flag that most responses have applies to every operation, including undocumented ones. Any
    other flag applies only to the operations that document an error field next to it.
    """
    entries_by_condition: dict[str, list[CatalogueEntry]] = defaultdict(list)
    entries_with_error: set[CatalogueEntry] = set()
    response_count = 0
    for entry in entries:
        fields = entry.types.flatten_schema(entry.operation.response_schema).fields
        response_count += bool(fields)
        # In the response of a GET, a rare flag is more likely the result of a validation.
        has_error_field = any("".join(split_words(name)) in _ERROR_FIELDS for name in fields)
        if has_error_field and (entry.operation.method != "GET" or "ok" in fields):
            entries_with_error.add(entry)
        for name, schema in fields.items():
            condition = _build_condition(name, entry.types.flatten_schema(schema))
            if condition and not _is_resource_status(name, fields):
                entries_by_condition[condition].append(entry)
    rules: list[dict[str, Any]] = []
    for condition, matches in sorted(entries_by_condition.items()):
        keys = [entry.key for entry in matches if entry in entries_with_error]
        if len(matches) * 2 > response_count:
            rules.append({"when": condition})
        elif keys and condition.endswith("`false`"):
            rules.append({"when": condition, "operations": keys})
    return rules


def _is_resource_status(name: str, fields: dict[str, TypeSchema]) -> bool:
    return name != "ok" and not fields.keys().isdisjoint(_IDENTIFIER_FIELDS)


def _build_condition(name: str, schema: TypeSchema) -> str:
    """Return an expression that is true if the field `name` of `schema` reports a failure."""
    joined_name = "".join(split_words(name))
    field = name if name.isascii() and name.isidentifier() else format_compact_json(name)
    if schema.type == "boolean" and joined_name in _SUCCESS_FLAGS:
        return f"{field} == `false`"
    if schema.type == "boolean" and joined_name in _FAILURE_FLAGS:
        return f"{field} == `true`"
    if schema.type == "integer" and joined_name in _CODE_FIELDS:
        return f"!contains(`[null, 0, 200]`, {field})"
    if schema.type == "string" and joined_name in _STATUS_FIELDS:
        values = {str(value).lower() for value in schema.enum or [schema.example or schema.default]}
        # `stat` is never the state of a resource, so it needs no documented values.
        is_flag = values & _SUCCESS_VALUES and values <= _SUCCESS_VALUES | _FAILURE_VALUES
        if is_flag or joined_name == "stat":
            failure_values = ", ".join(f"'{value}'" for value in sorted(_FAILURE_VALUES))
            return f"contains([{failure_values}], lower(to_string({field})))"
    return ""
