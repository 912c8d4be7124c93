"""`commands`."""

from typing import Any

from toil.commands.describe import summarize_command
from toil.core.call import Call
from toil.core.inputs import Inputs


def list_commands(call: Call, inputs: Inputs) -> list[dict[str, Any]]:
    """Return a row for each command of `area`, or of all areas."""
    registry = call.settings.areas
    areas = [registry.get_area(inputs["area"])] if "area" in inputs else list(registry)
    return [summarize_command(command) for area in areas for command in area.list_commands()]
