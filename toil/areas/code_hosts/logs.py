"""Joins a run's logs into one text, for hosts that store a log for each job."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from toil.extension import (
    Call,
    Client,
    TextStream,
    ToilError,
    create_streaming_client,
    format_suggestion,
    iter_blocks,
)

# Timestamps, colour codes and section markers, which would be most of a log's tokens.
_NOISE = re.compile(
    r"^\ufeff?\d{4}-\d\d-\d\dT[\d:.]+Z (?:[0-9a-f]{2}[OE][ +])?"
    r"|\x1b\[[0-9;]*[A-Za-z]"
    r"|section_(?:start|end):\d+:[^\r\n]*\r"
    r"|\r$",
    re.MULTILINE,
)


def add_job_states(call: Call, jobs: Iterable[Any]) -> list[Any]:
    """Return `jobs`, each with a `state` from the area's translation table `run-state`."""
    get_state = call.evaluator.compile_expression("translate(conclusion || status, 'run-state')")
    return [{**job, "state": get_state(job)} for job in jobs]


LogReader = Callable[[Client, Any], str]


def stream_job_logs(call: Call, jobs: list[Any], read_log: LogReader) -> TextStream:
    """Return the logs of the job that the input `job` names, else of the failed `jobs`, else all.

    `read_log` passes the client to a typed function, and returns its result unchanged. A job's
    optional `messages` are lines to show after its log.
    """
    job_name = call.inputs.get("job")
    if job_name is None:
        selected_jobs = [job for job in jobs if job["state"] == "failure"] or jobs
    else:
        selected_jobs = [job for job in jobs if job_name in (job["name"], str(job["id"]))]
    if job_name is not None and not selected_jobs:
        fix = format_suggestion(job_name, (job["name"] for job in jobs))
        raise ToilError("NOT_FOUND", f"The run has no job {job_name}.", fix)
    if not selected_jobs:
        return TextStream(["(The run has no jobs.)\n"])
    client = create_streaming_client(call.client)
    return TextStream(block for job in selected_jobs for block in _read_job(client, job, read_log))


def _read_job(client: Client, job: Any, read_log: LogReader) -> Iterator[str]:
    yield f"==> {job['name']} ({job['state']}) <==\n"
    blocks = (_NOISE.sub("", block) for block in iter_blocks(_read_log(client, job, read_log)))
    previous_block = next(blocks, "")
    for block in blocks:
        yield previous_block
        previous_block = block
    yield previous_block.rstrip("\n") + "\n"
    yield "".join(f"{message}\n" for message in job.get("messages") or ())


def _read_log(client: Client, job: Any, read_log: LogReader) -> str:
    if job["state"] in ("queued", "skipped"):
        return "(It has not run.)"
    try:
        return read_log(client, job)
    except ToilError as error:
        if error.details.get("status") not in (404, 410):
            raise
        return "(The host has no log for this job: it is not ready, or has expired.)"
