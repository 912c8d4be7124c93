"""Pull requests. The same client functions serve github.com and Enterprise Server."""

from typing import Any

from toil.areas.code_hosts.pulls import (
    format_file_diff,
    is_inline,
    split_repo,
    warn_of_withheld_lines,
)
from toil.extension import Call, Inputs, ToilError
from toil_generated.github import pr


def get_pull_request_diff(call: Call, inputs: Inputs) -> str:
    """Return the diff of the pull request `number`, built from its files if it is too large."""
    path_arguments = (call.client, *split_repo(inputs), inputs["number"])
    try:
        return pr.pulls_get_diff(*path_arguments)
    except ToilError as error:
        if error.details.get("status") != 406:  # over 300 files or 20,000 lines
            raise
    files = list(pr.pulls_list_files(*path_arguments))
    withheld_files = (file for file in files if file.get("changes") and not file.get("patch"))
    warn_of_withheld_lines(call, [file["filename"] for file in withheld_files])
    return "".join(
        format_file_diff(
            file.get("previous_filename", file["filename"]),
            file["filename"],
            file.get("patch"),
            is_added=file["status"] == "added",
            is_removed=file["status"] == "removed",
        )
        for file in files
    )


def list_comments(call: Call, inputs: Inputs) -> list[Any]:
    """Return the general and inline comments of the pull request `number`, oldest first."""
    path_arguments = (call.client, *split_repo(inputs), inputs["number"])
    rows: list[Any] = [
        *pr.pulls_list_review_comments(*path_arguments),
        *pr.issues_list_comments(*path_arguments),
    ]
    return sorted(rows, key=lambda row: row["created_at"])


def add_comment(call: Call, inputs: Inputs) -> Any:
    """Add the input `body` as an inline comment, a reply to `replyTo` or a general comment."""
    path_arguments = (call.client, *split_repo(inputs), inputs["number"])
    text = inputs["body"]
    if is_inline(inputs):
        body: Any = {
            "body": text,
            "commit_id": pr.pulls_get(*path_arguments)["head"]["sha"],
            "path": inputs["path"],
            "line": inputs["line"],
            "side": "LEFT" if inputs.get("side") == "old" else "RIGHT",
        }
        return pr.pulls_create_review_comment(*path_arguments, body=body)
    if "replyTo" in inputs:
        # GitHub accepts a reply only to a thread's first comment.
        parent = pr.pulls_get_review_comment(*path_arguments[:3], inputs["replyTo"])
        root_comment_id = parent.get("in_reply_to_id") or inputs["replyTo"]
        return pr.pulls_create_reply_for_review_comment(
            *path_arguments, root_comment_id, body={"body": text}
        )
    return pr.issues_create_comment(*path_arguments, body={"body": text})
