"""Workflow runs with their jobs, and the jobs' logs."""

from typing import Any

from toil.areas.code_hosts.logs import add_job_states, stream_job_logs
from toil.areas.code_hosts.pulls import split_repo
from toil.areas.code_hosts.runs import list_runs_by_state
from toil.extension import Call, Inputs, Rows, TextStream
from toil_generated.github import run


def list_runs(call: Call, inputs: Inputs) -> Rows[Any]:
    """Return the workflow runs that match the inputs `branch` and `state`."""
    return list_runs_by_state(
        call,
        lambda status: run.list_filtered_runs(
            call.client, *split_repo(inputs), branch=inputs.get("branch"), status=status
        ),
    )


def get_run(call: Call, inputs: Inputs) -> Any:
    """Return the workflow run `id`, with its jobs."""
    path_arguments = (call.client, *split_repo(inputs), inputs["id"])
    return {
        **run.actions_get_workflow_run(*path_arguments),
        "jobs": list(run.list_jobs(*path_arguments)),
    }


def get_run_logs(call: Call, inputs: Inputs) -> TextStream:
    """Return the job logs of the workflow run `id`."""
    repo = split_repo(inputs)
    jobs = add_job_states(call, run.list_jobs(call.client, *repo, inputs["id"]))
    return stream_job_logs(call, jobs, lambda client, job: run.job_log(client, *repo, job["id"]))
