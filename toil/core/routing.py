"""Selects a command's route, and runs its lookups and its typed function or handler."""

import inspect
from collections.abc import Callable
from typing import Any

from toil._internal.json_codec import to_text
from toil._internal.naming import format_command_name, format_input_name
from toil._internal.rows import PagedRows
from toil.clients.streaming_client import create_streaming_client
from toil.core.call import Call
from toil.core.inputs import get_cleared_names
from toil.core.preconditions import check_preconditions, format_error_text
from toil.errors import InvalidInputError, ToilError
from toil.registry.bindings import set_argument
from toil.registry.model import Binding, Route, Step


def select_route(call: Call, provided_names: set[str], after: Route | None = None) -> Route:
    """Return the first route that matches the deployment and the inputs of `call`.

    The route must support every input in `provided_names`. Routes up to `after` are skipped.
    """
    deployment = call.connection.deployment if call.target else None
    routes = [route for route in call.command.routes if route.deployment in (None, deployment)]
    command_name = format_command_name(call.command.name)
    if not routes:
        raise ToilError(
            "UNSUPPORTED",
            f"{command_name} does not exist on {call.area.name}'s {deployment} deployment.",
            f"Search for an alternative with {format_command_name('find')}.",
        )
    candidates = routes[routes.index(after) + 1 :] if after else routes
    route = next((candidate for candidate in candidates if _is_applicable(call, candidate)), None)
    if route is None:
        raise InvalidInputError(
            f"{command_name} needs other inputs.", f"See {format_command_name('describe')}."
        )
    if unsupported_names := provided_names.intersection(route.unsupported_inputs):
        reason = "with these other inputs" if len(routes) > 1 else f"on the {deployment} deployment"
        raise ToilError(
            "UNSUPPORTED",
            f"{format_input_name(min(unsupported_names))} is not supported {reason}.",
            "Omit it.",
        )
    return route


def _is_applicable(call: Call, route: Route) -> bool:
    return (
        route.when is None
        or route.after_lookups
        or call.evaluator.evaluate_condition(route.when, call.inputs)
    )


def run_lookups(call: Call, route: Route) -> tuple[Call, Route]:
    """Run the lookups of `route`, and return `call` with their values and the route to run.

    That is a later route if the condition of `route` is false for those values.
    """
    completed_lookups: list[Step] = []
    while True:
        for lookup in route.lookups:
            if lookup not in completed_lookups:
                completed_lookups.append(lookup)
                call = run_lookup(call, lookup)
        if not route.after_lookups or call.evaluator.evaluate_condition(
            route.when or "", call.inputs
        ):
            return call, route
        route = select_route(call, set(), after=route)


def run_route(call: Call, route: Route) -> Any:
    """Run the operation or the handler of `route` for `call`. Return data, rows or a download."""
    check_preconditions(call, route.preconditions)
    if route.step:
        call.client.inspector.validation_mode = "caller" if route.view is None else "view"
        return call_operation(call, route.step, stream_text=_should_stream_text(call, route))
    assert route.handler
    if call.target:
        call.client.inspector.validation_mode = "code"
    call.state.has_more_writes = True
    result = call.area.import_handler(route.handler)(call, call.inputs)
    call.finish_writes()
    return result


def _should_stream_text(call: Call, route: Route) -> bool:
    slices = call.command.slices
    is_sliced = slices is not None and not call.inputs.keys().isdisjoint(slices.modes)
    return is_sliced and call.command.returns == "text" and route.view is None


def get_view_function(call: Call, route: Route) -> Callable[[Any], Any] | None:
    """Return the function that applies the view of `route`, or None if `call` uses no view."""
    if route.view is None or route.view == "@" or call.inputs.get("raw"):
        return None
    return call.evaluator.compile_view(route.view)


def run_lookup(call: Call, lookup: Step) -> Call:
    """Return `call` with the value of `lookup` as an input, or unchanged if it is skipped."""
    inputs = call.inputs
    if (
        (lookup.for_each and lookup.for_each not in inputs)
        or (lookup.verifies and inputs.get(lookup.verifies) in (None, "", []))
        or (
            lookup.when
            and not call.evaluator.evaluate_condition(lookup.when, inputs, "lookup `when`")
        )
    ):
        return call
    if lookup.for_each is None:
        return call.extend_inputs({lookup.name: _fetch_lookup_value(call, lookup, lookup.name)})
    values = [
        _fetch_lookup_value(call.extend_inputs({"item": item}), lookup, f"match for {item}")
        for item in inputs[lookup.for_each]
    ]
    return call.extend_inputs({lookup.name: values})


def _fetch_lookup_value(call: Call, lookup: Step, description: str) -> Any:
    call.client.inspector.validation_mode = "code"
    try:
        response = call_operation(call, lookup)
        value = extract_result(call, lookup, response)
    except ToilError as error:
        if any(error.details.get(key) in lookup.inconclusive for key in ("status", "reason")):
            if lookup.verifies:
                input_name = format_input_name(lookup.verifies)
                call.warn("UNVERIFIED", f"{input_name} could not be verified: {error.message}")
            return None
        if error.code != "NOT_FOUND" or lookup.verifies is None:
            raise
        raise _build_not_found_error(call, lookup, description) from None
    if value is None:
        from toil.core.resource_checks import validate_lookup

        validate_lookup(call, lookup.result_expression, response)
        raise _build_not_found_error(call, lookup, description)
    return value


def _build_not_found_error(call: Call, lookup: Step, description: str) -> ToilError:
    message = f"The service returned no {description}, which this command needs."
    if lookup.verifies:
        value = call.inputs["item" if lookup.verifies == lookup.for_each else lookup.verifies]
        message = f"{format_input_name(lookup.verifies)} {value!r} does not exist."
    fix = format_error_text(call, lookup.fix) or "Check the names and ids."
    return ToilError("NOT_FOUND", message, fix)


def extract_result(call: Call, step: Step, response: Any) -> Any:
    """Evaluate the result expression of `step` over `response`. A list is read to its end."""
    data = list(response) if isinstance(response, PagedRows) else response
    return call.evaluator.compile_expression(step.result_expression, "`take`")(data)


def call_operation(call: Call, step: Step, *, stream_text: bool = False) -> Any:
    """Call the typed function of `step` with arguments bound from the inputs of `call`.

    With `stream_text`, a text response is returned as a `TextStream`.
    """
    function = call.area.import_client_function(step.function)
    arguments = _build_arguments(call, step)
    try:
        inspect.signature(function).bind(None, **arguments)
    except TypeError as error:
        raise InvalidInputError(
            f"{step.function} cannot be called with these inputs: {error}.",
            f"See {format_command_name('describe')}.",
        ) from None
    client = create_streaming_client(call.client) if stream_text else call.client
    return function(client, **arguments)


def _build_arguments(call: Call, step: Step) -> dict[str, Any]:
    arguments: dict[str, Any] = {}
    cleared_names = get_cleared_names(call.command, call.inputs)
    for binding in step.bindings:
        if binding.input in cleared_names and binding.clear:
            set_argument(arguments, binding.argument_path, binding.clear[0])
        elif binding.input is None and binding.expression is None:
            set_argument(arguments, binding.argument_path, binding.value)
        elif (value := _resolve_binding(call, binding)) is not None:
            set_argument(arguments, binding.argument_path, value)
    return arguments


def _resolve_binding(call: Call, binding: Binding) -> Any:
    value: Any = call.inputs if binding.input is None else call.inputs.get(binding.input)
    if value is not None and binding.values is not None:
        if isinstance(value, list):
            mapped_values = (binding.values[to_text(item)] for item in value)
            value = [item for item in mapped_values if item is not None]
        else:
            value = binding.values[to_text(value)]
    if value is not None and binding.expression is not None:
        return call.evaluator.evaluate_expression(binding.expression, value, "`send` or `to`")
    return value
