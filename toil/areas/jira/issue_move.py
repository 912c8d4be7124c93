"""The handler for `issue move`. A response rule in the overlay polls Cloud's background task."""

from toil.areas.jira import screens
from toil.areas.jira.api import JiraApi, Json
from toil.extension import Call, Inputs, build_partial_write_error
from toil_generated.jira.cloud.issue import submit_bulk_move


def move_issue(call: Call, inputs: Inputs) -> Json:
    """Move the issue `inputs["key"]` to another project and issue type, and return its new key."""
    jira, key, project = JiraApi(call), inputs["key"], inputs["project"]
    issue_type = screens.select_issue_type(
        list(jira.list_issue_types(project)), project, inputs["type"]
    )
    task: Json = submit_bulk_move(
        call.client,
        body={
            "targetToSourcesMapping": {
                f"{project},{issue_type['id']}": {
                    "issueIdsOrKeys": [key],
                    "inferClassificationDefaults": True,
                    "inferFieldDefaults": True,
                    "inferStatusDefaults": True,
                    "inferSubtaskTypeDefault": True,
                }
            }
        },
    )
    call.finish_writes()
    result = {"taskId": task["taskId"], "progress": f"/rest/api/3/bulk/queue/{task['taskId']}"}
    if call.state.is_pending:
        return result
    failures = task.get("failedAccessibleIssues") or {}
    if failures or task.get("status") != "COMPLETE":
        raise build_partial_write_error(
            f"Jira moved only part of {key} and its subtasks. Its task is {task.get('status')}.",
            "Do not repeat the command. Move the others in a browser.",
            [{"id": str(issue_id)} for issue_id in task.get("processedAccessibleIssues") or []],
            [
                {"id": issue_id, "status": "failed", "message": " ".join(reasons)}
                for issue_id, reasons in failures.items()
            ],
        )
    # Jira resolves an issue's previous keys.
    return {"key": jira.get_issue(key, ["key"])["key"]} | result
