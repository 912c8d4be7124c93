"""Pull requests. Gitea stores their inline comments inside reviews."""

import re
from datetime import datetime
from typing import Any

from toil.areas.code_hosts.pulls import find_changed_file, is_inline, select_file_diff, split_repo
from toil.extension import Call, Inputs, InvalidInputError, ToilError, format_input_name
from toil_generated.gitea import pr

_HUNK_RANGES = {
    "old": re.compile(r"^@@ -(\d+),?(\d*)", re.MULTILINE),
    "new": re.compile(r"^@@ \S+ \+(\d+),?(\d*)", re.MULTILINE),
}


def list_comments(call: Call, inputs: Inputs) -> list[Any]:
    """Return the general and inline comments of the pull request `number`, oldest first."""
    path_arguments = (call.client, *split_repo(inputs), inputs["number"])
    rows: list[Any] = list(pr.issue_get_comments(*path_arguments))
    for review in pr.repo_list_pull_reviews(*path_arguments):
        # A pending review is its author's draft.
        if review["comments_count"] and review.get("state") != "PENDING":
            rows += pr.repo_get_pull_review_comments(*path_arguments, review["id"])
    return sorted(rows, key=lambda row: (datetime.fromisoformat(row["created_at"]), row["id"]))


def add_comment(call: Call, inputs: Inputs) -> Any:
    """Add the input `body` as a general comment, or as an inline one at `path` and `line`."""
    path_arguments = (call.client, *split_repo(inputs), inputs["number"])
    if not is_inline(inputs):
        return pr.issue_create_comment(*path_arguments, body={"body": inputs["body"]})
    # Gitea would accept a comment on any path and line, and not show it in the diff.
    files = pr.repo_get_pull_request_files(*path_arguments)
    path = find_changed_file(files, inputs["path"], "previous_filename", "filename")["filename"]
    side, line = inputs.get("side", "new"), inputs["line"]
    diff = pr.repo_download_pull_diff_or_patch(*path_arguments, "diff")
    _require_line(select_file_diff(call, diff, path), side, line)
    _reject_pending_review(call)
    inline_comment: Any = {"path": path, f"{side}_position": line, "body": inputs["body"]}
    review = pr.repo_create_pull_review(
        *path_arguments, body={"event": "COMMENT", "comments": [inline_comment]}
    )
    call.finish_writes()
    created_comments = (
        pr.repo_get_pull_review_comments(*path_arguments, review["id"]) if review else []
    )
    return max(created_comments, key=lambda comment: comment["id"], default=None)


def _reject_pending_review(call: Call) -> None:
    """Raise if the user has draft comments, which the inline comment's review would publish."""
    path_arguments = (call.client, *split_repo(call.inputs), call.inputs["number"])
    author_ids = [
        review["user"]["id"]
        for review in pr.repo_list_pull_reviews(*path_arguments)
        if review.get("state") == "PENDING" and review["comments_count"]
    ]
    # An administrator also sees other users' pending reviews.
    if author_ids and pr.user_get_current(call.client)["id"] in author_ids:
        raise ToilError(
            "CONFLICT",
            "You have a pending review, whose draft comments an inline comment would publish.",
            "Submit it with pr review, or delete it on the pull request's page.",
        )


def _require_line(diff: str, side: str, line: int) -> None:
    """Raise unless a hunk of `diff` contains `line` on `side`."""
    hunk_ranges = [
        (int(start), int(count or 1)) for start, count in _HUNK_RANGES[side].findall(diff)
    ]
    if not any(start <= line < start + count for start, count in hunk_ranges):
        valid_ranges = ", ".join(
            f"{start}-{start + count - 1}" for start, count in hunk_ranges if count
        )
        fix = (
            f"Choose a line within {valid_ranges}."
            if valid_ranges
            else f"Try the other {format_input_name('side')}."
        )
        raise InvalidInputError(
            f"The diff does not show line {line} on the file's {side} side.", fix
        )


def merge_pull_request(call: Call, inputs: Inputs) -> Any:
    """Merge the pull request `number` without deleting its branch, and return it."""
    path_arguments = (call.client, *split_repo(inputs), inputs["number"])
    body: Any = {"Do": inputs.get("method", "merge"), "delete_branch_after_merge": False}
    field_names = {"message": "MergeTitleField", "sha": "head_commit_id"}
    body |= {field: inputs[name] for name, field in field_names.items() if name in inputs}
    try:
        pr.repo_merge_pull_request(*path_arguments, body=body)
    except ToilError as error:
        if error.details.get("status") != 405 or "try again later" not in error.message:
            raise
        fix = (
            "Gitea is still checking for conflicts, or has found some. "
            "Repeat the merge when pr get returns mergeable as true."
        )
        raise ToilError("CONFLICT", error.message, fix, error.details) from None
    call.finish_writes()
    return pr.repo_get_pull_request(*path_arguments)
