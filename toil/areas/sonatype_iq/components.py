"""`sonatype-iq component search`."""

from typing import Any

from toil.extension import Call, Inputs, ToilError
from toil_generated.sonatype_iq.component import search_component

_STAGES = ("build", "source", "stage-release", "release", "operate")


def search_applications(call: Call, inputs: Inputs) -> list[Any]:
    """Return the applications whose latest reports contain the input `purl`.

    One request searches one stage, and an application need not be evaluated at every stage.
    """
    purl, stages = inputs["purl"], [inputs["stage"]] if "stage" in inputs else _STAGES
    rows: list[Any] = []
    for stage in stages:
        try:
            results = search_component(call.client, package_url=purl, stage_id=stage)
            rows += [{**result, "stage": stage} for result in results]
        except ToilError as error:
            # The first stage has accepted the package URL, so the server rejects this stage.
            if stage == stages[0] or error.details.get("status") not in (400, 402):
                raise
            call.warn("INCOMPLETE", f"The stage {stage} was not searched: {error.message}")
    if not rows:
        call.warn(
            "UNVERIFIED",
            f"No latest report that the token may read has {purl} at {', '.join(stages)}. "
            "A misspelt package URL has the same result.",
        )
    return rows
