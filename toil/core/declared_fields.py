"""Builds the schema of a command's result from its views and its `result_fields`."""

from functools import partial
from typing import Any

from toil._internal.field_references import UNDECLARED, DeclaredObject, FieldResolver
from toil._internal.json_codec import to_text
from toil._internal.naming import format_command_name, format_input_name
from toil.core.call import Call
from toil.core.inputs import Inputs
from toil.registry import expressions
from toil.registry.inputs import get_inputs_by_name
from toil.registry.model import Command, Route
from toil.results.result_schema import ResultSchema

# In `result_fields`, stands for custom fields.
_ANY_FIELD = "*"


def build_result_schema(call: Call, inputs: Inputs) -> ResultSchema:
    """Return the schema of the data that the command of `call` returns for `inputs`."""
    command = call.command
    if inputs.get("raw") or call.context.dry_run:
        return ResultSchema()
    if command.returns == "file":
        return ResultSchema([DeclaredObject({"file": [0], "bytes": [0]})])
    has_fields_input = bool(command.result_fields and inputs.get("fields"))
    omitted_names = _find_unrequested_names(command, inputs["fields"]) if has_fields_input else []
    if command.slices and inputs.keys() & set(command.slices.modes):
        omitted_names = command.slices.drop
    templates = [
        template
        for route in command.routes
        for template in _build_templates(command, route, omitted_names, has_fields_input)
    ]
    return ResultSchema(
        [templates] if command.returns == "rows" else templates,
        not has_fields_input,
        partial(_locate_field, call),
        frozenset(omitted_names),
    )


def _find_unrequested_names(command: Command, requested_fields: Any) -> list[str]:
    """Return the declared fields that `fields` omits. The first is always in the result."""
    requested_text = to_text(requested_fields).casefold()
    return [
        name
        for name in command.result_fields[1:]
        if name.casefold() not in requested_text and name != _ANY_FIELD
    ]


def _build_templates(
    command: Command, route: Route, omitted_names: list[str], has_fields_input: bool
) -> list[Any]:
    if isinstance(route.view, dict):
        view_fields = {
            name: _resolve_view_expression(expression)
            for name, expression in route.view.items()
            if name not in omitted_names
        }
        return [DeclaredObject(view_fields)]
    if command.result_fields:
        paths = [path for path in command.result_fields if path not in omitted_names]
        return [_build_declared_object(paths, is_open=has_fields_input)]
    if route.view is not None:
        return _resolve_view_expression(route.view)
    return [""] if command.returns == "text" else [UNDECLARED]


def _build_declared_object(paths: list[str], *, is_open: bool = False) -> DeclaredObject:
    """Each of `paths` is a name, or a nested field such as `owner.name` or `tags[].name`."""
    nested_paths: dict[str, list[str]] = {}
    for path in paths:
        head, _, remainder = path.partition(".")
        nested_paths.setdefault(head, []).extend([remainder] if remainder else [])
    fields: dict[str, list[Any]] = {}
    for head, remainders in nested_paths.items():
        template = _build_declared_object(remainders) if remainders else UNDECLARED
        if head != _ANY_FIELD:
            fields[head.removesuffix("[]")] = [[template] if head.endswith("[]") else template]
    return DeclaredObject(fields, is_open=is_open or _ANY_FIELD in nested_paths)


def _resolve_view_expression(expression: str) -> list[Any]:
    resolver = FieldResolver(has_data=False)
    tree = expressions.parse_expression(expression)
    return resolver.resolve_node(tree, [UNDECLARED]) or [UNDECLARED]


def _locate_field(call: Call, name: str) -> str:
    """Return advice on how to get the field `name`, which the command's result lacks."""
    input_names = get_inputs_by_name(call.command)
    if "fields" in input_names:
        return f"To get {name}, name it in {format_input_name('fields')}."
    sentences = []
    get_command_name = " ".join([*call.command.name.split()[:2], "get"])
    if get_command_name != call.command.name and get_command_name in call.area.command_names:
        routes = call.area.get_command(get_command_name).routes
        if any(isinstance(route.view, dict) and name in route.view for route in routes):
            sentences.append(f"{format_command_name(get_command_name)} has {name}.")
    if "raw" in input_names:
        sentences.append(f"For the vendor's fields, add {format_input_name('raw')}.")
    return " ".join(sentences)
