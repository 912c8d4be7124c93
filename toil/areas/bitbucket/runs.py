"""The logs of a Bitbucket Cloud pipeline."""

from toil.areas.code_hosts.logs import stream_job_logs
from toil.areas.code_hosts.pulls import split_repo
from toil.extension import Call, Inputs, TextStream
from toil_generated.bitbucket.cloud import run


def get_run_logs(call: Call, inputs: Inputs) -> TextStream:
    """Return the logs of the input `jobs`, which are the steps of the input `pipeline`."""
    pipeline = (*split_repo(inputs), inputs["pipeline"])
    return stream_job_logs(
        call, inputs["jobs"], lambda client, job: run.step_log(client, *pipeline, job["id"])
    )
