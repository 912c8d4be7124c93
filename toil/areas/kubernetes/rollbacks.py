"""`deployment rollback`: restores the pod template of an earlier ReplicaSet."""

from collections.abc import Mapping
from typing import Any

from toil.areas.kubernetes.selectors import format_selector
from toil.extension import Call, Inputs, ToilError
from toil_generated.kubernetes import deployment as deployment_api

_REVISION_ANNOTATION = "deployment.kubernetes.io/revision"
# As in kubectl, these retain the deployment's value. All others come from the ReplicaSet.
_RETAINED_ANNOTATIONS = {
    _REVISION_ANNOTATION,
    "deployment.kubernetes.io/revision-history",
    "deployment.kubernetes.io/desired-replicas",
    "deployment.kubernetes.io/max-replicas",
    "deprecated.deployment.rollback.to",
    "kubectl.kubernetes.io/last-applied-configuration",
    "scheduling.k8s.io/workload-name",
    "scheduling.k8s.io/group-template-name",
    "scheduling.k8s.io/parent-compositepodgroup",
}

KubernetesObject = Mapping[str, Any]


def roll_back_deployment(call: Call, inputs: Inputs) -> dict[str, Any]:
    """Restore `revision` of the deployment `name`, by default the one before the current."""
    name, namespace = inputs["name"], inputs["namespace"]
    deployment: KubernetesObject = deployment_api.read_apps_v1_namespaced_deployment(
        call.client, namespace=namespace, name=name
    )
    if deployment["spec"].get("paused"):
        raise ToilError(
            "CONFLICT",
            f"The deployment {name} is paused, so it cannot be rolled back.",
            "Set spec.paused to false first.",
        )
    history = _fetch_history(call, deployment)
    revision = _select_revision(deployment, history, inputs.get("revision"))
    template = _extract_template(history[revision])
    is_changed = template != _extract_template(deployment)
    if is_changed:
        patch = {
            "metadata": {"annotations": _build_annotation_patch(deployment, history[revision])},
            # Without the directive, a container or variable that was added since would remain.
            "spec": {"template": {"$patch": "replace", **template}},
        }
        response: KubernetesObject = deployment_api.patch_apps_v1_namespaced_deployment(
            call.client, namespace=namespace, name=name, body=patch
        )
        # An admission webhook may have changed the images.
        template = template if call.context.dry_run else response["spec"]["template"]
    images = [container.get("image") for container in template["spec"]["containers"]]
    return {"name": name, "revision": revision, "changed": is_changed, "images": images}


def _fetch_history(call: Call, deployment: KubernetesObject) -> dict[int, KubernetesObject]:
    """Return the ReplicaSets that `deployment` controls, by revision."""
    replica_sets = deployment_api.list_replica_sets(
        call.client,
        call.inputs["namespace"],
        label_selector=format_selector(deployment["spec"]["selector"]),
    )
    history: dict[int, KubernetesObject] = {}
    for replica_set in replica_sets:
        revision = _get_annotations(replica_set).get(_REVISION_ANNOTATION, "")
        if revision.isdecimal() and _is_controlled_by(replica_set, deployment):
            history[int(revision)] = replica_set
    return history


def _is_controlled_by(replica_set: KubernetesObject, deployment: KubernetesObject) -> bool:
    return any(
        owner.get("controller") and owner["uid"] == deployment["metadata"]["uid"]
        for owner in replica_set["metadata"].get("ownerReferences") or []
    )


def _select_revision(
    deployment: KubernetesObject, history: dict[int, KubernetesObject], requested: int | None
) -> int:
    name = deployment["metadata"]["name"]
    if requested is not None:
        if requested in history:
            return requested
        raise ToilError(
            "NOT_FOUND",
            f"The deployment {name} has no revision {requested}.",
            f"Its revisions are: {', '.join(map(str, sorted(history))) or 'none'}.",
        )
    # The second newest revision would be wrong until the controller has recorded the latest change.
    current_template = _extract_template(deployment)
    for revision in sorted(history, reverse=True):
        if _extract_template(history[revision]) != current_template:
            return revision
    raise ToilError(
        "NOT_FOUND",
        f"The deployment {name} has no earlier revision.",
        "Set the image, or apply the earlier manifest.",
    )


def _extract_template(owner: KubernetesObject) -> dict[str, Any]:
    """Return the pod template of `owner`, without the label that the controller adds."""
    template = owner["spec"]["template"]
    metadata = template.get("metadata") or {}
    labels = dict(metadata.get("labels") or {})
    labels.pop("pod-template-hash", None)
    return {**template, "metadata": {**metadata, "labels": labels}}


def _build_annotation_patch(
    deployment: KubernetesObject, replica_set: KubernetesObject
) -> dict[str, str | None]:
    annotations = {**dict.fromkeys(_get_annotations(deployment)), **_get_annotations(replica_set)}
    return {key: value for key, value in annotations.items() if key not in _RETAINED_ANNOTATIONS}


def _get_annotations(owner: KubernetesObject) -> dict[str, str]:
    return owner["metadata"].get("annotations") or {}
