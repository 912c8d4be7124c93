"""A run with its jobs, and their logs."""

from typing import Any

from toil.areas.code_hosts.logs import add_job_states, stream_job_logs
from toil.areas.code_hosts.pulls import split_repo
from toil.extension import Call, Inputs, TextStream
from toil_generated.gitea import run


def get_run(call: Call, inputs: Inputs) -> Any:
    """Return the workflow run `id`, with its jobs."""
    path_arguments = (call.client, *split_repo(inputs), inputs["id"])
    return {
        **run.get_workflow_run(*path_arguments),
        "jobs": list(run.list_workflow_run_jobs(*path_arguments)),
    }


def get_run_logs(call: Call, inputs: Inputs) -> TextStream:
    """Return the job logs of the workflow run `id`."""
    repo = split_repo(inputs)
    jobs = add_job_states(call, get_run(call, inputs)["jobs"])
    return stream_job_logs(
        call, jobs, lambda client, job: run.download_actions_run_job_logs(client, *repo, job["id"])
    )
