"""Finds the parts of a response that a JMESPath expression reads, and the changes to them."""

from collections.abc import Iterator
from typing import Any

from toil.registry.expressions import parse_expression
from toil_generator.report.schema_diff import (
    ITEMS_STEP,
    VALUES_STEP,
    SchemaDiff,
    add_path_prefix,
)
from toil_generator.report.schema_rules import SchemaChange

# The steps to a value, such as `(".owner", ".login")`. The items of an array take no step.
ReadPath = tuple[str, ...]

# Ends the path of a value whose nested values are not read.
_SHALLOW_STEP = ""
_CHAIN_NODE_TYPES = ("subexpression", "index_expression", "pipe", "flatten")
_IDENTITY_NODE_TYPES = ("current", "identity", "slice", "index")
_PROJECTION_NODE_TYPES = ("projection", "filter_projection", "value_projection")
# These functions return their arguments, or items of them.
_SELECTING_FUNCTIONS = ("not_null", "sort_by", "max_by", "min_by", "reverse", "to_array")
_SHALLOW_FUNCTIONS = ("length", "keys", "type")


def collect_read_paths(expression: str) -> list[ReadPath]:
    """Return the paths of the values that the valid `expression` returns or depends on."""
    consumed: set[ReadPath] = set()
    returned = _evaluate_node(parse_expression(expression), {()}, consumed)
    return sorted(returned | consumed)


def _evaluate_node(node: Any, inputs: set[ReadPath], consumed: set[ReadPath]) -> set[ReadPath]:
    """Return the paths of the result of `node` over `inputs`, and add others read to `consumed`."""
    node_type = node["type"]
    children = [child for child in node["children"] if isinstance(child, dict)]
    if node_type == "field":
        return _append_step(inputs, f".{node['value']}")
    if node_type in _IDENTITY_NODE_TYPES:
        return inputs
    if node_type in _CHAIN_NODE_TYPES:
        for child in children:
            inputs = _evaluate_node(child, inputs, consumed)
        return inputs
    if node_type in _PROJECTION_NODE_TYPES:
        items = _evaluate_node(children[0], inputs, consumed)
        if node_type == "value_projection":
            items = _append_step(items, VALUES_STEP)
        for condition in children[2:]:
            consumed |= _append_step(_evaluate_node(condition, items, consumed), _SHALLOW_STEP)
        return _evaluate_node(children[1], items, consumed)
    operands: set[ReadPath] = set()
    for child in children:
        if child["type"] != "expref":
            operands |= _evaluate_node(child, inputs, consumed)
    function_name = node["value"] if node_type == "function_expression" else ""
    for child in children:
        if child["type"] == "expref":
            results = _evaluate_node(child["children"][0], operands, consumed)
            if function_name == "map":
                return results
            consumed |= results
    if node_type == "or_expression" or function_name in _SELECTING_FUNCTIONS:
        return operands
    is_shallow = node_type == "not_expression" or function_name in _SHALLOW_FUNCTIONS
    consumed |= _append_step(operands, _SHALLOW_STEP) if is_shallow else operands
    return set()


def _append_step(paths: set[ReadPath], step: str) -> set[ReadPath]:
    return {(*path, step) for path in paths}


def iter_read_changes(root: SchemaDiff, path: ReadPath) -> Iterator[SchemaChange]:
    """Yield the changes under `root` to the value at `path`, and to the values that contain it."""
    pending = [(root, 0, "")]
    visited = set()
    while pending:
        node, step_index, prefix = pending.pop()
        if not node.has_changes or (node, step_index) in visited:
            continue
        visited.add((node, step_index))
        if step_index == len(path):
            yield from add_path_prefix(prefix, list(node.iter_changes()))
            continue
        step = path[step_index]
        changes = [
            change for change in node.changes if step == VALUES_STEP or change.path in ("", step)
        ]
        yield from add_path_prefix(prefix, changes)
        if step == _SHALLOW_STEP:
            continue
        for edge in node.edges_by_step.get(ITEMS_STEP, []):
            pending.append((node.children[edge], step_index, prefix + edge.step))
        for edge in node.children if step == VALUES_STEP else node.list_edges(step):
            pending.append((node.children[edge], step_index + 1, prefix + edge.step))
