"""Compiles how a response becomes a result: its format, paging, rows and view."""

import re
from dataclasses import dataclass
from typing import Any

from toil._internal.json_codec import to_text
from toil.errors import find_closest_match
from toil.registry.expressions import is_dotted_path
from toil.runtime import Paging
from toil_generator.api.schemas import ANY_SCHEMA, TypeSchema, TypeTable
from toil_generator.compiler.catalogue import CatalogueEntry
from toil_generator.compiler.context import DeploymentContext
from toil_generator.compiler.functions import CallVariant
from toil_generator.diagnostics import YamlMapping

_REQUIRED_PAGING_KEYS = {
    "cursor": ("param", "next"),
    "offset": ("param",),
    "page": ("param",),
    "range": ("param", "template"),
}
_NAME_PATTERN = re.compile(r"[\w-]+")


@dataclass
class CompiledView:
    """A route's view: its `value` for `Route.view`, and the `inputs` that its expressions read."""

    value: dict[str, str] | str | None
    inputs: set[str]

    @property
    def field_names(self) -> list[str] | None:
        """The result's fields, or None if the view is absent or a single expression."""
        return sorted(self.value) if isinstance(self.value, dict) else None


def build_call_variant(
    context: DeploymentContext, entry: CatalogueEntry, definition: YamlMapping, returns: str
) -> tuple[CallVariant, TypeSchema | None]:
    """Return how `definition` calls `entry` in `context`, and the schema of its response or row.

    If `returns` is empty, the format is inferred from `definition` and the operation.
    """
    headers = tuple(
        (name, to_text(value)) for name, value in definition.get_mapping("headers").items()
    )
    list_keys = [key for key in ("paging", "rows") if key in definition]
    returns = returns or ("rows" if list_keys else entry.operation.returns)
    if returns == "rows":
        paging, row_schema = _build_paging(context, entry, definition)
        return CallVariant(entry, entry.effect, returns, paging, headers), row_schema
    if list_keys:
        context.diagnostics.add_error(
            definition, list_keys[0], f"`{list_keys[0]}` cannot be used with `returns: {returns}`."
        )
    schema = _build_response_schema(context, entry) if returns == "json" else None
    return CallVariant(entry, entry.effect, returns, None, headers), schema


def is_wrapped_list(context: DeploymentContext, entry: CatalogueEntry) -> bool:
    """Return whether `entry` is documented as a list, which the service in `context` wraps."""
    response_type = entry.types.flatten_schema(entry.operation.response_schema).type
    return "rows" in context.service and response_type == "array"


def _build_response_schema(context: DeploymentContext, entry: CatalogueEntry) -> TypeSchema | None:
    """Return the documented response schema, inside the service's list wrapper if it has one."""
    schema = entry.operation.response_schema
    if schema is None or not is_wrapped_list(context, entry):
        return schema
    if not is_dotted_path(context.service["rows"]):
        return ANY_SCHEMA
    for name in reversed(context.service["rows"].split(".")):
        schema = TypeSchema("object", fields={name: schema}, required=[name], values=ANY_SCHEMA)
    return schema


def _build_paging(
    context: DeploymentContext, entry: CatalogueEntry, definition: YamlMapping
) -> tuple[Paging, TypeSchema]:
    """Return the paging settings for `definition`, and the schema of one row."""
    rule = _resolve_paging_rule(context, definition)
    checker, types = context.expressions, entry.types
    response_schema = list_schema = entry.operation.response_schema or ANY_SCHEMA
    is_array = types.flatten_schema(response_schema).type == "array"
    # The most specific mapping that has a `rows` expression.
    rows_parent = next(
        (mapping for mapping in (definition, rule, context.service) if "rows" in mapping), None
    )
    if rows_parent and is_wrapped_list(context, entry):
        response_schema = ANY_SCHEMA
        checker.check_untyped(rows_parent, "rows")
    # The rows of an array have the documented type, whether or not the service wraps them.
    elif rows_parent and not (is_array and rows_parent["rows"] == "find_rows(@)"):
        list_schema = checker.check_against_response(
            rows_parent, "rows", response_schema, types
        ).schema
    for key in rule.keys() & {"next", "total", "last"}:
        is_documented = not rule.get("unverified")
        checker.check_against_response(rule, key, response_schema if is_documented else None, types)
    checker.check_template(rule, "template", ["start", "end"])
    for key in _REQUIRED_PAGING_KEYS.get(rule.get("style", ""), ()):
        if key not in rule:
            context.diagnostics.add_error(rule, None, f"Paging by {rule['style']} needs `{key}`.")
    settings: dict[str, Any] = {
        **rule,
        "rows": rows_parent["rows"] if rows_parent else "@",
        **_find_paging_location(context, entry, definition, rule),
    }
    settings.pop("in", None)
    if rule.get("style") == "offset" and "first" in rule:
        settings["first_offset"] = settings.pop("first")
    return Paging(**settings), types.flatten_schema(list_schema).items or ANY_SCHEMA


def _resolve_paging_rule(context: DeploymentContext, definition: YamlMapping) -> YamlMapping:
    """Return the named or inline paging rule of `definition`, or an empty mapping."""
    location = context.locate_definition("paging", definition, "paging")
    if location is None:
        return YamlMapping(definition.line)
    mapping, key = location
    if isinstance(mapping[key], str):
        context.diagnostics.add_unknown_name(
            definition,
            "paging",
            "paging rule",
            definition["paging"],
            context.overlay.get_mapping("paging"),
        )
    return mapping.get_mapping(key)


def _find_paging_location(
    context: DeploymentContext, entry: CatalogueEntry, definition: YamlMapping, rule: YamlMapping
) -> dict[str, Any]:
    """Return the `place` and `parent` of the parameters that `rule` names.

    Without `in`, the place is `query` or `body`, whichever has more of those parameters.
    """
    body = entry.operation.body
    schemas_by_location = {
        "query": {parameter.name: parameter.schema for parameter in entry.get_parameters("query")},
        "body": entry.types.flatten_schema(body.schema).fields if body else {},
    }
    names = [rule[key] for key in ("param", "size") if key in rule]
    location, _, parent = rule.get("in", "").partition(".")
    location = location or max(
        schemas_by_location,
        key=lambda candidate: sum(name in schemas_by_location[candidate] for name in names),
    )
    schemas = schemas_by_location[location]
    if parent in schemas:
        schemas = entry.types.flatten_schema(schemas[parent]).fields
    elif parent:
        names = [parent]
    for name in names:
        if name not in schemas and not rule.get("unverified"):
            context.diagnostics.add_unknown_name(
                definition, "paging", f"paging parameter of {entry.label}", name, schemas
            )
    return {"place": location, "parent": parent or None}


def compile_view(
    context: DeploymentContext, definition: YamlMapping, schema: TypeSchema | None, types: TypeTable
) -> CompiledView:
    """Resolve the view of `definition` in `context`, and check it against `schema` in `types`."""
    location = context.locate_definition("views", definition, "view")
    if location is None:
        return CompiledView(None, set())
    mapping, key = location
    view, checker = mapping[key], context.expressions
    if isinstance(view, YamlMapping):
        fields = [checker.check_against_response(view, name, schema, types) for name in view]
        return CompiledView(dict(view), {name for info in fields for name in info.inputs})
    # A bare name that is not a documented field could be an expression or a misspelt view name.
    shared_views = context.overlay.get_mapping("views")
    is_unknown_name = (
        mapping is definition
        and _NAME_PATTERN.fullmatch(view)
        and view not in types.flatten_schema(schema).fields
    )
    if is_unknown_name and ("-" in view or find_closest_match(view, shared_views)):
        context.diagnostics.add_unknown_name(definition, "view", "view", view, shared_views)
        return CompiledView(None, set())
    return CompiledView(view, checker.check_against_response(mapping, key, schema, types).inputs)
