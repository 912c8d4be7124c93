"""Finds the operations that a call with a lower effect could reach through its path values.

For example, the write `POST /boats/{id}` with the id `purge` is a request to `POST /boats/purge`,
which may be a delete. The write policy uses the result to reject such calls.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from toil.registry.catalogue import get_effect_level
from toil.runtime import Effect
from toil_generator.api.model import PATH_PARAMETER_PATTERN
from toil_generator.compiler.catalogue import CatalogueEntry

_PLACEHOLDER = "{}"


@dataclass
class _PathNode:
    """A node in a trie of path segments, which avoids comparing every pair of operations."""

    children: "dict[str, _PathNode]" = field(default_factory=dict)
    entries: list[CatalogueEntry] = field(default_factory=list)


def find_overlapping_operations(
    entries: list[CatalogueEntry], lowered_calls: list[tuple[CatalogueEntry, Effect]]
) -> list[list[str]]:
    """Return `[method, path, effect]` for each of `entries` that a lower-effect call can reach.

    `lowered_calls` has the operations that a command calls with a lower effect than their own,
    each with that effect.
    """
    overlaps: set[tuple[str, str, str]] = set()
    calls = [(entry, entry.effect) for entry in entries] + lowered_calls
    for method, effect in {(entry.operation.method, effect) for entry, effect in calls}:
        # A trie of the operations that have this method and a higher effect.
        root = _PathNode()
        for entry in entries:
            is_higher = get_effect_level(entry.effect) > get_effect_level(effect)
            if entry.operation.method == method and is_higher:
                _insert_entry(root, entry)
        for entry, call_effect in calls:
            if root.children and (entry.operation.method, call_effect) == (method, effect):
                reachable = _find_reachable_entries(root, entry.path.split("/"), entry.segments)
                overlaps.update((method, other.path, other.effect) for other in reachable)
    return [list(overlap) for overlap in sorted(overlaps)]


def _insert_entry(node: _PathNode, entry: CatalogueEntry) -> None:
    for segment in entry.path.split("/"):
        key = PATH_PARAMETER_PATTERN.sub(_PLACEHOLDER, segment)
        node = node.children.setdefault(key, _PathNode())
    node.entries.append(entry)


def _find_reachable_entries(
    node: _PathNode, segments: list[str], multi_segment_names: set[str], has_diverged: bool = False
) -> Iterator[CatalogueEntry]:
    """Yield the entries below `node` that the path template `segments` can reach.

    `has_diverged` is true once a parameter's value has matched a literal part of the other path,
    or several segments. Only then do the caller's values determine which operation runs.
    """
    if not segments:
        yield from node.entries if has_diverged else ()
        return
    segment, *remaining = segments
    parameter_names = PATH_PARAMETER_PATTERN.findall(segment)
    if not parameter_names:
        for child in filter(None, map(node.children.get, (segment, _PLACEHOLDER))):
            yield from _find_reachable_entries(child, remaining, multi_segment_names, has_diverged)
        return
    equivalent_keys = (PATH_PARAMETER_PATTERN.sub(_PLACEHOLDER, segment), _PLACEHOLDER)
    for key, child in node.children.items():
        yield from _find_reachable_entries(
            child, remaining, multi_segment_names, has_diverged or key not in equivalent_keys
        )
        if multi_segment_names.intersection(parameter_names):
            yield from _find_reachable_entries(child, segments, multi_segment_names, True)
