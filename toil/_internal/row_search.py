"""Finds the rows in a list response whose structure the API document does not describe."""

import re
from functools import lru_cache
from typing import Any

# Each name is in lower case, without separators. The most likely name is first.
ROW_FIELDS = (
    *"items values data results value records entries elements content rows list".split(),
    *"hits docs objects resources nodes edges".split(),
)
NON_ROW_FIELDS = frozenset(
    "errors warnings links included includes warningmessages errormessages failures schemas".split()
)


@lru_cache(maxsize=8192)
def normalize_key(key: str) -> str:
    """Return `key` in lower case, with only its letters and digits."""
    return re.sub(r"[^a-z0-9]", "", key.lower())


def find_rows(body: Any, *expected_keys: str) -> Any:
    """Return the rows in `body`, or `body` itself if they cannot be identified.

    The rows are the list at the first of `expected_keys`, or else the only list that can be them.
    """
    if not isinstance(body, dict):
        return body
    lists = {normalize_key(key): value for key, value in body.items() if isinstance(value, list)}
    for key in map(normalize_key, expected_keys):
        if key in lists:
            return lists[key]
    # An object with an id is one resource, and its lists are its attributes.
    keys = [] if "id" in body else [key for key in lists if key not in NON_ROW_FIELDS]
    keys = [key for key in keys if key in ROW_FIELDS] or keys
    return lists[keys[0]] if len(keys) == 1 else body
