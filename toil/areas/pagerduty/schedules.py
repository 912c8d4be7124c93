"""Lists schedules."""

from typing import Any

from toil.areas.pagerduty.concatenation import ConcatenatedRows, Segment
from toil.extension import Call, Inputs, Rows, ToilError
from toil_generated.pagerduty import schedule

_UNAVAILABLE_STATUSES = (402, 403, 404)


def list_schedules(call: Call, inputs: Inputs) -> Rows[Any]:
    """Return the layer-based schedules, then the shift-based ones, which have a separate API."""

    def warn_of_missing_fields(rows: list[Any]) -> list[Any]:
        if rows:
            message = "PagerDuty lists no timeZone or users for a shift-based schedule."
            call.warn("INCOMPLETE", f"{message} Read /v3/schedules/ID with api read.")
        return rows

    def warn_if_unavailable(error: ToilError) -> None:
        if error.details.get("status") not in _UNAVAILABLE_STATUSES:
            raise error
        call.warn("INCOMPLETE", f"Shift-based schedules are not listed: {error.message}")

    layer_based = schedule.list_schedules(call.client, query=inputs.get("query"))
    shift_based = schedule.list_schedules_v3(call.client, query=inputs.get("query"))
    return ConcatenatedRows(
        {
            2: Segment(layer_based),
            3: Segment(shift_based, warn_of_missing_fields, warn_if_unavailable),
        }
    )
