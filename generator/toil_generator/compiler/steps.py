"""Builds a registry `Step`: one call of a typed function, with values bound to its targets."""

from dataclasses import dataclass, field, replace

from toil.registry.model import Binding, Step
from toil_generator.api.schemas import TypeSchema
from toil_generator.compiler.context import DeploymentContext
from toil_generator.compiler.functions import OTHER_QUERY, CallVariant
from toil_generator.compiler.targets import RequestTarget, RequestTargets, TargetError
from toil_generator.diagnostics import YamlMapping


@dataclass
class TargetBinding:
    """A `binding` for `target`, whose value depends on `inputs`.

    `binding.argument_path` is empty until `StepBuilder.build_step` has created the function.
    """

    target: RequestTarget
    binding: Binding
    inputs: set[str] = field(default_factory=set)


class StepBuilder:
    """Collects the bindings for a call of `variant` in `context`, which returns `result_schema`.

    `definition` is the route, lookup or `whoami` that names the operation. The attribute
    `referenced_names` has the inputs and lookups that the step's expressions read.
    """

    def __init__(
        self,
        context: DeploymentContext,
        definition: YamlMapping,
        variant: CallVariant,
        result_schema: TypeSchema | None,
    ) -> None:
        self._context = context
        self._definition = definition
        self._result_schema = result_schema
        self._has_binding_error = False
        self.variant = variant
        self.targets = RequestTargets(variant.entry)
        self.supplied_keys = context.client_package.supplied_keys
        self.bindings: list[TargetBinding] = []
        self.referenced_names: set[str] = set()

    def resolve_target(self, name: str, mapping: YamlMapping, key: str) -> RequestTarget | None:
        """Return the target `name`, or add an error at `key` in `mapping`."""
        try:
            return self.targets.resolve_target(name)
        except TargetError as error:
            self.add_binding_error(mapping, key, str(error))
            return None

    def add_binding_error(self, mapping: YamlMapping, key: str | None, message: str) -> None:
        """Report `message` at `key` in `mapping`, and suppress the errors for unset targets."""
        self._has_binding_error = True
        self._context.diagnostics.add_error(mapping, key, message)

    def add_binding(self, bound: TargetBinding, mapping: YamlMapping, key: str) -> None:
        """Add `bound`, or add an error at `key` in `mapping` if toil itself sets its target."""
        if bound.target.top_level_key in self.variant.get_managed_keys():
            self.add_binding_error(
                mapping, key, f"`{bound.target.name}` is already set by `paging` or `headers`."
            )
        else:
            self.bindings.append(bound)
            self.referenced_names |= bound.inputs

    def bind_fixed(self) -> None:
        """Bind the constants under the definition's `fixed` key."""
        fixed = self._definition.get_mapping("fixed")
        for name, value in fixed.items():
            if target := self.resolve_target(name, fixed, name):
                self.add_binding(TargetBinding(target, Binding([], value=value)), fixed, name)

    def bind_send(self, valid_names: list[str]) -> None:
        """Bind the expressions under the definition's `send` key, which can read `valid_names`."""
        send = self._definition.get_mapping("send")
        for name, expression in send.items():
            inputs = self._context.expressions.check_against_inputs(send, name, valid_names).inputs
            if target := self.resolve_target(name, send, name):
                self.add_binding(
                    TargetBinding(target, Binding([], expression=expression), inputs), send, name
                )

    def build_step(self, resource: str) -> Step:
        """Register the typed function in the module of `resource`, and return the step."""
        bound_keys = {bound.target.top_level_key for bound in self.bindings}
        self._check_required_targets(bound_keys)
        variant = replace(
            self.variant,
            overridden_keys=frozenset(bound_keys & self.supplied_keys),
            accepts_other_query=any(bound.target.root == "query" for bound in self.bindings),
        )
        function = self._context.client_package.register_function(
            resource, variant, self._result_schema, self._definition.get("function", "")
        )
        bindings = []
        for bound in sorted(self.bindings, key=_get_binding_order):
            root = bound.target.root
            keyword = {"body": "body", "query": OTHER_QUERY}.get(root) or function.get_keyword(root)
            bindings.append(bound.binding._replace(argument_path=[keyword, *bound.target.keys]))
        return Step(
            function.reference, bindings, result_expression=self._definition.get("take", "@")
        )

    def _check_required_targets(self, bound_keys: set[str]) -> None:
        entry, body = self.variant.entry, self.targets.body
        set_keys = bound_keys | self.variant.get_managed_keys() | self.supplied_keys
        missing = [
            target.name
            for _, target in self.targets.top_level
            if target.required and set_keys.isdisjoint((target.top_level_key, target.root))
        ]
        # A required body that is an object defaults to `{}`, but any other type must be bound.
        if (
            body
            and body.required
            and entry.types.flatten_schema(body.schema).type not in ("object", "")
            and not any(bound.target.root == "body" for bound in self.bindings)
        ):
            missing.append("body")
        if missing and not self._has_binding_error:
            self._context.diagnostics.add_error(
                self._definition,
                "operation",
                f"Nothing sets {', '.join(missing)}, which {entry.label} requires. "
                "Use a flag, `fixed` or `send`.",
            )


def _get_binding_order(bound: TargetBinding) -> tuple[int, bool]:
    """Sort objects before their fields, and constants before the inputs that override them."""
    return len(bound.target.keys), bool(bound.binding.input or bound.binding.expression)
