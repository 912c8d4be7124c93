"""Lists and updates of work items."""

from typing import Any

from toil.areas.ado.bodies import DESCRIPTION, REPRO_STEPS, get_body_field
from toil.areas.ado.work_item_patches import build_patch
from toil.areas.ado.work_item_queries import get_item_state
from toil.extension import Call, InMemoryRows, Inputs, PagedRows, ToilError, format_suggestion
from toil_generated.ado import issue

MAX_QUERY_ROWS = 19_999  # the `$top` of the overlay's queries
_BATCH_SIZE = 200


def list_work_items(call: Call, inputs: Inputs) -> PagedRows[Any]:
    """Return the work items of the input `ids`, which a WIQL query has selected.

    A query returns only ids, so the items are fetched in batches as their rows are read.
    """
    project = inputs["repo"].split("/")[0]

    def read_items(ids: list[int]) -> list[Any]:
        items: dict[int, Any] = {}
        for start in range(0, len(ids), _BATCH_SIZE):
            batch = ",".join(map(str, ids[start : start + _BATCH_SIZE]))
            items |= {item["id"]: item for item in issue.read(call.client, project, ids=batch)}
        return [items[item_id] for item_id in ids]

    if "type" in inputs and not inputs["ids"]:
        names = [item_type["name"] for item_type in inputs["types"]]
        if inputs["type"].casefold() not in map(str.casefold, names):
            message = f"{project} has no work item type {inputs['type']!r}."
            raise ToilError("NOT_FOUND", message, format_suggestion(inputs["type"], names))
    if len(inputs["ids"]) >= MAX_QUERY_ROWS:
        call.warn("INCOMPLETE", f"The service returns only the newest {MAX_QUERY_ROWS:,} rows.")
    return InMemoryRows(inputs["ids"]).then(read_items)


def update_work_item(call: Call, inputs: Inputs) -> Any:
    """Apply `inputs` to the work item `number`, and return the updated item."""
    project = inputs["repo"].split("/")[0]
    item = issue.work_items_get_work_item(call.client, project, inputs["number"])
    state_name = _find_state_name(call, project, item["fields"]) if "state" in inputs else None
    patch = build_patch(item, inputs, state_name)
    updated_item = issue.work_items_update(call.client, project, inputs["number"], body=patch)
    has_both_bodies = get_body_field(item) == REPRO_STEPS and item["fields"].get(DESCRIPTION)
    if inputs.get("body") == "" and has_both_bodies:
        message = (
            "The repro steps are cleared. The item's description remains, and is now its body."
        )
        call.warn("BODY_REMAINS", message)
    return updated_item


def _find_state_name(call: Call, project: str, fields: Any) -> str:
    """Return the current state if it matches the input `state`, else the type's first that does."""
    state, type_name = call.inputs["state"], fields["System.WorkItemType"]
    if get_item_state(fields, call.inputs["types"]) == state:
        return str(fields["System.State"])
    states = issue.work_item_type_states_list(call.client, project, type_name)
    for candidate in states["value"]:
        if state == "open" or candidate["category"] == "Completed":
            return str(candidate["name"])
    message = f"The work item type {type_name!r} has no state that counts as {state}."
    raise ToilError("UNSUPPORTED", message, "Set System.State with api write.")
