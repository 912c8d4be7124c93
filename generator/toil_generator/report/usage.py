"""Finds which operations each command calls, what it sends and what it reads from the responses."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from toil.registry.model import Binding, Command, Input, Step
from toil_generator.compiler.area import CompiledArea
from toil_generator.compiler.catalogue import CatalogueEntry
from toil_generator.compiler.functions import OTHER_QUERY, ClientFunction
from toil_generator.report.findings import WHOAMI_COMMAND


@dataclass
class OperationUsage:
    """A call of the client `function` by `command`.

    `bindings` is keyed by request target. It is None for a handler, whose requests are unknown.
    `expressions` contains the expressions that read the response, keyed by their role (`result`,
    `filter` or `lookup`) and the name of their view field or lookup.
    """

    command: str
    function: ClientFunction
    inputs: dict[str, Input] = field(default_factory=dict)
    bindings: dict[str, Binding] | None = None
    expressions: dict[tuple[str, str], str] = field(default_factory=dict)

    @property
    def entry(self) -> CatalogueEntry:
        """The operation that is called."""
        return self.function.variant.entry


def collect_usages(compiled_area: CompiledArea, deployment: str) -> Iterator[OperationUsage]:
    """Yield every operation call that `compiled_area` makes on `deployment`."""
    functions = {
        function.reference: function
        for module in compiled_area.client_packages[deployment].modules.values()
        for function in module.values()
    }
    for command in compiled_area.commands:
        yield from _iter_command_usages(command, deployment, functions)
    if whoami := compiled_area.info.services[deployment].whoami:
        yield _build_step_usage(WHOAMI_COMMAND, whoami, functions, {})


def _iter_command_usages(
    command: Command, deployment: str, functions: dict[str, ClientFunction]
) -> Iterator[OperationUsage]:
    inputs = {spec.name: spec for spec in command.inputs}
    for route in command.routes:
        if route.deployment not in (None, deployment):
            continue
        steps = [*route.lookups, *(route.if_empty.lookups if route.if_empty else ())]
        lookups = [_build_step_usage(command.name, step, functions, inputs) for step in steps]
        yield from lookups
        if route.step:
            usage = _build_step_usage(command.name, route.step, functions, inputs)
            view = route.view if isinstance(route.view, dict) else {"": route.view or "@"}
            result_expression = route.step.result_expression
            prefix = "" if result_expression == "@" else f"{result_expression} | "
            usage.expressions = {
                ("result", name): prefix + expression
                for name, expression in view.items()
                if expression
            }
            if route.row_filter:
                usage.expressions["filter", ""] = route.row_filter
            yield usage
        else:
            # A handler may call any of the command's operations, apart from its lookups.
            labels = set(command.operations) - {lookup.entry.label for lookup in lookups}
            usages_by_entry = {
                function.variant.entry: OperationUsage(command.name, function)
                for function in functions.values()
                if function.variant.entry.label in labels
            }
            yield from usages_by_entry.values()


def _build_step_usage(
    command: str, step: Step, functions: dict[str, ClientFunction], inputs: dict[str, Input]
) -> OperationUsage:
    function = functions[step.function]
    target_roots = {keyword: parameter.key for keyword, parameter in function.parameters.items()}
    target_roots |= {"body": "body", OTHER_QUERY: "query"}
    bindings = {
        ".".join([target_roots[binding.argument_path[0]], *binding.argument_path[1:]]): binding
        for binding in step.bindings
    }
    return OperationUsage(
        command, function, inputs, bindings, {("lookup", step.name): step.result_expression}
    )
