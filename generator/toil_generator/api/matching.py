"""Matches the operations of two versions of a document."""

from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

from toil_generator.api.model import PATH_PARAMETER_PATTERN


class IdentifiedOperation(Protocol):
    """An `ApiOperation` or a `CatalogueEntry`."""

    @property
    def key(self) -> str:
        """The method, path and variant."""

    @property
    def id(self) -> str:
        """The `operationId`, or an empty string."""


OperationT = TypeVar("OperationT", bound=IdentifiedOperation)
_KeyFunction = Callable[[IdentifiedOperation], str]

# In order of reliability: vendors renumber their ids and rename their path parameters.
_MATCH_KEYS: list[_KeyFunction] = [
    lambda operation: operation.key,
    lambda operation: PATH_PARAMETER_PATTERN.sub("{}", operation.key),
    lambda operation: operation.id,
]


def match_operations(
    old_operations: Sequence[OperationT], new_operations: Sequence[OperationT]
) -> dict[OperationT, OperationT]:
    """Map each of `old_operations` that still exists to its counterpart in `new_operations`."""
    matches: dict[OperationT, OperationT] = {}
    for get_key in _MATCH_KEYS:
        matched = set(matches.values())
        unmatched_old = [old for old in old_operations if old not in matches]
        unmatched_new = [new for new in new_operations if new not in matched]
        new_groups = _group_operations(unmatched_new, get_key)
        for key, old_group in _group_operations(unmatched_old, get_key).items():
            new_group = new_groups.get(key, [])
            # Several documents of one area can have the same method and path, so exact keys are
            # paired in order. Any other key must be unambiguous.
            if key and (get_key is _MATCH_KEYS[0] or len(old_group) == len(new_group) == 1):
                matches.update(zip(old_group, new_group, strict=False))
    return matches


def _group_operations(
    operations: list[OperationT], get_key: _KeyFunction
) -> dict[str, list[OperationT]]:
    groups: dict[str, list[OperationT]] = {}
    for operation in operations:
        groups.setdefault(get_key(operation), []).append(operation)
    return groups
