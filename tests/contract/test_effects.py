"""The overlay must classify each operation whose name and HTTP method imply different effects."""

import re

import pytest

from tests.support.examples import ROOT, parametrize_areas
from toil.registry.catalogue import get_method_effect
from toil.registry.model import CatalogueOperation
from toil_generator.overlay.documents import get_services
from toil_generator.project import Project

DELETE_VERBS = set(
    "delete remove purge destroy erase wipe truncate prune revoke uninstall clear discard drop "
    "evict eviction trash deletion removal cleanup unregister".split()
)
READ_VERBS = set(
    "search query get list count find fetch lookup preview validate parse explain".split()
)
WRITE_VERBS = set(
    "create update set add start stop cancel trigger enable disable reset restart logout exec "
    "attach portforward proxy generate regenerate rotate sync flush".split()
)


def split_words(text):
    return re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())


def is_misleading(operation):
    id_words = split_words(operation.id.rpartition("/")[2])
    last_segment_words = split_words(
        operation.path.rstrip("/").rpartition("/")[2].partition("{")[0]
    )
    effect = get_method_effect(operation.method)
    if effect == "read":
        return bool((WRITE_VERBS | DELETE_VERBS) & {*id_words[:1], *last_segment_words[:1]})
    if effect == "write":
        field_words = {
            word for field in operation.body + operation.query for word in split_words(field)
        }
        deletes_by_body = field_words & {"delete", "destroy", "purge", "prune"}
        return bool(
            DELETE_VERBS & {*id_words, *last_segment_words}
            or READ_VERBS & {*id_words[:2], *last_segment_words}
            or deletes_by_body
        )
    return False


@parametrize_areas()
def test_overlay_classifies_misleading_operations(area):
    overlay, _ = Project(ROOT).read_overlay(area.name)
    unclassified = [
        f"{deployment}: {operation.method} {operation.path} ({operation.id})"
        for deployment, service in get_services(overlay).items()
        for operation in area.get_catalogue(deployment)
        if is_misleading(operation)
        if not {operation.id, f"{operation.method} {operation.path}"}
        & service.get("effects", {}).keys()
    ]
    assert not unclassified, "\n".join(
        [
            "List these operations in `effects`, even if the default effect is correct:",
            *unclassified,
        ]
    )


@pytest.mark.parametrize(
    ("operation", "expected"),
    [
        (CatalogueOperation("POST", "/boats/bulk", "write", "bulkDeleteBoats"), True),
        (CatalogueOperation("POST", "/boats/_search", "write"), True),
        (CatalogueOperation("PUT", "/boats", "write", "syncBoats", body=["deleteMissing"]), True),
        (CatalogueOperation("GET", "/boats/{id}/stop", "read"), True),
        (CatalogueOperation("GET", "/boats/{id}", "read", "getBoat"), False),
        (CatalogueOperation("POST", "/boats", "write", "createBoat"), False),
    ],
)
def test_misleading_operation_is_detected(operation, expected):
    assert is_misleading(operation) is expected
