"""Merge requests, with their discussions and approvals."""

from typing import Any

from toil.areas.code_hosts.issues import verify_stored_names
from toil.areas.code_hosts.pulls import is_inline
from toil.areas.code_hosts.two_step_review import submit_review
from toil.areas.gitlab.diffs import build_position
from toil.areas.gitlab.hooks import escape_quick_actions
from toil.extension import Call, Inputs, ToilError, format_input_name
from toil_generated.gitlab import pr


def create_merge_request(call: Call, inputs: Inputs) -> Any:
    """Create a merge request from `inputs`, and verify that GitLab stored its reviewers."""
    body: Any = {
        "source_branch": inputs["head"],
        "target_branch": inputs["base"],
        "title": ("Draft: " if inputs.get("draft") else "") + inputs["title"],
    }
    if "body" in inputs:
        body["description"] = escape_quick_actions(inputs["body"])
    if "reviewers" in inputs:
        body["reviewer_ids"] = inputs["user"]
    created = pr.post_api_v4_projects_id_merge_requests(call.client, inputs["repo"], body=body)
    return verify_stored_names(call, inputs, created)


def list_comments(call: Call, inputs: Inputs) -> list[Any]:
    """Flatten the discussions of the merge request `number` into comments, without system notes."""
    return [
        {**note, "reply_to": thread["notes"][0]["id"] if index else None}
        for thread in pr.list_discussions(call.client, inputs["repo"], inputs["number"])
        for index, note in enumerate(thread["notes"])
        if not note.get("system")
    ]


def add_comment(call: Call, inputs: Inputs) -> Any:
    """Add the input `body` as an inline comment, a reply to `replyTo` or a general comment."""
    path_arguments = (call.client, inputs["repo"], inputs["number"])
    body: Any = {"body": escape_quick_actions(inputs["body"])}
    if is_inline(inputs):
        thread: Any = pr.create_discussion(
            *path_arguments, body=body | {"position": build_position(call, inputs)}
        )
        call.finish_writes()
        return thread["notes"][0]
    if "replyTo" not in inputs:
        return pr.create_note(*path_arguments, body=body)
    for thread in pr.list_discussions(*path_arguments):
        if any(note["id"] == inputs["replyTo"] for note in thread["notes"]):
            return pr.reply(*path_arguments, thread["id"], body=body)
    message = f"The merge request has no comment {inputs['replyTo']}."
    raise ToilError("NOT_FOUND", message, "Pass an id that pr comments returns.")


def list_reviews(call: Call, inputs: Inputs) -> list[Any]:
    """Return the approvals and the requests for changes of the merge request `number`."""
    path_arguments = (call.client, inputs["repo"], inputs["number"])
    approvals: Any = pr.get_approvals(*path_arguments)
    reviewers = pr.list_reviewers(*path_arguments)
    return [
        *({**approval, "state": "approved"} for approval in approvals["approved_by"]),
        *(reviewer for reviewer in reviewers if reviewer["state"] == "requested_changes"),
    ]


def review_merge_request(call: Call, inputs: Inputs) -> Any:
    """Send the input `verdict` and then the input `body`, and return the last response."""
    responses: list[Any] = []
    submit_review(
        call,
        lambda _: responses.append(_approve_merge_request(call)),
        lambda _: responses.append(add_comment(call, inputs)),
    )
    return responses[-1]


def _approve_merge_request(call: Call) -> Any:
    path_arguments = (call.client, call.inputs["repo"], call.inputs["number"])
    try:
        return pr.approve(*path_arguments, body={})
    except ToilError as error:
        is_forbidden = error.details.get("reason") == "forbidden" and error.details["status"] == 401
        if not is_forbidden or not pr.get_approvals(*path_arguments).get("user_has_approved"):
            raise
        fix = f"Nothing was sent. To add a comment, set {format_input_name('verdict')} to comment."
        raise ToilError("CONFLICT", "You have already approved this merge request.", fix) from None
