"""Applies an overlay's `responses` rules, which map a vendor's responses to errors or warnings."""

from collections.abc import Iterator, Mapping
from typing import Any

from toil.clients import error_mapping
from toil.errors import ToilError
from toil.registry.expressions import ExpressionEvaluator, ExpressionFunction
from toil.registry.model import ResponseRule


class RuleMatch:
    """A `rule` that matches the response with `body`. `evaluator` runs the rule's expressions."""

    def __init__(self, rule: ResponseRule, body: Any, evaluator: ExpressionEvaluator) -> None:
        self.rule = rule
        self.body = body
        self.evaluator = evaluator

    def format_message(self) -> str:
        """Return the rule's message, with its placeholders evaluated against the body."""
        return self.evaluator.render_template(self.rule.message, self.body)

    def build_error(self, default: ToilError) -> ToilError:
        """Return the rule's error. `default` supplies whatever the rule omits."""
        rule, details, fix = self.rule, dict(default.details), default.fix
        details.pop("reason", None)
        for name, expression in rule.details.items():
            details[name] = self.evaluator.evaluate_expression(expression, self.body, "`details`")
        if rule.retry_after is not None:
            details["retryAfterSeconds"] = rule.retry_after
            fix = f"Try again in {rule.retry_after}s."
        error = ToilError(
            rule.error or default.code,
            self.format_message() or default.message,
            self.evaluator.render_template(rule.fix, self.body) or fix,
            details,
            transient=rule.error == "RATE_LIMITED",
        )
        error.response_body = self.body
        return error


def match_rules(
    rules: list[ResponseRule],
    operation_key: str,
    status: int,
    body: Any,
    functions: Mapping[str, ExpressionFunction],
) -> Iterator[RuleMatch]:
    """Yield the `rules` that match a response with `status` and `body` to `operation_key`.

    The rules' expressions may call `functions`.
    """
    evaluator = ExpressionEvaluator(
        {**functions, "error_text": lambda: error_mapping.extract_error_text(body)}
    )
    for rule in rules:
        has_status = status in rule.status if rule.status else 200 <= status < 300
        has_operation = not rule.operations or operation_key in rule.operations
        if (
            has_status
            and has_operation
            and evaluator.evaluate_condition(rule.when or "`true`", body, "`when`")
        ):
            yield RuleMatch(rule, body, evaluator)
