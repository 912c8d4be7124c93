"""Reads the `Table` in which the API server returns the columns that kubectl prints."""

import re
from typing import Any

from toil.extension import UnexpectedResponseError

# An aggregated API server that cannot build a table responds with the objects.
TABLE_MEDIA_TYPES = "application/json;as=Table;v=v1;g=meta.k8s.io,application/json"


def extract_rows(body: Any) -> list[dict[str, Any]]:
    """Return a row for each object of `body`, which is a `Table` or a list of objects.

    A row has the `object`, its `columns`, and the `wide_columns` of `kubectl get -o wide`.
    """
    if isinstance(body, dict) and body.get("kind") == "Table" and "columnDefinitions" in body:
        definitions = body["columnDefinitions"] or []
        return [_build_row(row, definitions) for row in body.get("rows") or []]
    if isinstance(body, dict) and "items" in body:
        return [_build_row({"object": item}, []) for item in body["items"] or []]
    raise UnexpectedResponseError("a table or a list of objects", body)


def _build_row(row: dict[str, Any], definitions: list[dict[str, Any]]) -> dict[str, Any]:
    columns: dict[str, Any] = {}
    wide_columns: dict[str, Any] = {}
    # A list's rows have these fields from the metadata.
    used_names = {"name", "namespace"}
    for definition, cell in zip(definitions, row.get("cells") or [], strict=False):
        if definition["name"] == "Name" and definition.get("format") == "name":
            continue
        name = _to_field_name(definition["name"])
        while name in used_names:
            name += "Column"
        used_names.add(name)
        (wide_columns if definition.get("priority") else columns)[name] = cell
    return {"object": row.get("object") or {}, "columns": columns, "wide_columns": wide_columns}


def _to_field_name(heading: str) -> str:
    """Return `heading` in camelCase: `Up-to-date` is `upToDate`, and `Port(s)` is `ports`."""
    separated = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading.replace("(s)", "s"))
    first_token, *other_tokens = re.findall(r"[^\W_]+", separated.lower()) or [heading]
    return "".join([first_token, *map(str.capitalize, other_tokens)])
