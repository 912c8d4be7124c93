"""WIQL for work item lists. `types` are the project's work item types, each with its states."""

from typing import Any

from toil.areas.ado.bodies import REPRO_STEPS
from toil.extension import build_quote_function

_CLOSED_CATEGORIES = ("Completed", "Removed")
_quote = build_quote_function("'", "'")


def _get_state_names(types: list[Any], *, is_closed: bool) -> set[str]:
    return {
        state["name"]
        for item_type in types
        for state in item_type.get("states") or ()
        if (state["category"] in _CLOSED_CATEGORIES) == is_closed
    }


def get_item_state(fields: Any, types: list[Any]) -> str:
    """Return `open` or `closed` for the work item that has `fields`.

    A state's category depends on the item's type, which is looked up in `types`.
    """
    type_name = fields.get("System.WorkItemType")
    matching_types = [item_type for item_type in types if item_type["name"] == type_name]
    for candidates in (matching_types, types):
        for state, is_closed in (("closed", True), ("open", False)):
            if fields.get("System.State") in _get_state_names(candidates, is_closed=is_closed):
                return state
    return "open"


def build_state_clause(state: str, types: list[Any]) -> str | None:
    """Return the clause that selects the items of `types` in `state`, or None for `all`."""
    if state == "all":
        return None
    # The clause for `open` is the negation of the one for `closed`.
    membership, equality, inner, outer = (
        ("IN", "=", "AND", " OR ") if state == "closed" else ("NOT IN", "<>", "OR", " AND ")
    )

    def match_states(names: set[str]) -> str:
        return f"[System.State] {membership} ({', '.join(map(_quote, sorted(names)))})"

    open_names = _get_state_names(types, is_closed=False)
    always_closed_names = _get_state_names(types, is_closed=True) - open_names
    clauses = [match_states(always_closed_names)] if always_closed_names else []
    for item_type in types:
        if names := _get_state_names([item_type], is_closed=True) & open_names:
            type_clause = f"[System.WorkItemType] {equality} {_quote(item_type['name'])}"
            clauses.append(f"({type_clause} {inner} {match_states(names)})")
    return f"({outer.join(clauses)})" if len(clauses) > 1 else "".join(clauses)


def build_text_clause(text: str, types: list[Any]) -> str:
    """Return the clause that searches for `text` in the title and the body fields of `types`."""
    body_fields = ["System.Description"]
    # A query that names a field which the collection lacks is rejected.
    if any(map(_has_repro_steps, types)):
        body_fields.append(REPRO_STEPS)
    clauses = [f"[{field}] CONTAINS WORDS {_quote(text)}" for field in body_fields]
    return f"([System.Title] CONTAINS {_quote(text)} OR {' OR '.join(clauses)})"


def _has_repro_steps(item_type: Any) -> bool:
    field_names = [field["referenceName"] for field in item_type.get("fields") or ()]
    return REPRO_STEPS in field_names if field_names else item_type["name"] == "Bug"


def build_query(clauses: list[str | None]) -> str:
    """Return a query for the ids of the items that match all `clauses`, newest first."""
    condition = " AND ".join(["[System.TeamProject] = @project", *filter(None, clauses)])
    return f"SELECT [System.Id] FROM WorkItems WHERE {condition} ORDER BY [System.Id] DESC"
