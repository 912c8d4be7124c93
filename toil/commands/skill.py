"""The `skill` commands. The skill has an index, a core page, and a generated page per area."""

import pkgutil
from pathlib import Path
from typing import Any

from toil._internal import files
from toil._internal.json_codec import to_text
from toil._internal.naming import to_flag_name
from toil.core.call import Call
from toil.core.inputs import Inputs
from toil.errors import InvalidInputError, ToilError
from toil.registry.area import Area
from toil.registry.examples import format_command_line
from toil.registry.inputs import list_specific_inputs
from toil.registry.model import Command, Input

_GENERATED_MARKER = "<!-- Written by `toil skill install`, which replaces it. -->"
_CLIENT_DIRECTORIES = {
    "claude-code": {"user": ".claude", "project": ".claude"},
    "codex": {"user": ".agents", "project": ".agents"},
    "vscode": {"user": ".copilot", "project": ".github"},
    "cursor": {"user": ".cursor", "project": ".cursor"},
}


def show_skill(call: Call, inputs: Inputs) -> str:
    """Return the page of `area`, the core page if that is `core`, or else the index."""
    if "area" not in inputs:
        return _render_index_page(_list_service_areas(call))
    if inputs["area"] == "core":
        return _read_core_page()
    return render_area_page(call.settings.areas.get_area(inputs["area"]))


def install_skill(call: Call, inputs: Inputs) -> dict[str, Any]:
    """Write the skill to the directory that `client` reads, in `scope`."""
    scope = inputs.get("scope", "user")
    root = Path.home() if scope == "user" else call.workspace.root
    directory = (
        root / _CLIENT_DIRECTORIES[inputs.get("client", "claude-code")][scope] / "skills" / "toil"
    )
    if scope == "project" and not directory.resolve().is_relative_to(root):
        raise InvalidInputError(
            f"{directory} resolves outside the workspace.", "Remove the symbolic link."
        )
    areas = _list_service_areas(call)
    pages = {
        "SKILL": _render_index_page(areas),
        "core": _read_core_page(),
        **{area.name: render_area_page(area) for area in areas},
    }
    pages_by_path = {directory / f"{name}.md": page for name, page in pages.items()}
    for path in pages_by_path:
        if path.exists() and _GENERATED_MARKER not in files.read_text(path):
            raise ToilError("CONFLICT", f"{path} was not written by toil.", "Move it first.")
    for path, page in pages_by_path.items():
        files.write_bytes(path, f"{page}\n{_GENERATED_MARKER}\n".encode(), replace=True)
    return {"folder": str(directory), "files": [path.name for path in pages_by_path]}


def _list_service_areas(call: Call) -> list[Area]:
    return [area for area in call.settings.areas if area.info.services]


def _render_index_page(areas: list[Area]) -> str:
    names = ", ".join(area.name for area in areas)
    return (
        "---\nname: toil\n"
        f"description: Read and change work services with the toil command: {names[:900]}.\n"
        "---\n\n# toil\n\n"
        "Run `toil <area> <resource> <action> [ids] [--flags]`. Read [core.md](core.md) once, then "
        "only the page of the area you need (`toil skill show <area>` prints it too).\n\n"
    ) + "".join(f"- [{area.name}]({area.name}.md): {area.info.summary}\n" for area in areas)


def _read_core_page() -> str:
    return (pkgutil.get_data(__package__, "skill_core.md") or b"").decode()


def render_area_page(area: Area) -> str:
    """Return the Markdown page for `area`, with the usage and examples of each command."""
    parts = [f"# {area.name}", area.info.summary, area.info.guide.strip()]
    parts += map(_render_command, area.list_commands())
    return "\n\n".join(filter(None, parts)) + "\n"


def _render_command(command: Command) -> str:
    usage = " ".join([command.name, *map(_format_input_usage, list_specific_inputs(command))])
    effect = "" if command.effect == "read" else f" ({command.effect})"
    lines = [f"`{usage}`{effect}", f"{command.summary} {command.help}".strip()]
    lines += [f"- `{format_command_line(command, example)}`" for example in command.examples[:2]]
    return "\n".join(lines)


def _format_input_usage(spec: Input) -> str:
    choices = "|".join(map(to_text, spec.schema.get("enum", ())[:8]))
    text = f"<{spec.name}>" if spec.positional else f"{to_flag_name(spec.name)} {choices}".strip()
    return text if spec.required else f"[{text}]"
