"""Reads an area's documents and converts them to records, for `add` and `update`."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from toil.errors import format_suggestion
from toil_generator.api import record
from toil_generator.api.model import Api
from toil_generator.commands.build import AreaBuild
from toil_generator.commands.continuity import preserve_ids_and_effects, validate_effect_overrides
from toil_generator.compiler.area import compile_area
from toil_generator.compiler.catalogue import DeploymentCatalogue
from toil_generator.connections import create_area_downloader
from toil_generator.diagnostics import Diagnostics, GeneratorError, YamlMapping
from toil_generator.documents.loader import read_document
from toil_generator.documents.normalize import describe_broken_reference, normalize_document
from toil_generator.documents.patches import apply_patches, hash_patches
from toil_generator.mcp_source.document import convert_tools_to_openapi
from toil_generator.overlay.documents import (
    OverlayDocument,
    collect_called_operations,
    collect_documents,
    collect_referenced_operations,
    get_service_documents,
    get_services,
)
from toil_generator.project import Project

# Used instead of a file or URL when the document is the tool list of the overlay's `mcp` server.
MCP_SERVER_SOURCE = "The MCP server"


@dataclass
class AreaDocuments:
    """The `apis` that were just read for `overlay`, by document name, with their full schemas.

    `diagnostics` collects the overlay's errors. `skipped_documents` have no source.
    """

    overlay: YamlMapping
    diagnostics: Diagnostics
    apis: dict[str, Api]
    skipped_documents: list[str]


@dataclass
class RefreshedArea:
    """An `overlay` with newly recorded documents, before anything is written.

    `previous_apis` and `apis` contain the old and new records by document name, and `spec_files`
    the new files of the specs directory. `expected_files` is passed to `AreaBuild`.
    """

    project: Project
    overlay: YamlMapping
    diagnostics: Diagnostics
    previous_apis: dict[str, Api]
    apis: dict[str, Api]
    spec_files: dict[str, str | bytes]
    warnings: list[str]
    expected_files: dict[Path, bytes] = field(default_factory=dict)

    @property
    def has_changed(self) -> bool:
        """Whether any record is new or differs from its previous version."""
        return any(
            name not in self.previous_apis
            or record.dump_record(self.previous_apis[name]) != record.dump_record(api)
            for name, api in self.apis.items()
        )

    def build_area(self) -> AreaBuild:
        """Compile the overlay against the new records."""
        compiled_area = compile_area(self.overlay, self.apis, self.diagnostics)
        return AreaBuild(
            self.project,
            compiled_area,
            self.apis,
            self.spec_files,
            self.warnings,
            self.expected_files,
        )


def read_area_documents(
    project: Project,
    area: str,
    document_options: Sequence[str],
    connection_name: str | None = None,
    *,
    skip_missing_sources: bool = False,
) -> AreaDocuments:
    """Read the overlay and the current documents of `area` in `project`.

    `document_options` contains `[NAME=]FILE` values. If there are any, other documents are read
    only if they have no record. A recorded document without a source is an error, unless
    `skip_missing_sources` is true. Requests have the credentials of `connection_name`, if any.
    """
    overlay, diagnostics = project.read_overlay(area)
    documents = collect_documents(overlay, diagnostics)
    sources = dict(_parse_document_option(option, documents) for option in document_options)
    skipped_documents = []
    for name, document in documents.items():
        is_recorded = project.get_record_path(area, name).is_file()
        if name in sources or (document_options and is_recorded):
            continue
        if document.source:
            sources[name] = document.url or str(
                project.get_specs_directory(area) / Path(document.source).expanduser()
            )
        elif "mcp" in overlay:
            sources[name] = MCP_SERVER_SOURCE
        elif skip_missing_sources and is_recorded:
            skipped_documents.append(name)
        else:
            raise GeneratorError(
                f"The document `{name}` has no URL. "
                f"Run `toil-gen update {area} --document {name}=FILE`."
            )
    new_apis = {
        name: _read_api(project, overlay, documents[name], source, connection_name, diagnostics)
        for name, source in sources.items()
    }
    return AreaDocuments(overlay, diagnostics, new_apis, skipped_documents)


def refresh_area(project: Project, area: str, document_options: Sequence[str]) -> RefreshedArea:
    """Call `read_area_documents` with these parameters, and record the result in memory."""
    documents = read_area_documents(project, area, document_options)
    return record_documents(project, documents.overlay, documents.apis, documents.diagnostics)


def load_previous_apis(
    project: Project, overlay: YamlMapping, new_apis: Mapping[str, Api], diagnostics: Diagnostics
) -> dict[str, Api]:
    """Return the records of `overlay` in `project`, and copy their ids and effects to `new_apis`.

    Errors in the overlay are added to `diagnostics`.
    """
    area = overlay["area"]
    previous_apis = project.read_records(
        area, collect_documents(overlay, diagnostics).keys() - new_apis.keys()
    )
    for name, api in new_apis.items():
        with suppress(GeneratorError):  # A corrupt record is repaired by recording it again.
            previous_apis |= project.read_records(area, [name])
        if name in previous_apis:
            referenced_names = collect_referenced_operations(overlay, name)
            preserve_ids_and_effects(previous_apis[name], api, referenced_names)
            for service in get_services(overlay).values():
                validate_effect_overrides(previous_apis[name], api, service.get_mapping("effects"))
    return previous_apis


def record_documents(
    project: Project, overlay: YamlMapping, new_apis: Mapping[str, Api], diagnostics: Diagnostics
) -> RefreshedArea:
    """Record `new_apis` in memory, and load the other records of `overlay` from `project`.

    Errors in the overlay are added to `diagnostics`.
    """
    previous_apis = load_previous_apis(project, overlay, new_apis, diagnostics)
    unchanged_apis = {name: api for name, api in previous_apis.items() if name not in new_apis}
    called_keys = _collect_called_keys(overlay, {**unchanged_apis, **new_apis}, diagnostics)
    record_texts = {
        name: record.dump_record(record.trim_unused_schemas(api, called_keys[name]))
        for name, api in new_apis.items()
    }
    # Parse the new records again, so that a later `build` generates identical files.
    reloaded_apis = {name: record.load_record(text, name) for name, text in record_texts.items()}
    return RefreshedArea(
        project,
        overlay,
        diagnostics,
        previous_apis,
        apis=unchanged_apis | reloaded_apis,
        spec_files={f"{name}{record.SUFFIX}": text for name, text in record_texts.items()},
        warnings=[warning for api in new_apis.values() for warning in api.warnings],
    )


def _parse_document_option(option: str, documents: dict[str, OverlayDocument]) -> tuple[str, str]:
    """Return the document name and the source in `option`, which has the form `[NAME=]FILE`."""
    name, separator, source = option.partition("=")
    if separator and name in documents:
        return name, source
    if separator and "/" not in name and not Path(option).exists():
        raise GeneratorError(
            f"The overlay has no document `{name}`. {format_suggestion(name, documents)}"
        )
    if len(documents) != 1:
        raise GeneratorError(
            f"Pass --document {option} as NAME=FILE, where NAME is one of: {', '.join(documents)}."
        )
    return next(iter(documents)), option


def _read_api(
    project: Project,
    overlay: YamlMapping,
    document: OverlayDocument,
    source: str,
    connection_name: str | None,
    diagnostics: Diagnostics,
) -> Api:
    """Load `document` from `source`, apply its patches, and normalize it with full schemas."""
    if source == MCP_SERVER_SOURCE:
        from toil_generator.mcp_source.server import fetch_tools

        content, _ = fetch_tools(project, overlay["area"], overlay, None, connection_name)
    else:
        project.validate_document_source(overlay["area"], document.name, source)
        download = None
        if connection_name:
            download = create_area_downloader(project, overlay, connection_name).download_document
        content = read_document(source, download)
    if "mcp" in overlay:
        content = convert_tools_to_openapi(content, source)
    content = apply_patches(content, document.patches, diagnostics)
    api = normalize_document(content, source, overlay.get("prose", True))
    api.url, api.patches = document.url, hash_patches(document.patches)
    return api


def _collect_called_keys(
    overlay: YamlMapping, apis: Mapping[str, Api], diagnostics: Diagnostics
) -> dict[str, set[str]]:
    """Return the keys of the operations that `overlay` calls, by document name.

    Raise `GeneratorError` if the request of one of them has a broken reference.
    """
    called_keys: dict[str, set[str]] = {name: set() for name in apis}
    error_messages = set()
    for deployment, service in get_services(overlay).items():
        catalogue = DeploymentCatalogue(get_service_documents(service, diagnostics), apis)
        for name in collect_called_operations(overlay, deployment):
            for entry in catalogue.entries_by_name.get(name, []):
                called_keys[entry.document].add(entry.operation.key)
                error_messages |= {
                    describe_broken_reference(entry.label, reference)
                    for reference in entry.operation.broken_references
                }
    if error_messages:
        raise GeneratorError("\n".join(sorted(error_messages)))
    return called_keys
