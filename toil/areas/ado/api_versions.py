"""Falls back from API version 7.1 to 7.0, the latest that Azure DevOps Server 2022.0 accepts."""

import re
from collections.abc import Callable
from typing import Any

from toil.extension import Request, ToilError, extract_error_text

_VERSION_ERROR = re.compile("VssVersionOutOfRange|out of range for this server")
# Version 7.0 does not have these filters, and would return rows that they exclude.
_NEW_FILTERS = ("searchCriteria.minTime", "searchCriteria.maxTime")


def select_fallback(error: ToilError) -> Callable[[Request[Any]], Request[Any]] | None:
    """Return a function that downgrades a request, if `error` rejects API version 7.1."""
    # The message is localized, and names the requested version and then the latest one.
    is_rejected = _VERSION_ERROR.search(str(error.response_body)) and "7.0" in extract_error_text(
        error.response_body
    )
    return _downgrade_request if is_rejected else None


def _downgrade_request(request: Request[Any]) -> Request[Any]:
    for name in _NEW_FILTERS:
        if request.query.get(name):
            message = f"{name} needs API version 7.1, and this server supports only 7.0."
            raise ToilError("UNSUPPORTED", message, f"Omit {name}, or upgrade the server.")
    version = re.sub(r"^7\.1\b", "7.0", str(request.query.get("api-version") or "7.1"))
    if "/comments" in request.path:
        version = version.replace("7.0-preview.4", "7.0-preview.3")
    return request._replace(query={**request.query, "api-version": version})
