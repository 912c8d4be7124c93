"""Batch queries. A batch's results name no package, and each has a separate page token."""

from typing import Any

from toil.extension import Call, ToilError
from toil_generated.osv.package import query_batch

_MAX_BATCH_SIZE = 1000


def find_vulnerability_ids(
    call: Call, queries: list[Any], *, stop_at_first_match: bool = False
) -> list[list[str]]:
    """Return the ids that match each query, in the order of `queries`.

    With `stop_at_first_match`, later pages are not read for a query that already has a match.
    """
    ids: list[list[str]] = [[] for _ in queries]
    pending = list(enumerate(queries))
    used_tokens = set()
    while pending:
        batch, pending = pending[:_MAX_BATCH_SIZE], pending[_MAX_BATCH_SIZE:]
        response = query_batch(call.client, body={"queries": [query for _, query in batch]})
        if len(results := response["results"]) != len(batch):
            message = f"OSV returned {len(results)} results for {len(batch)} queries."
            raise ToilError("HTTP", message, "Try again.", transient=True)
        for (index, query), result in zip(batch, results, strict=True):
            ids[index] += [vulnerability["id"] for vulnerability in result.get("vulns", [])]
            token = result.get("next_page_token")
            if not token or (stop_at_first_match and ids[index]):
                continue
            if (index, token) in used_tokens:
                raise ToilError("HTTP", f"OSV repeats the page token {token}.", "Try again.")
            used_tokens.add((index, token))
            pending.append((index, query | {"page_token": token}))
    return ids
