"""`toil-gen add`: creates an area from a vendor's documents or from an MCP server."""

import json
import re
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any
from urllib.parse import urlsplit

from toil_generator.api.model import Api
from toil_generator.commands.build import AreaBuild
from toil_generator.commands.output import print_line
from toil_generator.commands.recording import (
    MCP_SERVER_SOURCE,
    read_area_documents,
    record_documents,
)
from toil_generator.commands.redraft import rewrite_overlay
from toil_generator.commands.update import compare_refreshed_area
from toil_generator.connections import create_new_area_downloader
from toil_generator.diagnostics import Diagnostics, GeneratorError, OverlayError
from toil_generator.documents.loader import is_url, read_document
from toil_generator.documents.normalize import normalize_document
from toil_generator.mcp_source.document import convert_tools_to_openapi
from toil_generator.mcp_source.overlay import TOOLS_DOCUMENT_NAME, draft_mcp_overlay
from toil_generator.overlay.loader import SCHEMA_FILE, load_overlay
from toil_generator.project import OVERLAY_FILE_NAME, Project, format_path, get_default_root
from toil_generator.redraft.baseline import build_initial_state
from toil_generator.redraft.state import STATE_FILE_NAME, dump_state
from toil_generator.report.markdown import render_report
from toil_generator.scaffold.filters import OperationFilter
from toil_generator.scaffold.overlay import draft_overlay
from toil_generator.scaffold.service import SourceDocument, is_complete_url
from toil_generator.scaffold.summary import format_draft_summary
from toil_generator.text import make_unique_name, split_words

_MAX_AREA_NAME_LENGTH = 24  # Half of the maximum length of a tool name.
_EXTENSION_PATTERN = re.compile(r"(\.(json|ya?ml|gz))+$", re.IGNORECASE)


def add_openapi_area(
    project: Project,
    area: str,
    sources: Sequence[str],
    operation_filter: OperationFilter,
    connection_name: str | None = None,
) -> None:
    """Create `area` in `project` from the documents at `sources`, which are files or URLs.

    `operation_filter` selects the operations that become commands. URLs are requested with the
    credentials of `connection_name`, or of the `TOIL_<AREA>_*` variables.
    """
    _validate_new_area(project, area)
    has_url = any(map(is_url, sources))
    downloader = create_new_area_downloader(area, connection_name) if has_url else None
    download = downloader.download_document if downloader else None
    documents: list[SourceDocument] = []
    for source in sources:
        name = _derive_document_name(source) if len(sources) > 1 else "api"
        name = make_unique_name(name, [document.name for document in documents], "-")
        project.validate_document_source(area, name, source)
        api = normalize_document(read_document(source, download), source)
        api.url = source if is_url(source) else ""
        documents.append(SourceDocument(name, source, api))
    overlay_text = draft_overlay(
        area, documents, operation_filter, project.get_specs_directory(area)
    )
    build = _build_draft(
        project,
        area,
        overlay_text,
        {document.name: document.api for document in documents},
        operation_filter,
    )
    server_urls = filter(is_complete_url, [document.server_url for document in documents])
    hosts = list(dict.fromkeys(urlsplit(url).netloc for url in server_urls))
    if len(hosts) > 1:
        build.warnings.insert(
            0,
            f"An area has one base URL, so calls meant for {', '.join(hosts[1:])} go to "
            f"{hosts[0]}. If they are separate services, add each as a separate area.",
        )
    _write_new_area(build)
    print_line(format_draft_summary(documents, build.compiled_area))


def add_mcp_area(
    project: Project,
    area: str,
    server_config: dict[str, Any],
    token: str | None,
    operation_filter: OperationFilter,
    connection_name: str | None = None,
) -> None:
    """Create `area` in `project` from the tools of an MCP server.

    `server_config` contains the overlay keys that locate the server, and `token`, or else the
    connection `connection_name`, authenticates the request for its tools. `operation_filter`
    selects the tools that become commands.
    """
    from toil_generator.mcp_source.server import fetch_tools

    _validate_new_area(project, area)
    tool_list, was_token_sent = fetch_tools(project, area, server_config, token, connection_name)
    if was_token_sent and "baseUrl" in server_config:
        server_config = server_config | {"auth": "bearer"}
    api = normalize_document(
        convert_tools_to_openapi(tool_list, MCP_SERVER_SOURCE), MCP_SERVER_SOURCE
    )
    overlay_text = draft_mcp_overlay(area, api, server_config, operation_filter)
    _write_new_area(
        _build_draft(project, area, overlay_text, {TOOLS_DOCUMENT_NAME: api}, operation_filter)
    )


def extend_area(
    project: Project,
    area: str,
    sources: Sequence[str],
    operation_filter: OperationFilter,
    connection_name: str | None,
) -> None:
    """Append commands to `area` in `project`, for the operations that `operation_filter` selects.

    `sources` replace the area's documents for this run, as `update --document` does. URLs are
    requested with the credentials of `connection_name`, if any.
    """
    # `add` derived the names of several documents from their sources.
    options = [
        f"{name}={source}" if project.get_record_path(area, name).is_file() else source
        for name, source in zip(map(_derive_document_name, sources), sources, strict=True)
    ]
    documents = read_area_documents(project, area, options, connection_name)
    refreshed = rewrite_overlay(
        project, documents, lambda merger: merger.append_commands(operation_filter)
    )
    try:
        build = refreshed.build_area()
    except OverlayError as error:
        raise GeneratorError(
            f"{error}\nIf the documents have changed, run `toil-gen update {area} --redraft` first."
        ) from None
    report = compare_refreshed_area(documents.overlay, refreshed)
    build.write_files()
    print_line(render_report([report]).rstrip())


def _validate_new_area(project: Project, area: str) -> None:
    project.validate_area_name(area)
    if len(area) > _MAX_AREA_NAME_LENGTH:
        raise GeneratorError(
            f"The area name `{area}` is longer than {_MAX_AREA_NAME_LENGTH} characters. "
            "Shorten it, because it is the prefix of every tool name."
        )
    if project.get_overlay_path(area).exists():
        raise GeneratorError(
            f"{format_path(project.get_overlay_path(area))} already exists, and may contain your "
            f"edits. Run `toil-gen add {area} --include PATTERN` to draft more commands, run "
            f"`toil-gen update {area}` to read the documents again, or remove its directory to "
            "start over."
        )


def _derive_document_name(source: str) -> str:
    stem = _EXTENSION_PATTERN.sub("", PurePath(source.partition("?")[0]).name)
    return "-".join(split_words(stem)) or "api"


def _build_draft(
    project: Project,
    area: str,
    overlay_text: str,
    apis: dict[str, Api],
    operation_filter: OperationFilter,
) -> AreaBuild:
    """Record `apis`, and compile `overlay_text`, drafted with `operation_filter`, in memory."""
    diagnostics = Diagnostics(format_path(project.get_overlay_path(area)))
    try:
        overlay = load_overlay(overlay_text, diagnostics)
        build = record_documents(project, overlay, apis, diagnostics).build_area()
    except OverlayError as error:
        raise GeneratorError(_describe_draft_errors(error, overlay_text)) from None
    # With the schema next to the overlay, editors can validate it and offer completions.
    build.spec_files |= {
        SCHEMA_FILE.name: SCHEMA_FILE.read_text(encoding="utf-8"),
        STATE_FILE_NAME: dump_state(build_initial_state(overlay, apis, operation_filter)),
        OVERLAY_FILE_NAME: f"# yaml-language-server: $schema={SCHEMA_FILE.name}\n{overlay_text}",
    }
    return build


def _describe_draft_errors(error: OverlayError, overlay_text: str) -> str:
    """Quote the command or line of each error, because the invalid draft is never written."""
    lines = overlay_text.split("\n")
    details = "".join(
        f"\n  {diagnostic.command_label or lines[diagnostic.line - 1].strip()}"
        f"\n    {diagnostic.message}"
        for diagnostic in error.diagnostics
    )
    return f"The drafted overlay does not build. Omit these operations with --exclude:{details}"


def _write_new_area(build: AreaBuild) -> None:
    """Write `build`, and print how to connect to the new area."""
    build.write_files()
    project, area = build.project, build.area
    print_line(f"Its overlay is {format_path(project.get_overlay_path(area))}.")
    if project.root.resolve() != get_default_root().resolve():
        print_line(
            "To make toil load it, add this to ~/.toil/config.json, or set TOIL_AREA_PATHS:\n"
            f'  "areaPaths": {json.dumps([str(project.root)], ensure_ascii=False)}'
        )
    (service,) = build.compiled_area.info.services.values()
    base_path = next(
        (url for api in build.apis.values() for url in api.servers if url.startswith("/")), ""
    )
    needs_base_url = not (service.base_url or service.is_stdio_server)
    base_url_option = f" --base-url https://HOST{base_path}" if needs_base_url else ""
    print_line(
        "Then add a connection, and list the commands:\n"
        f"  toil connections add {area} --area {area}{base_url_option}\n"
        f"  toil {area} --help"
    )
