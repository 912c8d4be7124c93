"""Explains an empty search result: a field that is not mapped matches nothing, with no error."""

import re
from collections.abc import Iterable
from typing import Any

from toil.extension import (
    Call,
    Inputs,
    InvalidInputError,
    ToilError,
    format_command_name,
    format_input_name,
    format_suggestion,
)
from toil_generated.elasticsearch import field

# Lucene phrases, ranges and regular expressions, in which a colon does not end a field name.
_QUERY_LITERAL = re.compile(r'"(?:\\.|[^"\\])*"|[\[{][^\[\]{}]*[\]}]|/(?:\\.|[^/\\])*/')
_QUERY_FIELD = re.compile(r"(?:^|[\s(])[+!-]?([A-Za-z@][\w.@-]*):")
# The keys below a field of these types are searchable, and are not in the mapping.
_FLATTENED_TYPES = {"flattened", "flat_object"}
_DATE_TYPES = {"date", "date_nanos", "date_range"}

FieldTypes = dict[str, set[str]]


def verify_fields(call: Call, inputs: Inputs) -> None:
    """Raise if `field` or `timeField` cannot match, and warn of unknown fields in `query`."""
    times = [inputs[name] for name in ("since", "until") if name in inputs]
    required_fields = {"timeField": inputs["timeField"]} if times else {}
    if "field" in inputs:
        required_fields["field"] = inputs["field"]
    query_fields = _QUERY_FIELD.findall(_QUERY_LITERAL.sub(" ", inputs.get("query", "")))
    names = [*required_fields.values(), *query_fields]
    if not names:
        return
    index = inputs["index"]
    types = _fetch_types(call, index, (path for name in names for path in _list_paths(name)))
    unknown_names = [name for name in dict.fromkeys(names) if not _is_mapped(name, types)]
    # An index that has no fields yet is empty, whatever the names are.
    valid_names = _fetch_user_field_names(call, index) if unknown_names else []
    if valid_names:
        for input_name, name in required_fields.items():
            if name in unknown_names:
                raise ToilError(
                    "NOT_FOUND",
                    f"{index} has no field {name}, which {format_input_name(input_name)} names.",
                    format_suggestion(name, valid_names),
                )
        for name in unknown_names:
            call.warn(
                "UNKNOWN_FIELD",
                f"{index} has no field {name}. {format_suggestion(name, valid_names)}",
            )
    time_types = types.get(inputs["timeField"], _DATE_TYPES)
    # ISO times in a keyword field compare correctly as text, and relative ones do not.
    if time_types.isdisjoint(_DATE_TYPES) and not all(time[:4].isdecimal() for time in times):
        raise InvalidInputError(
            f"{format_input_name('timeField')} {inputs['timeField']} has the type "
            f"{min(time_types)}, not date.",
            f"Choose a date field from {format_command_name('elasticsearch field list')}.",
        )
    for path in _list_paths(inputs.get("field", ""))[:-1]:
        if "nested" in types.get(path, ()):
            raise InvalidInputError(
                f"{inputs['field']} is inside the nested field {path}, which needs another query.",
                f"Send a nested aggregation with {format_command_name('elasticsearch api read')}.",
            )


def _list_paths(name: str) -> list[str]:
    """Return `a`, `a.b` and `a.b.c` for `a.b.c`."""
    segments = name.split(".")
    return [".".join(segments[: count + 1]) for count in range(len(segments))]


def _is_mapped(name: str, types: FieldTypes) -> bool:
    return name in types or any(
        _FLATTENED_TYPES & types.get(path, set()) for path in _list_paths(name)
    )


def _fetch_types(call: Call, index: str, names: Iterable[str]) -> FieldTypes:
    response: Any = field.get_capabilities(call.client, index, fields=",".join(names))
    return {name: set(types) for name, types in response["fields"].items()}


def _fetch_user_field_names(call: Call, index: str) -> list[str]:
    return [name for name in _fetch_types(call, index, ["*"]) if not name.startswith("_")]
