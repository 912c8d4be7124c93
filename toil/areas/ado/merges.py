"""Completes a pull request. The service returns 200 at once, and merges in the background."""

from typing import Any

from toil.areas.code_hosts.pulls import split_repo
from toil.extension import (
    Call,
    Inputs,
    Poll,
    ResponseRule,
    RuleMatch,
    ToilError,
    UnfinishedTaskError,
    poll_task,
)
from toil_generated.ado import pr

_STRATEGIES = {"merge": "noFastForward", "squash": "squash", "rebase": "rebase"}
# An overlay's rule would also match `pr update`, which calls the same operation.
_COMPLETION_RULE = ResponseRule(
    poll=Poll(
        url="concat('pull request ', input('number'))",
        until="status == 'completed'",
        failed="status == 'abandoned' || (status == 'active' && "
        "contains(['conflicts', 'rejectedByPolicy', 'failure'], mergeStatus))",
    ),
    error="CONFLICT",
    message="The pull request was not merged: it is {status}, and its merge reports "
    "{mergeFailureMessage || mergeStatus}",
    fix="See pr get and pr checks, correct the cause, and merge again.",
)


def merge_pull_request(call: Call, inputs: Inputs) -> Any:
    """Merge the pull request `number`, and poll until the merge ends or the timeout expires."""
    client = call.client
    arguments = (client, *split_repo(inputs), inputs["number"])
    options: Any = {"deleteSourceBranch": False}
    if "method" in inputs:
        options["mergeStrategy"] = _STRATEGIES[inputs["method"]]
    if "message" in inputs:
        options["mergeCommitMessage"] = inputs["message"]
    response = pr.pull_requests_update(
        *arguments,
        body={
            "status": "completed",
            "completionOptions": options,
            "lastMergeSourceCommit": {"commitId": inputs.get("sha") or inputs["head"]},
        },
    )
    call.finish_writes()
    if response.get("status") == "completed":
        return response
    write_request = client.request
    assert write_request

    def read_pull_request(_: str) -> Any:
        try:
            return pr.pull_requests_get_pull_request(*arguments)
        except ToilError as error:
            raise UnfinishedTaskError(f"Reading its status failed: {error.message}") from None

    match = RuleMatch(_COMPLETION_RULE, response, call.evaluator)
    try:
        return poll_task(match, read_pull_request, call.state, client.timeout)
    except UnfinishedTaskError as error:
        call.warn("NOT_READY", f"The merge is queued. {error} Follow it with pr get.")
        call.state.is_pending = True
        return response
    except ToilError as error:
        raise client.inspector.reject_response(write_request, error, is_certain=True) from None
