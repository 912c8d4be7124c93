"""Reduces an API to what a record of format 1 stores, so that it can be compared with one."""

from toil_generator.api.model import Api
from toil_generator.api.record import dump_record, dump_schema, load_record
from toil_generator.api.schemas import TypeSchema
from toil_generator.json_format import format_compact_json


def remove_constraints(api: Api) -> Api:
    """Return a copy of the recorded `api` without constraints, defaults and discriminators."""
    copy = load_record(dump_record(api), "")
    copy.types.has_constraints = False
    for operation in copy.operations:
        for schema in operation.list_schemas():
            _clear_constraints(schema)
    for schema in copy.types.named_schemas.values():
        _clear_constraints(schema)
    return copy


def _clear_constraints(schema: TypeSchema) -> None:
    schema.constraints, schema.default, schema.discriminator = {}, None, None
    for child in schema.iter_children():
        _clear_constraints(child)
    # Format 1 stores one of the alternatives that differ only in their constraints.
    by_json = {format_compact_json(dump_schema(option)): option for option in schema.any_of}
    schema.any_of = [by_json[text] for text in sorted(by_json)]
