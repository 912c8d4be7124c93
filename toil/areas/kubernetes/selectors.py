"""Formats a LabelSelector in the syntax of the `labelSelector` parameter."""

from typing import Any


def format_selector(selector: dict[str, Any]) -> str:
    """Return the labels and expressions of `selector` as comma-separated requirements."""
    labels = selector.get("matchLabels") or {}
    expressions = selector.get("matchExpressions") or []
    requirements = [f"{key}={value}" for key, value in labels.items()]
    return ",".join([*requirements, *map(_format_requirement, expressions)])


def _format_requirement(expression: dict[str, Any]) -> str:
    key, operator = expression.get("key"), expression.get("operator")
    values = ",".join(expression.get("values") or [])
    if operator == "Exists":
        return f"{key}"
    if operator == "DoesNotExist":
        return f"!{key}"
    return f"{key} {str(operator).lower()} ({values})"
