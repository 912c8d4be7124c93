"""Renders the typed client: one module for each resource, and `models.py` for the TypedDicts."""

from dataclasses import dataclass

from jinja2 import Environment, PackageLoader, StrictUndefined

from toil.runtime import Paging
from toil_generator.api.model import RequestBody
from toil_generator.compiler.functions import (
    OTHER_QUERY,
    ClientFunction,
    ClientPackage,
    get_parameter_key,
)
from toil_generator.documents.media_types import JSON, accepts_files
from toil_generator.render.annotations import AnnotationBuilder, AnnotationContext
from toil_generator.render.literals import render_docstring, render_literal

# The keyword argument of `toil.runtime.Request` for each parameter location.
_REQUEST_ARGUMENTS = {
    "path": "path_values",
    "query": "query",
    "header": "headers",
    "cookie": "cookies",
}
# The method of `toil.runtime.Client` for each value of `returns`.
_CLIENT_METHODS = {"json": "json", "rows": "rows", "text": "text", "file": "download"}

_TEMPLATES = Environment(
    loader=PackageLoader("toil_generator.render"),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters["literal"] = render_literal
_TEMPLATES.filters["docstring"] = render_docstring


@dataclass
class FunctionSource:
    """The fragments of Python source from which `resource.py.jinja` renders one function."""

    name: str
    parameters: list[str]
    return_annotation: str
    docstring: str
    client_method: str
    request_arguments: list[str]
    paging: str


def render_package_init() -> str:
    """Return the text of a generated package's `__init__.py`."""
    return _TEMPLATES.get_template("header.py.jinja").render()


def render_client_files(package: ClientPackage) -> dict[str, str]:
    """Return the source of each module of `package`, keyed by path.

    The source is unformatted and has unused imports; `format_python_files` corrects both.
    """
    annotations = AnnotationBuilder()
    directory = package.module_prefix.replace(".", "/")
    files = {f"{directory}__init__.py": render_package_init()}
    for module, functions in sorted(package.modules.items()):
        sources = [
            _build_function_source(functions[name], package.supplied_keys, annotations)
            for name in sorted(functions)
        ]
        files[module.replace(".", "/") + ".py"] = _TEMPLATES.get_template(
            "resource.py.jinja"
        ).render(functions=sources)
    definitions = annotations.build_definitions()
    if definitions or annotations.type_aliases:
        files[f"{directory}models.py"] = _TEMPLATES.get_template("models.py.jinja").render(
            models=definitions, type_aliases=annotations.type_aliases
        )
    return files


def _build_function_source(
    function: ClientFunction, supplied_keys: set[str], annotations: AnnotationBuilder
) -> FunctionSource:
    variant = function.variant
    entry, operation = variant.entry, variant.entry.operation
    positional, keyword_only = _render_parameters(function, supplied_keys, annotations)
    request_arguments = [
        *map(render_literal, (operation.method, entry.path, variant.effect)),
        *_render_parameter_arguments(function),
    ]
    if operation.body:
        declaration, body_arguments = _render_body(
            function, operation.body, supplied_keys, annotations
        )
        keyword_only.append(declaration)
        request_arguments += body_arguments
    if styles := collect_styles(function):
        request_arguments.append(f"styles={render_literal(styles)}")
    return FunctionSource(
        name=function.name,
        parameters=[*positional, "*", *keyword_only] if keyword_only else positional,
        return_annotation=_render_return_annotation(function, annotations),
        docstring=_render_function_docstring(function),
        client_method=_CLIENT_METHODS[variant.returns],
        request_arguments=request_arguments,
        paging=_render_paging(variant.paging) if variant.paging else "",
    )


def _render_function_docstring(function: ClientFunction) -> str:
    entry = function.variant.entry
    help_texts = {
        name: help_text
        for name, parameter in function.parameters.items()
        if (help_text := entry.types.flatten_schema(parameter.schema).help)
    }
    return render_docstring(function.summary, "Args", help_texts)


def _render_parameters(
    function: ClientFunction, supplied_keys: set[str], annotations: AnnotationBuilder
) -> tuple[list[str], list[str]]:
    """Return the positional and the keyword-only parameter declarations, without the body."""
    positional, keyword_only = ["client: Client"], []
    for name, parameter in function.parameters.items():
        context = AnnotationContext(function.variant.entry.types, f"{function.name} {name}")
        annotation = annotations.build_annotation(parameter.schema, context)
        is_supplied = get_parameter_key(parameter.location, parameter.name) in supplied_keys
        if parameter.location == "path":
            positional.append(f"{name}: {annotation}")
        elif parameter.required and not is_supplied:
            keyword_only.append(f"{name}: {annotation}")
        else:
            keyword_only.append(f"{name}: {_make_optional(annotation)} = None")
    if function.variant.accepts_other_query:
        keyword_only.append(f"{OTHER_QUERY}: dict[str, Any] | None = None")
    return positional, keyword_only


def _render_return_annotation(function: ClientFunction, annotations: AnnotationBuilder) -> str:
    variant = function.variant
    # Users import the generated classes, so the suffixes `Row` and `Answer` must not change.
    context = AnnotationContext(
        variant.entry.types, f"{function.name} {'row' if variant.paging else 'answer'}"
    )
    result = annotations.build_annotation(function.result_schema, context)
    by_format = {"json": result, "rows": f"Rows[{result}]", "text": "str", "file": "Download"}
    return by_format[variant.returns]


def _make_optional(annotation: str) -> str:
    accepts_none = annotation == "Any" or annotation.endswith("| None")
    return annotation if accepts_none else f"{annotation} | None"


def _render_parameter_arguments(function: ClientFunction) -> list[str]:
    """Return the arguments of `Request` that carry the parameters, one for each location."""
    items_by_location: dict[str, list[str]] = {location: [] for location in _REQUEST_ARGUMENTS}
    items_by_location["header"] += [
        f"{render_literal(name)}: {render_literal(value)}"
        for name, value in function.variant.headers
    ]
    for name, parameter in function.parameters.items():
        items_by_location[parameter.location].append(f"{render_literal(parameter.name)}: {name}")
    if function.variant.accepts_other_query:
        items_by_location["query"].append(f"**({OTHER_QUERY} or {{}})")
    return [
        f"{_REQUEST_ARGUMENTS[location]}={{{', '.join(items)}}}"
        for location, items in items_by_location.items()
        if items
    ]


def _render_body(
    function: ClientFunction,
    body: RequestBody,
    supplied_keys: set[str],
    annotations: AnnotationBuilder,
) -> tuple[str, list[str]]:
    """Return the declaration of the `body` parameter, and its arguments for `Request`."""
    types = function.variant.entry.types
    flat = types.flatten_schema(body.schema)
    managed_keys = function.variant.get_managed_keys() | supplied_keys
    managed_fields = frozenset(name for name in flat.required if f"body.{name}" in managed_keys)
    context = AnnotationContext(
        types, f"{function.name} body", accepts_files(body), optional_fields=managed_fields
    )
    annotation = annotations.build_annotation(body.schema, context)
    required_fields = (types.get_writable_fields(flat).keys() & flat.required) - managed_fields
    declaration, arguments = f"body: {_make_optional(annotation)} = None", ["body=body"]
    if body.required and (required_fields or flat.type not in ("object", "")):
        declaration = f"body: {annotation}"
    elif body.required:
        arguments = ["body={} if body is None else body"]
    if body.media_types != [JSON]:
        arguments.append(f"media_types={render_literal(body.media_types)}")
    return declaration, arguments


def collect_styles(function: ClientFunction) -> dict[str, str]:
    """Return the non-default serialization styles of the parameters and form fields, by key."""
    entry = function.variant.entry
    styles = {parameter.key: parameter.style for parameter in function.parameters.values()}
    styles |= {f"path.{name}": "segments" for name in entry.segments if f"path.{name}" in styles}
    if body := entry.operation.body:
        styles |= {f"body.{name}": style for name, style in body.styles.items()}
    return {key: style for key, style in styles.items() if style}


def _render_paging(paging: Paging) -> str:
    arguments = [
        f"{name}={render_literal(value)}"
        for name, value in paging._asdict().items()
        if value != Paging._field_defaults[name]
    ]
    return f"Paging({', '.join(arguments)})"
