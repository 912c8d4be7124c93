"""Reviews of pull requests."""

from typing import Any

from toil.areas.code_hosts.pulls import split_repo
from toil.areas.code_hosts.two_step_review import submit_review
from toil.extension import Call, Inputs, ToilError
from toil_generated.bitbucket.cloud import pr as cloud_pr
from toil_generated.bitbucket.server import pr as server_pr


def submit_cloud_review(call: Call, inputs: Inputs) -> Any:
    """Send the inputs `verdict` and `body` to the pull request `number` on Bitbucket Cloud."""
    arguments = (call.client, *split_repo(inputs), inputs["number"])
    operations = {"approve": cloud_pr.approve, "request-changes": cloud_pr.request_changes}
    return submit_review(
        call,
        lambda verdict: operations[verdict](*arguments),
        lambda body: cloud_pr.add_comment(*arguments, body={"content": {"raw": body}}),
    )


def submit_server_review(call: Call, inputs: Inputs) -> Any:
    """Send the inputs `verdict` and `body` to the pull request `number` on Data Center."""
    arguments = (call.client, *split_repo(inputs), str(inputs["number"]))

    def send_verdict(verdict: str) -> None:
        status: Any = "APPROVED" if verdict == "approve" else "NEEDS_WORK"
        user_slug = _find_user_slug(call, inputs["user"])
        server_pr.update_status(*arguments, user_slug, body={"status": status})

    return submit_review(
        call, send_verdict, lambda body: server_pr.add_comment(*arguments, body={"text": body})
    )


def _find_user_slug(call: Call, user_name: str) -> str:
    for user in server_pr.find_users(call.client, filter_=user_name):
        if user["name"].casefold() == user_name.casefold():
            return user["slug"]
    raise ToilError("NOT_FOUND", f"There is no user {user_name}.", "Review with a user's token.")
