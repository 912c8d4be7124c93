"""Lists the tag values of an issue."""

from typing import Any

from toil.extension import Call, Inputs
from toil_generated.sentry import issue


def list_tag_values(call: Call, inputs: Inputs) -> list[Any]:
    """Return all values of the tag `key` in the issue `id`, most frequent first.

    Sentry sorts by count only after it has applied its row limit, so the warning at that limit also
    concerns the first rows. Every page is read to detect it.
    """
    return list(
        issue.list_organization_issue_tag_values(
            call.client, inputs["org"], inputs["id"], inputs["key"], sort="count"
        )
    )
