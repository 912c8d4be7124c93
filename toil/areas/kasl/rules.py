"""Parses the inbox rules in kasl's config."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any, NamedTuple

from toil.areas.kasl.filters import IssueFilter, build_filters
from toil.extension import ToilError

# The valid keys of a rule and of its `when` and `then` objects, with the types of their values.
_STRING_OR_LIST = (str, list)
_RULE_TYPES = {"name": (str,), "when": (dict,), "then": (dict,)}
_CONDITION_TYPES = {
    "priority": (str,),
    "min_score": (int, float),
    "status": _STRING_OR_LIST,
    "type": _STRING_OR_LIST,
    "project": _STRING_OR_LIST,
}
_ACTION_TYPES = {"pin": (bool,), "urgent": (bool,), "dismiss": (bool,), "tag": _STRING_OR_LIST}


class InboxRule(NamedTuple):
    """A valid rule. `number` is its position in the config, and `actions` is a description."""

    number: int
    name: str
    filters: list[IssueFilter]
    actions: str


def read_rules(
    entries: list[Any], priorities: list[tuple[str, int]], now: datetime
) -> Iterator[InboxRule]:
    """Yield the valid rules in `entries`. Like kasl, skip the invalid ones.

    `priorities` and `now` are passed to `build_filters`.
    """
    for number, entry in enumerate(entries, 1):
        # A rule may name a priority that no issue has had yet. It then matches nothing.
        with suppress(ValueError, ToilError):
            yield _parse_rule(number, entry, priorities, now)


def _parse_rule(
    number: int, entry: Any, priorities: list[tuple[str, int]], now: datetime
) -> InboxRule:
    rule = _validate_object(entry, _RULE_TYPES)
    when = _validate_object(rule.get("when", {}), _CONDITION_TYPES)
    then = _validate_object(rule.get("then"), _ACTION_TYPES)
    if "min_score" in when:
        when["minScore"] = when["min_score"]
    filters = build_filters(when, priorities, now)

    tags = [tag.strip() for tag in then.get("tag", [])]
    actions = [name for name in ("pin", "urgent", "dismiss") if then.get(name)]
    if not all(tags) or not (actions or tags):
        raise ValueError("the rule has an empty tag, or no action")
    if "dismiss" in actions and (len(actions) > 1 or not filters):
        raise ValueError("`dismiss` needs a condition, and excludes `pin` and `urgent`")

    # kasl puts the priority first in a rule's default name.
    descriptions = sorted(
        (issue_filter.description for issue_filter in filters),
        key=lambda text: not text.startswith("priority"),
    )
    name = rule.get("name", "").strip() or ", ".join(descriptions) or "every issue"
    return InboxRule(number, name, filters, ", ".join(actions + [f"tag {tag}" for tag in tags]))


def _validate_object(config_object: Any, types: dict[str, Any]) -> dict[str, Any]:
    """Check `config_object` against `types`, and return it without its null values.

    A single string becomes a list of one where a list is allowed.
    """
    if not isinstance(config_object, dict) or config_object.keys() - types.keys():
        raise ValueError(f"expected an object with keys among {sorted(types)}")
    values = {key: value for key, value in config_object.items() if value is not None}
    for key, value in values.items():
        items = value if isinstance(value, list) else []
        if type(value) not in types[key] or not all(isinstance(item, str) for item in items):
            raise ValueError(f"{key} has the wrong type: {value!r}")
        if types[key] == _STRING_OR_LIST and isinstance(value, str):
            values[key] = [value]
    return values
