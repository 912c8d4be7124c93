"""Runs a LogQL query, and warns when its line limit truncates the result."""

from typing import Any

from toil.areas.grafana.frames import extract_log_lines
from toil.areas.time_ranges import parse_time_range
from toil.extension import Call, Inputs, format_input_name
from toil_generated.grafana import log

_DEFAULT_RANGE_SECONDS = 3600


def search_logs(call: Call, inputs: Inputs) -> Any:
    """Return the newest `maxLines` lines that match the input `query`."""
    start, end = parse_time_range(inputs.get("since"), inputs.get("until"), _DEFAULT_RANGE_SECONDS)
    query = {
        "refId": "A",
        "datasource": {"uid": inputs["datasource"]},
        "expr": inputs["query"],
        "queryType": "range",
        "maxLines": inputs["maxLines"],
    }
    body: Any = {"from": str(start * 1000), "to": str(end * 1000), "queries": [query]}
    response = log.query_metrics_with_expressions(call.client, body=body)
    if inputs.get("raw"):
        return response
    lines = extract_log_lines(response.get("results") or {})
    is_truncated = len(lines) >= inputs["maxLines"]
    if is_truncated:
        call.warn(
            "INCOMPLETE",
            f"These are the newest {len(lines)} lines. Raise {format_input_name('maxLines')}, "
            f"or read older ones with {format_input_name('until')}.",
        )
    return {"lines": lines, "mayHaveMore": is_truncated}
