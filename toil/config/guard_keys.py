"""Reject guard keys: connection keys that look like a restriction that toil does not enforce."""

import re
from collections.abc import Iterable

from toil.errors import ToilError

# toil does not enforce these, so a connection that has one is rejected.
GUARD_KEYS = ("allowlist", "approval")
_MIN_SIMILARITY = 0.7


def match_guard_key(key: str) -> str | None:
    """Return the guard key that `key` contains or resembles, or None."""
    from difflib import get_close_matches

    normalized = re.sub("[^a-z]", "", key.lower()).replace("whitelist", "allowlist")
    matches = [guard for guard in GUARD_KEYS if guard in normalized]
    matches = matches or get_close_matches(normalized, GUARD_KEYS, 1, _MIN_SIMILARITY)
    return matches[0] if matches else None


def reject_guard_keys(connection_name: str, unknown_keys: Iterable[str]) -> None:
    """Raise an error that names `connection_name` if any of `unknown_keys` is a guard key."""
    for key in unknown_keys:
        if guard := match_guard_key(key):
            resemblance = "" if key == guard else f", which resembles {guard}"
            raise ToilError(
                "CONFIG_INVALID",
                f"Connection {connection_name} has {key}{resemblance}. This version of toil "
                f"does not enforce {guard}, so the connection was not used.",
                f"Remove {key}, and restrict the token's permissions instead.",
            )
