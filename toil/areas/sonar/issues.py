"""`sonar issue get`, on every supported server version."""

from typing import Any

from toil.extension import Call, Inputs, InvalidInputError, ToilError, format_input_name
from toil_generated.sonar.issue import get_issues_search_json


def get_issue(call: Call, inputs: Inputs) -> Any:
    """Return the issue `key`, which is searched for in the input `branch` or `pr` if one is set."""
    key, scope_arguments = inputs["key"], {}
    project_input, branch_input, pr_input = map(format_input_name, ("project", "branch", "pr"))
    if inputs.keys() & {"branch", "pr"}:
        if "project" not in inputs:
            raise InvalidInputError(
                f"{branch_input} and {pr_input} need {project_input}.", f"Pass {project_input} too."
            )
        scope_arguments = {
            "components": inputs["project"],
            "branch": inputs.get("branch"),
            "pull_request": str(inputs["pr"]) if "pr" in inputs else None,
        }
    response = get_issues_search_json(
        call.client, issues=key, additional_fields="_all", **scope_arguments
    )
    for issue in response["issues"]:
        if issue.get("key") == key:
            return issue
    raise ToilError(
        "NOT_FOUND",
        f"SonarQube found no issue {key}.",
        f"Check the key. If the issue is not on the main branch, pass {project_input} with "
        f"{branch_input} or {pr_input}, which servers from before mid-2025 need.",
    )
