"""Checks an overlay's expressions: their syntax, their function calls and the fields they read."""

import inspect
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from jmespath import exceptions, functions

from toil.errors import format_suggestion
from toil.registry.expressions import (
    CALL_FUNCTIONS,
    FUNCTIONS,
    PLACEHOLDER,
    list_function_calls,
    parse_expression,
)
from toil_generator.api.schemas import ANY_SCHEMA, TypeSchema, TypeTable
from toil_generator.diagnostics import Diagnostics, YamlMapping

# A metaclass creates this attribute, so jmespath's type stubs do not declare it.
_JMESPATH_FUNCTIONS: dict[str, Any] = getattr(functions.Functions, "FUNCTION_TABLE")  # noqa: B009
_CHAIN_NODE_TYPES = ("subexpression", "index_expression", "pipe")
_NO_TYPES = TypeTable({})


@dataclass
class ExpressionInfo:
    """The `schema` of an expression's result, and the names of the `inputs` that it reads."""

    schema: TypeSchema = ANY_SCHEMA
    inputs: set[str] = field(default_factory=set)


class ExpressionChecker:
    """Checks expressions and adds their errors to `diagnostics`.

    `hook_functions` has the names in the area's `FUNCTIONS`. If it is None, they are not known,
    and any function name is accepted. `table_names` has the valid tables for `translate`.
    """

    def __init__(
        self, hook_functions: list[str] | None, table_names: list[str], diagnostics: Diagnostics
    ) -> None:
        self._hook_functions = hook_functions
        self._table_names = table_names
        self._diagnostics = diagnostics

    def check_against_response(
        self, mapping: YamlMapping, key: str, schema: TypeSchema | None, types: TypeTable
    ) -> ExpressionInfo:
        """Check the expression `mapping[key]` over a value of `schema`, resolved in `types`."""
        return self._check_expression(mapping, key, schema or ANY_SCHEMA, _SchemaEvaluator(types))

    def check_against_inputs(
        self,
        mapping: YamlMapping,
        key: str,
        input_names: list[str],
        command_names: list[str] | None = None,
    ) -> ExpressionInfo:
        """Check the expression `mapping[key]` over an object whose fields are `input_names`.

        The expression can call `command` only with one of `command_names`.
        """
        # An object schema with no fields accepts any, so no inputs are represented by a dummy.
        schema = TypeSchema("object", fields=dict.fromkeys(input_names or [""], ANY_SCHEMA))
        evaluator = _SchemaEvaluator(_NO_TYPES, inputs_schema=schema)
        return self._check_expression(mapping, key, schema, evaluator, command_names)

    def check_template(
        self,
        mapping: YamlMapping,
        key: str,
        input_names: list[str],
        command_names: list[str] | None = None,
    ) -> set[str]:
        """Check each `{expression}` in `mapping[key]`, and return the inputs that they read.

        `input_names` and `command_names` are the same as for `check_against_inputs`.
        """
        return {
            name
            for part in split_template(mapping, key)
            for name in self.check_against_inputs(part, key, input_names, command_names).inputs
        }

    def check_untyped(self, mapping: YamlMapping, key: str) -> ExpressionInfo:
        """Check the expression `mapping[key]` over a value whose schema is not known."""
        return self.check_against_response(mapping, key, ANY_SCHEMA, _NO_TYPES)

    def _check_expression(
        self,
        mapping: YamlMapping,
        key: str,
        schema: TypeSchema,
        evaluator: "_SchemaEvaluator",
        command_names: list[str] | None = None,
    ) -> ExpressionInfo:
        try:
            tree = parse_expression(mapping[key])
        except exceptions.JMESPathError as error:
            reason = str(error).splitlines()[0].rstrip(":").removesuffix(", for expression")
            self._diagnostics.add_error(
                mapping, key, f"`{mapping[key]}` is not valid JMESPath: {reason}."
            )
            return ExpressionInfo()
        result_schema = evaluator.visit_node(tree, schema)
        call_errors = [
            self._get_call_error(name, argument_count)
            for name, argument_count in list_function_calls(tree)
            if not command_names or (name, argument_count) != ("command", 1)
        ]
        for message in filter(None, [*call_errors, *evaluator.errors]):
            self._diagnostics.add_error(mapping, key, message)
        for name in evaluator.literal_arguments["command"]:
            if command_names and name not in command_names:
                self._diagnostics.add_unknown_name(mapping, key, "command", name, command_names)
        for name in evaluator.literal_arguments["translate"].difference(self._table_names):
            self._diagnostics.add_unknown_name(mapping, key, "table", name, self._table_names)
        return ExpressionInfo(
            result_schema, evaluator.inputs | evaluator.literal_arguments["input"]
        )

    def _get_call_error(self, name: str, argument_count: int) -> str | None:
        if name in (self._hook_functions or ()):
            return None
        if name in FUNCTIONS:
            try:
                inspect.signature(FUNCTIONS[name]).bind(*range(argument_count))
                return None
            except TypeError:
                is_valid = False
        elif name in CALL_FUNCTIONS:
            is_valid = argument_count == CALL_FUNCTIONS[name]
        elif name in _JMESPATH_FUNCTIONS:
            signature = _JMESPATH_FUNCTIONS[name]["signature"]
            is_valid = argument_count == len(signature) or (
                argument_count > len(signature) and signature[-1].get("variadic")
            )
        elif self._hook_functions is None:
            return None
        else:
            valid_names = [*FUNCTIONS, *CALL_FUNCTIONS, *self._hook_functions, *_JMESPATH_FUNCTIONS]
            return f"Unknown function `{name}`. {format_suggestion(name, valid_names)}"
        noun = "argument" if argument_count == 1 else "arguments"
        return None if is_valid else f"`{name}` cannot take {argument_count} {noun}."


def split_template(mapping: YamlMapping, key: str) -> Iterator[YamlMapping]:
    """Yield a mapping `{key: expression}` for each `{expression}` in the text `mapping[key]`.

    Each has the line of the text, so that errors are reported there.
    """
    for expression in PLACEHOLDER.findall(mapping.get(key, "")):
        part = YamlMapping(mapping.get_line(key))
        part[key] = expression
        yield part


def analyze_expression(
    expression: str, schema: TypeSchema | None, types: TypeTable
) -> tuple[TypeSchema, set[str]]:
    """Return the result schema of a valid `expression`, and the documented fields that it reads.

    The expression is evaluated over a value of `schema`, whose references are resolved in `types`.
    """
    evaluator = _SchemaEvaluator(types)
    result_schema = evaluator.visit_node(parse_expression(expression), schema or ANY_SCHEMA)
    return result_schema, evaluator.documented_fields


class _SchemaEvaluator:
    """Evaluates a JMESPath syntax tree over schemas instead of values, and records what it reads.

    A result whose type cannot be inferred is `ANY_SCHEMA`. `inputs_schema` is the schema that
    represents the command's inputs, if the expression is evaluated over them.
    """

    def __init__(self, types: TypeTable, inputs_schema: TypeSchema | None = None) -> None:
        self._types = types
        self._inputs_schema = inputs_schema
        self.errors: list[str] = []
        self.inputs: set[str] = set()
        self.documented_fields: set[str] = set()
        # By function name. Those of `input`, `translate` and `command` are names to check.
        self.literal_arguments: defaultdict[str, set[str]] = defaultdict(set)

    def visit_node(self, node: Any, schema: TypeSchema) -> TypeSchema:
        """Return the schema of the result of `node`, when it is applied to a value of `schema`."""
        node_type = node["type"]
        children = [child for child in node["children"] if isinstance(child, dict)]
        if node_type == "field":
            return self._visit_field(node["value"], schema)
        if node_type in ("current", "identity", "slice"):
            if schema is self._inputs_schema:
                self.inputs.update(schema.fields)
            return schema
        if node_type in _CHAIN_NODE_TYPES:
            for child in children:
                schema = self.visit_node(child, schema)
            return schema
        if node_type == "index":
            return self._get_item_schema(schema)
        if node_type in ("projection", "filter_projection", "value_projection"):
            item_schema = self._get_item_schema(self.visit_node(children[0], schema))
            # The second child is the projected expression, and a third is the filter condition.
            results = [self.visit_node(child, item_schema) for child in children[1:]]
            return TypeSchema("array", items=results[0])
        if node_type == "flatten":
            item_schema = self._get_item_schema(self.visit_node(children[0], schema))
            is_nested = self._types.flatten_schema(item_schema).type == "array"
            return item_schema if is_nested else TypeSchema("array", items=item_schema)
        if node_type == "or_expression" or node.get("value") == "not_null":
            return self._visit_alternatives(children, schema)
        if node_type == "function_expression":
            # The first argument of `translate` is the value, and the second names the table.
            arguments = children[1:] if node["value"] == "translate" else children
            self.literal_arguments[node["value"]].update(
                str(argument["value"]) for argument in arguments if argument["type"] == "literal"
            )
        # A function applies an `&expression` to values whose schema is not known here.
        if node_type != "expref":
            for child in children:
                self.visit_node(child, schema)
        return ANY_SCHEMA

    def _visit_field(self, name: str, schema: TypeSchema) -> TypeSchema:
        flat = self._types.flatten_schema(schema)
        if name in flat.fields:
            self.documented_fields.add(name)
            if schema is self._inputs_schema:
                self.inputs.add(name)
            return flat.fields[name]
        if not flat.is_closed:
            return ANY_SCHEMA if flat.fields else flat.values or ANY_SCHEMA
        if flat.fields:
            kind = "input" if schema is self._inputs_schema else "field"
            self.errors.append(f"Unknown {kind} `{name}`. {format_suggestion(name, flat.fields)}")
        else:
            self.errors.append(
                f"The field `{name}` is read from a value whose documented type is "
                f"{flat.type or 'not object'}. If the document is wrong, fix it under `patches`."
            )
        return ANY_SCHEMA

    def _get_item_schema(self, schema: TypeSchema) -> TypeSchema:
        return self._types.flatten_schema(schema).items or ANY_SCHEMA

    def _visit_alternatives(self, children: list[Any], schema: TypeSchema) -> TypeSchema:
        """Visit the operands of `||` or `not_null`, of which only one must be valid in a response.

        A view that several operations share can read a field that only some of them have.
        """
        initial_error_count = len(self.errors)
        valid_results = []
        for child in children:
            error_count = len(self.errors)
            result_schema = self.visit_node(child, schema)
            if len(self.errors) == error_count and child["type"] != "literal":
                valid_results.append(result_schema)
        if valid_results and schema is not self._inputs_schema:
            del self.errors[initial_error_count:]
        return valid_results[0] if len(valid_results) == 1 else ANY_SCHEMA
