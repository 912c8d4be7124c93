"""The fields that a command's result declares, and the errors for those that it does not."""

from collections.abc import Callable
from typing import Any, NamedTuple

from toil._internal.field_references import (
    UNDECLARED,
    ExpressionNode,
    FieldResolver,
    MissingField,
    get_field_names,
)
from toil._internal.naming import format_input_name
from toil.errors import InvalidInputError, ToilError, find_closest_match, format_suggestion

# An object with custom fields may have any name, so only a very close one counts as a typo.
_TYPO_SIMILARITY = 0.8


class ResultSchema(NamedTuple):
    """The declared structure of a command's data.

    templates: the possible forms of the data, as `FieldResolver` takes them.
    is_complete: false where the caller chose the fields, so that a declared one may be absent.
    locate_field: returns a sentence on how to get a field that the result lacks.
    unrequested_names: declared fields that the caller's choice of fields omits.
    """

    templates: list[Any] = [UNDECLARED]  # noqa: RUF012 - never mutated
    is_complete: bool = True
    locate_field: Callable[[str], str] = lambda name: ""
    unrequested_names: frozenset[str] = frozenset()

    def validate_expression(self, input_name: str, tree: ExpressionNode) -> "ResultSchema":
        """Reject a field in `tree` that the data cannot have, and return the schema of its output.

        `tree` is the parsed expression of the input `input_name`.
        """
        resolver = FieldResolver(has_data=False)
        output_templates = resolver.resolve_node(tree, self.templates)
        invalid_open_fields = [
            field
            for field in resolver.open_fields
            if field.name in self.unrequested_names or _is_typo(field)
        ]
        if invalid_fields := [*resolver.missing_fields, *invalid_open_fields]:
            raise build_missing_field_error(input_name, invalid_fields[0], self.locate_field)
        return ResultSchema(output_templates or [UNDECLARED], self.is_complete)


def _is_typo(field: MissingField) -> bool:
    # Users capitalize their custom fields, so `Component` is not a typo for `components`.
    name = field.name or ""
    return name[:1].islower() and bool(
        find_closest_match(name, field.available_names, _TYPO_SIMILARITY)
    )


def build_missing_field_error(
    input_name: str, field: MissingField, locate_field: Callable[[str], str] = lambda name: ""
) -> ToilError:
    """Return the error for `field` in the input `input_name`, with advice from `locate_field`."""
    subject, name = format_input_name(input_name), field.name
    if name is None:
        return InvalidInputError(
            f"{subject} reads an object as a list.", _suggest_correction(field)
        )
    if field.is_unquoted_literal:
        literal = f"`{name}`" if name in ("true", "false") else f"'{name}'"
        return InvalidInputError(
            f"In {subject}, {name} names a field, and the data has none.",
            f"Write {literal}, and quote it for the shell. For a field, write @.{name}.",
        )
    fix = _suggest_correction(field)
    if field.available_names and name != "data":
        fix = f"{fix} {locate_field(name)}".strip()
    return InvalidInputError(
        f"{subject} names the field {name}, which the result does not have.", fix
    )


def describe_missing_fields(fields: list[MissingField]) -> str:
    """Return a warning text that names each of `fields` and suggests a correction."""
    descriptions = (
        f"The data has no field {field.name}. {_suggest_correction(field)}"
        if field.name
        else f"An object is read as a list. {_suggest_correction(field)}"
        for field in fields
    )
    return " ".join(dict.fromkeys(descriptions))


def _suggest_correction(field: MissingField) -> str:
    name, available_names = field.name, field.available_names
    if name is None:
        return f"Start with one of its fields: {', '.join(available_names[:30])}."
    if name == "data":
        return "The expression starts inside data, so omit `data`."
    if available_names:
        return format_suggestion(name, available_names)
    if lists := [value for value in field.values if isinstance(value, list)]:
        item_names = get_field_names(item for items in lists for item in items)
        return (
            f"It is read from a list, so write [].{find_closest_match(name, item_names) or name}."
        )
    return "The value that it is read from has no fields."
