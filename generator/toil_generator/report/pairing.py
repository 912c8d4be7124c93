"""Pairs the alternatives of two versions of a union, whose order has no meaning."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from functools import cache
from typing import Any

from toil._internal.json_codec import to_text
from toil_generator.api.record import dump_schema
from toil_generator.report.alternatives import Alternative

_Features = frozenset[tuple[str, ...]]


def accepts_type(outer_type: str, inner_type: str) -> bool:
    """Return whether every value of `inner_type` is of `outer_type`. An empty type is any type."""
    return outer_type in ("", inner_type) or (outer_type, inner_type) == ("number", "integer")


def pair_alternatives(
    inner: list[Alternative], outer: list[Alternative]
) -> Iterator[tuple[Alternative, Alternative, bool]]:
    """Pair each of `inner` with the most similar of `outer` that accepts its type, if any does.

    The third value is false if that one is not its counterpart, but only the closest substitute.
    """
    if len(inner) == len(outer) == 1:
        if accepts_type(outer[0].type, inner[0].type):
            yield inner[0], outer[0], True
        return
    get_features = cache(_collect_features)

    def get_similarity(pair: tuple[Alternative, Alternative]) -> tuple[bool, float]:
        first, second = map(get_features, pair)
        return pair[0].type == pair[1].type, len(first & second) / (len(first | second) or 1)

    def list_pairs(
        firsts: list[Alternative], seconds: list[Alternative]
    ) -> list[tuple[Alternative, Alternative]]:
        return [
            (first, second)
            for first in firsts
            for second in seconds
            if accepts_type(second.type, first.type)
        ]

    counterparts: dict[Alternative, Alternative] = {}
    unmatched_inner, unmatched_outer = inner, outer
    key_functions: list[Callable[[Alternative], Hashable]] = [
        lambda alternative: alternative.name and (alternative.type, alternative.name),
        lambda alternative: (alternative.type, get_features(alternative)),
    ]
    # Matching by key first keeps the quadratic search below to the alternatives that changed.
    for get_key in key_functions:
        outer_by_key = _index_unique(unmatched_outer, get_key)
        for key, alternative in _index_unique(unmatched_inner, get_key).items():
            if key in outer_by_key:
                counterparts[alternative] = outer_by_key[key]
        matched = set(counterparts.values())
        unmatched_inner = [alternative for alternative in inner if alternative not in counterparts]
        unmatched_outer = [alternative for alternative in outer if alternative not in matched]
    candidates = list_pairs(unmatched_inner, unmatched_outer)
    for first, second in sorted(candidates, key=get_similarity, reverse=True):
        if not (first in counterparts or second in matched or _have_different_tags(first, second)):
            counterparts[first] = second
            matched.add(second)
    for alternative in inner:
        if alternative in counterparts:
            yield alternative, counterparts[alternative], True
        elif candidates := list_pairs([alternative], outer):
            yield *max(candidates, key=get_similarity), False


def _have_different_tags(first: Alternative, second: Alternative) -> bool:
    """Return whether a field has one constant value in `first`, and another in `second`."""
    first_tags, second_tags = (
        {
            name: schema.enum
            for name, schemas in alternative.fields.items()
            for schema in schemas
            if len(schema.enum) == 1
        }
        for alternative in (first, second)
    )
    return any(second_tags.get(name, tag) != tag for name, tag in first_tags.items())


def _index_unique(
    alternatives: list[Alternative], get_key: Callable[[Alternative], Hashable]
) -> dict[Hashable, Alternative]:
    keys = list(map(get_key, alternatives))
    counts = Counter(keys)
    pairs = zip(keys, alternatives, strict=True)
    return {key: alternative for key, alternative in pairs if key and counts[key] == 1}


def _collect_features(alternative: Alternative) -> _Features:
    """Return the keywords of `alternative` at every depth, without following references."""
    content = {
        "fields": {
            name: list(map(dump_schema, schemas)) for name, schemas in alternative.fields.items()
        },
        "items": list(map(dump_schema, alternative.items)),
        "values": list(map(dump_schema, alternative.values)),
        "required": list(alternative.required),
        "enum": list(alternative.enum),
        "format": alternative.list_values("format"),
        "minimum": alternative.list_values("minimum"),
        "maximum": alternative.list_values("maximum"),
        "constraints": [part.constraints for part in alternative.parts],
    }
    return frozenset(_iter_features(content, ()))


def _iter_features(value: Any, path: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    if isinstance(value, dict):
        for key, item in value.items():
            if key != "help" and item:
                yield (*path, key)
                yield from _iter_features(item, (*path, key))
    elif isinstance(value, list):
        for item in value:
            yield from _iter_features(item, path)
    else:
        yield (*path, to_text(value))
