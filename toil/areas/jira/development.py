"""The handler for `issue development`, which reads Jira's development panel."""

from toil.areas.jira.api import JiraApi, Json
from toil.extension import Call, Inputs

# For each section: its key in the result, Jira's data type, and the expression for its rows.
_SECTIONS = (
    (
        "pullRequests",
        "pullrequest",
        "detail[].pullRequests[].{title: name, state: status, head: source.branch, "
        "base: destination.branch, author: author.name, url: url}",
    ),
    ("branches", "branch", "detail[].branches[].{name: name, repo: repository.name, url: url}"),
    (
        "commits",
        "repository",
        "detail[].repositories[].commits[].{sha: displayId, message: message, "
        "author: author.name, url: url}",
    ),
)


def get_development_info(call: Call, inputs: Inputs) -> Json:
    """Return the pull requests, branches and commits linked to the issue `inputs["key"]`."""
    jira = JiraApi(call)
    issue_id = jira.get_issue(inputs["key"], ["key"])["id"]
    summary = jira.get_development_summary(issue_id).get("summary") or {}
    result = {}
    for name, data_type, expression in _SECTIONS:
        section = summary.get(data_type) or {}
        applications = section.get("byInstanceType") or {}
        details = (
            jira.get_development_detail(issue_id, application, data_type)
            for application in applications
        )
        rows = [
            row
            for detail in details
            for row in call.evaluator.evaluate_expression(expression, detail) or []
        ]
        total = (section.get("overall") or {}).get("count") or 0
        if len(rows) < total:
            call.warn("INCOMPLETE", f"Jira returned only {len(rows)} of the {total} {name}.")
        result[name] = rows
    return result
