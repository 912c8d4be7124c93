"""Finds the changes to a request that affect the values that a command sends to one target."""

from collections.abc import Iterator
from typing import Any

from toil.registry.model import Binding
from toil_generator.api.schemas import TypeSchema
from toil_generator.compiler.targets import RequestTarget
from toil_generator.report.operation_diff import OperationDiff
from toil_generator.report.schema_diff import SchemaDiff, SchemaEdge
from toil_generator.report.schema_rules import SchemaChange


def list_target_diffs(diff: OperationDiff, root: str, keys: tuple[str, ...]) -> list[SchemaDiff]:
    """Return the differences in `diff` at the field path `keys` within the target `root`.

    There is one for each alternative of a union that has the field.
    """
    comparer = diff.get_comparer("request")
    return [comparer.compare_schemas(edge.old, edge.new) for edge in _list_edges(diff, root, keys)]


def iter_sent_changes(
    diff: OperationDiff, target: RequestTarget, binding: Binding, input_schema: dict[str, Any]
) -> Iterator[SchemaChange]:
    """Yield the changes in `diff` to `target` that concern the values that `binding` can send.

    `input_schema` is the JSON Schema of those values, or is empty if it is unknown.
    """
    comparer = diff.get_comparer("request")
    values = _list_possible_values(binding, input_schema)
    restriction = _build_restriction(input_schema, values)
    for edge in _list_edges(diff, target.root, target.keys):
        if comparer.compare_schemas(edge.old, edge.new).has_changes:
            yield from comparer.compare_schemas((*edge.old, restriction), edge.new).iter_changes()


def _list_edges(diff: OperationDiff, root: str, keys: tuple[str, ...]) -> list[SchemaEdge]:
    schemas = diff.get_request_schemas(root)
    edges = [SchemaEdge("", schemas[:1], schemas[1:])] if schemas else []
    for key in keys:
        nodes = [diff.get_comparer("request").compare_schemas(edge.old, edge.new) for edge in edges]
        edges = [edge for node in nodes if node.has_changes for edge in node.list_edges(f".{key}")]
    return list(dict.fromkeys(edges))


def _list_possible_values(binding: Binding, input_schema: dict[str, Any]) -> list[Any]:
    """Return the scalars that `binding` can send, or an empty list if they are not enumerable."""
    if binding.expression:
        return []
    if binding.input is None:
        values = [binding.value]
    elif binding.values:
        values = list(binding.values.values())
    else:
        values = input_schema.get("items", input_schema).get("enum", [])
    items = [item for value in values for item in (value if isinstance(value, list) else [value])]
    return [item for item in items if not isinstance(item, dict | list | None)]


def _build_restriction(input_schema: dict[str, Any], values: list[Any]) -> TypeSchema:
    """Return a schema with the type and range of `input_schema`, whose scalars are `values`."""
    type_name = input_schema.get("type", "")
    return TypeSchema(
        type=type_name if isinstance(type_name, str) else "",
        enum=values,
        minimum=input_schema.get("minimum"),
        maximum=input_schema.get("maximum"),
        items=_build_restriction(input_schema["items"], values)
        if isinstance(input_schema.get("items"), dict)
        else TypeSchema(enum=values),
    )
