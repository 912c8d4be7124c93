"""The MCP server's request handlers, which translate between the SDK and the core."""

import logging
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.shared.exceptions import MCPDeprecationWarning, MCPError
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from toil import __version__
from toil._internal.call_state import Cancellation, Progress
from toil._internal.naming import use_name_style
from toil.config.settings import MemorySettings, Settings
from toil.core.context import CallContext, resolve_workspace
from toil.core.runner import run_command
from toil.errors import ToilError, to_toil_error
from toil.mcp.compact import WRAPPER_TOOLS, unwrap_call
from toil.mcp.resources import build_resources
from toil.mcp.roots import get_client_root, supports_roots
from toil.mcp.selection import ToolSelection
from toil.mcp.workers import build_tool_result, run_in_worker
from toil.results.envelope import Envelope, build_error_envelope

RequestContext = ServerRequestContext[Any]

# Some clients accept no more tools than this, across all their servers.
MAX_RECOMMENDED_TOOLS = 128
# Up to revision 2025-11-25. Later ones use INVALID_PARAMS.
_RESOURCE_NOT_FOUND = -32002

_logger = logging.getLogger("toil")


def create_server(
    connections: Mapping[str, Mapping[str, Any]] | None = None,
    *,
    areas: Sequence[str] | None = None,
    tools: Sequence[str] | None = None,
    compact: bool = False,
    workspace: str | Path | None = None,
    config: str | Path | None = None,
) -> Server[Any]:
    """Return the MCP SDK's low-level `Server` for toil's commands.

    `areas`, `tools`, `compact`, `workspace` and `config` are the flags of `toil mcp`.
    `connections` has the format of the config file's `connections`, but may contain tokens. If it
    is passed, the server reads no config file, environment variable, dossier or client root.
    """
    settings = Settings(config) if connections is None else MemorySettings(connections)
    selection = ToolSelection(
        settings, areas, tools, compact, resolve_workspace(workspace, settings)
    )
    selection.validate_filters()
    if (tool_count := len(selection.tools)) > MAX_RECOMMENDED_TOOLS:
        _logger.warning(
            "%d tools is more than many clients accept. Use --compact, --areas or --tools.",
            tool_count,
        )
    handlers = _RequestHandlers(selection, trusts_roots=connections is None)
    # Logging is deprecated in the newest revision, but older clients receive heartbeats through it.
    warnings.filterwarnings("ignore", category=MCPDeprecationWarning, module=r"toil\.mcp")
    return Server(
        "toil",
        version=__version__,
        instructions=selection.instructions,
        on_list_tools=handlers.list_tools,
        on_call_tool=handlers.call_tool,
        on_list_resources=handlers.list_resources,
        on_list_resource_templates=handlers.list_resource_templates,
        on_read_resource=handlers.read_resource,
        on_set_logging_level=handlers.set_logging_level,
    )


class _RequestHandlers:
    """One method for each MCP request. `request` is its context and `params` its parameters."""

    def __init__(self, selection: ToolSelection, *, trusts_roots: bool) -> None:
        self._cached_selection = selection
        # The client of an embedded server may be remote, and must not select a local directory.
        self._trusts_roots = trusts_roots
        self._is_debug_logging = True

    @property
    def _selection(self) -> ToolSelection:
        """Reloaded when the config file changes, so that disabling writes applies immediately."""
        settings = self._cached_selection.settings.reload_if_changed()
        if settings is not self._cached_selection.settings:
            self._cached_selection = replace(self._cached_selection, settings=settings)
        return self._cached_selection

    async def list_tools(self, request: RequestContext, params: object) -> types.ListToolsResult:
        selection = self._selection
        if self._trusts_roots and selection.workspace is None and supports_roots(request):
            selection = replace(selection, has_client_roots=True)
        with _raise_protocol_errors():
            tools = selection.tools
        return types.ListToolsResult(tools=[types.Tool.model_validate(tool) for tool in tools])

    async def call_tool(self, request: RequestContext, params: types.CallToolRequestParams) -> Any:
        selection = self._selection
        try:
            workspace = await self._resolve_workspace(request, params)
        except ToilError as error:
            return build_tool_result(build_error_envelope(error))
        if isinstance(workspace, types.InputRequiredResult):
            return workspace

        def run_tool(
            cancellation: Cancellation, on_progress: Callable[[Progress], None]
        ) -> Envelope:
            name, inputs = params.name, params.arguments or {}
            _validate_tool_name(name, selection)
            if selection.is_compact:
                try:
                    with use_name_style("mcp"):
                        name, inputs = unwrap_call(name, inputs, selection.settings.areas)
                except Exception as error:
                    return build_error_envelope(to_toil_error(error))
            context = CallContext(
                "mcp",
                selection.settings,
                workspace,
                get_access_error=selection.get_access_error,
                is_available=selection.is_listed,
                cancellation=cancellation,
                on_progress=on_progress,
            )
            return run_command(name, inputs, context)

        return await run_in_worker(run_tool, request, self._is_debug_logging)

    async def list_resources(
        self, request: RequestContext, params: object
    ) -> types.ListResourcesResult:
        workspace = await self._resolve_workspace(request, None)
        assert not isinstance(workspace, types.InputRequiredResult)
        with _raise_protocol_errors():
            resources = build_resources(self._selection, workspace)
        return types.ListResourcesResult(
            resources=[
                types.Resource(uri=uri, name=resource.name, mime_type=resource.media_type)
                for uri, resource in resources.items()
            ]
        )

    async def list_resource_templates(
        self, request: RequestContext, params: object
    ) -> types.ListResourceTemplatesResult:
        """Empty, because `resources/list` enumerates every resource."""
        return types.ListResourceTemplatesResult(resource_templates=[])

    async def read_resource(
        self, request: RequestContext, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult | types.InputRequiredResult:
        workspace = await self._resolve_workspace(request, params)
        if isinstance(workspace, types.InputRequiredResult):
            return workspace
        with _raise_protocol_errors():
            resource = build_resources(self._selection, workspace).get(params.uri)
            if resource is None:
                is_modern = request.protocol_version in MODERN_PROTOCOL_VERSIONS
                code = types.INVALID_PARAMS if is_modern else _RESOURCE_NOT_FOUND
                raise MCPError(code, f"There is no resource {params.uri}.", {"uri": params.uri})
            content = types.TextResourceContents(
                uri=params.uri, mime_type=resource.media_type, text=resource.read()
            )
        return types.ReadResourceResult(contents=[content])

    async def set_logging_level(
        self, request: RequestContext, params: types.SetLevelRequestParams
    ) -> types.EmptyResult:
        self._is_debug_logging = params.level == "debug"
        return types.EmptyResult()

    async def _resolve_workspace(
        self, request: RequestContext, params: types.InputResponseRequestParams | None
    ) -> Path | types.InputRequiredResult | None:
        if self._cached_selection.workspace or not self._trusts_roots:
            return self._cached_selection.workspace
        return await get_client_root(request, params)


def _validate_tool_name(name: str, selection: ToolSelection) -> None:
    """An unknown `name` is a protocol error. A command that is not served gets an envelope."""
    if selection.is_compact and name in WRAPPER_TOOLS:
        return
    try:
        with use_name_style("mcp"):
            selection.settings.areas.resolve_command(name)
    except ToilError as error:
        if error.code == "INVALID_INPUT":
            raise MCPError(types.INVALID_PARAMS, f"Unknown tool: {name}. {error.fix}") from None


@contextmanager
def _raise_protocol_errors() -> Iterator[None]:
    """Convert a `ToilError` to a JSON-RPC error, for requests whose result has no envelope."""
    try:
        yield
    except ToilError as error:
        raise MCPError(types.INTERNAL_ERROR, str(error)) from None
