"""Updates a case at its current version."""

from typing import Any

from toil.extension import Call, Inputs
from toil_generated.kibana import case

_FIELD_NAMES = {"title": "title", "state": "status", "severity": "severity"}


def update_case(call: Call, inputs: Inputs) -> Any:
    """Apply `inputs` to the case `id`, and return a list that contains the case."""
    current: Any = case.get_case_default_space(call.client, inputs["id"])
    fields = {field: inputs[name] for name, field in _FIELD_NAMES.items() if name in inputs}
    # Kibana rejects an update that changes nothing with a 406.
    if all(current.get(field) == value for field, value in fields.items()):
        return [current]
    update: Any = {"id": inputs["id"], "version": current["version"], **fields}
    return case.update_case_default_space(call.client, body={"cases": [update]})
