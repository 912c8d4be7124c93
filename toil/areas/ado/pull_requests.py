"""Comments, reviews and checks of a pull request."""

from typing import Any

from toil.areas.code_hosts.pulls import split_repo
from toil.areas.code_hosts.two_step_review import submit_review
from toil.extension import Call, Inputs
from toil_generated.ado import pr

_VOTES = {"approve": 10, "request-changes": -5}


def list_comments(call: Call, inputs: Inputs) -> list[Any]:
    """Flatten the input `threads` into comments, each with its thread's id and position."""
    return [
        {**comment, "threadId": thread["id"], "threadContext": thread.get("threadContext")}
        for thread in inputs["threads"]
        for comment in thread["comments"]
    ]


def review_pull_request(call: Call, inputs: Inputs) -> Any:
    """Send the input `verdict` as a vote, and the input `body` as a new thread."""
    arguments = (call.client, *split_repo(inputs), inputs["number"])

    def send_vote(verdict: str) -> None:
        reviewer: Any = {"vote": _VOTES[verdict], "isRequired": inputs["isRequired"]}
        pr.vote(*arguments, inputs["me"], body=reviewer)

    def send_comment(body: str) -> None:
        pr.start_thread(*arguments, body={"comments": [{"content": body, "commentType": "text"}]})

    return submit_review(call, send_vote, send_comment)


def list_checks(call: Call, inputs: Inputs) -> list[Any]:
    """Return the input `policies`, followed by the latest of the `statuses` of each name."""
    latest_statuses = {status["name"]: status for status in inputs["statuses"]}
    return [*inputs["policies"], *latest_statuses.values()]
