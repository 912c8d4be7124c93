"""The inputs and options of a command on the command line."""

from toil._internal.json_codec import to_text
from toil._internal.naming import to_flag_name
from toil.registry.inputs import (
    ALLOW_WRITE_INPUT,
    OUTPUT_INPUTS,
    PAGING_INPUTS,
    RAW_INPUT,
    TARGET_INPUTS,
    get_inputs_by_name,
)
from toil.registry.model import Command, Input


def build_option(name: str, json_type: str, description: str) -> Input:
    """Return the spec of an optional flag `name` with a value of `json_type`."""
    return Input(name, {"type": json_type, "description": description})


DRY_RUN = build_option("dryRun", "boolean", "Show the requests, and send no write.")
CONFIG = build_option("config", "string", "The config file, instead of ~/.toil/config.json.")
WORKSPACE = build_option("workspace", "string", "The only directory for reading and writing files.")
_GENERAL_OPTIONS = [
    build_option("inputFile", "string", "Read the inputs from this JSON file; flags win."),
    build_option("verbose", "boolean", "List the requests made, in meta.requests."),
    CONFIG,
    WORKSPACE,
]
SHARED_OPTIONS = [
    *OUTPUT_INPUTS,
    *PAGING_INPUTS,
    RAW_INPUT,
    ALLOW_WRITE_INPUT,
    *TARGET_INPUTS,
    DRY_RUN,
    *_GENERAL_OPTIONS,
]


def get_cli_inputs(command: Command) -> dict[str, Input]:
    """Return the inputs of `command`, then the options that only the CLI has, by name."""
    inputs = get_inputs_by_name(command)
    format_spec = inputs["outputFormat"]
    schema = format_spec.schema | {"enum": [*format_spec.schema["enum"], "table"]}
    inputs["outputFormat"] = format_spec._replace(schema=schema)
    options = [DRY_RUN, *_GENERAL_OPTIONS] if "allowWrite" in inputs else _GENERAL_OPTIONS
    return inputs | {spec.name: spec for spec in options}


def is_boolean_flag(spec: Input) -> bool:
    """Return whether `spec` is a flag that needs no value."""
    return spec.schema.get("type") == "boolean" and not spec.positional


def format_negated_flag(spec: Input) -> str:
    """Return the `--no-` form of the boolean flag `spec`."""
    return f"--no-{to_flag_name(spec.name)[2:]}"


def get_choices(spec: Input) -> list[str]:
    """Return the values that `spec` or its items accept, if its schema enumerates them."""
    return [to_text(value) for value in spec.schema.get("items", spec.schema).get("enum", ())]
