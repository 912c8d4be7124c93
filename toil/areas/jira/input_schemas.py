"""The handler for `issue schema`, which reads the input definitions from the registry."""

from typing import Any

from toil.extension import Call, Command, Inputs


def get_input_schemas(call: Call, inputs: Inputs) -> dict[str, Any]:
    """Return the input JSON Schema and an example for `issue create` and `issue update`."""
    commands = {action: get_issue_command(call, action) for action in ("create", "update")}
    return {
        action: {"schema": _build_input_schema(command), "example": max(command.examples, key=len)}
        for action, command in commands.items()
    }


def get_issue_command(call: Call, action: str) -> Command:
    """Return the registry entry of the command `jira issue <action>` for `action`."""
    return next(
        command for command in call.area.list_commands() if command.name == f"jira issue {action}"
    )


def _build_input_schema(command: Command) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": {spec.name: spec.schema for spec in command.inputs},
        "required": [spec.name for spec in command.inputs if spec.required],
        "additionalProperties": False,
    }
