"""Issue writes. Without push access, GitHub silently drops their labels and assignees."""

from typing import Any

from toil.areas.code_hosts.issues import collect_issue_fields, verify_stored_names
from toil.areas.code_hosts.pulls import split_repo
from toil.extension import Call, Inputs
from toil_generated.github import issue


def create_issue(call: Call, inputs: Inputs) -> Any:
    """Create an issue from `inputs`, and verify that GitHub stored its labels and assignees."""
    body: Any = collect_issue_fields(inputs)
    created_issue = issue.issues_create(call.client, *split_repo(inputs), body=body)
    return verify_stored_names(call, body, created_issue)


def update_issue(call: Call, inputs: Inputs) -> Any:
    """Apply `inputs` to the issue `number`, and verify the stored labels and assignees."""
    body: Any = collect_issue_fields(inputs)
    path_arguments = (call.client, *split_repo(inputs), inputs["number"])
    return verify_stored_names(call, body, issue.issues_update(*path_arguments, body=body))
