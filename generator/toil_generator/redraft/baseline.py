"""Builds the draft state of a new overlay, and infers it for an overlay that has none."""

import glob
from collections.abc import Collection, Mapping
from typing import Any

from toil_generator.api.model import Api
from toil_generator.compiler.catalogue import CatalogueEntry, get_highest_effect
from toil_generator.diagnostics import YamlMapping
from toil_generator.overlay.documents import collect_called_operations, get_services
from toil_generator.redraft.drafting import (
    SERVICE_KEYS,
    CommandDefinition,
    OperationDrafter,
    inline_paging_rule,
)
from toil_generator.redraft.flag_targets import FlagTargets
from toil_generator.redraft.state import (
    DraftedOperation,
    DraftState,
    compute_digest,
    compute_digests,
)
from toil_generator.scaffold.effects import infer_effect
from toil_generator.scaffold.filters import OperationFilter

# Matches no value, so a key with this digest counts as edited even if it is absent.
_UNKNOWN_DIGEST = ""

# The keys that the first release drafted. Any other key in one of its overlays is an edit.
_GENERATED_COMMAND_KEYS = frozenset(
    "summary operation paging rows returns fixed flags needsOne examples".split()
)
_GENERATED_FLAG_KEYS = frozenset(["to", "positional", "type", "long", "clear"])
_GENERATED_FLAG_HELP = (
    "Further query parameters, by name.",
    "Further fields of the body, or all of it.",
)


def build_initial_state(
    overlay: YamlMapping, apis: Mapping[str, Api], operation_filter: OperationFilter
) -> DraftState:
    """Return the state of `overlay`, which was just drafted from `apis` with `operation_filter`."""
    drafter = OperationDrafter(overlay, apis)
    operations = [
        build_baseline(entry, name, inline_paging_rule(command, overlay))
        for name, command in overlay["commands"].items()
        if (entry := drafter.find_entry(command["operation"]))
    ]
    return DraftState(
        [operation_filter],
        operations,
        keys=compute_digests({key: overlay[key] for key in SERVICE_KEYS if key in overlay}),
        effects=compute_digests(overlay.get_mapping("effects")),
        paging=compute_digests(overlay.get_mapping("paging")),
    )


def build_baseline(entry: CatalogueEntry, name: str, draft: CommandDefinition) -> DraftedOperation:
    """Return the digests of `draft`, the command `name` for the operation `entry`."""
    targets = FlagTargets(entry)
    flags = {
        target: compute_digest([flag_name, definition])
        for flag_name, definition in draft.get("flags", {}).items()
        if (target := targets.find_flag_target(flag_name, definition))
    }
    keys = compute_digests({key: value for key, value in draft.items() if key != "flags"})
    return DraftedOperation(entry.key, entry.id, name, keys, flags)


def infer_baseline(entry: CatalogueEntry, name: str, draft: CommandDefinition) -> DraftedOperation:
    """Like `build_baseline`, for a `draft` of the recorded operation `entry`."""
    baseline = build_baseline(entry, name, draft)
    # A record lacks some evidence of paging, so its user may have removed a drafted rule.
    baseline.keys.setdefault("paging", _UNKNOWN_DIGEST)
    return baseline


def infer_state(overlay: YamlMapping, drafter: OperationDrafter) -> DraftState:
    """Return a state for `overlay`, which has none. `drafter` contains the recorded operations.

    A recorded operation without a command is not new, so it is never drafted. Operations that
    have commands are left out; they get a baseline when their commands are merged.
    """
    effects = overlay.get_mapping("effects")
    effect_digests = {}
    for entry in drafter.entries:
        inferred_effect = infer_effect(entry)
        if entry.key in effects or inferred_effect != entry.effect:
            effect = get_highest_effect(inferred_effect, effects.get(entry.key, "read"))
            effect_digests[entry.key] = compute_digest(effect)
    used_entries = find_used_entries(overlay, drafter)
    operation_filter = _infer_filter(drafter.entries, used_entries)
    omitted_operations = [
        DraftedOperation(entry.key, entry.id)
        for entry in drafter.entries
        if entry not in used_entries and operation_filter.is_selected(entry)
    ]
    drafted_values = drafter.draft_service_keys()
    keys = {
        key: compute_digest(drafted_values[key]) if key in drafted_values else _UNKNOWN_DIGEST
        for key in SERVICE_KEYS
    }
    return DraftState([operation_filter], omitted_operations, keys, effect_digests)


def find_used_entries(overlay: YamlMapping, drafter: OperationDrafter) -> set[CatalogueEntry]:
    """Return the operations in `drafter` that the commands of `overlay` call."""
    without_whoami = YamlMapping()
    without_whoami.update(overlay, whoami=None)
    return {
        entry
        for deployment in get_services(overlay)
        for name in collect_called_operations(without_whoami, deployment)
        if (entry := drafter.find_entry(name))
    }


def resembles_drafted_flag(definition: Any) -> bool:
    """Return whether the flag `definition` has only what a draft could contain."""
    if not isinstance(definition, dict) or not isinstance(definition.get("to", ""), str):
        return False
    return definition.get("help") in _GENERATED_FLAG_HELP or set(definition) <= _GENERATED_FLAG_KEYS


def resembles_drafted_command(command: CommandDefinition) -> bool:
    """Return whether `command` has only what a draft could contain."""
    return (
        set(command) <= _GENERATED_COMMAND_KEYS
        and len(command.get("examples", [])) == 1
        and all(map(resembles_drafted_flag, command.get("flags", {}).values()))
    )


def _infer_filter(
    entries: list[CatalogueEntry], used_entries: Collection[CatalogueEntry]
) -> OperationFilter:
    """Return a filter for the tags, or else the paths, of `entries` that have `used_entries`.

    A tag that the vendor adds later is included only if most operations have commands.
    """
    used_patterns = set(map(_get_group_pattern, used_entries))
    if len(used_entries) * 2 <= len(entries):
        return OperationFilter(include=tuple(sorted(used_patterns)))
    unused_patterns = [
        pattern
        for pattern in sorted(set(map(_get_group_pattern, entries)) - used_patterns)
        if not any(map(OperationFilter((pattern,)).is_selected, used_entries))
    ]
    return OperationFilter(exclude=tuple(unused_patterns))


def _get_group_pattern(entry: CatalogueEntry) -> str:
    """Return the first tag of `entry`, or its path up to the first parameter."""
    path = entry.path.partition("/{")[0] or entry.path
    return glob.escape(next(iter(entry.operation.tags), path))
