"""Converts Grafana's data frames, which are columnar, to series and log lines."""

from datetime import UTC, datetime
from typing import Any

from toil.extension import ToilError, UnexpectedResponseError

Json = dict[str, Any]

# JSON cannot express these numbers, so a frame has null and lists the index under `entities`.
_NON_FINITE_VALUES = {"NaN": "NaN", "Inf": "+Inf", "NegInf": "-Inf"}


def extract_series(results: Json) -> list[Json]:
    """Return the labels and values of each time series in the query's `results`."""
    series = []
    for frame in _get_frames(results):
        fields, columns = frame["schema"]["fields"], _get_columns(frame)
        types = [field.get("type") for field in fields]
        if (frame["schema"].get("meta") or {}).get("type") == "heatmap-cells":
            raise _build_type_error("scalar series but native histograms", "histogram_quantile")
        if not {"time", "number"} <= set(types):
            raise _build_type_error("metrics", "log search")
        times = [_format_time(time, "seconds") for time in columns[types.index("time")]]
        series += [
            {"labels": field.get("labels", {}), "values": dict(zip(times, values, strict=True))}
            for field, values in zip(fields, columns, strict=True)
            if field.get("type") == "number"
        ]
    return series


def extract_log_lines(results: Json) -> list[Json]:
    """Return the log lines in the query's `results`, newest first."""
    lines = []
    for frame in _get_frames(results):
        names = [field["name"] for field in frame["schema"]["fields"]]
        columns = dict(zip(names, _get_columns(frame), strict=True))
        # The names depend on a feature toggle.
        times = columns.get("Time", columns.get("timestamp"))
        texts = columns.get("Line", columns.get("body"))
        if times is None or texts is None:
            raise _build_type_error("log lines", "metric query")
        lines += [
            {"time": _format_time(time, "milliseconds"), "line": text}
            for time, text in zip(times, texts, strict=True)
        ]
    return sorted(lines, key=lambda line: line["time"], reverse=True)


def _get_frames(results: Json) -> list[Json]:
    """Return the frames of the query `A` that have values."""
    if not isinstance(results.get("A"), dict):
        raise UnexpectedResponseError("the result of a PromQL or LogQL query", results)
    frames = results["A"].get("frames") or []
    return [frame for frame in frames if any((frame.get("data") or {}).get("values") or [])]


def _get_columns(frame: Json) -> list[list[Any]]:
    columns = [list(values) for values in frame["data"]["values"]]
    for values, entities in zip(columns, frame["data"].get("entities") or [], strict=False):
        for name, text in _NON_FINITE_VALUES.items():
            for index in (entities or {}).get(name) or []:
                values[index] = text
    return columns


def _build_type_error(expected: str, alternative: str) -> ToilError:
    message = f"The query's result is not {expected}."
    return ToilError("HTTP", message, f"Use {alternative}, or request the raw response.")


def _format_time(milliseconds: float, precision: str) -> str:
    timestamp = datetime.fromtimestamp(milliseconds / 1000, UTC)
    return timestamp.isoformat(timespec=precision).replace("+00:00", "Z")
