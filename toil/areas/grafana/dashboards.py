"""Collects the panels of a dashboard from every format that stores them."""

from functools import cache, partial
from typing import Any, cast

from toil.extension import Call, Inputs, ToilError
from toil_generated.grafana import dashboard

Json = dict[str, Any]


def get_dashboard(call: Call, inputs: Inputs) -> Json:
    """Return the response, with a flat `dashboard.panels` whose library panels are resolved."""
    response = cast(Json, dashboard.get_dashboard_by_uid(call.client, inputs["uid"]))
    model = response.get("dashboard")
    if inputs.get("raw") or not isinstance(model, dict):
        return response
    read_library_panel = cache(partial(_read_library_panel, call))
    panels = []
    for panel in _flatten_panels(model):
        uid = (panel.get("libraryPanel") or {}).get("uid")
        library_model = read_library_panel(uid) if uid else None
        panels.append(library_model | {"id": panel.get("id")} if library_model else panel)
    return response | {"dashboard": model | {"panels": panels}}


def _flatten_panels(container: Json) -> list[Json]:
    """Return the panels of `container`, which is a dashboard or a row.

    A collapsed row contains its panels, as does every row before schema version 16.
    """
    panels: list[Json] = []
    for panel in filter(None, container.get("panels") or []):
        panels += _flatten_panels(panel) if panel.get("type") == "row" else [panel]
    for row in filter(None, container.get("rows") or []):
        panels += _flatten_panels(row)
    return panels


def _read_library_panel(call: Call, uid: str) -> Json | None:
    try:
        response = dashboard.get_library_element_by_uid(call.client, uid)
    except ToilError as error:
        if error.details.get("status") not in (403, 404):
            raise
        call.warn("INCOMPLETE", f"The library panel {uid} is not resolved: {error.message}")
        return None
    return response.get("result", {}).get("model")
