"""Decides which changes to one level of a schema are breaking, in a request and in a response."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from toil._internal.json_codec import to_text
from toil_generator.api.schemas import Discriminator
from toil_generator.report.alternatives import Alternative
from toil_generator.report.constraints import describe_narrowing, list_new_formats
from toil_generator.report.findings import FindingKind, format_code, format_code_list
from toil_generator.report.pairing import accepts_type

Direction = Literal["request", "response"]


class SchemaChange(NamedTuple):
    """A change to the value at `path`, such as `.owner.tags[]`, described by `predicate`.

    `topic` identifies the changes that do not affect every caller.
    """

    kind: FindingKind
    predicate: str
    topic: Literal["", "null", "default", "required", "removed"] = ""
    path: str = ""

    def format_text(self, name: str) -> str:
        """Return the sentence for this change, whose `path` is relative to the value `name`."""
        return f"{format_code(name + self.path)} {self.predicate}"


def compare_types(
    old: list[Alternative], new: list[Alternative], direction: Direction
) -> Iterator[SchemaChange]:
    """Compare the types, nullability and discriminators of the unions `old` and `new`."""
    is_request = direction == "request"
    old_types, new_types = _format_types(old), _format_types(new)
    # A request must accept all that it accepted, and a response must return nothing new.
    inner, outer = (old, new) if is_request else (new, old)
    if old_types != new_types:
        outer_types = {alternative.type for alternative in outer}
        is_compatible = all(
            any(accepts_type(name, alternative.type) for name in outer_types)
            for alternative in inner
        )
        yield SchemaChange(
            FindingKind.OTHER if is_compatible else FindingKind.BREAKING,
            f"accepts {new_types} instead of {old_types}"
            if is_request
            else f"is now {new_types}, and was {old_types}",
        )
    if "anything" not in (old_types, new_types) and _is_nullable(old) != _is_nullable(new):
        if is_request:
            predicate = "now accepts null" if _is_nullable(new) else "no longer accepts null"
        else:
            predicate = "is now nullable" if _is_nullable(new) else "is no longer nullable"
        kind = FindingKind.BREAKING if _is_nullable(inner) else FindingKind.OTHER
        yield SchemaChange(kind, predicate, "null")
    yield from _compare_discriminators(_get_discriminator(old), _get_discriminator(new), is_request)


def compare_request_values(old: Alternative, new: Alternative) -> Iterator[SchemaChange]:
    """Compare the constraints and the defaults of `old` and `new` in a request."""
    narrowings = list(describe_narrowing(old, new))
    yield from (SchemaChange(FindingKind.BREAKING, predicate) for predicate in narrowings)
    if added := _list_added_values(old, new):
        yield SchemaChange(FindingKind.NEW, f"now also accepts {format_code_list(added)}")
    elif not narrowings and old.type == new.type and any(describe_narrowing(new, old)):
        yield SchemaChange(FindingKind.OTHER, "has less strict constraints")
    if old.default is None and new.default is not None:
        yield SchemaChange(FindingKind.NEW, f"now has {format_default(new.default)}", "default")
    elif old.default != new.default and to_text(old.default) != to_text(new.default):
        predicate = f"now has {format_default(new.default)}, and had {format_code(old.default)}"
        yield SchemaChange(FindingKind.BREAKING, predicate, "default")


def compare_response_values(old: Alternative, new: Alternative) -> Iterator[SchemaChange]:
    """Compare the constraints of `old` and `new` in a response."""
    if list_new_formats(new, old) and (formats := list_new_formats(old, new)):
        old_formats = format_code_list(old.list_values("format"))
        predicate = f"now has the format {format_code_list(formats)}, and had {old_formats}"
        yield SchemaChange(FindingKind.BREAKING, predicate)
    added, removed = _list_added_values(old, new), _list_added_values(new, old)
    if added:
        yield SchemaChange(FindingKind.NEW, f"can now also be {format_code_list(added)}")
    if removed:
        yield SchemaChange(FindingKind.OTHER, f"can no longer be {format_code_list(removed)}")
    has_changed = any(describe_narrowing(old, new)) or any(describe_narrowing(new, old))
    if has_changed and old.type == new.type and not (added or removed):
        yield SchemaChange(FindingKind.OTHER, "has different constraints")


def compare_field(
    name: str, was_required: bool | None, is_required: bool | None, direction: Direction
) -> Iterator[SchemaChange]:
    """Compare the field `name`. `was_required` or `is_required` is None if it is absent."""
    path, is_request = f".{name}", direction == "request"
    if was_required == is_required:
        return
    if is_required is None:
        yield SchemaChange(FindingKind.BREAKING, "was removed", "removed", path)
    elif is_required and is_request:
        yield SchemaChange(FindingKind.BREAKING, "is now required", "required", path)
    elif was_required is None:
        yield SchemaChange(FindingKind.NEW, "was added", "", path)
    elif is_required:
        yield SchemaChange(FindingKind.OTHER, "is now always present", "required", path)
    else:
        kind = FindingKind.OTHER if is_request else FindingKind.BREAKING
        yield SchemaChange(kind, "is now optional", "required", path)


def format_alternative(alternative: Alternative) -> str:
    """Return a noun phrase that identifies `alternative` within its union."""
    if alternative.name:
        return f"the alternative {format_code(alternative.name)}"
    if alternative.fields:
        return f"the alternative with {format_code_list(alternative.fields)}"
    return f"an alternative of type {alternative.type or 'anything'}"


def format_default(default: Any) -> str:
    """Return a noun phrase for the value `default`, which is None if there is no default."""
    return "no default" if default is None else f"the default {format_code(default)}"


def _format_types(alternatives: list[Alternative]) -> str:
    type_names = {alternative.type for alternative in alternatives}
    return "anything" if "" in type_names else " or ".join(sorted(type_names))


def _is_nullable(alternatives: list[Alternative]) -> bool:
    return any(part.nullable for alternative in alternatives for part in alternative.parts)


def _list_added_values(old: Alternative, new: Alternative) -> list[str]:
    return [text for text in new.enum if text not in old.enum] if old.enum else []


def _get_discriminator(alternatives: list[Alternative]) -> Discriminator | None:
    """Return the outermost discriminator that all of `alternatives` share."""
    return next(
        (
            part.discriminator
            for part in reversed(alternatives[0].parts)
            if part.discriminator and all(part in other.parts for other in alternatives)
        ),
        None,
    )


def _compare_discriminators(
    old: Discriminator | None, new: Discriminator | None, is_request: bool
) -> Iterator[SchemaChange]:
    if not (old and new):
        return
    if old.property_name != new.property_name:
        new_name, old_name = format_code(new.property_name), format_code(old.property_name)
        predicate = f"now has the discriminator {new_name}, and had {old_name}"
        yield SchemaChange(FindingKind.BREAKING, predicate)
    elif removed := [value for value in old.mapping if value not in new.mapping]:
        # A response may stop returning an alternative, but must not change its value.
        is_renamed = any(old.mapping[value] in new.mapping.values() for value in removed)
        yield SchemaChange(
            FindingKind.BREAKING if is_request or is_renamed else FindingKind.OTHER,
            f"no longer has the discriminator value {format_code_list(removed)}",
        )
