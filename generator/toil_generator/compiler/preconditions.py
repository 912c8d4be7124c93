"""Compiles the `lookups` and the preconditions (`refusals`) of a route, or of its `ifEmpty`."""

from collections.abc import Collection

from toil.registry.model import Precondition, Step
from toil.registry.serialization import decode_entry
from toil.runtime import EFFECTS
from toil_generator.api.schemas import TypeSchema
from toil_generator.compiler.catalogue import CatalogueEntry
from toil_generator.compiler.context import DeploymentContext
from toil_generator.compiler.results import build_call_variant, is_wrapped_list
from toil_generator.compiler.steps import StepBuilder, TargetBinding
from toil_generator.diagnostics import YamlMapping


class PreconditionCompiler:
    """Checks the `lookups` and `refusals` in `definition`, and compiles them in `context`.

    Their expressions can read `input_names` and `earlier_lookups`, the lookups that run before
    these. The attribute `referenced_names` has the inputs and lookups that they do read.
    """

    def __init__(
        self,
        context: DeploymentContext,
        definition: YamlMapping,
        input_names: list[str],
        earlier_lookups: Collection[str] = (),
    ) -> None:
        self._context = context
        self._lookups = definition.get_mapping("lookups")
        self._input_names = input_names
        self._step_builders: dict[str, StepBuilder] = {}
        self.referenced_names: set[str] = set()
        valid_names = [*input_names, *earlier_lookups]
        for name in self._lookups:
            if name in valid_names:
                kind = "an input" if name in input_names else "an earlier lookup"
                context.diagnostics.add_error(
                    self._lookups, name, f"`{name}` is also the name of {kind}. Rename the lookup."
                )
            self._add_lookup(name, valid_names)
            valid_names = [*valid_names, name]
        self.preconditions = [
            self._build_precondition(precondition, valid_names)
            for precondition in definition.get("refusals", [])
        ]

    @property
    def entries(self) -> list[CatalogueEntry]:
        """The operations that the lookups call."""
        return [builder.variant.entry for builder in self._step_builders.values()]

    def build_lookups(self, resource: str, main_bindings: list[TargetBinding]) -> list[Step]:
        """Return a step for each lookup, with its typed function in the module of `resource`.

        A path parameter that a lookup does not bind is taken from `main_bindings`, those of the
        route's main request, unless its value depends on this lookup or a later one.
        """
        steps, names = [], list(self._lookups)
        for name, builder in self._step_builders.items():
            lookup, later_names = self._lookups[name], set(names[names.index(name) :])
            unbound_keys = {
                parameter.key for parameter in builder.variant.entry.get_parameters("path")
            }
            unbound_keys -= {bound.target.root for bound in builder.bindings}
            builder.bindings += [
                bound
                for bound in main_bindings
                if bound.target.root in unbound_keys and not bound.inputs & later_names
            ]
            step = builder.build_step(resource)._replace(
                name=name,
                for_each=lookup.get("each"),
                when=lookup.get("when"),
                verifies=lookup.get("verifies"),
                fix=lookup.get("fix", ""),
                inconclusive=lookup.get("inconclusive", []),
            )
            steps.append(step)
        return steps

    def _add_lookup(self, name: str, valid_names: list[str]) -> None:
        lookup = self._lookups[name]
        for key in ("each", "verifies"):
            if key in lookup and lookup[key] not in self._input_names:
                self._context.diagnostics.add_unknown_name(
                    lookup, key, "input", lookup[key], self._input_names
                )
                return
        self._check_expressions(lookup, valid_names)
        item_names = ["item"] if "each" in lookup else []
        if builder := prepare_read_step(self._context, lookup, [*valid_names, *item_names]):
            self._step_builders[name] = builder
            self.referenced_names |= builder.referenced_names.difference(item_names)
            if "each" in lookup:
                self.referenced_names.add(lookup["each"])

    def _build_precondition(self, definition: YamlMapping, valid_names: list[str]) -> Precondition:
        self._check_expressions(definition, valid_names)
        if "warning" in definition and "code" in definition:
            self._context.diagnostics.add_error(
                definition,
                "code",
                "An entry of `refusals` can have `code` or `warning`, but not both.",
            )
        if "warning" not in definition and "fix" not in definition:
            self._context.diagnostics.add_error(
                definition, None, "An entry of `refusals` needs `fix`, unless it has `warning`."
            )
        return decode_entry(Precondition, definition)

    def _check_expressions(self, definition: YamlMapping, valid_names: list[str]) -> None:
        checker = self._context.expressions
        if "when" in definition:
            self.referenced_names |= checker.check_against_inputs(
                definition, "when", valid_names
            ).inputs
        commands = [*self._context.overlay["commands"], *(f"api {effect}" for effect in EFFECTS)]
        for key in ("message", "fix"):
            self.referenced_names |= checker.check_template(definition, key, valid_names, commands)


def prepare_read_step(
    context: DeploymentContext, definition: YamlMapping, valid_names: list[str]
) -> StepBuilder | None:
    """Return a builder for `definition`, a lookup or `whoami`, with `fixed` and `send` bound.

    Its expressions can read `valid_names`. Returns None if `context` has no such operation.
    """
    entry = context.find_callable_entry(definition["operation"], definition, "operation")
    if entry is None:
        return None
    if entry.effect != "read":
        context.diagnostics.add_error(
            definition,
            "operation",
            f"{entry.label} is a {entry.effect}, and only a read can be used here.",
        )
    returns = "text" if entry.operation.returns == "text" else "json"
    is_list = "paging" in definition or "rows" in definition
    variant, schema = build_call_variant(context, entry, definition, "rows" if is_list else returns)
    builder = StepBuilder(context, definition, variant, schema)
    builder.bind_fixed()
    builder.bind_send(valid_names)
    if "take" in definition:
        if is_list:
            schema = TypeSchema("array", items=schema)
        elif is_wrapped_list(context, entry):
            schema = None  # the document does not list the wrapper's other fields
        info = context.expressions.check_against_response(definition, "take", schema, entry.types)
        builder.referenced_names |= info.inputs
    return builder
