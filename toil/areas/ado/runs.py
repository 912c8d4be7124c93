"""The logs of a pipeline run."""

from typing import Any

from toil.areas.code_hosts.logs import stream_job_logs
from toil.extension import Call, Client, Inputs, TextStream
from toil_generated.ado import run


def get_run_logs(call: Call, inputs: Inputs) -> str | TextStream:
    """Return the logs of the input `jobs`, or the validation errors of an invalid pipeline."""

    def read_log(client: Client, job: Any) -> str:
        build = (inputs["repo"].split("/")[0], inputs["id"])
        return run.get_log(client, *build, job["log"]) if job["log"] else "(It has no log yet.)"

    # A pipeline that does not parse has validation errors and no jobs.
    if inputs["faults"] and not inputs["jobs"]:
        return "\n".join(inputs["faults"]) + "\n"
    jobs = [job | {"messages": job["errors"]} for job in inputs["jobs"]]
    return stream_job_logs(call, jobs, read_log)
