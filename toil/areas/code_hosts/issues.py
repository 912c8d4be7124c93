"""Collects an issue's fields, and detects the names that a host silently drops from a write."""

from collections.abc import Iterable, Mapping
from typing import Any

from toil.extension import Call, Inputs, build_partial_write_error

_EMPTY_VALUES = {"body": "", "labels": [], "assignees": []}
# The field of each list's items that has the name. GitLab's labels are bare strings.
_NAME_KEYS = ("login", "username", "name")


def collect_issue_fields(inputs: Inputs) -> dict[str, Any]:
    """Return the fields that `inputs` sets or clears."""
    fields = {name: _EMPTY_VALUES[name] for name in inputs.get("clear", [])}
    names = ("title", "state", *_EMPTY_VALUES)
    return fields | {name: inputs[name] for name in names if name in inputs}


def verify_stored_names(call: Call, requested_fields: Mapping[str, Any], resource: Any) -> Any:
    """Return `resource`, the result of a write, if it has the names in `requested_fields`.

    A host returns a 2xx status after it drops the users and labels that the caller may not set, so
    raise PARTIAL_WRITE if any are missing.
    """
    if call.state.dry_run_requests is not None:
        return resource
    failures = []
    for field in ("labels", "assignees", "reviewers"):
        if field not in requested_fields or field not in resource:
            continue
        requested_names = requested_fields[field]
        stored_names = [_get_name(item) for item in resource[field] or ()]
        if not _is_applied(call, requested_names, stored_names):
            failures.append({"field": field, "requested": requested_names, "stored": stored_names})
    if not failures:
        return resource
    number = resource.get("number") or resource.get("iid")
    differences = "; ".join(
        f"its {failure['field']} are {failure['stored']}, not {failure['requested']}"
        for failure in failures
    )
    raise build_partial_write_error(
        f"#{number} was saved, but {differences}.",
        "Do not repeat the command. The host drops a user without access, a second user or scoped "
        "label where it allows one, and any value that your role may not set. "
        f"Correct that, then set only those fields on #{number}.",
        [{"request": write.request, "number": number} for write in call.state.writes],
        failures,
    )


def _get_name(item: Any) -> str:
    return item if isinstance(item, str) else next(item[key] for key in _NAME_KEYS if key in item)


def _is_applied(call: Call, requested_names: list[str], stored_names: list[str]) -> bool:
    # GitHub reports an app's account under another name than the one that assigns it.
    if any(name.endswith("[bot]") for name in requested_names):
        return bool(stored_names)
    requested, stored = _normalize_names(requested_names), _normalize_names(stored_names)
    # A template or a default may add names to a new resource.
    return requested == stored if "number" in call.inputs else requested <= stored


def _normalize_names(names: Iterable[str]) -> set[str]:
    # GitLab splits a label at its commas.
    return {part.strip().casefold() for name in names for part in name.split(",")} - {""}
