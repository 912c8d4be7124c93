"""A caller's JMESPath expression: validated before a request is sent, then applied to the data."""

import re
from typing import Any

from jmespath import exceptions, functions

from toil._internal import json_codec
from toil._internal.field_references import ExpressionNode, FieldResolver, MissingField, is_path
from toil._internal.naming import format_input_name
from toil.errors import InvalidInputError, format_suggestion
from toil.registry import expressions
from toil.results.result_schema import (
    ResultSchema,
    build_missing_field_error,
    describe_missing_fields,
)

_SIGNATURES: dict[str, Any] = vars(functions.Functions)["FUNCTION_TABLE"]


def _are_optional(fields: list[MissingField]) -> bool:
    """Return whether the expression tests for, or has a fallback for, all of `fields`."""
    return all(field.is_absence_test or field.has_alternative for field in fields)


class Selector:
    """The JMESPath `expression` in the input `input_name`, over a result that `schema` describes.

    The constructor validates it, and sets `output_schema` to the schema of what it returns.
    """

    def __init__(self, input_name: str, expression: str, schema: ResultSchema) -> None:
        # The fields that the latest data lacked and `schema` does not declare.
        self._missing_fields: list[MissingField] = []
        self._input_name = input_name
        self._expression = expression
        # A declared field exists even where the data omits it, unless the caller chose the fields.
        self._declared_templates = schema.templates if schema.is_complete else []
        try:
            self._tree = expressions.parse_expression(expression)
            function_calls = expressions.list_function_calls(self._tree)
        except (ValueError, RecursionError) as error:
            cause = str(error).splitlines()[0].split(", for expression")[0].rstrip(":.")
            raise InvalidInputError(
                f"{format_input_name(input_name)} is not JMESPath: {cause}.",
                "Write it like [].name, {id: id}, [?state=='open'] or [?count>`0`].",
            ) from None
        without_literals = re.sub(r"'(\\.|[^'\\])*'|`(\\.|[^`\\])*`", "", expression)
        if quoted := re.search(r'[=!]=\s*"([^"]*)"(?![.\[])', without_literals):
            raise InvalidInputError(
                f"In {format_input_name(input_name)}, double quotes name a field, not a string.",
                f"Write '{quoted[1]}'. For a field, write @.\"{quoted[1]}\".",
            )
        for name, argument_count in function_calls:
            self._validate_function_call(name, argument_count)
        self.output_schema = schema.validate_expression(input_name, self._tree)

    def evaluate(self, data: Any) -> Any:
        """Evaluate the expression over `data`."""
        self._missing_fields = self._find_missing_fields(self._tree, data)
        selected = self._evaluate_node(self._tree, data)
        if "&" not in self._expression:
            return selected
        # An `&expression` outside a function call evaluates to an object that is not JSON.
        try:
            return json_codec.parse_json(json_codec.dump_json(selected))
        except TypeError:
            raise InvalidInputError(
                f"{format_input_name(self._input_name)} has an &expression "
                "outside a function call.",
                "Remove the &, or write && for a logical and.",
            ) from None

    def omit_unknown_values(self, data: Any, selected: Any) -> tuple[Any, bool]:
        """Return `selected` without the fields that depend on a field which `data` lacks.

        Also return whether any value is known: False if all of `selected` depends on such a field.
        """
        if self._tree["type"] != "multi_select_dict" or not isinstance(selected, dict):
            return selected, _are_optional(self._find_missing_fields(self._tree, data))
        valid_names = [
            pair["value"]
            for pair in self._tree["children"]
            if _are_optional(self._find_missing_fields(pair["children"][0], data))
        ]
        return {name: selected[name] for name in valid_names}, True

    def is_satisfied(self, data: Any) -> bool:
        """Return whether the expression is true for `data`, and depends on no missing field."""
        self._missing_fields = []
        return self._evaluate_condition(self._tree, data) is True

    def describe_missing_fields(self) -> str:
        """Return a sentence for each field that the latest data lacked, or an empty string."""
        return describe_missing_fields(self._missing_fields)

    def _evaluate_condition(self, node: ExpressionNode, data: Any) -> bool | None:
        """Three-valued logic, in which None is the value of a test on a missing field."""
        node_type, children = node["type"], node["children"]
        if node_type in ("or_expression", "and_expression"):
            decisive_value: bool = node_type == "or_expression"
            left = self._evaluate_condition(children[0], data)
            if left == decisive_value:
                return left
            right = self._evaluate_condition(children[1], data)
            return None if left is None and right is not decisive_value else right
        if node_type == "not_expression" and not is_path(children[0]):
            operand = self._evaluate_condition(children[0], data)
            return None if operand is None else not operand
        missing_fields = self._find_missing_fields(node, data)
        self._missing_fields += missing_fields
        if not _are_optional(missing_fields):
            return None
        return expressions.is_truthy(self._evaluate_node(node, data))

    def _find_missing_fields(self, node: ExpressionNode, data: Any) -> list[MissingField]:
        resolver = FieldResolver(has_data=True)
        resolver.resolve_node(node, [data, *self._declared_templates])
        for field in resolver.missing_fields:
            if field.is_unquoted_literal:
                raise build_missing_field_error(self._input_name, field)
        return resolver.missing_fields

    def _evaluate_node(self, node: ExpressionNode, data: Any) -> Any:
        try:
            return expressions.evaluate_standard(node, data)
        except (exceptions.JMESPathError, TypeError, ValueError, OverflowError) as error:
            # jmespath's message includes the complete value.
            name = getattr(error, "function_name", None)
            cause = f"{name}() received the wrong type" if name else str(error)[:200]
            raise InvalidInputError(
                f"{format_input_name(self._input_name)} cannot be applied to the data: {cause}. "
                f"{self.describe_missing_fields()}".strip(),
                "Inspect the data without it, then adjust it.",
            ) from None

    def _validate_function_call(self, name: str, argument_count: int) -> None:
        if name not in _SIGNATURES:
            raise InvalidInputError(
                f"{format_input_name(self._input_name)} calls an unknown function, {name}.",
                format_suggestion(name, _SIGNATURES),
            )
        signature = _SIGNATURES[name]["signature"]
        is_variadic = bool(signature and signature[-1].get("variadic"))
        if argument_count < len(signature) or (argument_count > len(signature) and not is_variadic):
            raise InvalidInputError(
                f"{format_input_name(self._input_name)} calls {name} "
                f"with {argument_count} arguments.",
                f"Pass {len(signature)}.",
            )
