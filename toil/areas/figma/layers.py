"""Summarizes Figma's layers and variables, which nest too deeply for an overlay expression."""

from typing import Any

Json = dict[str, Any]

# Maps each result field to Figma's property. A field is omitted if it is empty or zero.
_LAYER_FIELDS = {
    "text": "characters",
    "component": "componentId",
    "layout": "layoutMode",
    "gap": "itemSpacing",
    "justify": "primaryAxisAlignItems",
    "align": "counterAxisAlignItems",
    "sizingX": "layoutSizingHorizontal",
    "sizingY": "layoutSizingVertical",
}
_FONT_FIELDS = {
    "family": "fontFamily",
    "size": "fontSize",
    "weight": "fontWeight",
    "italic": "italic",
    "lineHeight": "lineHeightPx",
    "spacing": "letterSpacing",
    "align": "textAlignHorizontal",
}


def summarize_layers(nodes: dict[str, Json | None]) -> list[Json]:
    """Return a layer tree for each of `nodes`, in which an unknown id has the value None."""
    return [
        _summarize_layer(node["document"], None) if node else {"id": node_id, "missing": True}
        for node_id, node in nodes.items()
    ]


def _summarize_layer(node: Json, parent_box: Json | None) -> Json:
    layer = {name: node.get(name) for name in ("id", "name", "type")}
    if node.get("visible") is False:
        layer["hidden"] = True
        if parent_box is not None:
            return layer
    box = node.get("absoluteBoundingBox") or {}
    padding = [node.get(f"padding{side}", 0) for side in ("Top", "Right", "Bottom", "Left")]
    strokes = _format_paints(node.get("strokes"))
    details = {
        "box": box and _get_relative_box(box, box if parent_box is None else parent_box),
        **_select_fields(node, _LAYER_FIELDS),
        "padding": padding if any(padding) else None,
        "radius": node.get("rectangleCornerRadii") or node.get("cornerRadius"),
        "fills": _format_paints(node.get("fills")),
        "strokes": strokes,
        "strokeWidth": strokes and _get_stroke_width(node),
        "effects": [_summarize_effect(effect) for effect in _select_visible(node.get("effects"))],
        "font": _select_fields(node.get("style") or {}, _FONT_FIELDS),
        # `font` and `fills` then describe only the characters that have no override.
        "mixedStyles": any(node.get("characterStyleOverrides") or ()),
    }
    layer |= {name: value for name, value in details.items() if value}
    if node.get("opacity", 1) != 1:
        layer["opacity"] = _round_float(node["opacity"])
    if children := node.get("children"):
        layer["children"] = [_summarize_layer(child, box) for child in children]
    return layer


def _get_stroke_width(node: Json) -> Any:
    if weights := node.get("individualStrokeWeights"):
        return [weights[side] for side in ("top", "right", "bottom", "left")]
    return node.get("strokeWeight")


def _get_relative_box(box: Json, parent_box: Json) -> list[float]:
    """Return the left and top of `box` within `parent_box`, then its width and height."""
    position = [box[axis] - parent_box.get(axis, 0) for axis in "xy"]
    return [_round_float(value) for value in (*position, box["width"], box["height"])]


def _select_fields(source: Json, keys_by_name: dict[str, str]) -> Json:
    return {
        name: _round_float(source[key]) for name, key in keys_by_name.items() if source.get(key)
    }


def _select_visible(entries: list[Json] | None) -> list[Json]:
    return [entry for entry in entries or [] if entry.get("visible", True)]


def _format_paints(paints: list[Json] | None) -> list[str]:
    return [_format_paint(paint) for paint in _select_visible(paints)]


def _format_paint(paint: Json) -> str:
    opacity = paint.get("opacity", 1)
    if "color" in paint:
        return _format_color(paint["color"], opacity)
    stops = (_format_color(stop["color"], opacity) for stop in paint.get("gradientStops", []))
    return " ".join([paint["type"], *stops])


def _summarize_effect(effect: Json) -> Json:
    summary: Json = {
        key: effect[key] for key in ("type", "offset", "radius", "spread") if key in effect
    }
    if "color" in effect:
        summary["color"] = _format_color(effect["color"])
    return summary


def _format_color(color: Json, opacity: float = 1) -> str:
    channels = (color["r"], color["g"], color["b"], color.get("a", 1) * opacity)
    hex_color = "#" + "".join(f"{int(channel * 255 + 0.5):02x}" for channel in channels)
    return hex_color.removesuffix("ff")  # an opaque colour needs no alpha channel


def _round_float(value: Any) -> Any:
    if not isinstance(value, float):
        return value
    rounded = round(value, 2)
    return int(rounded) if rounded.is_integer() else rounded


def summarize_variables(meta: Json) -> list[Json]:
    """Return a row for each variable in `meta`, and for each override in an extended collection."""
    variables_by_id, collections = meta["variables"], meta["variableCollections"]

    def get_name(variable_id: str) -> Any:
        return variables_by_id.get(variable_id, {}).get("name", variable_id)

    def format_value(value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        if value.get("type") == "VARIABLE_ALIAS":
            return {"alias": get_name(value["id"])}
        if "r" in value:
            return _format_color(value)
        return {name: format_value(part) for name, part in value.items()}

    def build_row(variable_id: str, collection: Json, values_by_mode: Json) -> Json:
        modes = {mode["modeId"]: mode["name"] for mode in collection.get("modes", [])}
        values = {modes.get(key, key): format_value(value) for key, value in values_by_mode.items()}
        return {
            "name": get_name(variable_id),
            "collection": collection.get("name"),
            "values": values,
        }

    rows = [
        build_row(key, collections.get(item["variableCollectionId"], {}), item["valuesByMode"])
        for key, item in variables_by_id.items()
        if not item.get("deletedButReferenced")
    ]
    return rows + [
        build_row(variable_id, collection, values_by_mode)
        for collection in collections.values()
        for variable_id, values_by_mode in (collection.get("variableOverrides") or {}).items()
    ]


FUNCTIONS = {"layers": summarize_layers, "variables": summarize_variables}
