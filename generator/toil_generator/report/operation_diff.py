"""Compares two versions of one operation, for the commands and typed functions that call it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from toil_generator.api.model import ApiOperation, Parameter
from toil_generator.api.schemas import ANY_SCHEMA, SCALAR_TYPES, TypeSchema, TypeTable
from toil_generator.compiler.catalogue import CatalogueEntry
from toil_generator.compiler.functions import get_parameter_key
from toil_generator.documents import media_types
from toil_generator.report.findings import FindingKind, format_code, format_code_list
from toil_generator.report.schema_diff import SchemaComparer, SchemaDiff
from toil_generator.report.schema_rules import Direction, SchemaChange

# The styles that change how a scalar is sent. The others apply only to arrays and objects.
_SCALAR_STYLES = ("label", "matrix", "json")

# One comparer for each pair of documents and direction, so that operations share their results.
ComparerCache = dict[tuple[TypeTable, TypeTable, Direction], SchemaComparer]


@dataclass
class OperationDiff:
    """The differences between the operations `old` and `new`, which both have full schemas."""

    old: CatalogueEntry
    new: CatalogueEntry
    comparers: ComparerCache

    def get_comparer(self, direction: Direction) -> SchemaComparer:
        """Return the comparer for the schemas that are sent in `direction`."""
        key = (self.old.types, self.new.types, direction)
        if key not in self.comparers:
            self.comparers[key] = SchemaComparer(*key)
        return self.comparers[key]

    @cached_property
    def parameter_pairs(self) -> dict[Parameter, Parameter]:
        """The new version of each parameter that still exists."""
        new_by_key = _index_parameters(self.new.operation)
        return {
            parameter: new_by_key[key]
            for key, parameter in _index_parameters(self.old.operation).items()
            if key in new_by_key
        }

    @cached_property
    def response(self) -> SchemaDiff:
        """The differences between the JSON responses."""
        return self.get_comparer("response").compare_schemas(
            (self.old.operation.response_schema or ANY_SCHEMA,),
            (self.new.operation.response_schema or ANY_SCHEMA,),
        )

    def get_request_schemas(self, root: str) -> tuple[TypeSchema, TypeSchema] | None:
        """Return both schemas of `root`, `body` or a parameter's key, or None if one is absent."""
        old_body, new_body = self.old.operation.body, self.new.operation.body
        if root == "body":
            return (old_body.schema, new_body.schema) if old_body and new_body else None
        pair = self._parameter_pairs_by_key.get(root)
        return (pair[0].schema, pair[1].schema) if pair else None

    @cached_property
    def _parameter_pairs_by_key(self) -> dict[str, tuple[Parameter, Parameter]]:
        return {old.key: (old, new) for old, new in self.parameter_pairs.items()}

    @cached_property
    def style_changes(self) -> dict[str, SchemaChange]:
        """The changed serialization styles, by the name of the parameter or form field."""
        styles = {
            old.key: (old.schema, old.style, new.style) for old, new in self.parameter_pairs.items()
        }
        old_body, new_body = self.old.operation.body, self.new.operation.body
        if old_body and new_body and (old_body.styles or new_body.styles):
            new_fields = self.new.types.get_writable_fields(new_body.schema)
            styles |= {
                f"body.{name}": (
                    schema,
                    old_body.styles.get(name, ""),
                    new_body.styles.get(name, ""),
                )
                for name, schema in self.old.types.get_writable_fields(old_body.schema).items()
                if name in new_fields
            }
        changes = {}
        for name, (schema, old_style, new_style) in styles.items():
            is_scalar = self.old.types.flatten_schema(schema).type in SCALAR_TYPES
            # `segments` only allows slashes in addition.
            is_compatible = not old_style and (
                new_style == "segments" or (is_scalar and not new_style.startswith(_SCALAR_STYLES))
            )
            if old_style != new_style and not is_compatible:
                predicate = (
                    f"now has {_format_style(new_style)}, and had {_format_style(old_style)}"
                )
                changes[name] = SchemaChange(FindingKind.BREAKING, predicate)
        return changes

    def compare_request_media_types(self) -> Iterator[SchemaChange]:
        """Compare the media types of the body. Only removing the preferred one is breaking."""
        old_body, new_body = self.old.operation.body, self.new.operation.body
        if not (old_body and new_body):
            return
        preferred = min(old_body.media_types, key=media_types.get_preference_key)
        sent = (
            media_types.JSON if "*" in preferred and media_types.is_json(preferred) else preferred
        )
        is_accepted = not {preferred, sent, "*/*"}.isdisjoint(new_body.media_types)
        yield from _compare_media_types(old_body.media_types, new_body.media_types, is_accepted)

    def compare_response_formats(self) -> Iterator[SchemaChange]:
        """Compare the media types of the response, and the statuses that have no body."""
        old, new = self.old.operation, self.new.operation
        if old.returns != new.returns:
            # An undocumented response is read as JSON, but its callers were promised nothing.
            was_documented = old.response_schema or old.response_media_types
            kind = FindingKind.BREAKING if was_documented else FindingKind.OTHER
            yield SchemaChange(kind, f"is now {new.returns}, and was {old.returns}")
        elif old.response_media_types and new.response_media_types:
            is_returned = not set(old.response_media_types).isdisjoint(new.response_media_types)
            yield from _compare_media_types(
                old.response_media_types, new.response_media_types, is_returned
            )
        if statuses := sorted(set(new.empty_statuses) - set(old.empty_statuses)):
            predicate = f"can now be empty, with the status {format_code_list(statuses)}"
            yield SchemaChange(FindingKind.OTHER, predicate)


def _index_parameters(operation: ApiOperation) -> dict[str | int, Parameter]:
    """Key each path parameter by its position, because its name is not sent."""
    return {
        index
        if parameter.location == "path"
        else get_parameter_key(parameter.location, parameter.name): parameter
        for index, parameter in enumerate(operation.parameters)
    }


def _format_style(style: str) -> str:
    if not style:
        return "the default style"
    explode = format_code(f"explode: {str(style.endswith('*')).lower()}")
    suffix = "" if style in ("json", "segments", "deepObject") else f" with {explode}"
    return f"the style {format_code(style.removesuffix('*'))}{suffix}"


def _compare_media_types(
    old: list[str], new: list[str], is_compatible: bool
) -> Iterator[SchemaChange]:
    if removed := [name for name in old if name not in new]:
        kind = FindingKind.OTHER if is_compatible else FindingKind.BREAKING
        yield SchemaChange(kind, f"no longer has the media type {format_code_list(removed)}")
    if added := [name for name in new if name not in old]:
        yield SchemaChange(FindingKind.NEW, f"now has the media type {format_code_list(added)}")
