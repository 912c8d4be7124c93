"""Starts a workflow. Gitea silently drops an input that the workflow does not declare."""

import re
from typing import Any

import yaml

from toil.areas.code_hosts.pulls import split_repo
from toil.areas.missing_resources import suppress_not_found
from toil.extension import Call, Inputs, InvalidInputError, format_suggestion
from toil_generated.gitea import run

_WORKFLOW_DIRECTORIES = (".gitea/workflows", ".github/workflows")


def start_run(call: Call, inputs: Inputs) -> Any:
    """Dispatch the input `workflow`, after checking that it declares every name in `inputs`."""
    body: Any = {name: inputs[name] for name in ("ref", "inputs") if name in inputs}
    if "inputs" in inputs and (declared_names := _read_input_names(call, inputs)) is not None:
        for name in inputs["inputs"]:
            if name not in declared_names:
                message = f"The workflow {inputs['workflow']} has no input {name}."
                raise InvalidInputError(message, format_suggestion(name, declared_names))
    path_arguments = (call.client, *split_repo(inputs), inputs["workflow"])
    return run.actions_dispatch_workflow(*path_arguments, body=body) or {}


def _read_input_names(call: Call, inputs: Inputs) -> list[str] | None:
    """Return None if the workflow is missing or invalid, which the dispatch then reports."""
    ref = re.sub(r"^refs/(heads|tags)/", "", inputs["ref"])
    for directory in _WORKFLOW_DIRECTORIES:
        path = f"{directory}/{inputs['workflow']}"
        with suppress_not_found():
            text = run.repo_get_raw_file(call.client, *split_repo(inputs), path, ref=ref)
            return _parse_input_names(text)
    return None


def _parse_input_names(text: str) -> list[str] | None:
    try:
        # BaseLoader leaves the key `on` a string, and builds no objects.
        value = yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return None
    if not isinstance(value, dict) or "on" not in value:
        return None
    for key in ("on", "workflow_dispatch", "inputs"):
        value = value.get(key) if isinstance(value, dict) else None
    return list(value) if isinstance(value, dict) else []
