"""Starts a run, after rejecting the inputs that Jenkins would drop or misread."""

import re
from typing import Any

from toil.extension import (
    Call,
    Inputs,
    InvalidInputError,
    ToilError,
    format_input_name,
    format_suggestion,
    to_text,
)
from toil_generated.jenkins import run

_JOB_TREE = "property[parameterDefinitions[name,type,choices]],jobs[name]{0,1}"
_FILE_PARAMETER_TYPES = ("FileParameterDefinition", "StashedFileParameterDefinition")


def start_run(call: Call, inputs: Inputs) -> Any:
    """Queue a run of the input `job` with the parameters in `inputs`, and return its queue id."""
    client, job_name, values = call.client, inputs["job"], inputs.get("inputs", {})
    job_path = job_name.replace("/", "/job/")
    job: Any = run.get_job_json(client, job_path, tree=_JOB_TREE)
    if "jobs" in job:  # Jenkins would scan a multibranch pipeline, and queue no run
        message = f"{job_name} is a folder or a multibranch pipeline, not a job."
        raise InvalidInputError(
            message,
            f"Pass one of its jobs, which job list shows with {format_input_name('folder')}.",
        )
    definitions = call.evaluator.evaluate_expression("property[].parameterDefinitions | [0]", job)
    for name, value in values.items():
        _validate_parameter(job_name, name, to_text(value), definitions or [])

    if definitions is None:
        run.post_job_build(client, job_path)
    else:
        run.build_with_parameters(client, job_path, body=values)
    match = re.search(r"/queue/item/(\d+)", client.get_header("location") or "")
    if not match and client.inspector.status == 302 and client.request:
        message = f"Jenkins queued no run of {job_name}: a plugin vetoed it."
        error = ToilError("CONFLICT", message, "See the job's page for the reason.")
        raise client.inspector.reject_response(client.request, error, is_certain=True)
    return {"queueId": int(match[1]) if match else None}


def _validate_parameter(job_name: str, name: str, value: str, definitions: list[Any]) -> None:
    definitions_by_name = {definition["name"]: definition for definition in definitions}
    if (definition := definitions_by_name.get(name)) is None:
        raise InvalidInputError(
            f"{job_name} has no parameter {name}.", format_suggestion(name, definitions_by_name)
        )
    parameter_type = definition.get("type")
    if parameter_type in _FILE_PARAMETER_TYPES:
        raise InvalidInputError(f"{name} is a file parameter, which toil cannot send.", "Omit it.")
    if parameter_type == "BooleanParameterDefinition" and value.lower() not in ("true", "false"):
        raise InvalidInputError(f"{name} must be a boolean, not {value!r}.", "Pass true or false.")
    if parameter_type == "ChoiceParameterDefinition" and value not in definition["choices"]:
        raise InvalidInputError(
            f"{name} has no choice {value!r}.", format_suggestion(value, definition["choices"])
        )
