"""Write a binding's value into the keyword arguments of a typed client function."""

from copy import deepcopy
from typing import Any

from toil.errors import InvalidInputError


def set_argument(keywords: dict[str, Any], keys: list[str], value: Any) -> None:
    """Set `value` in `keywords` at `keys`: a keyword, followed by keys inside its value."""
    for key in keys[:-1]:
        keywords = keywords.setdefault(key, {})
        if not isinstance(keywords, dict):
            raise InvalidInputError(
                f"{key} is not an object, so {keys[-1]} cannot be added to it.",
                "Pass either the complete value or its fields.",
            )
    # A copy, since later bindings may add to it and constants belong to the registry.
    keywords[keys[-1]] = deepcopy(value)
