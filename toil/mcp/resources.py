"""The server's resources. None sends a request to a service or contains a secret."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from toil._internal import json_codec
from toil.commands import dossiers, skill
from toil.core.context import CallContext
from toil.core.runner import create_call
from toil.mcp.selection import ToolSelection

_JSON_MEDIA_TYPE = "application/json"


class ServerResource(NamedTuple):
    """A resource whose text `read` produces on demand."""

    name: str
    media_type: str
    read: Callable[[], str]


def build_resources(selection: ToolSelection, workspace: Path | None) -> dict[str, ServerResource]:
    """Return the resources of `selection` by URI, including the dossiers of `workspace`."""
    resources = {
        "toil://connections": ServerResource(
            "connections", _JSON_MEDIA_TYPE, partial(_render_connections, selection)
        )
    }
    area, command = selection.settings.areas.resolve_command("dossiers list")
    if selection.get_access_error(area, command) is None:
        call = create_call(area, command, CallContext("mcp", selection.settings, workspace))

        def render_dossier(name: str) -> str:
            return json_codec.dump_json(dossiers.show_dossier(call, {"name": name}))

        resources["toil://dossiers"] = ServerResource(
            "dossiers",
            _JSON_MEDIA_TYPE,
            lambda: json_codec.dump_json(dossiers.list_dossiers(call, {})),
        )
        for name in (dossier.name for dossier in call.dossiers.list_dossiers()):
            resource = ServerResource(
                f"dossier {name}", _JSON_MEDIA_TYPE, partial(render_dossier, name)
            )
            resources[f"toil://dossiers/{quote(name)}"] = resource
    for area in selection.connected_areas:
        render_page = partial(skill.render_area_page, area)
        resources[f"toil://skill/{area.name}"] = ServerResource(
            f"{area.name} skill", "text/markdown", render_page
        )
    return resources


def _render_connections(selection: ToolSelection) -> str:
    is_unfiltered = selection.areas is None or "connections" in selection.areas
    return json_codec.dump_json(
        [
            {
                "name": connection.name,
                "area": connection.area.name,
                "isDefault": connection.is_default,
                "writes": connection.writes,
            }
            for connection in selection.settings.list_connections()
            if is_unfiltered or connection.area in selection.served_areas
        ]
    )
