"""A pull request's commit statuses, each with the Actions run that reported it."""

from functools import cache
from typing import Any

from toil.areas.code_hosts.pulls import split_repo
from toil.extension import Call, Inputs
from toil_generated.gitea import pr


def list_checks(call: Call, inputs: Inputs) -> list[Any]:
    """Return the statuses of the head commit of the pull request `number`."""
    repo_arguments = (call.client, *split_repo(inputs))
    sha = pr.repo_get_pull_request(*repo_arguments, inputs["number"])["head"]["sha"]

    @cache
    def list_runs() -> list[Any]:
        return list(pr.get_workflow_runs(*repo_arguments, head_sha=sha))

    @cache
    def list_running_job_names(run_id: int) -> list[str]:
        jobs = pr.list_workflow_run_jobs(*repo_arguments, run_id)
        return [job["name"] for job in jobs if job["status"] == "in_progress"]

    def build_check(status: Any) -> Any:
        # A job's status links to its run's page, whose number is not the run's id.
        run_path, _, _ = (status["target_url"] or "").rpartition("/jobs/")
        runs = list_runs() if "/actions/runs/" in run_path else []
        run = next((run for run in runs if run["html_url"].endswith(run_path)), None)
        if run is None:
            return status
        # A commit status has no state for a cancelled job or a running one.
        state = status.get("status")
        if status.get("description") == "Has been cancelled":
            state = "cancelled"
        elif (state, run.get("status")) == ("pending", "in_progress"):
            job_names = list_running_job_names(run["id"])
            if any(f"/ {name} (" in status["context"] for name in job_names):
                state = "running"
        return {**status, "status": state, "run": run["id"]}

    return list(map(build_check, pr.repo_get_combined_status_by_ref(*repo_arguments, sha)))
