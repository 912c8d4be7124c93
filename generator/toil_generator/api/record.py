"""Reads and writes the record of an API: `specs/<area>/<document>.api.json`.

A record is sorted, and its SHA-256 is computed from the API model rather than from the document's
bytes. The file therefore changes only when the meaning of the vendor's document changes.
"""

import hashlib
import json
import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from toil_generator.api.model import Api, ApiOperation, Parameter, RequestBody
from toil_generator.api.schemas import Discriminator, TypeSchema, TypeTable
from toil_generator.diagnostics import GeneratorError
from toil_generator.json_format import format_compact_json, format_multiline_json

FORMAT = 2
# Format 1 has the same keys, except `constraints`, `default` and `discriminator`.
_FORMAT_WITHOUT_CONSTRAINTS = 1
SUFFIX = ".api.json"

_RECORD_START_PATTERN = re.compile(rb'\W*format"\s*:\s*\d+\s*,\s*"source"')

# Serialized key -> Python field name, in the order of writing. Users' records contain these keys,
# so a key never changes, even if its field is renamed.
_SCALAR_SCHEMA_FIELDS = {
    "type": "type",
    "ref": "ref",
    "format": "format",
    "enum": "enum",
    "nullable": "nullable",
    "read_only": "read_only",
    "help": "help",
    "required": "required",
    "constraints": "constraints",
}
_OPERATION_FIELDS = {
    "id": "id",
    "former_id": "former_id",
    "held_effect": "pinned_effect",
    "tags": "tags",
    "summary": "summary",
    "deprecated": "deprecated",
    "variant": "variant",
    "server": "server",
    "full": "has_full_schemas",
    "empty_statuses": "empty_statuses",
    "response_media_types": "response_media_types",
}
# The paths, within a named schema or a used operation, that always have one item per line.
_MULTILINE_PATHS = {
    "",
    "fields",
    "parameters",
    "answer",
    "answer.fields",
    "body",
    "body.shape",
    "body.shape.fields",
}


def trim_unused_schemas(api: Api, used_keys: Collection[str]) -> Api:
    """Return a copy of `api` with full schemas only for the operations in `used_keys`."""
    operations = [
        operation if operation.key in used_keys else _summarize_operation(operation, api.types)
        for operation in api.operations
    ]
    named_schemas: dict[str, TypeSchema] = {}
    pending = [
        schema
        for operation in operations
        if operation.has_full_schemas
        for schema in operation.list_schemas()
    ]
    while pending:
        schema = pending.pop()
        pending.extend(schema.iter_children())
        if schema.ref and schema.ref not in named_schemas:
            named_schemas[schema.ref] = api.types.named_schemas[schema.ref]
            pending.append(named_schemas[schema.ref])
    return replace(
        api, operations=operations, types=TypeTable(named_schemas, api.types.has_constraints)
    )


def _summarize_operation(operation: ApiOperation, types: TypeTable) -> ApiOperation:
    """Reduce `operation` to what the catalogue needs: the names and types of its inputs."""

    def strip_details(schema: TypeSchema) -> TypeSchema:
        return TypeSchema(type=types.flatten_schema(schema).type)

    body = operation.body
    if body:
        flat = types.flatten_schema(body.schema)
        fields = {
            name: strip_details(schema) for name, schema in types.get_writable_fields(flat).items()
        }
        required = [name for name in flat.required if name in fields]
        body = replace(body, schema=TypeSchema(type=flat.type, fields=fields, required=required))
    return replace(
        operation,
        parameters=[
            replace(parameter, schema=strip_details(parameter.schema))
            for parameter in operation.parameters
        ],
        body=body,
        response_schema=None,
        has_full_schemas=False,
        empty_statuses=[],
        response_media_types=[],
    )


def dump_record(api: Api) -> str:
    """Return the text of the record file for `api`."""
    operations = {operation.key: _dump_operation(operation) for operation in api.operations}
    content = {
        "servers": api.servers,
        "auth": api.auth,
        "operations": operations,
        "types": {
            name: dump_schema(api.types.named_schemas[name])
            for name in sorted(api.types.named_schemas)
        },
    }
    sha256 = hashlib.sha256(format_compact_json(content).encode(errors="replace")).hexdigest()
    source = {"url": api.url, "sha256": sha256, "prose": api.prose, "patches": api.patches}

    def is_multiline(path: tuple[str, ...]) -> bool:
        if len(path) < 2:
            return path not in (("servers",), ("auth",))
        if path[0] == "operations" and "full" not in operations[path[1]]:
            return False
        return ".".join(path[2:]) in _MULTILINE_PATHS

    version = FORMAT if api.types.has_constraints else _FORMAT_WITHOUT_CONSTRAINTS
    return format_multiline_json({"format": version, "source": source, **content}, is_multiline)


def is_record(content: bytes) -> bool:
    """Return whether `content` is a record. A vendor's document can have the same file suffix."""
    return _RECORD_START_PATTERN.match(content) is not None


def load_record(text: str, file_name: str) -> Api:
    """Parse the record `text`. Raise a `GeneratorError` that names `file_name` if it is invalid."""
    fix = "Run `toil-gen update` to record the document again."
    try:
        record = json.loads(text)
        if record["format"] not in (_FORMAT_WITHOUT_CONSTRAINTS, FORMAT):
            raise GeneratorError(
                f"{file_name}: The record's `format` is {record['format']}, not {FORMAT}. {fix}"
            )
        return Api(
            [_load_operation(key, entry) for key, entry in record["operations"].items()],
            TypeTable(
                {name: _load_schema(entry) for name, entry in record["types"].items()},
                has_constraints=record["format"] == FORMAT,
            ),
            record["servers"],
            record["auth"],
            url=record["source"]["url"],
            prose=record["source"]["prose"],
            patches=record["source"]["patches"],
        )
    except (ValueError, LookupError, TypeError, AttributeError):
        raise GeneratorError(f"{file_name}: Not a valid API record. {fix}") from None


def _dump_operation(operation: ApiOperation) -> dict[str, Any]:
    entry = _dump_fields(operation, _OPERATION_FIELDS)
    if operation.parameters:
        # The key of a required parameter starts with `!`.
        entry["parameters"] = {
            ("!" if parameter.required else "") + parameter.key: dump_schema(parameter.schema)
            for parameter in operation.parameters
        }
    if styles := {
        parameter.key: parameter.style for parameter in operation.parameters if parameter.style
    }:
        entry["styles"] = styles
    if operation.body:
        body = {
            "media_types": operation.body.media_types,
            "shape": dump_schema(operation.body.schema),
            "required": operation.body.required,
            "styles": operation.body.styles,
        }
        entry["body"] = {key: value for key, value in body.items() if value}
    if operation.returns != "json":
        entry["returns"] = operation.returns
    if operation.response_schema:
        entry["answer"] = dump_schema(operation.response_schema)
    return entry


def _load_operation(key: str, entry: dict[str, Any]) -> ApiOperation:
    method, _, path = key.removesuffix(entry.get("variant", "")).partition(" ")
    operation = ApiOperation(
        method, path, has_full_schemas=False, returns=entry.get("returns", "json")
    )
    operation = replace(operation, **_load_fields(entry, _OPERATION_FIELDS))
    for stored_key, schema in entry.get("parameters", {}).items():
        parameter_key = stored_key.removeprefix("!")
        location, _, name = parameter_key.partition(".")
        style = entry.get("styles", {}).get(parameter_key, "")
        operation.parameters.append(
            Parameter(location, name, _load_schema(schema), stored_key.startswith("!"), style)
        )
    if body := entry.get("body"):
        operation.body = RequestBody(
            body["media_types"],
            _load_schema(body["shape"]),
            body.get("required", False),
            body.get("styles", {}),
        )
    if "answer" in entry:
        operation.response_schema = _load_schema(entry["answer"])
    return operation


def dump_schema(schema: TypeSchema) -> Any:
    """Return `schema` as JSON data for a record.

    A schema that has only a type is written as that type's name, one that has only a reference as
    `#name`, and an empty one as `any`.
    """
    entry = _dump_fields(schema, _SCALAR_SCHEMA_FIELDS)
    optional_values = {
        "minimum": schema.minimum,
        "maximum": schema.maximum,
        "default": schema.default,
        "discriminator": schema.discriminator
        and {
            "property": schema.discriminator.property_name,
            "mapping": schema.discriminator.mapping,
        },
        "items": schema.items and dump_schema(schema.items),
        "values": schema.values and dump_schema(schema.values),
        "any_of": [dump_schema(part) for part in schema.any_of] or None,
        "all_of": [dump_schema(part) for part in schema.all_of] or None,
        "fields": {name: dump_schema(field) for name, field in schema.fields.items()} or None,
    }
    entry |= {key: value for key, value in optional_values.items() if value is not None}
    if len(entry) == 1 and (schema.type or schema.ref):
        return schema.type or f"#{schema.ref}"
    return entry or "any"


def _load_schema(entry: Any) -> TypeSchema:
    if isinstance(entry, str):
        if entry.startswith("#"):
            return TypeSchema(ref=entry[1:])
        return TypeSchema(type="" if entry == "any" else entry)
    discriminator = entry.get("discriminator")
    return TypeSchema(
        **_load_fields(entry, _SCALAR_SCHEMA_FIELDS),
        minimum=entry.get("minimum"),
        maximum=entry.get("maximum"),
        default=entry.get("default"),
        discriminator=discriminator
        and Discriminator(discriminator["property"], discriminator["mapping"]),
        items=_load_schema(entry["items"]) if "items" in entry else None,
        values=_load_schema(entry["values"]) if "values" in entry else None,
        any_of=[_load_schema(part) for part in entry.get("any_of", [])],
        all_of=[_load_schema(part) for part in entry.get("all_of", [])],
        fields={name: _load_schema(field) for name, field in entry.get("fields", {}).items()},
    )


def _dump_fields(instance: object, field_names: dict[str, str]) -> dict[str, Any]:
    values = {key: getattr(instance, name) for key, name in field_names.items()}
    return {key: value for key, value in values.items() if value}


def _load_fields(entry: dict[str, Any], field_names: dict[str, str]) -> dict[str, Any]:
    return {name: entry[key] for key, name in field_names.items() if key in entry}
