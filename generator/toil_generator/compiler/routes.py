"""Compiles a route: how a command runs on one deployment, in one of its cases."""

from dataclasses import dataclass, field, replace
from typing import Any

from toil.registry.model import EmptyListCheck, Route
from toil.runtime import EFFECTS, Effect
from toil_generator.api.schemas import TypeSchema, TypeTable
from toil_generator.compiler.catalogue import CatalogueEntry
from toil_generator.compiler.context import DeploymentContext
from toil_generator.compiler.extension_modules import read_module_definitions
from toil_generator.compiler.flags import RouteFlag, bind_flag, resolve_flag
from toil_generator.compiler.functions import CallVariant
from toil_generator.compiler.preconditions import PreconditionCompiler
from toil_generator.compiler.results import CompiledView, build_call_variant, compile_view
from toil_generator.compiler.steps import StepBuilder, TargetBinding
from toil_generator.compiler.subtypes import build_subtype_preconditions
from toil_generator.diagnostics import YamlMapping

# The slice inputs that a `text` command has by default.
TEXT_SLICES: list[Any] = ["lines", "tail", "grep"]

_MERGED_BY_NAME = ("flags", "fixed", "send", "headers", "lookups")
_OPERATION_KEYS = ("paging", "rows", "fixed", "send", "headers", "lookups", "take", "function")


@dataclass
class CompiledRoute:
    """A registry `route`, with the information that is needed to build its command.

    flags: the flags that the route supports.
    entries: the operations that it calls, starting with the main one.
    returns: its result format, or an empty string for a handler.
    body_inputs: the inputs that are sent in the request body.
    """

    route: Route
    definition: YamlMapping
    flags: dict[str, RouteFlag]
    view: CompiledView
    entries: list[CatalogueEntry] = field(default_factory=list)
    returns: str = ""
    body_inputs: set[str] = field(default_factory=set)


def merge_route_definitions(outer: YamlMapping, inner: YamlMapping) -> YamlMapping:
    """Merge `inner`, a deployment or case, over the `outer` definition that contains it."""
    merged = inner.merge_over(outer)
    for key in _MERGED_BY_NAME:
        if key in inner and key in outer:
            merged[key] = inner[key].merge_over(outer[key])
    if "flags" in inner and "flags" in outer:
        for name, flag in inner["flags"].items():
            if flag != "unsupported":
                merged["flags"][name] = (
                    inner["flags"].get_mapping(name).merge_over(outer["flags"].get_mapping(name))
                )
    # An inner operation replaces an outer handler, and the reverse.
    if "operation" in inner and "handler" not in inner:
        merged.pop("handler", None)
        merged.pop("uses", None)
    if "handler" in inner and "operation" not in inner:
        for key in {"operation", *_OPERATION_KEYS} - inner.keys():
            merged.pop(key, None)
    return merged


class RouteBuilder:
    """Compiles the merged route `definition` for a command of `resource`, in `context`.

    `input_names` has all the command's inputs. `condition_inputs` has the inputs and lookups that
    the `when` expressions of this deployment's cases read.
    """

    def __init__(
        self,
        context: DeploymentContext,
        resource: str,
        definition: YamlMapping,
        input_names: list[str],
        condition_inputs: set[str],
    ) -> None:
        self._context = context
        self._diagnostics = context.diagnostics
        self._resource = resource
        self._definition = definition
        self._input_names = input_names
        self._condition_inputs = condition_inputs
        flags = (
            resolve_flag(context, definition.get_mapping("flags"), name) for name in input_names
        )
        self._flags = {flag.name: flag for flag in flags if flag}

    def build_route(self) -> CompiledRoute | None:
        """Return the compiled route, or None after an error that prevents compiling it."""
        if ("operation" in self._definition) == ("handler" in self._definition):
            self._diagnostics.add_error(
                self._definition, None, "Specify exactly one of `operation` and `handler`."
            )
            return None
        if "handler" in self._definition:
            return self._build_handler_route()
        return self._build_operation_route()

    def _build_operation_route(self) -> CompiledRoute | None:
        context, definition = self._context, self._definition
        if "uses" in definition:
            self._diagnostics.add_error(definition, "uses", "`uses` requires `handler`.")
        entry = context.find_callable_entry(definition["operation"], definition, "operation")
        if entry is None:
            return None
        returns = definition.get("returns") or self._infer_returns(entry)
        variant, schema = build_call_variant(context, entry, definition, returns)
        builder = StepBuilder(context, definition, self._apply_declared_effect(variant), schema)
        checks = PreconditionCompiler(context, definition, self._input_names)
        view, referenced_names = self._compile_result(variant, schema)
        referenced_names |= self._condition_inputs.intersection(self._input_names)
        self._bind_inputs(builder, referenced_names | checks.referenced_names)
        route = Route(
            lookups=checks.build_lookups(self._resource, builder.bindings),
            preconditions=[*checks.preconditions, *build_subtype_preconditions(builder)],
            step=builder.build_step(self._resource),
        )
        compiled = self._complete_route(route, view, [entry, *checks.entries], builder.bindings)
        compiled.returns = variant.returns
        body_bindings = [bound for bound in builder.bindings if bound.target.root == "body"]
        compiled.body_inputs = {name for bound in body_bindings for name in bound.inputs}
        return compiled

    def _compile_result(
        self, variant: CallVariant, schema: TypeSchema | None
    ) -> tuple[CompiledView, set[str]]:
        """Check `take`, `view` and `keep`. Return the view, and the inputs that the three read."""
        definition, checker = self._definition, self._context.expressions
        types, inputs = variant.entry.types, set[str]()
        if "take" in definition:
            if (variant.returns, variant.effect) != ("json", "read"):
                self._diagnostics.add_error(
                    definition, "take", "`take` is for a read that returns json."
                )
            extracted = checker.check_against_response(definition, "take", schema, types)
            schema, inputs = extracted.schema, extracted.inputs
        view = compile_view(self._context, definition, schema, types)
        if "keep" in definition:
            inputs |= checker.check_against_response(definition, "keep", schema, types).inputs
        return view, inputs | view.inputs

    def _bind_inputs(self, builder: StepBuilder, referenced_names: set[str]) -> None:
        """Bind `fixed`, `send` and the flags. Other expressions read `referenced_names`."""
        definition = self._definition
        default_slices = TEXT_SLICES if builder.variant.returns == "text" else []
        slice_inputs = definition.get_mapping("slices").get("by", default_slices)
        valid_names = [*self._input_names, *definition.get_mapping("lookups"), *slice_inputs]
        builder.bind_fixed()
        builder.bind_send(valid_names)
        referenced_names = referenced_names | builder.referenced_names
        for flag in self._flags.values():
            bind_flag(self._context, builder, flag, flag.name in referenced_names)
        for name in referenced_names.difference(valid_names):
            self._diagnostics.add_unknown_name(definition, "view", "input", name, valid_names)

    def _infer_returns(self, entry: CatalogueEntry) -> str:
        """Return `rows` for a read that returns a list, unless its view is a single expression."""
        view = self._definition.get("view")
        if isinstance(view, str):
            view = self._context.overlay.get_mapping("views").get(view, view)
        is_list = entry.types.flatten_schema(entry.operation.response_schema).type == "array"
        return "rows" if is_list and entry.effect == "read" and not isinstance(view, str) else ""

    def _apply_declared_effect(self, variant: CallVariant) -> CallVariant:
        """Lower the effect of `variant` to the command's `effect`, if that is lower."""
        declared: Effect = self._definition.get("effect", variant.effect)
        return replace(variant, effect=min(variant.effect, declared, key=EFFECTS.index))

    def _build_handler_route(self) -> CompiledRoute:
        context, definition = self._context, self._definition
        module, _, function = definition["handler"].partition(":")
        if context.check_extensions:
            names = read_module_definitions(module)
            if names is None:
                self._diagnostics.add_error(
                    definition, "handler", f"There is no module `{module}`."
                )
            elif function not in names:
                self._diagnostics.add_unknown_name(
                    definition, "handler", "function", function, names
                )
        for key in (definition.keys() & _OPERATION_KEYS) - {"lookups"}:
            self._diagnostics.add_error(definition, key, f"`{key}` has no effect with `handler`.")
        if "keep" in definition:
            context.expressions.check_untyped(definition, "keep")
        checks = PreconditionCompiler(context, definition, self._input_names)
        route = Route(
            lookups=checks.build_lookups(self._resource, []),
            preconditions=checks.preconditions,
            handler=definition["handler"],
        )
        view = compile_view(context, definition, None, TypeTable({}))
        used_entries = map(self._register_used_operation, definition.get("uses", []))
        return self._complete_route(route, view, [*filter(None, used_entries), *checks.entries], [])

    def _register_used_operation(self, item: YamlMapping | str) -> CatalogueEntry | None:
        """Add the typed function for `item`, an entry of `uses`, and return its operation."""
        context = self._context
        if isinstance(item, str):
            entry = context.find_callable_entry(item, self._definition, "uses")
            item = YamlMapping(self._definition.get_line("uses"))
        else:
            entry = context.find_callable_entry(item["operation"], item, "operation")
        if entry:
            variant, schema = build_call_variant(context, entry, item, item.get("returns", ""))
            context.client_package.register_function(
                self._resource, self._apply_declared_effect(variant), schema, item.get("name", "")
            )
        return entry

    def _complete_route(
        self,
        route: Route,
        view: CompiledView,
        entries: list[CatalogueEntry],
        main_bindings: list[TargetBinding],
    ) -> CompiledRoute:
        """Add the parts that operation routes and handler routes have in common to `route`."""
        definition = self._definition
        if "ifEmpty" in definition:
            checks = PreconditionCompiler(
                self._context,
                definition["ifEmpty"],
                self._input_names,
                earlier_lookups=definition.get_mapping("lookups"),
            )
            lookups = checks.build_lookups(self._resource, main_bindings)
            route = route._replace(if_empty=EmptyListCheck(lookups, checks.preconditions))
            entries = entries + checks.entries
        route = route._replace(
            deployment=self._context.deployment,
            when=definition.get("when"),
            after_lookups=self._is_selected_by_lookup(),
            row_filter=definition.get("keep"),
            view=view.value,
            unsupported_inputs=[name for name in self._input_names if name not in self._flags],
        )
        return CompiledRoute(route, definition, self._flags, view, entries)

    def _is_selected_by_lookup(self) -> bool:
        """Return whether the route's `when` reads one of its lookups."""
        lookups = self._definition.get_mapping("lookups")
        if "when" not in self._definition or self._condition_inputs.isdisjoint(lookups):
            return False
        condition = self._context.expressions.check_against_inputs(
            self._definition, "when", [*self._input_names, *lookups]
        )
        return not condition.inputs.isdisjoint(lookups)
