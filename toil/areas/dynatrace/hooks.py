"""Functions for the time ranges and the warnings of Dynatrace's queries."""

from typing import Any

from toil.areas.time_ranges import format_relative_time, format_time, parse_time_range

_DEFAULT_RANGE_SECONDS = 2 * 3600


def format_range_start(inputs: dict[str, Any], default: str | None) -> str | None:
    """Return the parameter `from` for `inputs`, or `default` if they specify no time range.

    Dynatrace's default counts back from now, even if `to` is earlier.
    """
    if "since" in inputs:
        return format_relative_time(inputs["since"])
    if "until" not in inputs:
        return default
    start, _ = parse_time_range(None, inputs["until"].removeprefix("now-"), _DEFAULT_RANGE_SECONDS)
    return format_time(start)


def join_warnings(warnings: list[Any]) -> str:
    """Return the `warnings` that concern the result, which a deprecation notice does not."""
    texts = dict.fromkeys(str(warning) for warning in warnings if warning)
    return " ".join(text for text in texts if "deprecated" not in text.lower())


FUNCTIONS = {
    "format_relative_time": format_relative_time,
    "format_range_start": format_range_start,
    "join_warnings": join_warnings,
}
