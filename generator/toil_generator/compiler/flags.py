"""Resolves a flag's definition on one route, and binds its value to the request's targets."""

from collections.abc import Collection
from dataclasses import dataclass, field

from toil.errors import format_suggestion
from toil.registry.model import Binding
from toil_generator.api.schemas import TypeSchema, TypeTable
from toil_generator.compiler.context import DeploymentContext
from toil_generator.compiler.steps import StepBuilder, TargetBinding
from toil_generator.compiler.targets import RequestTarget, describe_ambiguity
from toil_generator.diagnostics import YamlMapping
from toil_generator.documents.media_types import accepts_files

_UNSUPPORTED_HINT = "If this route cannot use the flag, mark it `unsupported`."


@dataclass
class RouteFlag:
    """A flag on one route. `bind_flag` sets the attributes after `definition`.

    schema: the schema of its target, if no expression converts the value.
    is_required: whether the route cannot run without it.
    accepts_files: whether its target is in a body that can contain a file.
    """

    name: str
    definition: YamlMapping
    schema: TypeSchema | None = None
    types: TypeTable = field(default_factory=lambda: TypeTable({}))
    is_required: bool = False
    accepts_files: bool = False


def resolve_flag(context: DeploymentContext, flags: YamlMapping, name: str) -> RouteFlag | None:
    """Merge the flag `name` in a route's `flags` over the area's flags that it inherits from.

    `context` provides the area's flags. Returns None if the flag is marked `unsupported`.
    """
    if flags.get(name) == "unsupported":
        return None
    shared_flags = context.overlay.get_mapping("flags")
    definition = current = flags.get_mapping(name)
    base_name, visited_names = current.get("use", name), set()
    while base_name in shared_flags and base_name not in visited_names:
        visited_names.add(base_name)
        current = shared_flags.get_mapping(base_name)
        definition = definition.merge_over(current)
        base_name = current.get("use", base_name)
    if base_name not in shared_flags and "use" in current:
        context.diagnostics.add_unknown_name(current, "use", "shared flag", base_name, shared_flags)
    return RouteFlag(name, definition)


def bind_flag(
    context: DeploymentContext, builder: StepBuilder, flag: RouteFlag, is_referenced: bool
) -> None:
    """Add a binding to `builder` for each target of `flag`, checking its `to` in `context`.

    If `is_referenced`, an expression of the route reads the flag, so it needs no target.
    """
    destination = flag.definition.get("to")
    if destination is None:
        if target := _find_default_target(builder, flag, is_referenced):
            _bind_target(builder, flag, target)
    elif isinstance(destination, YamlMapping):
        for target_name, expression in destination.items():
            inputs = context.expressions.check_untyped(destination, target_name).inputs
            if target := builder.resolve_target(target_name, destination, target_name):
                _bind_target(
                    builder, flag, target, None if expression == "@" else expression, inputs
                )
    else:
        for target_name in [destination] if isinstance(destination, str) else destination:
            if target := builder.resolve_target(target_name, flag.definition, "to"):
                _bind_target(builder, flag, target)
        if not destination and not is_referenced:
            message = f"Nothing reads `{flag.name}` for {builder.variant.entry.label}."
            builder.add_binding_error(flag.definition, "to", f"{message} {_UNSUPPORTED_HINT}")


def _find_default_target(
    builder: StepBuilder, flag: RouteFlag, is_referenced: bool
) -> RequestTarget | None:
    """Return the target of a flag without `to`, which is the one that has the flag's name."""
    candidates = builder.targets.find_flag_targets(flag.name)
    if len(candidates) == 1:
        # If `send` computes the target's value from the flag, do not also bind the flag directly.
        is_computed = any(
            bound.binding.expression
            and not bound.binding.input
            and bound.target.top_level_key == candidates[0].top_level_key
            for bound in builder.bindings
        )
        return None if is_computed and is_referenced else candidates[0]
    if candidates:
        builder.add_binding_error(
            flag.definition,
            None,
            f"{describe_ambiguity(flag.name, candidates)} Specify one in `to`.",
        )
    elif not is_referenced:
        suggestion = format_suggestion(flag.name, [name for name, _ in builder.targets.top_level])
        builder.add_binding_error(
            flag.definition,
            None,
            f"{builder.variant.entry.label} has no `{flag.name}`, and nothing reads it. "
            f"{suggestion} {_UNSUPPORTED_HINT}",
        )
    return None


def _bind_target(
    builder: StepBuilder,
    flag: RouteFlag,
    target: RequestTarget,
    expression: str | None = None,
    expression_inputs: Collection[str] = (),
) -> None:
    definition, entry = flag.definition, builder.variant.entry
    # If `values` maps only one state of a boolean flag, the other state sends nothing.
    default_values = {"true": None, "false": None} if definition.get("type") == "boolean" else {}
    binding = Binding(
        [],
        input=flag.name,
        values=default_values | definition["values"] if "values" in definition else None,
        expression=expression,
        clear=[definition["clear"]] if "clear" in definition else None,
    )
    if expression is None and flag.schema is None:
        flag.schema, flag.types = target.schema, entry.types
        flag.accepts_files = target.root == "body" and accepts_files(entry.operation.body)
    # The flag is optional if another binding, or the service, provides a value for its target.
    has_fallback = target.top_level_key in builder.supplied_keys or any(
        bound.target.name == target.name for bound in builder.bindings
    )
    flag.is_required |= target.required and not has_fallback
    builder.add_binding(
        TargetBinding(target, binding, {flag.name, *expression_inputs}), definition, "to"
    )
