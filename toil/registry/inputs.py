"""The inputs that toil adds to those that a command declares."""

from typing import Any

from toil.registry.empty_values import get_empty_meaning
from toil.registry.model import Command, Input

DEFAULT_LIMIT = 30


def _define_input(name: str, type_name: str, description: str, **schema: Any) -> Input:
    return Input(name, {"type": type_name, **schema, "description": description})


OUTPUT_INPUTS = [
    _define_input("select", "string", "A JMESPath expression to apply to the data."),
    _define_input("outputFormat", "string", "toon is shorter for rows.", enum=["json", "toon"]),
    _define_input(
        "summaryFile", "string", "Write the data to this .json file and return a summary."
    ),
]
PAGING_INPUTS = [
    _define_input(
        "limit", "integer", f"Maximum rows to return; {DEFAULT_LIMIT} by default.", minimum=1
    ),
    _define_input("cursor", "string", "Resume at an earlier result's meta.page.nextCursor."),
    _define_input("all", "boolean", "Read to the end."),
]
RAW_INPUT = _define_input("raw", "boolean", "Return the vendor's own JSON instead of the view.")
ALLOW_WRITE_INPUT = _define_input("allowWrite", "boolean", "Confirm this write.")
TARGET_INPUTS = [
    _define_input("connection", "string", "The connection to use."),
    _define_input("dossier", "string", "The dossier to use."),
    _define_input("env", "string", "The dossier's environment to use."),
]

# A server's instructions explain these once, so its tools list them without descriptions.
SHARED_INPUT_NAMES = frozenset(
    spec.name
    for spec in [*OUTPUT_INPUTS, *PAGING_INPUTS, RAW_INPUT, ALLOW_WRITE_INPUT, *TARGET_INPUTS]
)

# Options of the CLI itself, which no input may be named after.
CLI_OPTIONS = frozenset({"dryRun", "inputFile", "verbose", "config", "workspace", "help"})

SLICE_INPUTS = {
    "lines": _define_input(
        "lines", "string", "Line range: 1-200", pattern=r"^[1-9]\d{0,8}(-\d{0,9})?$"
    ),
    "tail": _define_input("tail", "integer", "Last N lines", minimum=1),
    "grep": _define_input("grep", "string", "Lines matching this regex"),
    "file": _define_input("file", "string", "Only this file's diff"),
    "section": _define_input("section", "string", "Only this heading's section"),
}
DOWNLOAD_INPUT = _define_input("output", "string", "File to create; default downloads/")


def get_file_input_name(name: str) -> str:
    """Return the name of the input that reads the long text input `name` from a file."""
    return f"{name}File"


def list_positional_names(command: Command) -> list[str]:
    """Return the names of the positional inputs of `command`."""
    return [spec.name for spec in command.inputs if spec.positional]


def list_clearable_names(command: Command) -> list[str]:
    """Return the inputs of `command` that `clear` accepts, unless it declares `clear` itself."""
    if command.effect == "read" or any(spec.name == "clear" for spec in command.inputs):
        return []
    bound_names = {
        binding.input
        for route in command.routes
        if route.step
        for binding in route.step.bindings
        if binding.clear
    }
    return [
        spec.name
        for spec in command.inputs
        if spec.name in bound_names or get_empty_meaning(command, spec) == "clear"
    ]


def list_specific_inputs(command: Command) -> list[Input]:
    """Return the inputs that `command` declares, and its file, `clear`, slice and output inputs."""
    inputs = []
    for spec in command.inputs:
        inputs.append(spec)
        if spec.kind == "long":
            inputs.append(Input(get_file_input_name(spec.name), {"type": "string"}))
    if names := list_clearable_names(command):
        inputs.append(Input("clear", {"type": "array", "items": {"type": "string", "enum": names}}))
    if command.slices:
        inputs += [SLICE_INPUTS[name] for name in command.slices.modes]
    if command.returns == "file":
        inputs.append(DOWNLOAD_INPUT)
    return inputs


def list_shared_inputs(command: Command) -> list[Input]:
    """Return the paging, output, target and `allowWrite` inputs that apply to `command`."""
    inputs = []
    if command.returns == "rows":
        inputs += PAGING_INPUTS
    if any(route.view for route in command.routes):
        inputs.append(RAW_INPUT)
    inputs += OUTPUT_INPUTS
    if command.needs_connection:
        inputs += TARGET_INPUTS
        if command.effect != "read":
            inputs.append(ALLOW_WRITE_INPUT)
    return inputs


def get_inputs_by_name(command: Command) -> dict[str, Input]:
    """Return all inputs of `command` by name."""
    return {
        spec.name: spec for spec in [*list_specific_inputs(command), *list_shared_inputs(command)]
    }
