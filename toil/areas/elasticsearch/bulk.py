"""Summarizes the result of each action in a bulk response."""

from typing import Any


def summarize_bulk_items(items: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Return the index, id and error of each of the bulk response's `items`.

    `action` counts from 1, since a document without an id has nothing else to identify it.
    """
    return [
        {"action": number, "index": outcome.get("_index"), "id": outcome.get("_id")}
        | ({"error": outcome["error"]} if "error" in outcome else {})
        for number, item in enumerate(items, 1)
        for outcome in item.values()
    ]


FUNCTIONS = {"summarize_bulk_items": summarize_bulk_items}
