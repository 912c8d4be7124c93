"""The JSON Patch that creates or updates a work item."""

from typing import Any

from toil.areas.ado.bodies import convert_body, get_body_field
from toil.extension import Inputs


def build_patch(item: Any, inputs: Inputs, state_name: str | None = None) -> Any:
    """Return the patch that applies `inputs` and `state_name` to the work item `item`.

    An empty `body`, `labels` or `assignees` in `inputs` clears that field.
    """
    values = {"System.Title": inputs.get("title")}
    if "body" in inputs:
        allow_loss = bool(inputs.get("allowLoss"))
        values[get_body_field(item)] = convert_body(item, inputs["body"], allow_loss=allow_loss)
    for name, field in (("labels", "System.Tags"), ("assignees", "System.AssignedTo")):
        if name in inputs:
            values[field] = "; ".join(inputs[name])
    values["System.State"] = state_name
    # `add` would merge the tags with the existing ones.
    return [
        {
            "op": "replace" if field in item["fields"] else "add",
            "path": f"/fields/{field}",
            "value": value,
        }
        for field, value in values.items()
        if value is not None
    ]
