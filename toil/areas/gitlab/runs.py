"""Pipelines with their jobs, and the jobs' logs."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from toil.areas.code_hosts.logs import add_job_states, stream_job_logs
from toil.areas.code_hosts.runs import list_runs_by_state
from toil.extension import Call, Inputs, Rows, TextStream, ToilError
from toil_generated.gitlab import run


def list_runs(call: Call, inputs: Inputs) -> Rows[Any]:
    """Return the pipelines that match the inputs `branch` and `state`."""
    return list_runs_by_state(
        call,
        lambda status: run.get_api_v4_projects_id_pipelines(
            call.client, inputs["repo"], ref=inputs.get("branch"), status=status
        ),
    )


def get_run(call: Call, inputs: Inputs) -> Any:
    """Return the pipeline `id`, with its jobs and those of its child pipelines."""
    pipeline = run.get_pipeline(call.client, inputs["repo"], inputs["id"])
    return {**pipeline, "jobs": list(_iterate_jobs(call, inputs["id"]))}


def get_run_logs(call: Call, inputs: Inputs) -> TextStream:
    """Return the job logs of the pipeline `id`, or its YAML errors if it has no jobs."""
    jobs = add_job_states(call, _iterate_jobs(call, inputs["id"]))
    if not jobs and (yaml_errors := _get_yaml_errors(call, inputs["id"])):
        return TextStream([f"(The run has no jobs.)\n{yaml_errors}\n"])

    def read_log(client: Any, job: Any) -> str:
        if "downstream_pipeline" in job:
            return _describe_trigger_job(call, job)
        return run.job_log(client, inputs["repo"], job["id"])

    return stream_job_logs(call, jobs, read_log)


def _iterate_jobs(call: Call, pipeline_id: int, *, allows_failure: bool = False) -> Iterator[Any]:
    """Yield the jobs of the pipeline `pipeline_id` and of its child pipelines.

    A trigger job has no log, so its child pipeline's jobs replace it if they show its result.
    """
    path_arguments = (call.client, call.inputs["repo"], pipeline_id)
    for job in reversed(list(run.list_jobs(*path_arguments))):
        yield _add_conclusion(job, allows_failure=allows_failure)
    for bridge in run.list_bridges(*path_arguments):
        child, child_jobs = _get_child_pipeline(bridge), []
        if child:
            is_optional = allows_failure or bool(bridge.get("allow_failure"))
            child_jobs = list(_iterate_jobs(call, child["id"], allows_failure=is_optional))
        has_failed = "failed" in (bridge.get("status"), child and child.get("status"))
        if not child_jobs or (has_failed and not any(map(_is_blocking_failure, child_jobs))):
            status = "failed" if has_failed else bridge.get("status")
            trigger_job = {"downstream_pipeline": None, **bridge, "status": status}
            yield _add_conclusion(trigger_job, allows_failure=allows_failure)
        yield from child_jobs


def _is_blocking_failure(job: Any) -> bool:
    return job.get("status") == "failed" and not job.get("allow_failure")


def _add_conclusion(job: Any, *, allows_failure: bool) -> Any:
    """Set the `conclusion` of a failed `job` to `warning` if it is allowed to fail.

    `allows_failure` is inherited from a parent trigger job. `conclusion` overrides `status`.
    """
    is_warning = job.get("status") == "failed" and (allows_failure or job.get("allow_failure"))
    return {**job, "conclusion": "warning"} if is_warning else job


def _get_child_pipeline(bridge: Any) -> Any:
    """Return the pipeline that `bridge` started, if it is in the same project."""
    pipeline = bridge.get("downstream_pipeline")
    is_child = pipeline and pipeline["project_id"] == bridge["pipeline"]["project_id"]
    return pipeline if is_child else None


def _describe_trigger_job(call: Call, bridge: Any) -> str:
    pipeline, child = bridge["downstream_pipeline"], _get_child_pipeline(bridge)
    lines = [
        "(A trigger job has no log.)",
        bridge.get("failure_reason"),
        pipeline and f"It started the pipeline {pipeline.get('web_url') or pipeline['id']}",
    ]
    if child:
        # The explanation is optional, and the other jobs' logs do not depend on it.
        with suppress(ToilError):
            lines.append(_get_yaml_errors(call, child["id"]))
    return "\n".join(filter(None, lines))


def _get_yaml_errors(call: Call, pipeline_id: int) -> str | None:
    return run.get_pipeline(call.client, call.inputs["repo"], pipeline_id).get("yaml_errors")
