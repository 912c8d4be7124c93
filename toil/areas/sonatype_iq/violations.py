"""`sonatype-iq violation get`."""

from typing import Any

from toil.areas.missing_resources import suppress_not_found
from toil.extension import Call, Inputs
from toil_generated.sonatype_iq.violation import (
    get_cross_stage_policy_violation_by_constituent_id,
    get_cross_stage_policy_violation_by_id,
)


def get_violation(call: Call, inputs: Inputs) -> Any:
    """Return the violation `id`, which is a cross-stage id or the id in one stage's report."""
    with suppress_not_found():
        return get_cross_stage_policy_violation_by_id(call.client, inputs["id"])
    # A report has the id of one stage's violation, which need not be the cross-stage id.
    return get_cross_stage_policy_violation_by_constituent_id(
        call.client, constituent_id=inputs["id"]
    )
