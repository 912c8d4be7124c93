"""Parse durations."""

import re

_SECONDS_PER_UNIT = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_MAX_SECONDS = 50 * 365 * 86_400
_COMPONENT = r"(\d+(?:\.\d+)?)(ms|s|m|h|d|w|$)"


def parse_duration(text: str) -> float | None:
    """Return the seconds in `text`, such as `15s`, `1h30m` or `90`, or None if it is invalid."""
    if len(text) > 20 or not re.fullmatch(f"(?:{_COMPONENT})+", text):
        return None
    seconds = sum(
        float(amount) * _SECONDS_PER_UNIT[unit or "s"]
        for amount, unit in re.findall(_COMPONENT, text)
    )
    return seconds if seconds <= _MAX_SECONDS else None
