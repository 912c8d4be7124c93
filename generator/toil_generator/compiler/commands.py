"""Compiles one command of an overlay into a registry `Command`."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

from toil.registry.model import Command, Slices
from toil.registry.serialization import decode_entry
from toil.runtime import EFFECTS, Effect
from toil_generator.compiler.catalogue import get_highest_effect
from toil_generator.compiler.context import DeploymentContext
from toil_generator.compiler.input_schemas import DETAIL_LEVELS
from toil_generator.compiler.inputs import (
    build_input,
    check_examples,
    check_flag_schema,
    check_inputs,
    check_value_mappings,
)
from toil_generator.compiler.limits import find_limit_violations, is_within_size_limit
from toil_generator.compiler.routes import (
    TEXT_SLICES,
    CompiledRoute,
    RouteBuilder,
    merge_route_definitions,
)
from toil_generator.diagnostics import Diagnostics, YamlMapping

_DEPLOYMENTS = ("cloud", "server")
_REPLACING_METHODS = ("PUT", "PATCH")


def build_command(
    name: str, definition: YamlMapping, contexts: list[DeploymentContext]
) -> Command | None:
    """Compile the command `name` from its `definition`, for the deployments in `contexts`.

    Returns None after reporting an error that prevents the remaining checks.
    """
    overlay, diagnostics = contexts[0].overlay, contexts[0].diagnostics
    routes = _compile_routes(name, definition, contexts)
    diagnostics.command_label = name
    if not routes:
        return None
    if not all(
        check_flag_schema(flag, diagnostics)
        for flag in [flag for route in routes for flag in route.flags.values()]
    ):
        return None
    # Errors about an input are reported at its flag on the first route that has it.
    flags = {key: flag for route in reversed(routes) for key, flag in route.flags.items()}
    input_names = [key for key in _collect_flag_names(definition) if key in flags]
    command = _build_base_command(f"{overlay['area']} {name}", definition, routes, diagnostics)
    for level in DETAIL_LEVELS:
        detail = replace(level, strict="mcp" in overlay)
        command = command._replace(inputs=[build_input(key, routes, detail) for key in input_names])
        if is_within_size_limit(command):
            break
    command = command._replace(
        requires_one_of=_resolve_requires_one_of(command, definition, routes)
    )
    _check_input_groups(command, definition, diagnostics)
    for input_name in input_names:
        check_value_mappings(input_name, routes, diagnostics)
    _check_lookup_lists(command, routes, diagnostics)
    _check_fallback_cases(routes, diagnostics)
    check_inputs(command, flags, diagnostics)
    check_examples(command, definition, diagnostics)
    for message in find_limit_violations(command):
        diagnostics.add_error(definition, None, message)
    return command


def is_update(name: str) -> bool:
    """Return whether the action in the command `name` is `update` or starts with `update-`."""
    return name.split()[-1].partition("-")[0] == "update"


def _collect_flag_names(definition: YamlMapping) -> list[str]:
    """Return the flags of `definition`, followed by those that only a case or deployment has."""
    children = [
        *definition.get("cases", []),
        *(definition.get_mapping(name) for name in _DEPLOYMENTS if name in definition),
    ]
    nested_names = [name for child in children for name in _collect_flag_names(child)]
    return list(dict.fromkeys([*definition.get_mapping("flags"), *nested_names]))


def _compile_routes(
    name: str, definition: YamlMapping, contexts: list[DeploymentContext]
) -> list[CompiledRoute]:
    """Return a route for each deployment and case, or an empty list if any of them fails."""
    diagnostics = contexts[0].diagnostics
    diagnostics.command_label = name
    for key in _DEPLOYMENTS:
        if key in definition and key not in [context.deployment for context in contexts]:
            diagnostics.add_error(definition, key, f"The area has no deployment `{key}`.")
    contexts = [
        context for context in contexts if definition.get(context.deployment or "") != "unsupported"
    ]
    if not contexts:
        diagnostics.add_error(definition, None, "No deployment supports this command.")
    if not definition.get("connected", True):
        # The deployment comes from the connection, so such a command has only one set of routes.
        contexts = [replace(context, deployment=None) for context in contexts[:1]]
    resource, input_names = name.split()[0], _collect_flag_names(definition)
    routes = []
    for context in contexts:
        deployment = context.deployment
        diagnostics.command_label = f"{name}, on {deployment}" if deployment else name
        base = merge_route_definitions(definition, definition.get_mapping(deployment or ""))
        if deployment not in definition:
            base.line = definition.line
        cases = [merge_route_definitions(base, case) for case in base.get("cases", [])] or [base]
        condition_inputs: set[str] = set()
        for case in cases:
            if "when" in case:
                valid_names = [*input_names, *case.get_mapping("lookups")]
                condition = context.expressions.check_against_inputs(case, "when", valid_names)
                condition_inputs |= condition.inputs
            elif case is not cases[-1]:
                diagnostics.add_error(case, None, "A case with no `when` must be the last.")
        routes += [
            RouteBuilder(context, resource, case, input_names, condition_inputs).build_route()
            for case in cases
        ]
    return [route for route in routes if route] if all(routes) else []


def _build_base_command(
    name: str, definition: YamlMapping, routes: list[CompiledRoute], diagnostics: Diagnostics
) -> Command:
    """Build the command, except for its `inputs` and `requires_one_of`."""
    entries = [entry for route in routes for entry in route.entries]
    effect = _resolve_effect(
        definition, get_highest_effect(*(entry.effect for entry in entries)), diagnostics
    )
    # For each operation that writes: whether it overwrites a resource, rather than creating one.
    overwrites = [
        entry.operation.method in _REPLACING_METHODS for entry in entries if entry.effect != "read"
    ]
    is_destructive = definition.get("destructive", effect == "delete" or any(overwrites))
    is_idempotent = definition.get("idempotent", bool(overwrites) and all(overwrites))
    summary = definition.get("summary") or (entries[0].operation.summary if entries else "")
    if not summary:
        diagnostics.add_error(definition, None, "The command needs a `summary`.")
    if not definition.get("connected", True) and entries:
        diagnostics.add_error(
            definition,
            "connected",
            f"`connected` cannot be false, because the command calls {entries[0].label}.",
        )
    _check_views(routes, diagnostics)
    returns = _resolve_returns(definition, routes, diagnostics)
    return Command(
        name,
        summary.strip(),
        effect,
        [compiled.route for compiled in routes],
        returns=returns,
        slices=_build_slices(definition, returns, routes, diagnostics),
        exclusive=definition.get("exclusive", []),
        co_required=definition.get("together", []),
        result_fields=definition.get("resultFields", []),
        examples=definition.get("examples", []),
        operations=list(dict.fromkeys(entry.label for entry in entries)),
        help=definition.get("help", "").strip(),
        keywords=definition.get("keywords", []),
        destructive=effect != "read" and is_destructive,
        idempotent=effect != "read" and is_idempotent,
        needs_connection=definition.get("connected", True),
        open_world=definition.get("connected", True),
    )


def _resolve_effect(definition: YamlMapping, default: Effect, diagnostics: Diagnostics) -> Effect:
    effect: Effect = definition.get("effect", default)
    if EFFECTS.index(effect) < EFFECTS.index(default) and not definition.get("because"):
        diagnostics.add_error(
            definition,
            "effect",
            f"`effect` is `{effect}`, but the command calls a {default} operation. "
            "Explain why in `because`.",
        )
    return effect


def _resolve_returns(
    definition: YamlMapping, routes: list[CompiledRoute], diagnostics: Diagnostics
) -> Any:
    formats = sorted({route.returns for route in routes if route.returns})
    if len(formats) > 1:
        diagnostics.add_error(
            definition,
            None,
            f"The routes return {' and '.join(formats)}. Specify one in `returns`.",
        )
    returns = definition.get("returns") or next(iter(formats), "json")
    for route in routes:
        for key in ("keep", "ifEmpty"):
            if key in route.definition and returns != "rows":
                diagnostics.add_error(
                    route.definition,
                    key,
                    f"`{key}` is for a command that returns rows, not {returns}.",
                )
    return returns


def _build_slices(
    definition: YamlMapping, returns: str, routes: list[CompiledRoute], diagnostics: Diagnostics
) -> Slices | None:
    if "slices" not in definition:
        return Slices(TEXT_SLICES) if returns == "text" else None
    slices = decode_entry(Slices, definition["slices"])
    references = [("of", slices.text_field), *(("drop", name) for name in slices.drop)]
    for view_fields in (route.view.field_names for route in routes):
        for key, name in references:
            if name and view_fields is not None and name not in view_fields:
                diagnostics.add_unknown_name(
                    definition["slices"], key, "view field", name, view_fields
                )
    return slices


def _resolve_requires_one_of(
    command: Command, definition: YamlMapping, routes: list[CompiledRoute]
) -> list[str]:
    """Return `needsOne`. By default, an update must change at least one field of the body."""
    if "needsOne" in definition:
        return list(definition["needsOne"])
    if not is_update(command.name):
        return []
    body_inputs = {name for route in routes for name in route.body_inputs}
    # Ids, scope inputs and defaults can be sent in the body too, but are not changes.
    specs = [
        spec
        for spec in command.inputs
        if spec.name in body_inputs
        and not (spec.positional or spec.is_scope)
        and spec.default is None
    ]
    return [] if any(spec.required for spec in specs) else [spec.name for spec in specs]


def _check_input_groups(
    command: Command, definition: YamlMapping, diagnostics: Diagnostics
) -> None:
    input_names = [spec.name for spec in command.inputs]
    for key, groups in (
        ("needsOne", [command.requires_one_of]),
        ("exclusive", command.exclusive),
        ("together", command.co_required),
    ):
        for name in {name for group in groups for name in group}.difference(input_names):
            diagnostics.add_unknown_name(definition, key, "input", name, input_names)


def _check_lookup_lists(
    command: Command, routes: list[CompiledRoute], diagnostics: Diagnostics
) -> None:
    """Check that the `each` key of every lookup names an array input."""
    non_array_names = {spec.name for spec in command.inputs if spec.schema.get("type") != "array"}
    lookups = [
        lookup
        for route in routes
        for parent in (route.definition, route.definition.get_mapping("ifEmpty"))
        for lookup in parent.get_mapping("lookups").values()
    ]
    for lookup in lookups:
        if lookup.get("each") in non_array_names:
            diagnostics.add_error(
                lookup, "each", f"`{lookup['each']}` is not a list. Add `type: array` to its flag."
            )


def _check_fallback_cases(routes: list[CompiledRoute], diagnostics: Diagnostics) -> None:
    """Check that a case whose `when` reads a lookup has the same flags as the next case.

    Unsupported inputs are rejected before any request, when only the first of the cases is known.
    """
    for current, fallback in pairwise(routes):
        if (
            current.route.after_lookups
            and fallback.route.deployment == current.route.deployment
            and fallback.route.unsupported_inputs != current.route.unsupported_inputs
        ):
            diagnostics.add_error(
                fallback.definition,
                None,
                "A case that follows one whose `when` reads a lookup must take the same flags.",
            )


def _check_views(routes: list[CompiledRoute], diagnostics: Diagnostics) -> None:
    view_fields = [
        (route, set(route.view.field_names))
        for route in routes
        if route.view.field_names is not None
    ]
    for route, field_names in view_fields[1:]:
        if differing := ", ".join(sorted(field_names ^ view_fields[0][1])):
            diagnostics.add_error(
                route.definition,
                "view",
                f"`view` must have the same fields on every route. These differ: {differing}.",
            )
