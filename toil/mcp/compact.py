"""`--compact`, which serves every selected command through four tools at a fixed token cost."""

from collections.abc import Mapping
from typing import Any

from toil._internal.naming import to_tool_name
from toil.core.inputs import validate_inputs
from toil.errors import InvalidInputError
from toil.registry.builtin import NAMES_SERVED_WITH_READS
from toil.registry.inputs import ALLOW_WRITE_INPUT, OUTPUT_INPUTS, get_inputs_by_name
from toil.registry.loader import AreaRegistry
from toil.registry.model import Command, Input
from toil.registry.tools import build_tool_definition

ALWAYS_SERVED_TOOLS = ("find", "describe")

# These are listed as tools, and are not called through a wrapper tool.
_DIRECT_TOOLS = ("find", *NAMES_SERVED_WITH_READS)
_MAX_LISTED_AREAS = 30
_WRAPPER_INPUTS = [
    Input("tool", {"type": "string"}, required=True),
    Input("input", {"type": "object"}),
]
WRAPPER_TOOLS = {
    "call_read": Command(
        "call read",
        "Run a read tool from find.",
        "read",
        [],
        _WRAPPER_INPUTS,
        needs_connection=False,
    ),
    "call_write": Command(
        "call write",
        "Run a write tool from find.",
        "write",
        [],
        [*_WRAPPER_INPUTS, Input(ALLOW_WRITE_INPUT.name, {"type": "boolean"})],
        destructive=True,
        needs_connection=False,
    ),
}


def build_introduction(area_names: list[str]) -> str:
    """Return the start of the server's instructions, which lists `area_names`."""
    ellipsis = ", …" if len(area_names) > _MAX_LISTED_AREAS else ""
    listed_names = ", ".join(area_names[:_MAX_LISTED_AREAS])
    return f"Areas: {listed_names}{ellipsis}. Use find, then call_read or call_write."


def build_tool_definitions(areas: AreaRegistry, *, can_write: bool) -> list[dict[str, Any]]:
    """Return the tools' definitions from `areas`. `call_write` is included only if `can_write`."""
    wrappers = WRAPPER_TOOLS.values() if can_write else [WRAPPER_TOOLS["call_read"]]
    find, *others = (areas.resolve_command(name)[1] for name in _DIRECT_TOOLS)
    definitions = [build_tool_definition(command) for command in (find, *wrappers, *others)]
    # The output inputs are still accepted. The instructions explain them once, to save tokens.
    for definition in definitions:
        for spec in OUTPUT_INPUTS:
            del definition["inputSchema"]["properties"][spec.name]
    return definitions


def unwrap_call(
    name: str, arguments: Mapping[str, Any], areas: AreaRegistry
) -> tuple[str, dict[str, Any]]:
    """Return the name and inputs of the command in `areas` that tool `name` and `arguments` run."""
    if name in _DIRECT_TOOLS:
        return name, dict(arguments)
    if name not in WRAPPER_TOOLS:
        raise InvalidInputError(
            f"This server has no tool {name}.", "Run it through call_read or call_write."
        )
    for field in arguments.keys() - get_inputs_by_name(WRAPPER_TOOLS[name]).keys():
        raise InvalidInputError(
            f"{name} has no input {field}.", "Put the called tool's inputs inside input."
        )
    wrapper_inputs = validate_inputs(WRAPPER_TOOLS[name], arguments)
    _, command = areas.resolve_command(wrapper_inputs.pop("tool"))
    inputs = wrapper_inputs.pop("input", {})
    expected_name = "call_read" if command.effect == "read" else "call_write"
    if name != expected_name and command.effect != "delete":
        raise InvalidInputError(
            f"{to_tool_name(command.name)} is a {command.effect}.", f"Use {expected_name}."
        )
    if "allowWrite" in inputs:
        raise InvalidInputError(
            "allowWrite does not belong inside input.", "Put it beside tool and input."
        )
    return command.name, inputs | wrapper_inputs
