"""A deployment's catalogue: all its operations, with the overlay's paths and effects applied."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from toil.registry.catalogue import get_method_effect
from toil.registry.model import CatalogueOperation, OperationServer
from toil.runtime import EFFECTS, Effect
from toil_generator.api.model import PATH_PARAMETER_PATTERN, Api, ApiOperation, Parameter
from toil_generator.api.schemas import TypeSchema, TypeTable
from toil_generator.diagnostics import Diagnostics, YamlMapping
from toil_generator.overlay.documents import OverlayDocument


def get_default_effect(operation: ApiOperation) -> Effect:
    """Return the effect that `operation` has unless the overlay specifies one."""
    return operation.pinned_effect or get_method_effect(operation.method)


def get_highest_effect(*effects: Effect) -> Effect:
    """Return the highest of `effects`, in the order read, write, delete; `read` if it is empty."""
    return max(effects, key=EFFECTS.index, default="read")


@dataclass(eq=False)
class CatalogueEntry:
    """An operation with the overlay's settings applied.

    document: the name of the document that defines it.
    path: its path after the document's `strip` and `prefix`.
    segments: the path parameters whose values can contain slashes.
    patterns: the regular expressions that path parameters must match, by parameter name.
    server: its separate server, if the document specifies one.
    """

    operation: ApiOperation
    types: TypeTable
    document: str
    path: str
    effect: Effect
    segments: set[str] = field(default_factory=set)
    patterns: dict[str, str] = field(default_factory=dict)
    server: OperationServer | None = None

    @property
    def label(self) -> str:
        """The method and path, such as `GET /boats`."""
        return f"{self.operation.method} {self.path}"

    @property
    def key(self) -> str:
        """The label and the operation's variant."""
        return self.label + self.operation.variant

    @property
    def id(self) -> str:
        """The `operationId`, or an empty string."""
        return self.operation.id

    def get_parameters(self, location: str) -> list[Parameter]:
        """Return the operation's parameters in `location`, such as `query`."""
        return [
            parameter for parameter in self.operation.parameters if parameter.location == location
        ]


class DeploymentCatalogue:
    """The operations of a deployment's `documents`, whose models are in `apis`.

    `entries_by_name` indexes them by every name that an overlay can use: key, id and former id.
    """

    def __init__(self, documents: list[OverlayDocument], apis: Mapping[str, Api]) -> None:
        self.entries = [
            _create_entry(operation, apis[document.name].types, document)
            for document in documents
            for operation in apis[document.name].operations
        ]
        self.entries_by_name: dict[str, list[CatalogueEntry]] = {}
        for entry in self.entries:
            self.entries_by_name.setdefault(entry.key, [entry])
            if entry.id and entry.id != entry.key:
                self.entries_by_name.setdefault(entry.id, []).append(entry)
        # A former id takes precedence, because the vendor may have reused it for another operation.
        self.entries_by_name |= {
            entry.operation.former_id: [entry]
            for entry in self.entries
            if entry.operation.former_id
        }

    def find_entry(
        self, name: str, mapping: YamlMapping, key: str, diagnostics: Diagnostics
    ) -> CatalogueEntry | None:
        """Return the operation `name`, or add an error to `diagnostics` at `key` in `mapping`."""
        matches = self.entries_by_name.get(name, [])
        if len(matches) == 1:
            return matches[0]
        if matches:
            choices = ", ".join(entry.key for entry in matches[:10])
            diagnostics.add_error(
                mapping, key, f"Several operations have the id `{name}`. Use one of: {choices}."
            )
        elif not self.entries:
            diagnostics.add_error(
                mapping, key, f"Add the document that defines `{name}` to `documents`."
            )
        else:
            diagnostics.add_unknown_name(mapping, key, "operation", name, self.entries_by_name)
        return None

    def apply_service_overrides(self, service: YamlMapping, diagnostics: Diagnostics) -> None:
        """Apply the `effects`, `pathPatterns` and `segments` of `service` to the entries.

        Unknown names are added to `diagnostics`.
        """
        effects = service.get_mapping("effects")
        for name, effect in effects.items():
            if entry := self.find_entry(name, effects, name, diagnostics):
                entry.effect = effect
        patterns = service.get_mapping("pathPatterns")
        for name, pattern in patterns.items():
            diagnostics.check_pattern(patterns, name)
            matches = _find_entries_with_parameter(self.entries, name, patterns, name, diagnostics)
            for match in matches:
                match.patterns[name] = pattern
        segments = service.get("segments", [])
        for item in segments if isinstance(segments, list) else [segments]:
            if isinstance(item, str):
                _mark_multi_segment(self.entries, item, service, "segments", diagnostics)
                continue
            for name, parameter_names in item.items():
                if entry := self.find_entry(name, item, name, diagnostics):
                    for parameter_name in parameter_names:
                        _mark_multi_segment([entry], parameter_name, item, name, diagnostics)

    def build_registry_operations(self, supplied_keys: set[str]) -> list[CatalogueOperation]:
        """Return one registry entry for each distinct method and path.

        Parameters in `supplied_keys` are set by the service, so callers are not required to.
        """
        entries_by_label: dict[str, list[CatalogueEntry]] = {}
        for entry in self.entries:
            entries_by_label.setdefault(entry.label, []).append(entry)
        return [
            _build_registry_operation(entries, supplied_keys)
            for entries in entries_by_label.values()
        ]


def _create_entry(
    operation: ApiOperation, types: TypeTable, document: OverlayDocument
) -> CatalogueEntry:
    path = document.rewrite_path(operation.path)
    return CatalogueEntry(
        operation if path == operation.path else _replace_path_parameters(operation, path),
        types,
        document.name,
        path,
        get_default_effect(operation),
        {parameter.name for parameter in operation.parameters if parameter.style == "segments"},
        server=_build_server(operation, path, document.prefix) if operation.server else None,
    )


def _build_server(operation: ApiOperation, path: str, prefix: str) -> OperationServer:
    """Return the server of `operation`, whose `path` was rewritten by `strip` and `prefix`."""
    prefix = prefix.rstrip("/")
    stripped_path = operation.path.removesuffix(path.removeprefix(prefix))
    return OperationServer(operation.server.rstrip("/") + stripped_path or "/", prefix.count("/"))


def _replace_path_parameters(operation: ApiOperation, path: str) -> ApiOperation:
    """Return `operation` with the parameters of `path`, which `strip` or `prefix` rewrote."""
    declared = {
        parameter.name: parameter
        for parameter in operation.parameters
        if parameter.location == "path"
    }
    path_parameters = [
        declared.get(name) or Parameter("path", name, TypeSchema("string"), required=True)
        for name in dict.fromkeys(PATH_PARAMETER_PATTERN.findall(path))
    ]
    others = [parameter for parameter in operation.parameters if parameter.location != "path"]
    return replace(operation, parameters=path_parameters + others)


def _mark_multi_segment(
    entries: list[CatalogueEntry],
    name: str,
    mapping: YamlMapping,
    key: str,
    diagnostics: Diagnostics,
) -> None:
    for entry in _find_entries_with_parameter(entries, name, mapping, key, diagnostics):
        entry.segments.add(name)


def _find_entries_with_parameter(
    entries: list[CatalogueEntry],
    name: str,
    mapping: YamlMapping,
    key: str,
    diagnostics: Diagnostics,
) -> list[CatalogueEntry]:
    """Return the `entries` that have the path parameter `name`, and add an error if none has."""
    matches = [entry for entry in entries if f"{{{name}}}" in entry.path]
    if not matches:
        valid_names = {
            parameter.name for entry in entries for parameter in entry.get_parameters("path")
        }
        diagnostics.add_unknown_name(mapping, key, "path parameter", name, sorted(valid_names))
    return matches


def _build_registry_operation(
    entries: list[CatalogueEntry], supplied_keys: set[str]
) -> CatalogueOperation:
    """Merge `entries`, the variants of one method and path, into one registry entry."""
    first, *variants = entries
    operation = first.operation
    query_names = [
        _format_query_name(
            parameter, entry.types, can_require=not variants and parameter.key not in supplied_keys
        )
        for entry in entries
        for parameter in entry.get_parameters("query")
    ]
    body_schema = first.types.flatten_schema(operation.body.schema if operation.body else None)
    return CatalogueOperation(
        operation.method,
        first.path,
        get_highest_effect(*(entry.effect for entry in entries)),
        id=operation.id,
        tags=operation.tags,
        summary=operation.summary,
        query=list(dict.fromkeys(query_names)),
        body=[
            f"{name}!"
            if name in body_schema.required and f"body.{name}" not in supplied_keys
            else name
            for name in first.types.get_writable_fields(body_schema)
        ],
        media_types=operation.body.media_types if operation.body else [],
        segments=sorted(name for name in first.segments if f"{{{name}}}" in first.path),
        patterns=first.patterns,
        returns=operation.returns,
        deprecated=operation.deprecated,
    )


def _format_query_name(parameter: Parameter, types: TypeTable, *, can_require: bool) -> str:
    """Return the name of `parameter` in the notation of `CatalogueOperation.query`."""
    if parameter.style == "deepObject":
        return f"{parameter.name}["
    if not parameter.style and types.flatten_schema(parameter.schema).type == "object":
        return "*"  # each field of the object becomes a query parameter
    return f"{parameter.name}!" if parameter.required and can_require else parameter.name
