"""Compares two versions of a command, as its callers see it."""

from collections.abc import Iterator

from toil.registry.catalogue import get_effect_level
from toil.registry.inputs import list_specific_inputs
from toil.registry.model import Command, Input
from toil_generator.documents.references import DocumentNode, ReferenceResolver
from toil_generator.documents.schemas import SchemaReader
from toil_generator.report.findings import (
    Finding,
    FindingKind,
    format_cli_input,
    format_code,
    format_code_list,
)
from toil_generator.report.schema_diff import SchemaComparer
from toil_generator.report.schema_rules import format_default


def compare_commands(
    old: Command, new: Command, *, include_schemas: bool = True
) -> Iterator[Finding]:
    """Yield the changes in behavior, result and inputs from the command `old` to `new`.

    The schemas of the inputs are compared only if `include_schemas` is true.
    """
    for compare in (_compare_behavior, _compare_views, _compare_input_rules):
        yield from (Finding(kind, text, old.name) for kind, text in compare(old, new))
    yield from _compare_inputs(old, new, include_schemas)


def _compare_behavior(old: Command, new: Command) -> Iterator[tuple[FindingKind, str]]:
    if old.effect != new.effect:
        is_lower = get_effect_level(new.effect) < get_effect_level(old.effect)
        kind = FindingKind.SECURITY if is_lower else FindingKind.BREAKING
        yield kind, f"is now a {new.effect}, and was a {old.effect}"
    if old.returns != new.returns:
        yield FindingKind.BREAKING, f"returns {new.returns} instead of {old.returns}"
    # A route whose deployment is None runs on every deployment.
    old_deployments = {route.deployment for route in old.routes}
    new_deployments = {route.deployment for route in new.routes}
    removed = sorted(filter(None, old_deployments - new_deployments))
    added = sorted(filter(None, new_deployments - old_deployments))
    if removed and None not in new_deployments:
        yield FindingKind.BREAKING, f"no longer runs on {' or '.join(removed)}"
    if added and None not in old_deployments:
        yield FindingKind.NEW, f"now also runs on {' and '.join(added)}"
    old_arguments = [format_cli_input(spec) for spec in old.inputs if spec.positional]
    new_arguments = [format_cli_input(spec) for spec in new.inputs if spec.positional]
    if (
        set(old_arguments) <= set(new_arguments)
        and new_arguments[: len(old_arguments)] != old_arguments
    ):
        yield FindingKind.BREAKING, f"its arguments are now {format_code(' '.join(new_arguments))}"


def _compare_views(old: Command, new: Command) -> Iterator[tuple[FindingKind, str]]:
    old_fields, new_fields = _get_view_fields(old), _get_view_fields(new)
    if old_fields:
        if removed := [name for name in old_fields if name not in new_fields]:
            yield FindingKind.BREAKING, f"its result no longer has {format_code_list(removed)}"
        if added := [name for name in new_fields if name not in old_fields]:
            yield FindingKind.NEW, f"its result now has {format_code_list(added)}"
    elif new_fields:
        was_raw = not any(route.view or route.handler for route in old.routes)
        yield (
            FindingKind.BREAKING if was_raw else FindingKind.OTHER,
            f"its result now has only {format_code_list(new_fields)}",
        )


def _get_view_fields(command: Command) -> list[str]:
    return next((list(route.view) for route in command.routes if isinstance(route.view, dict)), [])


def _compare_input_rules(old: Command, new: Command) -> Iterator[tuple[FindingKind, str]]:
    """Describe the combinations of inputs that `old` accepted and `new` rejects."""
    old_flags = {spec.name: format_cli_input(spec) for spec in old.inputs}

    def format_flags(names: list[str]) -> str:
        return format_code_list(old_flags.get(name, name) for name in names)

    for group in new.exclusive:
        existing_names = [name for name in group if name in old_flags]
        if len(existing_names) > 1 and not any(map(set(existing_names).issubset, old.exclusive)):
            yield FindingKind.BREAKING, f"accepts at most one of {format_flags(existing_names)}"
    for group in new.co_required:
        if old_flags.keys() & group and not any(map(set(group).issubset, old.co_required)):
            yield FindingKind.BREAKING, f"requires all or none of {format_flags(group)}"
    was_required = any(spec.required and spec.name in new.requires_one_of for spec in old.inputs)
    if new.requires_one_of and not old.requires_one_of and not was_required:
        yield FindingKind.BREAKING, f"requires one of {format_flags(new.requires_one_of)}"


def _compare_inputs(old: Command, new: Command, include_schemas: bool) -> Iterator[Finding]:
    old_inputs = {spec.name: spec for spec in list_specific_inputs(old)}
    new_inputs = {spec.name: spec for spec in list_specific_inputs(new)}
    for name, old_input in old_inputs.items():
        texts = list(_compare_input(old_input, new_inputs.get(name)))
        if include_schemas and name in new_inputs:
            texts += _compare_input_schemas(old_input, new_inputs[name])
        yield from (Finding(FindingKind.BREAKING, text, old.name, part="request") for text in texts)
    for deployment, unsupported in _find_unsupported_inputs(new).items():
        already_unsupported = _find_unsupported_inputs(old).get(deployment, unsupported)
        suffix = f" on {deployment}" if deployment else ""
        for name in sorted(unsupported.intersection(old_inputs) - already_unsupported):
            text = f"{format_code(format_cli_input(old_inputs[name]))} is no longer supported"
            yield Finding(FindingKind.BREAKING, text + suffix, old.name)
    added = [spec for name, spec in new_inputs.items() if name not in (*old_inputs, "clear")]
    for spec in added:
        if spec.required:
            text = f"{format_code(format_cli_input(spec))} is new, and required"
            yield Finding(FindingKind.BREAKING, text, old.name, part="request")
    if optional_flags := [format_cli_input(spec) for spec in added if not spec.required]:
        yield Finding(FindingKind.NEW, f"now accepts {format_code_list(optional_flags)}", old.name)


def _find_unsupported_inputs(command: Command) -> dict[str, set[str]]:
    """Return the inputs of `command` that no route supports, by deployment."""
    names_by_deployment: dict[str, set[str]] = {}
    for route in command.routes:
        names = set(route.unsupported_inputs)
        names_by_deployment.setdefault(route.deployment or "", names).intersection_update(names)
    return names_by_deployment


def _compare_input(old: Input, new: Input | None) -> Iterator[str]:
    """Describe the breaking changes from the input `old` to `new`, which is None if removed."""
    flag = format_cli_input(old)
    if new is None:
        yield f"{format_code(flag)} was removed"
        return
    if new.required and not old.required:
        yield f"{format_code(flag)} is now required"
    if new.positional != old.positional:
        yield f"{format_code(flag)} is now passed as {format_code(format_cli_input(new))}"
    if new.default != old.default:
        yield f"{format_code(flag)} now has {format_default(new.default)}"


def _compare_input_schemas(old: Input, new: Input) -> Iterator[str]:
    """Describe the values that the input `old` accepted and `new` rejects."""
    if old.schema == new.schema:
        return
    reader = SchemaReader(ReferenceResolver({}, None), include_prose=False)
    # An input's schema omits an object's fields if they would make the tool too large.
    comparer = SchemaComparer(reader.types, reader.types, "request", may_omit_fields=True)
    diff = comparer.compare_schemas(
        (reader.read_schema(DocumentNode(old.schema)),),
        (reader.read_schema(DocumentNode(new.schema)),),
    )
    for change in diff.iter_changes():
        if change.kind == FindingKind.BREAKING:
            yield change.format_text(format_cli_input(old))
