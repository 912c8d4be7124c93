"""Lists the services, documents and operations that an overlay refers to."""

from collections.abc import Iterator
from dataclasses import dataclass

from toil.registry.model import DEFAULT_DEPLOYMENT
from toil_generator.diagnostics import Diagnostics, YamlMapping
from toil_generator.documents.loader import is_url
from toil_generator.documents.patches import PATCH_ACTIONS


@dataclass(frozen=True)
class OverlayDocument:
    """One entry of an overlay's `documents`, with the patches that apply to it.

    source: a URL, a file path relative to the overlay, or an empty string.
    parent_mapping: the `documents` mapping that contains the entry, for error locations.
    """

    name: str
    source: str
    prefix: str
    strip: str
    patches: list[YamlMapping]
    parent_mapping: YamlMapping

    @property
    def url(self) -> str:
        """`source` if it is a URL, and otherwise an empty string."""
        return self.source if is_url(self.source) else ""

    def rewrite_path(self, path: str) -> str:
        """Return an operation's `path` with `strip` removed and `prefix` added."""
        strip = self.strip.rstrip("/")
        if path == strip or path.startswith(f"{strip}/"):
            path = path.removeprefix(strip)
        return (self.prefix.rstrip("/") + path) or "/"


def get_services(overlay: YamlMapping) -> dict[str, YamlMapping]:
    """Map each deployment of `overlay` to its service keys, merged over the top-level keys."""
    deployments = overlay.get_mapping("deployments")
    services = {name: deployments.get_mapping(name).merge_over(overlay) for name in deployments}
    return services or {DEFAULT_DEPLOYMENT: overlay}


def get_service_documents(service: YamlMapping, diagnostics: Diagnostics) -> list[OverlayDocument]:
    """Return the documents of `service`, and add any invalid patch to `diagnostics`."""
    definitions = service.get_mapping("documents")
    patches: dict[str, list[YamlMapping]] = {name: [] for name in definitions}
    default_name = next(iter(definitions)) if len(definitions) == 1 else None
    for patch in service.get("patches", []):
        name = patch.get("document", default_name)
        if len(patch.keys() & PATCH_ACTIONS) != 1:
            diagnostics.add_error(
                patch, None, "A patch must have exactly one of `update`, `remove` and `copy`."
            )
        elif name is None:
            diagnostics.add_error(
                patch, None, f"The patch needs `document`. Use one of: {', '.join(definitions)}."
            )
        elif name in patches:
            patches[name].append(patch)
        else:
            diagnostics.add_unknown_name(patch, "document", "document", name, definitions)
    documents = []
    for name, definition in definitions.items():
        options = {"url": definition} if isinstance(definition, str) else definition or {}
        source, prefix, strip = (options.get(key, "") for key in ("url", "prefix", "strip"))
        documents.append(OverlayDocument(name, source, prefix, strip, patches[name], definitions))
    return documents


def collect_documents(overlay: YamlMapping, diagnostics: Diagnostics) -> dict[str, OverlayDocument]:
    """Return the documents of all the deployments of `overlay`, by name.

    Each name has one record, so an error is added to `diagnostics` if two deployments use a name
    with different sources or patches.
    """
    documents: dict[str, OverlayDocument] = {}
    for service in get_services(overlay).values():
        for document in get_service_documents(service, diagnostics):
            first = documents.setdefault(document.name, document)
            if (first.source, first.patches) != (document.source, document.patches):
                diagnostics.add_error(
                    document.parent_mapping,
                    document.name,
                    f"Two different documents are named `{document.name}`. Rename one.",
                )
    return documents


def collect_called_operations(overlay: YamlMapping, deployment: str) -> set[str]:
    """Return the operations that the commands and `whoami` of `overlay` call on `deployment`."""
    whoami = get_services(overlay)[deployment].get_mapping("whoami")
    return {
        name
        for definition in (whoami, *overlay["commands"].values())
        for name in _iter_operation_names(definition, deployment)
    }


def collect_referenced_operations(overlay: YamlMapping, document_name: str) -> set[str]:
    """Return every operation name in `overlay`, for the deployments that use `document_name`.

    In addition to the called operations, this includes those under `effects`, `segments`,
    `responses` and `omitsEmpty`.
    """
    names: set[str] = set()
    for deployment, service in get_services(overlay).items():
        if document_name not in service.get_mapping("documents"):
            continue
        segments = service.get("segments", [])
        segment_items = segments if isinstance(segments, list) else [segments]
        names.update(name for item in segment_items if isinstance(item, dict) for name in item)
        names.update(
            name for rule in service.get("responses", []) for name in rule.get("operations", [])
        )
        if isinstance(omits_empty := service.get("omitsEmpty"), list):
            names.update(omits_empty)
        names.update(service.get_mapping("effects"), collect_called_operations(overlay, deployment))
    return names


def _iter_operation_names(definition: YamlMapping | str, deployment: str) -> Iterator[str]:
    if isinstance(definition, str):
        yield definition
    elif definition.get(deployment) != "unsupported":
        children = [
            *definition.get("uses", []),
            *definition.get("cases", []),
            *definition.get_mapping("lookups").values(),
            *(definition[key] for key in ("operation", "ifEmpty", deployment) if key in definition),
        ]
        for child in children:
            yield from _iter_operation_names(child, deployment)
