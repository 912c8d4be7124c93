"""Infers the page sizes that an operation accepts."""

import re

from toil_generator.scaffold.paging.parameters import RequestField

_NUMBER = r"\W{0,3}(\d[\d,]{0,6})"
_RANGE_PATTERN = re.compile(
    rf"(?:between|range(?: is| of| from)?|from){_NUMBER}\W{{0,3}}(?:and|to|-|\.\.){_NUMBER}",
    re.IGNORECASE,
)
_MAXIMUM_PATTERN = re.compile(
    r"(?:max(?:imum|imal)?|up to|at most|(?:less|no more|bigger|greater) (?:or equal )?than"
    r" (?:or equal to|(?=\d{2}))|exceed|capped at)(?P<gap>[^.\d]{0,25})(?P<size>\d[\d,]{0,6})",
    re.IGNORECASE,
)
_MAX_PAGE_SIZE = 100
_DEFAULT_PAGE_SIZE = 50  # For documents that state no maximum. Few vendors reject this size.
# A default below this size suggests that the maximum is small too.
_MIN_USUAL_DEFAULT = 10


def infer_size_limits(size: RequestField) -> dict[str, int]:
    """Return the `max` of a paging rule, and its `min` if it has one, for the parameter `size`."""
    schema = size.schema
    if enum_sizes := [int(value) for value in schema.enum if str(value).isdecimal()]:
        # The vendor accepts no size between the listed ones.
        return {"min": max(1, *enum_sizes), "max": max(1, *enum_sizes)}
    stated_minimum, stated_maximum = _parse_stated_limits(size.description)
    default_size = int(schema.default) if str(schema.default).isdecimal() else 0
    if not 0 < default_size < _MIN_USUAL_DEFAULT:
        default_size = max(default_size, _DEFAULT_PAGE_SIZE)
    minimum = int(schema.minimum or stated_minimum)
    maximum = min(int(schema.maximum or stated_maximum or default_size), _MAX_PAGE_SIZE)
    return ({"min": minimum} if minimum > 1 else {}) | {"max": max(1, minimum, maximum)}


def _parse_stated_limits(description: str) -> tuple[int, int]:
    """Return the minimum and maximum that `description` states. An unstated one is 0."""
    if match := _RANGE_PATTERN.search(description):
        return _parse_size(match[1]), _parse_size(match[2])
    matches = _MAXIMUM_PATTERN.finditer(description)
    # In "Maximum number of rows (default 20)", the number is not the maximum.
    sizes = (match["size"] for match in matches if "default" not in match["gap"].lower())
    return 0, _parse_size(next(sizes, "0"))


def _parse_size(text: str) -> int:
    return int(text.replace(",", ""))
