"""Merges inferred effects into an overlay's `effects`, without ever lowering one."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from toil_generator.compiler.catalogue import CatalogueEntry, get_highest_effect
from toil_generator.diagnostics import YamlMapping
from toil_generator.redraft.operations import OperationVersions
from toil_generator.redraft.state import Digests, is_as_drafted, merge_key
from toil_generator.scaffold.effects import infer_effect, reject_outdated_effect

# Returns the current operation that a name in the overlay refers to, or None if it was removed.
EntryResolver = Callable[[str], CatalogueEntry | None]


def reject_outdated_effects(
    effects: YamlMapping, digests: Digests, operations: OperationVersions
) -> None:
    """Raise if an edited entry of `effects` would lower a moved operation's new, higher effect.

    `digests` identifies the drafted entries, and `operations` relates the two versions.
    """
    for name in effects:
        old_entry, new_entry = operations.old.find_entry(name), operations.find_current_entry(name)
        if old_entry and new_entry and not is_as_drafted(effects, name, digests):
            reject_outdated_effect(effects, name, old_entry, new_entry)


def follow_operations(
    effects: Mapping[str, Any], digests: Digests, update_name: Callable[[str], str | None]
) -> dict[str, Any]:
    """Return `effects` with the names that `update_name` returns, and update `digests` likewise.

    If it returns None, the operation was removed, and so is its entry unless it was edited.
    """
    updated_effects: dict[str, Any] = {}
    for name, effect in effects.items():
        new_name = update_name(name)
        if new_name is None and is_as_drafted(effects, name, digests):
            del digests[name]
        else:
            updated_effects[new_name or name] = effect
    for name in list(digests):
        digests[update_name(name) or name] = digests.pop(name)
    return updated_effects


def raise_effects(
    effects: dict[str, Any],
    digests: Digests,
    entries: Iterable[CatalogueEntry],
    find_entry: EntryResolver,
) -> None:
    """Add each of `entries` whose inferred effect is higher to `effects` and `digests`.

    An entry that the user edited or removed is not changed. `find_entry` resolves its name.
    """
    names = {find_entry(name): name for name in effects}
    for entry in entries:
        name = names.get(entry, entry.key)
        current_effect = effects.get(name, entry.effect)
        effect = get_highest_effect(infer_effect(entry), current_effect)
        if effect != current_effect and is_as_drafted(effects, name, digests):
            merge_key(effects, name, {name: effect}, digests)
