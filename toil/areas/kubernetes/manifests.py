"""`resource apply`: a server-side apply of each object in a manifest."""

from collections.abc import Iterator
from typing import Any

from toil.areas.kubernetes.discovery import Discovery
from toil.areas.kubernetes.yaml_documents import parse_documents
from toil.extension import (
    REDACTION_MASK,
    Call,
    Inputs,
    InvalidInputError,
    Request,
    ToilError,
    UnexpectedResponseError,
    format_input_name,
)

_APPLY_PATCH = "application/apply-patch+yaml"
_FIELD_MANAGER = "toil"
# The bodies of the subresources that the overlay classifies as deletes.
_DELETE_KINDS = {
    "policy/v1": {"Eviction"},
    "policy/v1beta1": {"Eviction"},
    "authentication.k8s.io/v1": {"TokenRequest"},
}


def apply_manifest(call: Call, inputs: Inputs) -> dict[str, Any]:
    """Apply the objects in `manifest`, in order. All are validated before the first is sent."""
    documents = parse_documents(inputs["manifest"], "The manifest")
    manifest_objects = list(_iter_objects(documents))
    if not manifest_objects:
        raise InvalidInputError("The manifest has no object.", "Add one.")
    for number, manifest_object in enumerate(manifest_objects, 1):
        _validate_object(manifest_object, number)
    discovery = Discovery(call)
    requests = [_build_request(call, discovery, item) for item in manifest_objects]
    _reject_repeated_objects(requests)
    return {"applied": [_send_request(call, request) for request in requests]}


def _iter_objects(documents: list[Any]) -> Iterator[Any]:
    for document in documents:
        if isinstance(document, list):
            yield from _iter_objects(document)
        elif _is_object_list(document):
            yield from _iter_objects(document["items"])
        else:
            yield document


def _is_object_list(document: Any) -> bool:
    return (
        isinstance(document, dict)
        and str(document.get("kind")).endswith("List")
        and isinstance(document.get("items"), list)
    )


def _validate_object(manifest_object: Any, number: int) -> None:
    label = f"Object {number} of the manifest"
    if not isinstance(manifest_object, dict):
        raise InvalidInputError(
            f"{label} is not a mapping.",
            f"Pass YAML or JSON text, or a file's name in {format_input_name('manifestFile')}.",
        )
    metadata = manifest_object.get("metadata")
    metadata = metadata if isinstance(metadata, dict) else {}
    identifiers = {
        "apiVersion": manifest_object.get("apiVersion"),
        "kind": manifest_object.get("kind"),
        "metadata.name": metadata.get("name"),
    }
    if metadata.get("namespace") not in (None, ""):
        identifiers["metadata.namespace"] = metadata["namespace"]
    for field_path, value in identifiers.items():
        if not value or not isinstance(value, str):
            raise InvalidInputError(
                f"{label} has no string in {field_path}.", "Add it, or put it in quotes."
            )
    if _is_delete(manifest_object):
        raise InvalidInputError(
            f"{label}, the {manifest_object['kind']} {metadata['name']}, is a delete: it would "
            "evict a pod, create a token or add an ephemeral container.",
            "Use `toil kubernetes api delete` on the command line.",
        )
    if REDACTION_MASK in repr(manifest_object):
        raise InvalidInputError(
            f"{label} contains {REDACTION_MASK}, which would replace a real value.",
            "Write the real value, or change single fields with api write.",
        )


def _is_delete(manifest_object: dict[str, Any]) -> bool:
    api_version, kind = manifest_object["apiVersion"], manifest_object["kind"]
    spec = manifest_object.get("spec")
    if (api_version, kind) == ("v1", "Pod") and isinstance(spec, dict):
        return bool(spec.get("ephemeralContainers"))
    return kind in _DELETE_KINDS.get(api_version, ())


def _build_request(
    call: Call, discovery: Discovery, manifest_object: dict[str, Any]
) -> Request[Any]:
    resource = discovery.find_by_kind(manifest_object["apiVersion"], manifest_object["kind"])
    resource.require_verb("patch")
    if discovery.is_restricted(resource):
        raise ToilError(
            "WRITE_DISABLED",
            f"Nothing was sent: the connection does not allow {resource.qualified_name} over MCP.",
            discovery.format_kinds_hint(resource),
        )
    body = dict(manifest_object)
    metadata = body["metadata"] = dict(body["metadata"])
    if "uid" in metadata:
        # The object is the output of a read, and the server rejects these fields.
        body.pop("columns", None)
        metadata.pop("managedFields", None)
    namespace = _select_namespace(call, metadata) if resource.is_namespaced else None
    return resource.build_object_request(metadata["name"], namespace)._replace(
        method="PATCH",
        effect="write",
        query={"fieldManager": _FIELD_MANAGER, "force": call.inputs.get("force")},
        body=body,
        media_types=[_APPLY_PATCH],
    )


def _select_namespace(call: Call, metadata: dict[str, Any]) -> str | None:
    """As in kubectl, the namespace in `metadata` overrides a default, but not the input."""
    input_namespace: str | None = call.inputs.get("namespace")
    namespace = metadata.get("namespace") or input_namespace
    is_default = call.target is not None and "namespace" in call.target.inputs
    if input_namespace not in (None, namespace) and not is_default:
        raise InvalidInputError(
            f"{metadata['name']} has the namespace {namespace} in the manifest, but "
            f"{format_input_name('namespace')} is {input_namespace}.",
            "Remove one of them.",
        )
    return namespace


def _reject_repeated_objects(requests: list[Request[Any]]) -> None:
    """A second apply of an object would remove the fields that only the first has."""
    keys = set()
    for request in requests:
        group = request.body["apiVersion"].rpartition("/")[0]
        key = (group, request.body["kind"], *request.path_values.values())
        if key in keys:
            raise InvalidInputError(
                f"The manifest has the {request.body['kind']} {request.path_values['name']} twice.",
                "Merge them into one object.",
            )
        keys.add(key)


def _send_request(call: Call, request: Request[Any]) -> dict[str, Any]:
    row = {"kind": request.body["kind"], **request.path_values}
    call.start_write_step(
        f"the {row['kind']} {row['name']}", "Then apply this object and those after it."
    )
    response = call.client.json(request)
    if call.context.dry_run:
        return row
    inspector = call.client.inspector
    if not isinstance(response, dict) or "metadata" not in response:
        raise inspector.reject_response(request, UnexpectedResponseError("the object", response))
    return row | {"created": inspector.status == 201}
