"""Compares the constraints of two versions of a value: its enum, limits, pattern and format."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from toil_generator.report.alternatives import Alternative
from toil_generator.report.findings import format_code, format_code_list

# A bound this large only restates the width of a 64-bit integer.
_MAX_BOUND = 2**63 - 1
_NUMERIC_TYPES = ("integer", "number", "")
# The first format of each pair accepts only values that the second accepts.
_FORMAT_SUBSETS = {
    ("url", "uri"),
    ("uri", "url"),
    ("uri", "uri-reference"),
    ("url", "uri-reference"),
}
# For each type: the suffix of its `min…` and `max…` keywords, and what they count.
_SIZE_KEYWORDS = {
    "string": ("Length", "characters"),
    "array": ("Items", "items"),
    "object": ("Properties", "fields"),
}


class _Bound(NamedTuple):
    """An upper bound, or a negated lower bound, so that a smaller tuple is always stricter."""

    value: float = math.inf
    is_inclusive: bool = True


def describe_narrowing(old: Alternative, new: Alternative) -> Iterator[str]:
    """Describe each constraint of `new` that rejects a value of `old`, as a predicate."""
    if new.enum and not old.enum:
        yield f"now accepts only {format_code_list(new.enum)}"
    elif new.enum and (removed := [text for text in old.enum if text not in new.enum]):
        yield f"no longer accepts {format_code_list(removed)}"
    type_name = old.type or new.type
    if type_name in _NUMERIC_TYPES:
        yield from _compare_ranges(old, new)
    for sized_type, (suffix, unit) in _SIZE_KEYWORDS.items():
        if type_name in (sized_type, ""):
            yield from _compare_sizes(old, new, suffix, unit)
    if type_name in ("string", ""):
        for pattern in new.list_values("pattern"):
            if pattern not in old.list_values("pattern"):
                yield f"must now match {format_code(pattern)}"
    for format_name in list_new_formats(old, new):
        yield f"must now have the format {format_code(format_name)}"
    if _is_added(old, new, "uniqueItems") and type_name == "array":
        yield "must now have unique items"
    if _is_added(old, new, "additionalProperties") and type_name == "object":
        yield "no longer accepts additional fields"


def list_new_formats(old: Alternative, new: Alternative) -> list[str]:
    """Return the formats of `new` that a value of `old` does not necessarily have."""
    old_formats = old.list_values("format")
    return [
        name
        for name in new.list_values("format")
        if not any(name == other or (other, name) in _FORMAT_SUBSETS for other in old_formats)
    ]


def _is_added(old: Alternative, new: Alternative, keyword: str) -> bool:
    return bool(new.list_values(keyword)) and not old.list_values(keyword)


def _compare_ranges(old: Alternative, new: Alternative) -> Iterator[str]:
    is_integer = old.type == "integer"
    numbers = [value for value in old.enum.values() if type(value) in (int, float)]
    for sign, keyword, comparisons in (
        (-1, "minimum", ("greater than", "at least")),
        (1, "maximum", ("less than", "at most")),
    ):
        old_bound, new_bound = _get_bound(old, keyword, sign), _get_bound(new, keyword, sign)
        if numbers:
            old_bound = min(old_bound, _Bound(max(sign * number for number in numbers)))
        if _round_bound(new_bound, is_integer) < _round_bound(old_bound, is_integer):
            yield f"must now be {comparisons[new_bound.is_inclusive]} {sign * new_bound.value}"
    # A fraction made from the decimal text is exact, whereas `0.3 % 0.1` is not 0.
    old_steps = [Fraction(str(step)) for step in old.list_values("multipleOf")]
    old_steps += [Fraction(1)] if is_integer else []
    for step in filter(None, new.list_values("multipleOf")):
        if all(old_step % Fraction(str(step)) for old_step in old_steps):
            yield f"must now be a multiple of {step}"


def _get_bound(alternative: Alternative, keyword: str, sign: int) -> _Bound:
    """Return the strictest `minimum` (`sign` -1) or `maximum` (`sign` 1) of `alternative`."""
    bounds = [
        _Bound(sign * value, name == keyword)
        for name in (keyword, f"exclusive{keyword.title()}")
        for value in alternative.list_values(name)
        if sign * value < _MAX_BOUND
    ]
    return min(bounds, default=_Bound())


def _round_bound(bound: _Bound, is_integer: bool) -> _Bound:
    """For an integer, return the largest one that `bound` allows."""
    if not is_integer or bound == _Bound():
        return bound
    return _Bound(math.floor(bound.value) if bound.is_inclusive else math.ceil(bound.value) - 1)


def _compare_sizes(old: Alternative, new: Alternative, suffix: str, unit: str) -> Iterator[str]:
    lengths = [len(text) for text in old.enum] if old.type == "string" else []
    old_minimum = max([min(lengths, default=0), *old.list_values(f"min{suffix}")])
    old_maximum = min([max(lengths, default=math.inf), *old.list_values(f"max{suffix}")])
    if (minimum := max(new.list_values(f"min{suffix}"), default=0)) > old_minimum:
        yield f"must now have at least {minimum} {unit} (`min{suffix}`)"
    if (maximum := min(new.list_values(f"max{suffix}"), default=math.inf)) < old_maximum:
        yield f"must now have at most {maximum} {unit} (`max{suffix}`)"
