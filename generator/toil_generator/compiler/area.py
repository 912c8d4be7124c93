"""Compiles a complete area from its overlay and API models, without reading or writing them."""

from collections.abc import Mapping
from dataclasses import dataclass

from toil._internal.naming import to_tool_name
from toil.registry.model import (
    DEFAULT_DEPLOYMENT,
    AreaInfo,
    CatalogueOperation,
    Command,
    ResponseIndex,
)
from toil_generator.api.model import Api
from toil_generator.compiler.catalogue import CatalogueEntry, DeploymentCatalogue
from toil_generator.compiler.commands import build_command
from toil_generator.compiler.context import DeploymentContext
from toil_generator.compiler.expressions import ExpressionChecker
from toil_generator.compiler.extension_modules import (
    get_hook_function_names,
    read_module_definitions,
)
from toil_generator.compiler.functions import ClientPackage
from toil_generator.compiler.responses import build_response_index
from toil_generator.compiler.services import build_service, get_supplied_keys
from toil_generator.diagnostics import Diagnostics, YamlMapping
from toil_generator.documents.patches import hash_patches
from toil_generator.overlay.documents import collect_documents, get_service_documents, get_services

# The service keys that determine a deployment's catalogue.
_API_KEYS = ("documents", "effects", "pathPatterns", "segments")


@dataclass
class CompiledArea:
    """Everything that is rendered for an area.

    `client_packages` and `entries` are keyed by deployment. So are `catalogues` and
    `response_indexes`, except that deployments that share an API have one, `DEFAULT_DEPLOYMENT`.
    """

    info: AreaInfo
    commands: list[Command]
    catalogues: dict[str, list[CatalogueOperation]]
    client_packages: dict[str, ClientPackage]
    entries: dict[str, list[CatalogueEntry]]
    response_indexes: dict[str, ResponseIndex]


def compile_area(
    overlay: YamlMapping, apis: Mapping[str, Api], diagnostics: Diagnostics
) -> CompiledArea:
    """Compile `overlay` against `apis`, which is keyed by document name.

    Raises `OverlayError` with every error, including those that are already in `diagnostics`.
    """
    _check_records(overlay, apis, diagnostics)
    area = compile_partial_area(overlay, apis, diagnostics, check_extensions=True)
    diagnostics.raise_if_errors()
    return area


def compile_partial_area(
    overlay: YamlMapping,
    apis: Mapping[str, Api],
    diagnostics: Diagnostics,
    *,
    check_extensions: bool = False,
) -> CompiledArea:
    """Compile as much of `overlay` against `apis` as possible, and add errors to `diagnostics`.

    Handler and hook modules are checked only with `check_extensions`. Without it, the overlay can
    come from a git revision other than the one that is checked out.
    """
    tables = {
        name: _invert_table(table, diagnostics)
        for name, table in overlay.get_mapping("tables").items()
    }
    shares_api = _has_one_api(overlay)
    contexts = _create_contexts(overlay, apis, diagnostics, shares_api, check_extensions)
    commands = _build_commands(overlay["commands"], list(contexts.values()), diagnostics)
    services = {name: build_service(context) for name, context in contexts.items()}
    scope_inputs = {spec.name for command in commands for spec in command.inputs if spec.is_scope}
    info = AreaInfo(
        overlay["area"],
        overlay.get("summary", "").strip(),
        services,
        list(overlay["commands"]),
        scope_inputs=sorted(scope_inputs),
        settings=overlay.get("settings", []),
        tables=tables,
        hooks=overlay.get("hooks"),
        guide=overlay.get("guide", "").strip(),
        aliases=overlay.get("aliases", []),
        token_budget=overlay.get("tokenBudget"),
        shares_api=shares_api and DEFAULT_DEPLOYMENT not in services,
        has_response_index=True,
    )
    api_contexts = {
        DEFAULT_DEPLOYMENT if shares_api else name: context for name, context in contexts.items()
    }
    return CompiledArea(
        info,
        commands,
        catalogues={
            name: context.catalogue.build_registry_operations(context.client_package.supplied_keys)
            for name, context in api_contexts.items()
        },
        client_packages={name: context.client_package for name, context in contexts.items()},
        entries={name: context.catalogue.entries for name, context in contexts.items()},
        response_indexes={
            name: build_response_index(context) for name, context in api_contexts.items()
        },
    )


def _create_contexts(
    overlay: YamlMapping,
    apis: Mapping[str, Api],
    diagnostics: Diagnostics,
    shares_api: bool,
    check_extensions: bool,
) -> dict[str, DeploymentContext]:
    """Create a context for each deployment. With `shares_api`, all use the first's catalogue."""
    hook_functions = _find_hook_functions(overlay, diagnostics) if check_extensions else None
    checker = ExpressionChecker(hook_functions, list(overlay.get_mapping("tables")), diagnostics)
    contexts: dict[str, DeploymentContext] = {}
    for name, service in get_services(overlay).items():
        if not shares_api or not contexts:
            catalogue = DeploymentCatalogue(get_service_documents(service, diagnostics), apis)
            catalogue.apply_service_overrides(service, diagnostics)
            package = ClientPackage("" if shares_api else f"{name}.", get_supplied_keys(service))
        contexts[name] = DeploymentContext(
            deployment=None if name == DEFAULT_DEPLOYMENT else name,
            overlay=overlay,
            service=service,
            catalogue=catalogue,
            client_package=package,
            expressions=checker,
            diagnostics=diagnostics,
            check_extensions=check_extensions,
        )
    return contexts


def _build_commands(
    definitions: YamlMapping, contexts: list[DeploymentContext], diagnostics: Diagnostics
) -> list[Command]:
    _check_command_names(definitions, diagnostics)
    commands = []
    for name, definition in definitions.items():
        # Report errors about the command itself at the line of its name.
        definition.line = definitions.get_line(name)
        if command := build_command(name, definition, contexts):
            commands.append(command)
    diagnostics.command_label = ""
    return commands


def _has_one_api(overlay: YamlMapping) -> bool:
    """Return whether all the deployments of `overlay` can share one catalogue and one client."""
    first, *others = (
        (get_supplied_keys(service), [service.get(key) for key in _API_KEYS])
        for service in get_services(overlay).values()
    )
    return all(other == first for other in others)


def _check_records(overlay: YamlMapping, apis: Mapping[str, Api], diagnostics: Diagnostics) -> None:
    """Raise `OverlayError` if a record is missing or stale, which would cause spurious errors."""
    initial_error_count = len(diagnostics.errors)
    fix = f"Run `toil-gen update {overlay['area']}`."
    for name, document in collect_documents(overlay, diagnostics).items():
        api = apis.get(name)
        if api is None:
            diagnostics.add_error(
                document.parent_mapping, name, f"The document `{name}` is not recorded yet. {fix}"
            )
            continue
        suffix = f"since `{name}` was recorded. {fix}"
        if api.patches != hash_patches(document.patches):
            mapping = document.patches[0] if document.patches else document.parent_mapping
            diagnostics.add_error(mapping, name, f"The patches have changed {suffix}")
        if api.url != document.url:
            diagnostics.add_error(document.parent_mapping, name, f"The URL has changed {suffix}")
        if api.prose != overlay.get("prose", True):
            diagnostics.add_error(overlay, "prose", f"`prose` has changed {suffix}")
    if len(diagnostics.errors) > initial_error_count:
        raise diagnostics.build_exception()


def _invert_table(table: YamlMapping, diagnostics: Diagnostics) -> dict[str, str]:
    """Map each vendor value in `table`, an entry of `tables`, to its display value."""
    inverted: dict[str, str] = {}
    for display_value, vendor_values in table.items():
        for vendor_value in vendor_values:
            if inverted.setdefault(vendor_value, display_value) != display_value:
                diagnostics.add_error(
                    table,
                    display_value,
                    f"`{vendor_value}` is already listed under `{inverted[vendor_value]}`.",
                )
    return inverted


def _find_hook_functions(overlay: YamlMapping, diagnostics: Diagnostics) -> list[str] | None:
    """Return the names of the area's expression functions, or None if they cannot be read."""
    if "hooks" not in overlay:
        return []
    definitions = read_module_definitions(overlay["hooks"])
    if definitions is None:
        diagnostics.add_error(overlay, "hooks", f"There is no module `{overlay['hooks']}`.")
        return None
    return get_hook_function_names(definitions)


def _check_command_names(definitions: YamlMapping, diagnostics: Diagnostics) -> None:
    names_by_tool: dict[str, str] = {}
    for name in definitions:
        if name.split()[0] == "api":
            diagnostics.add_error(
                definitions,
                name,
                f"The resource `api` is reserved for built-in commands. Rename `{name}`.",
            )
        first_name = names_by_tool.setdefault(to_tool_name(name), name)
        if first_name != name:
            diagnostics.add_error(
                definitions,
                name,
                f"`{name}` and `{first_name}` have the same MCP tool name. Rename one.",
            )
