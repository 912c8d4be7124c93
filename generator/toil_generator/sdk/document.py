"""Builds the OpenAPI document from which openapi-python-client generates an SDK.

Each function is a POST to a synthetic path, with only query parameters and a JSON body. That
library then derives the signatures and the models, and cannot reject an operation for its method,
path, parameter style or media type. The SDK encodes the real request with toil's own code.
"""

from dataclasses import dataclass, replace
from typing import Any

from toil_generator.api.model import Parameter
from toil_generator.api.schemas import TypeSchema
from toil_generator.compiler.functions import (
    OTHER_QUERY,
    ClientFunction,
    ClientPackage,
    get_parameter_key,
)
from toil_generator.documents.media_types import JSON, accepts_files
from toil_generator.sdk.names import RESERVED_PARAMETER_NAMES, build_identifiers
from toil_generator.sdk.schemas import JsonSchema, SchemaContext, SchemaConverter, describe_schema

_OTHER_QUERY_PARAMETER = Parameter(
    "query", OTHER_QUERY, TypeSchema(help="Further query parameters, by name.")
)
_RESPONSE_CONTENT = {
    "text": {"text/plain": {"schema": {"type": "string"}}},
    "file": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
}


@dataclass
class SdkOperation:
    """The module `api.<resource>.<name>` of an SDK, which corresponds to the typed `function`.

    `parameters` is keyed by Python name. Unlike the function's, it has the paging parameters.
    """

    resource: str
    name: str
    function: ClientFunction
    parameters: dict[str, Parameter]

    @property
    def synthetic_path(self) -> str:
        """The operation's key under `paths`."""
        return f"/{self.resource}/{self.name}"


@dataclass
class SdkDocument:
    """An OpenAPI document's `content`, its `operations`, and the `wire_names` of its fields."""

    content: dict[str, Any]
    operations: list[SdkOperation]
    wire_names: dict[str, dict[str, str]]


def build_sdk_document(title: str, package: ClientPackage) -> SdkDocument:
    """Return the document named `title`, with one operation for each function of `package`."""
    operations = _list_operations(package)
    converter = SchemaConverter()
    responses = [_convert_response(operation, converter) for operation in operations]
    paths = {}
    for operation, response in zip(operations, responses, strict=True):
        definition = {
            "operationId": operation.name,
            "tags": [operation.resource],
            "parameters": _convert_parameters(operation, package.supplied_keys, converter),
            "responses": {"2XX": {"description": "", "content": response}},
        }
        if request_body := _convert_body(operation, package.supplied_keys, converter):
            definition["requestBody"] = request_body
        paths[operation.synthetic_path] = {"post": definition}
    content = {
        "openapi": "3.1.0",
        "info": {"title": title, "version": "1"},
        "paths": paths,
        "components": {"schemas": converter.components},
    }
    return SdkDocument(content, operations, converter.wire_names)


def _list_operations(package: ClientPackage) -> list[SdkOperation]:
    modules = sorted(package.modules)
    resources = build_identifiers(module.removeprefix(package.module_prefix) for module in modules)
    operations = []
    for module, resource in zip(modules, resources, strict=True):
        functions = dict(sorted(package.modules[module].items()))
        operations += [
            SdkOperation(resource, name, function, _name_parameters(function, package))
            for name, function in zip(build_identifiers(functions), functions.values(), strict=True)
        ]
    return operations


def _name_parameters(function: ClientFunction, package: ClientPackage) -> dict[str, Parameter]:
    variant = function.variant
    omitted_keys = package.supplied_keys - variant.overridden_keys
    omitted_keys |= {get_parameter_key("header", name) for name, _ in variant.headers}
    parameters = [
        parameter
        for parameter in variant.entry.operation.parameters
        if get_parameter_key(parameter.location, parameter.name) not in omitted_keys
    ]
    names = build_identifiers(
        (parameter.name for parameter in parameters), RESERVED_PARAMETER_NAMES
    )
    return dict(zip(names, parameters, strict=True))


def _convert_parameters(
    operation: SdkOperation, supplied_keys: set[str], converter: SchemaConverter
) -> list[dict[str, Any]]:
    variant = operation.function.variant
    parameters = dict(operation.parameters)
    if variant.accepts_other_query:
        parameters[OTHER_QUERY] = _OTHER_QUERY_PARAMETER
    converted = []
    for name, parameter in parameters.items():
        context = SchemaContext(variant.entry.types, f"{operation.name} {name}")
        schema = converter.convert_schema(parameter.schema, context)
        help_text = variant.entry.types.flatten_schema(parameter.schema).help
        is_supplied = get_parameter_key(parameter.location, parameter.name) in supplied_keys
        converted.append(
            {
                "in": "query",
                "name": name,
                "required": parameter.required and not is_supplied,
                "schema": describe_schema(schema, help_text),
            }
        )
    return converted


def _convert_body(
    operation: SdkOperation, supplied_keys: set[str], converter: SchemaConverter
) -> dict[str, Any] | None:
    entry = operation.function.variant.entry
    body = entry.operation.body
    if body is None:
        return None
    context = SchemaContext(
        entry.types, f"{operation.name} body", accepts_files=accepts_files(body)
    )
    flat = entry.types.flatten_schema(body.schema)
    # The client adds the token to a body that requires it.
    required = [name for name in flat.required if f"body.{name}" not in supplied_keys]
    schema = converter.convert_schema(
        body.schema if required == flat.required else replace(flat, ref="", required=required),
        context,
    )
    return {"required": body.required, "content": {JSON: {"schema": schema}}}


def _convert_response(operation: SdkOperation, converter: SchemaConverter) -> JsonSchema:
    variant = operation.function.variant
    if variant.returns in _RESPONSE_CONTENT:
        return _RESPONSE_CONTENT[variant.returns]
    types, schema = variant.entry.types, operation.function.result_schema
    if variant.paging:
        schema = _build_page_schema(operation.function, variant.paging.rows)
    context = SchemaContext(types, f"{operation.name} response", is_response=True)
    return {JSON: {"schema": converter.convert_schema(schema, context)}}


def _build_page_schema(function: ClientFunction, rows_expression: str) -> TypeSchema | None:
    """Return the schema of a page. Some vendors document only the list at `rows_expression`."""
    entry = function.variant.entry
    schema = entry.operation.response_schema
    names = rows_expression.split(".")
    if schema and entry.types.flatten_schema(schema).type == "array":
        for name in reversed(names) if all(map(str.isidentifier, names)) else ():
            schema = TypeSchema("object", fields={name: schema})
    return schema
