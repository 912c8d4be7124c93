"""Evaluates the preconditions that an overlay lists under `refusals`."""

from toil._internal.naming import format_command_name
from toil.core.call import Call
from toil.errors import ToilError
from toil.registry.model import Precondition


def check_preconditions(call: Call, preconditions: list[Precondition]) -> None:
    """Evaluate `preconditions` in order over the inputs of `call`, and warn or raise for each."""
    for precondition in preconditions:
        # Strict, or a lookup response that lacks a field would pass the check.
        evaluator = call.create_evaluator(is_strict=True)
        if evaluator.evaluate_condition(precondition.when, call.inputs, "refusal"):
            message = format_error_text(call, precondition.message)
            fix = format_error_text(call, precondition.fix)
            if precondition.warning is None:
                raise ToilError(precondition.code, message, fix)
            call.warn(precondition.warning, f"{message} {fix}".strip())


def format_error_text(call: Call, template: str) -> str:
    """Evaluate the `{expressions}` in `template` over the inputs and lookups of `call`."""
    evaluator = call.create_evaluator(
        command=lambda name: format_command_name(f"{call.area.name} {name}")
    )
    return evaluator.render_template(template, call.inputs)
