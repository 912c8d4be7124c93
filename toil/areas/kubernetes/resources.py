"""`resource list` and `resource get`, for any kind in the server's discovery."""

from typing import Any

from toil.areas.kubernetes.discovery import Discovery, ResourceType, validate_path_segment
from toil.areas.kubernetes.tables import TABLE_MEDIA_TYPES, extract_rows
from toil.extension import (
    REDACTION_MASK,
    Call,
    Inputs,
    Paging,
    Request,
    Rows,
    UnexpectedResponseError,
)

_PAGING = Paging(
    "cursor", "extract_rows(@)", param="continue", size="limit", max=500, next="metadata.continue"
)


def list_resources(call: Call, inputs: Inputs) -> Rows[dict[str, Any]]:
    """Return the table rows of the objects of `kind`, or with `raw` the objects."""
    discovery = Discovery(call)
    resource = discovery.find_by_name(inputs["kind"])
    resource.require_verb("list")
    in_namespace = "namespace" in inputs and not inputs.get("allNamespaces")
    path_values = {}
    if in_namespace and resource.is_namespaced:
        validate_path_segment("namespace", inputs["namespace"])
        path_values["namespace"] = inputs["namespace"]
    request: Request[dict[str, Any]] = Request(
        "GET",
        resource.build_list_path(in_namespace=in_namespace),
        "read",
        path_values,
        query={"labelSelector": inputs.get("selector")},
        headers={} if inputs.get("raw") else {"Accept": TABLE_MEDIA_TYPES},
    )
    rows = call.client.rows(request, _PAGING)
    if not inputs.get("raw"):
        return rows.then(lambda batch: [_summarize_row(row) for row in batch])
    if _warn_if_restricted(call, discovery, resource):
        return rows.then(lambda batch: [_restrict_object(row["object"]) for row in batch])
    return rows.then(lambda batch: [row["object"] for row in batch])


def get_resource(call: Call, inputs: Inputs) -> dict[str, Any]:
    """Return the object `name` of `kind`, with its table `columns` unless `raw` is set."""
    discovery = Discovery(call)
    resource = discovery.find_by_name(inputs["kind"])
    resource.require_verb("get")
    request = resource.build_object_request(inputs["name"], inputs.get("namespace"))
    stored_object = call.client.json(request)
    if not isinstance(stored_object, dict) or "metadata" not in stored_object:
        raise UnexpectedResponseError(f"a {resource.kind}", stored_object)
    if _warn_if_restricted(call, discovery, resource):
        stored_object = _restrict_object(stored_object)
    if inputs.get("raw"):
        return dict(stored_object)
    stored_object["metadata"].pop("managedFields", None)
    return {"columns": _fetch_columns(call, request), **stored_object}


def _fetch_columns(call: Call, request: Request[Any]) -> dict[str, Any]:
    body = call.client.fetch_page(request._replace(headers={"Accept": TABLE_MEDIA_TYPES}))
    if isinstance(body, dict) and "metadata" in body and body.get("kind") != "Table":
        return {}  # the server builds no table for this kind
    return {
        name: cell
        for row in extract_rows(body)
        for name, cell in (row["columns"] | row["wide_columns"]).items()
    }


def _summarize_row(row: dict[str, Any]) -> dict[str, Any]:
    metadata = row["object"].get("metadata") or {}
    identity = {key: metadata[key] for key in ("name", "namespace") if key in metadata}
    return {**identity, **row["columns"]}


def _warn_if_restricted(call: Call, discovery: Discovery, resource: ResourceType) -> bool:
    is_restricted = discovery.is_restricted(resource)
    if is_restricted:
        call.warn(
            "RESTRICTED",
            f"A {resource.kind} may contain credentials, so only its metadata and status are "
            f"shown. {discovery.format_kinds_hint(resource)}",
        )
    return is_restricted


def _restrict_object(stored_object: dict[str, Any]) -> dict[str, Any]:
    """Return the metadata and status of `stored_object`, without any copy of its other fields."""
    metadata = dict(stored_object.get("metadata") or {})
    # managedFields quotes the keys of list items, and tools copy entire objects into annotations.
    metadata.pop("managedFields", None)
    if annotations := metadata.get("annotations"):
        metadata["annotations"] = dict.fromkeys(annotations, REDACTION_MASK)
    public_fields = ("apiVersion", "kind", "metadata", "status")
    restricted_object = stored_object | {"metadata": metadata}
    return {key: value for key, value in restricted_object.items() if key in public_fields}
