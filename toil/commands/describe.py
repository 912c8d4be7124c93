"""`describe`."""

from typing import Any

from toil._internal.naming import to_tool_name
from toil.core.call import Call
from toil.core.inputs import Inputs
from toil.registry.examples import add_allow_write, format_command_line
from toil.registry.inputs import list_specific_inputs
from toil.registry.model import Command
from toil.registry.tools import build_input_schema, is_tool


def describe_command(call: Call, inputs: Inputs) -> dict[str, Any]:
    """Return the summary, input schema and examples of the command or tool `tool`."""
    _, command = call.settings.areas.resolve_command(inputs["tool"])
    schema = build_input_schema(command)
    schema["properties"] |= {spec.name: spec.schema for spec in list_specific_inputs(command)}
    examples = [
        {"cli": format_command_line(command, example), "input": add_allow_write(command, example)}
        for example in command.examples
    ]
    help_field = {"help": command.help} if command.help else {}
    return summarize_command(command) | help_field | {"inputSchema": schema, "examples": examples}


def summarize_command(command: Command) -> dict[str, Any]:
    """Return the row that `commands` lists for `command`."""
    return {
        "command": command.name,
        "tool": to_tool_name(command.name) if is_tool(command) else None,
        "effect": command.effect,
        "summary": command.summary,
        "operations": command.operations,
    }
