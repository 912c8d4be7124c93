"""Issue writes. GitLab silently drops the labels and assignees that it will not set."""

from typing import Any

from toil.areas.code_hosts.issues import collect_issue_fields, verify_stored_names
from toil.areas.gitlab.hooks import escape_quick_actions
from toil.extension import Call, Inputs
from toil_generated.gitlab import issue

_STATE_EVENTS = {"open": "reopen", "closed": "close"}


def create_issue(call: Call, inputs: Inputs) -> Any:
    """Create an issue from `inputs`, and verify that GitLab stored its labels and assignees."""
    created_issue = issue.post_api_v4_projects_id_issues(
        call.client, inputs["repo"], body=_build_body(inputs)
    )
    return verify_stored_names(call, collect_issue_fields(inputs), created_issue)


def update_issue(call: Call, inputs: Inputs) -> Any:
    """Apply `inputs` to the issue `number`, and verify the stored labels and assignees."""
    updated_issue = issue.put_api_v4_projects_id_issues_issue_iid(
        call.client, inputs["repo"], inputs["number"], body=_build_body(inputs)
    )
    return verify_stored_names(call, collect_issue_fields(inputs), updated_issue)


def _build_body(inputs: Inputs) -> Any:
    body = collect_issue_fields(inputs)
    if "body" in body:
        body["description"] = escape_quick_actions(body.pop("body"))
    if "state" in body:
        body["state_event"] = _STATE_EVENTS[body.pop("state")]
    if body.pop("assignees", None) is not None:
        body["assignee_ids"] = inputs.get("user", [])
    return body
