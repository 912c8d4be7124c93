"""Hooks and overlay functions that adapt to SonarQube's version."""

import re
from collections.abc import Callable
from typing import Any

from toil.extension import Request, ToilError

_PARAMETER = "impactSeverities"
# The releases that deprecated hotspots. The Community Build writes its year with two digits.
_SERVER_DEPRECATION = (2026, 4)
_COMMUNITY_BUILD_DEPRECATION = (26, 8)


def deprecates_hotspots(version: str) -> bool:
    """Return whether the server `version` reports hotspots as issues."""
    release = tuple(map(int, re.findall(r"\d+", version)[:2]))
    return release >= _SERVER_DEPRECATION or _COMMUNITY_BUILD_DEPRECATION <= release < (100,)


def select_fallback(error: ToilError) -> Callable[[Request[Any]], Request[Any]] | None:
    """Return a function that removes the severity BLOCKER from a request, if `error` rejects it.

    Servers before 10.8 do not have that severity.
    """
    is_blocker_rejected = _PARAMETER in error.message and "BLOCKER" in error.message
    return _remove_blocker if is_blocker_rejected else None


def _remove_blocker(request: Request[Any]) -> Request[Any]:
    if not isinstance(value := request.query.get(_PARAMETER), str):
        return request
    severities = [severity for severity in value.split(",") if severity != "BLOCKER"]
    if not severities:
        raise ToilError(
            "UNSUPPORTED",
            "The severity blocker needs SonarQube 10.8 or later.",
            "Use high, which is this server's highest severity.",
        )
    return request._replace(query={**request.query, _PARAMETER: ",".join(severities)})


FUNCTIONS = {"deprecates_hotspots": deprecates_hotspots}
