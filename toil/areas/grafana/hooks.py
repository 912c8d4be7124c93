"""The overlay's functions, and the parameter that disables Grafana's anonymous access."""

import re
from typing import Any

from toil.areas.grafana.frames import extract_series
from toil.extension import Request

_QUERY_TEXT_KEYS = ("expr", "rawSql", "query", "target", "expression", "queryText")
_TARGET_METADATA_KEYS = ("refId", "datasource", "hide", "key")
# Grafana forwards the query string of these to a data source, which may reject a new parameter.
_PROXIED_PATH = re.compile(r"/(datasources/proxy|(datasources|plugins)/.*/resources)(/|$)")


def prepare_request(request: Request[Any]) -> Request[Any]:
    """Add `forceLogin` to `request`, so that an invalid token causes a 401.

    With anonymous access enabled, Grafana would otherwise return the anonymous user's data.
    """
    if _PROXIED_PATH.match(request.path):
        return request
    return request._replace(query={**request.query, "forceLogin": "true"})


def extract_query(target: dict[str, Any]) -> Any:
    """Return the query text of a panel's `target`, or its settings if the query is structured."""
    text = next((target[key] for key in _QUERY_TEXT_KEYS if target.get(key)), None)
    settings = {key: value for key, value in target.items() if key not in _TARGET_METADATA_KEYS}
    return text or (settings if any(settings.values()) else None)


FUNCTIONS = {
    "extract_series": extract_series,
    "extract_query": extract_query,
    "milliseconds": lambda seconds: round(seconds * 1000),
}
