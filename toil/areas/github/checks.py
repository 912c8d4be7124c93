"""A pull request's check runs and commit statuses, without those that a later run superseded."""

import re
from collections import defaultdict
from typing import Any

from toil.areas.code_hosts.pulls import split_repo
from toil.extension import Call, Inputs, ToilError
from toil_generated.github import pr


def list_checks(call: Call, inputs: Inputs) -> list[Any]:
    """Return the check runs and statuses of the head commit of the pull request `number`."""
    repo_arguments = (call.client, *split_repo(inputs))
    sha = pr.pulls_get(*repo_arguments, inputs["number"])["head"]["sha"]
    checks = [
        {**check, "run": _parse_run_id(check)}
        for check in pr.checks_list_for_ref(*repo_arguments, sha)
    ]
    latest_checks = _select_latest(checks, {})
    if len(latest_checks) < len(checks) and any(check["run"] for check in checks):
        latest_checks = _select_latest(checks, _get_workflows(call, sha))
    return [*latest_checks, *pr.repos_get_combined_status_for_ref(*repo_arguments, sha)]


def _parse_run_id(check: Any) -> int | None:
    match = re.search(r"/actions/runs/(\d+)", check.get("html_url") or "")
    return int(match[1]) if match else None


def _select_latest(checks: list[Any], workflows: dict[int, Any]) -> list[Any]:
    """Return the latest of the `checks` that have the same app, name, workflow and event.

    Jobs of one run may share a name, so all those of the latest run are retained.
    """
    groups = defaultdict(list)
    for check in checks:
        app_id = (check.get("app") or {}).get("id")
        groups[app_id, check["name"], workflows.get(check["run"])].append(check)
    latest_checks = []
    for group in groups.values():
        latest = max(group, key=lambda check: check.get("id", 0))
        same_run_checks = [check for check in group if check["run"] == latest["run"]]
        latest_checks += same_run_checks if latest["run"] else [latest]
    return latest_checks


def _get_workflows(call: Call, sha: str) -> dict[int, Any]:
    """Map the id of each run of `sha` to its workflow and event, which a check run lacks."""
    runs = pr.list_runs(call.client, *split_repo(call.inputs), head_sha=sha)
    try:
        return {run["id"]: (run["workflow_id"], run["event"]) for run in runs}
    except ToilError as error:
        if error.code not in ("AUTH", "NOT_FOUND"):
            raise
    message = (
        "Only the latest check of each name is shown, though an earlier one may be another "
        "workflow's. To tell them apart, the token needs read access to Actions."
    )
    call.warn("INCOMPLETE", message)
    return {}
