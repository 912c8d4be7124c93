"""Carries ids and effects over to a new record, so that a vendor cannot redirect a command."""

from collections.abc import Collection

from toil.registry.catalogue import get_method_effect
from toil_generator.api.matching import match_operations
from toil_generator.api.model import Api, ApiOperation
from toil_generator.compiler.catalogue import (
    CatalogueEntry,
    get_default_effect,
    get_highest_effect,
)
from toil_generator.diagnostics import YamlMapping
from toil_generator.scaffold.effects import infer_effect, reject_outdated_effect


def preserve_ids_and_effects(old_api: Api, new_api: Api, referenced_names: Collection[str]) -> None:
    """Modify the operations of `new_api` to retain what the overlay relies on in `old_api`.

    An id in `referenced_names`, the operation names in the overlay, continues to refer to the same
    operation. No operation gets a lower effect than it had.
    """
    matches = match_operations(old_api.operations, new_api.operations)
    predecessors = {new: old for old, new in matches.items()}
    # Vendors number conflicting ids, so a removed operation's id may now belong to another one.
    removed_ids = {
        operation_id
        for operation in old_api.operations
        if operation not in matches
        for operation_id in (operation.id, operation.former_id)
    }
    for operation in new_api.operations:
        if operation.id in removed_ids and operation.id in referenced_names:
            operation.id = ""
        method_effect = get_method_effect(operation.method)
        if predecessor := predecessors.get(operation):
            effect = get_highest_effect(get_default_effect(predecessor), method_effect)
            old_ids = (predecessor.former_id, predecessor.id)
            referenced_id = next(
                (old_id for old_id in old_ids if old_id and old_id in referenced_names), ""
            )
            operation.former_id = "" if referenced_id == operation.id else referenced_id
        else:
            # Nobody has reviewed a new operation, and a tool could call it through `api write`.
            effect = infer_effect(_build_entry(new_api, operation))
        operation.pinned_effect = None if effect == method_effect else effect


def validate_effect_overrides(old_api: Api, new_api: Api, effects: YamlMapping) -> None:
    """Raise if an id in `effects` follows its operation to a higher effect in `new_api`."""
    for old, new in match_operations(old_api.operations, new_api.operations).items():
        for name in effects.keys() & {old.id, old.former_id}:
            old_entry, new_entry = _build_entry(old_api, old), _build_entry(new_api, new)
            reject_outdated_effect(effects, name, old_entry, new_entry)


def _build_entry(api: Api, operation: ApiOperation) -> CatalogueEntry:
    effect = get_method_effect(operation.method)
    return CatalogueEntry(operation, api.types, "", operation.path, effect)
