"""Issue writes. Gitea identifies labels by id, and does not apply an edit atomically."""

from typing import Any

from toil.areas.code_hosts.issues import collect_issue_fields, verify_stored_names
from toil.areas.code_hosts.pulls import split_repo
from toil.areas.missing_resources import suppress_not_found
from toil.extension import Call, Inputs, ToilError, format_input_name, format_suggestion
from toil_generated.gitea import issue


def create_issue(call: Call, inputs: Inputs) -> Any:
    """Create an issue from `inputs`, and verify that Gitea stored its labels and assignees."""
    fields = collect_issue_fields(inputs)
    body: Any = dict(fields)
    if "labels" in fields:
        body["labels"] = _get_label_ids(call, fields["labels"])
    created_issue = issue.issue_create_issue(call.client, *split_repo(inputs), body=body)
    return verify_stored_names(call, fields, created_issue)


def update_issue(call: Call, inputs: Inputs) -> Any:
    """Apply `inputs` to the issue `number`. Its labels need a separate write."""
    path_arguments = (call.client, *split_repo(inputs), inputs["number"])
    fields = collect_issue_fields(inputs)
    body: Any = {name: value for name, value in fields.items() if name != "labels"}
    label_ids = _get_label_ids(call, fields["labels"]) if fields.get("labels") else []
    if fields.get("assignees"):
        _add_unlisted_assignees(call, fields["assignees"])
    if "labels" in fields:
        call.start_write_step("the labels")
        issue.issue_replace_labels(*path_arguments, body={"labels": label_ids})
    if not body:
        call.finish_writes()
        return verify_stored_names(call, fields, issue.issue_get_issue(*path_arguments))
    call.start_write_step("the edit", f"Then send it again without {format_input_name('labels')}.")
    return verify_stored_names(call, fields, issue.issue_edit_issue(*path_arguments, body=body))


def _add_unlisted_assignees(call: Call, names: list[str]) -> None:
    """Assign each of `names` that Gitea may reject, in a write that removes no assignee.

    An edit removes the old assignees before it fails on a new one. A name that the `assignees`
    endpoint does not list may still be valid, because that list omits users with read access.
    """
    repo_arguments = (call.client, *split_repo(call.inputs))
    listed_names = [user["login"] for user in issue.repo_get_assignees(*repo_arguments)]
    folded_names = {name.casefold() for name in listed_names}
    unlisted_names = [name for name in names if name.casefold() not in folded_names]
    if not unlisted_names:
        return
    path_arguments = (*repo_arguments, call.inputs["number"])
    assignees = issue.issue_get_issue(*path_arguments).get("assignees") or []
    assigned_names = [user["login"] for user in assignees]
    for name in (name for name in unlisted_names if name not in assigned_names):
        assigned_names.append(name)
        call.start_write_step(f"the assignee {name}")
        try:
            issue.issue_edit_issue(*path_arguments, body={"assignees": list(assigned_names)})
        except ToilError as error:
            if error.details.get("status") != 500:
                raise
            message = f"Gitea cannot assign {name}: no such user has access to the repository."
            raise ToilError("NOT_FOUND", message, format_suggestion(name, listed_names)) from None


def _get_label_ids(call: Call, names: list[str]) -> list[int]:
    """Raise NOT_FOUND for an unknown name, which Gitea would silently ignore."""
    owner, repo_name = split_repo(call.inputs)
    labels = issue.issue_list_labels(call.client, owner, repo_name)
    ids = {label["name"]: label["id"] for label in labels}
    if set(names) - ids.keys():
        with suppress_not_found():  # the owner is a user, not an organization
            labels = issue.org_list_labels(call.client, owner)
            ids = {label["name"]: label["id"] for label in labels} | ids
    for name in names:
        if name not in ids:
            fix = format_suggestion(name, ids)
            if "," in name:
                fix = f"For several, repeat {format_input_name('labels')} or pass a JSON list."
            raise ToilError("NOT_FOUND", f"There is no label {name}.", fix)
    return [ids[name] for name in names]
