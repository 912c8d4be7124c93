"""Compares a deployment's operations: the full catalogue, and those that are called."""

from collections.abc import Iterator

from toil.registry.catalogue import get_effect_level, get_method_effect
from toil_generator.api.matching import match_operations
from toil_generator.compiler.area import CompiledArea
from toil_generator.compiler.catalogue import CatalogueEntry
from toil_generator.report.findings import Finding, FindingKind, format_code
from toil_generator.report.functions import compare_functions
from toil_generator.report.operation_diff import ComparerCache, OperationDiff
from toil_generator.report.requests import RequestComparison
from toil_generator.report.responses import compare_responses
from toil_generator.report.usage import OperationUsage, collect_usages


def compare_operations(
    old: CompiledArea, new: CompiledArea, deployment: str, broken_commands: set[str]
) -> Iterator[Finding]:
    """Yield the changes to the operations of `deployment` from the area `old` to `new`.

    `broken_commands` names the commands that no longer compile.
    """
    successors = match_operations(old.entries[deployment], new.entries[deployment])
    matched_entries = set(successors.values())
    yield from (
        Finding(FindingKind.REMOVED, format_code(entry.key))
        for entry in old.entries[deployment]
        if entry not in successors
    )
    yield from (
        _describe_added(entry) for entry in new.entries[deployment] if entry not in matched_entries
    )
    for old_entry, new_entry in successors.items():
        yield from _compare_names(old_entry, new_entry)
        yield from _compare_effects(old_entry, new_entry)
    comparers: ComparerCache = {}
    new_package = new.client_packages[deployment]
    # If the overlay switched a command to another operation, only its inputs are compared.
    current_usages = {(usage.command, usage.entry) for usage in collect_usages(new, deployment)}
    for usage in collect_usages(old, deployment):
        successor = successors.get(usage.entry)
        if usage.command in broken_commands or (usage.command, successor) in current_usages:
            yield from _compare_usage(usage, successor, new_package.supplied_keys, comparers)
    yield from compare_functions(
        old.info.name,
        old.client_packages[deployment],
        None if broken_commands else new_package,
        successors,
        comparers,
    )


def _format_operation(entry: CatalogueEntry) -> str:
    return format_code(entry.key) + (f" ({format_code(entry.id)})" if entry.id else "")


def _describe_added(entry: CatalogueEntry) -> Finding:
    is_pinned = entry.operation.pinned_effect == entry.effect
    suffix = f", classified as a {entry.effect} by its name" if is_pinned else ""
    return Finding(FindingKind.ADDED, format_code(entry.key) + suffix)


def _compare_names(old: CatalogueEntry, new: CatalogueEntry) -> Iterator[Finding]:
    old_label = _format_operation(old)
    if old.key != new.key:
        yield Finding(FindingKind.MOVED, f"{old_label} is now {_format_operation(new)}")
    elif new.id and old.id != new.id:
        suffix = "; the overlay's name still refers to it" if new.operation.former_id else ""
        yield Finding(FindingKind.MOVED, f"{old_label} is renamed {format_code(new.id)}{suffix}")


def _compare_effects(old: CatalogueEntry, new: CatalogueEntry) -> Iterator[Finding]:
    """Report a changed effect, or a changed method whose effect toil does not adopt."""
    method_effect = get_method_effect(new.operation.method)
    old_method_level = get_effect_level(get_method_effect(old.operation.method))
    change = f"{_format_operation(old)} is now {format_code(new.key)}, a {method_effect}"
    if get_effect_level(new.effect) < get_effect_level(old.effect):
        yield Finding(
            FindingKind.SECURITY,
            f"the overlay makes {_format_operation(new)} a {new.effect}; it was a {old.effect}",
        )
    elif get_effect_level(method_effect) < old_method_level and method_effect != new.effect:
        yield Finding(
            FindingKind.SECURITY,
            f"{change}. toil still treats it as a {new.effect}. To accept the change, put "
            f"{format_code(f'{new.id or new.key}: {method_effect}')} under `effects`",
        )
    elif get_effect_level(method_effect) > max(old_method_level, get_effect_level(new.effect)):
        yield Finding(
            FindingKind.SECURITY, f"{change}, but `effects` still makes it a {new.effect}"
        )
    elif new.effect != old.effect:
        yield Finding(
            FindingKind.OTHER,
            f"{_format_operation(new)} is now a {new.effect}, and was a {old.effect}",
        )


def _compare_usage(
    usage: OperationUsage,
    new_entry: CatalogueEntry | None,
    supplied_keys: set[str],
    comparers: ComparerCache,
) -> Iterator[Finding]:
    """Report how a command is affected now that its operation is `new_entry`, or is removed."""
    subject = f"its operation {format_code(usage.entry.key)}"
    if new_entry is None:
        yield Finding(FindingKind.BREAKING, f"{subject} was removed", usage.command)
        return
    if new_entry.key != usage.entry.key:
        # Full schemas are recorded only if the overlay's name still resolves to the operation.
        kind = FindingKind.OTHER if new_entry.operation.has_full_schemas else FindingKind.BREAKING
        yield Finding(kind, f"{subject} is now {format_code(new_entry.key)}", usage.command)
    if new_entry.operation.deprecated and not usage.entry.operation.deprecated:
        yield Finding(FindingKind.DEPRECATED, f"calls {format_code(new_entry.key)}", usage.command)
    if new_entry.operation.has_full_schemas:
        diff = OperationDiff(usage.entry, new_entry, comparers)
        yield from RequestComparison(usage, diff, supplied_keys).iter_findings()
        yield from compare_responses(usage, diff)
