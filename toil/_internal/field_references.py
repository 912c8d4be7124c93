"""Find the fields that a JMESPath expression reads and the data does not have.

JMESPath evaluates a missing field to null, which is indistinguishable from an empty one. The
resolver therefore walks the syntax tree over the list of all values that each node may see. Those
are real data, a template of declared fields, or both.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

ExpressionNode = dict[str, Any]

# A declared field's value in a template. Only real data can show its structure.
UNDECLARED = object()
# The result of a function. Nothing is reported about the fields that are read from it.
_COMPUTED = object()

_CHAINS = ("subexpression", "index_expression", "pipe")
_PROJECTIONS = ("projection", "filter_projection", "value_projection")
_REORDERING_FUNCTIONS = ("reverse", "sort", "sort_by")


class DeclaredObject:
    """An object in a template. `fields` maps each name to its possible values.

    An open object may also have fields that are not declared.
    """

    def __init__(self, fields: dict[str, list[Any]], *, is_open: bool = False) -> None:
        self.fields = fields
        self.is_open = is_open


class MissingField(NamedTuple):
    """A field that none of `values` has. `name` is None for a projection of a non-list.

    is_absence_test: it is the operand of `!`, or is compared with null.
    has_alternative: it is an operand of `||` or `not_null`, and another operand exists.
    is_unquoted_literal: it is a bare name on the right of a comparison with a field that exists.
    """

    name: str | None
    values: list[Any]
    is_absence_test: bool = False
    has_alternative: bool = False
    is_unquoted_literal: bool = False

    @property
    def available_names(self) -> list[str]:
        """The names of the fields that `values` do have."""
        return get_field_names(self.values)


def get_field_names(values: Iterable[Any]) -> list[str]:
    """Return the distinct field names of the objects among `values`."""
    objects = (value.fields if isinstance(value, DeclaredObject) else value for value in values)
    return list({name: None for value in objects if isinstance(value, dict) for name in value})


def is_path(node: ExpressionNode) -> bool:
    """Return whether `node` is a path without projections, such as `a.b[0]`."""
    if node["type"] in ("subexpression", "index_expression"):
        return all(map(is_path, node["children"]))
    return node["type"] in ("field", "index", "current", "identity")


def _is_null(node: ExpressionNode) -> bool:
    return (node["type"], node.get("value")) in (("literal", None), ("field", "null"))


def _is_undeclared(value: Any) -> bool:
    return value is UNDECLARED or (isinstance(value, DeclaredObject) and value.is_open)


class FieldResolver:
    """Collects `missing_fields`, and `open_fields`: those that only an open object could have.

    Without `has_data`, `values` are templates, and a field is missing only if they rule it out.
    """

    def __init__(self, *, has_data: bool) -> None:
        self.missing_fields: list[MissingField] = []
        self.open_fields: list[MissingField] = []
        self._has_data = has_data
        self._computed = _COMPUTED if has_data else UNDECLARED

    def resolve_node(self, node: ExpressionNode, values: list[Any]) -> list[Any]:
        """Return the values that `node` may evaluate to when its input is one of `values`."""
        node_type = node["type"]
        children = [child for child in node["children"] if isinstance(child, dict)]
        if node_type == "field":
            return self._resolve_field(node["value"], values)
        if node_type in ("current", "identity", "slice"):
            return values
        if node_type in _CHAINS:
            for child in children:
                values = self.resolve_node(child, values)
            return values
        if node_type == "index":
            return self._get_items(values)
        if node_type in _PROJECTIONS:
            return self._resolve_projection(node_type, children, values)
        if node_type == "flatten":
            items = self._get_items(self.resolve_node(children[0], values))
            nested_items = [nested for item in items if isinstance(item, list) for nested in item]
            return [nested_items + [item for item in items if not isinstance(item, list)]]
        if node_type == "multi_select_dict":
            fields = {
                pair["value"]: self.resolve_node(pair["children"][0], values) for pair in children
            }
            return [DeclaredObject(fields)]
        if node_type == "multi_select_list":
            return [[value for child in children for value in self.resolve_node(child, values)]]
        if node_type == "or_expression":
            return self._resolve_alternatives(children, values)
        if node_type == "and_expression":
            self.resolve_node(children[0], values)
            return self.resolve_node(children[1], values)
        if node_type == "function_expression":
            return self._resolve_function(node["value"], children, values)
        if node_type == "comparator":
            self._resolve_comparison(node["value"], children, values)
        elif node_type == "not_expression":
            self._resolve_operand(children[0], values, is_absence_test=is_path(children[0]))
        elif node_type == "literal" and node["value"] in (None, []):
            return [node["value"]]
        return [self._computed]

    def _resolve_field(self, name: str, values: list[Any]) -> list[Any]:
        results = [value[name] for value in values if isinstance(value, dict) and name in value]
        for value in values:
            if isinstance(value, DeclaredObject):
                results += value.fields.get(name, ())
        # A bare `null` is a field that nothing has, and so works as the literal.
        if not results and name != "null":
            if self._is_ruled_out(values):
                self.missing_fields.append(MissingField(name, values))
            elif any(isinstance(value, DeclaredObject) for value in values):
                self.open_fields.append(MissingField(name, values))
        return results + self._get_unknown_results(values)

    def _is_ruled_out(self, values: list[Any]) -> bool:
        """Whether `values`, of which none has a field, prove that it does not exist."""
        if self._get_unknown_results(values):
            return False
        return any(value is not None and not _is_undeclared(value) for value in values)

    def _get_unknown_results(self, values: list[Any]) -> list[Any]:
        if self._has_data:
            return [_COMPUTED] if any(value is _COMPUTED for value in values) else []
        return [UNDECLARED] if any(map(_is_undeclared, values)) else []

    def _get_items(self, values: list[Any]) -> list[Any]:
        lists = [value for value in values if isinstance(value, list)]
        if not lists and get_field_names(values) and self._is_ruled_out(values):
            self.missing_fields.append(MissingField(None, values))
        return [item for items in lists for item in items] + self._get_unknown_results(values)

    def _get_object_values(self, values: list[Any]) -> list[Any]:
        results = self._get_unknown_results(values)
        for value in values:
            if isinstance(value, dict):
                results += value.values()
            elif isinstance(value, DeclaredObject):
                results += [option for options in value.fields.values() for option in options]
        return results

    def _resolve_projection(
        self, node_type: str, children: list[ExpressionNode], values: list[Any]
    ) -> list[Any]:
        source, element, *conditions = children
        get_items = self._get_object_values if node_type == "value_projection" else self._get_items
        items = get_items(self.resolve_node(source, values))
        for condition in conditions:
            self.resolve_node(condition, items)
        return [self.resolve_node(element, items)]

    def _resolve_operand(self, node: ExpressionNode, values: list[Any], **flags: Any) -> list[Any]:
        """Like `resolve`, and set `flags` on the fields that `node` is missing."""
        start = len(self.missing_fields)
        results = self.resolve_node(node, values)
        self._set_flags(range(start, len(self.missing_fields)), **flags)
        return results

    def _set_flags(self, indexes: Iterable[int], **flags: Any) -> None:
        enabled_flags = {name: value for name, value in flags.items() if value}
        for index in indexes:
            self.missing_fields[index] = self.missing_fields[index]._replace(**enabled_flags)

    def _resolve_alternatives(self, children: list[ExpressionNode], values: list[Any]) -> list[Any]:
        results: list[Any] = []
        path_indexes: list[int] = []
        has_alternative = False
        for child in children:
            start = len(self.missing_fields)
            results += self.resolve_node(child, values)
            if is_path(child):
                path_indexes += range(start, len(self.missing_fields))
                has_alternative |= start == len(self.missing_fields)
        self._set_flags(path_indexes, has_alternative=has_alternative)
        return results

    def _resolve_comparison(
        self, operator: str, children: list[ExpressionNode], values: list[Any]
    ) -> None:
        left, right = children
        is_equality = operator in ("eq", "ne")
        start = len(self.missing_fields)
        self._resolve_operand(
            left, values, is_absence_test=is_equality and is_path(left) and _is_null(right)
        )
        left_exists = start == len(self.missing_fields) and is_path(left) and not _is_null(left)
        self._resolve_operand(
            right,
            values,
            is_absence_test=is_equality and is_path(right) and _is_null(left),
            is_unquoted_literal=is_equality and left_exists and right["type"] == "field",
        )

    def _resolve_function(
        self, name: str, children: list[ExpressionNode], values: list[Any]
    ) -> list[Any]:
        if name == "not_null":
            return self._resolve_alternatives(children, values)
        references = [child["children"][0] for child in children if child["type"] == "expref"]
        arguments = [
            self.resolve_node(child, values) for child in children if child["type"] != "expref"
        ]
        if references and arguments:
            items = self._get_items(arguments[0])
            keys = self.resolve_node(references[0], items)
            if name == "map":
                return [keys]
            if name in ("max_by", "min_by"):
                return items
        argument_values = [value for argument in arguments for value in argument]
        if name == "merge":
            return argument_values
        if name == "to_array":
            lists = [value for value in argument_values if isinstance(value, list)]
            return [*lists, [value for value in argument_values if not isinstance(value, list)]]
        if name == "values" and arguments:
            return [self._get_object_values(arguments[0])]
        return arguments[0] if name in _REORDERING_FUNCTIONS and arguments else [self._computed]


def find_root_fields(tree: ExpressionNode) -> list[str]:
    """Return the names that the syntax `tree` reads directly from its input."""
    root = DeclaredObject({}, is_open=True)
    resolver = FieldResolver(has_data=False)
    resolver.resolve_node(tree, [root])
    fields = resolver.open_fields
    return [field.name for field in fields if field.name and root in field.values]
