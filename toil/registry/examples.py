"""Format a command's inputs as a command line."""

import shlex
from collections.abc import Mapping
from typing import Any

from toil._internal.json_codec import dump_json, to_text
from toil._internal.naming import to_flag_name
from toil.registry.inputs import get_inputs_by_name
from toil.registry.model import Command, Input


def add_allow_write(command: Command, example: Mapping[str, Any]) -> dict[str, Any]:
    """Return the inputs in `example`, with `allowWrite` if `command` requires it."""
    is_write = command.needs_connection and command.effect != "read"
    return {**example, "allowWrite": True} if is_write else dict(example)


def build_cli_arguments(command: Command, inputs: Mapping[str, Any]) -> list[str]:
    """Return the arguments after `toil` that run `command` with `inputs`."""
    specs = get_inputs_by_name(command)
    positionals = [
        text
        for name, spec in specs.items()
        if spec.positional and name in inputs
        for text in _format_values(spec, inputs[name])
    ]
    flags = [
        argument
        for name, value in inputs.items()
        if not specs[name].positional
        for argument in _build_flag_arguments(specs[name], value)
    ]
    if any(text.startswith("-") for text in positionals):
        return [*command.name.split(), *flags, "--", *positionals]
    return [*command.name.split(), *positionals, *flags]


def format_command_line(command: Command, example: Mapping[str, Any]) -> str:
    """Return the shell command that runs `command` with the inputs in `example`."""
    if command.wraps_command:
        wrapper_inputs = {name: value for name, value in example.items() if name != "tool"}
        return shlex.join(
            ["toil", *build_cli_arguments(command, wrapper_inputs), "--", example["tool"]]
        )
    return shlex.join(["toil", *build_cli_arguments(command, add_allow_write(command, example))])


def _build_flag_arguments(spec: Input, value: Any) -> list[str]:
    flag = to_flag_name(spec.name)
    if spec.schema.get("type") == "boolean":
        return [flag if value else f"--no-{flag[2:]}"]
    return [
        argument
        for text in _format_values(spec, value)
        for argument in ([f"{flag}={text}"] if text.startswith("-") else [flag, text])
    ]


def _format_values(spec: Input, value: Any) -> list[str]:
    """Return one string for each repetition of the flag, or else `value` as one JSON string."""
    if spec.kind == "pairs" and isinstance(value, dict):
        is_repeatable = bool(value) and all(isinstance(item, str) for item in value.values())
        return (
            [f"{key}={item}" for key, item in value.items()]
            if is_repeatable
            else [dump_json(value)]
        )
    if spec.schema.get("type") == "array" and isinstance(value, list):
        is_typed = "type" in spec.schema.get("items", {})
        is_repeatable = bool(value) and all(
            not item.startswith("[")
            if isinstance(item, str)
            else is_typed and not isinstance(item, list)
            for item in value
        )
        return [to_text(item) for item in value] if is_repeatable else [dump_json(value)]
    return [to_text(value)]
