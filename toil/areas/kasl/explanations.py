"""Explains an issue's position in the inbox, for `kasl issue --why`."""

from collections.abc import Iterator
from datetime import datetime

from toil.areas.kasl.config import ConfigSection
from toil.areas.kasl.filters import format_score
from toil.areas.kasl.issues import InboxIssue
from toil.areas.kasl.rules import read_rules
from toil.areas.kasl.timestamps import format_short_date

# The result fields `what`, `value` and `because`.
Reason = tuple[str, str, str]

_NO_VALUE = "—"
_REMOVAL_CAUSES = {
    "resolved": "It was resolved",
    "moved": "It was reassigned or moved out of reach",
}


def explain_position(
    issue: InboxIssue, config: ConfigSection, priorities: list[tuple[str, int]], now: datetime
) -> list[dict[str, str]]:
    """Return the reasons for the position of `issue`: its order, its state and matching rules.

    The rules come from `config`, and are evaluated with `priorities` at `now`.
    """
    # The section had another name before kasl 1.19.
    inbox = config.get_section("inbox" if config.has_key("inbox") else "jira_inbox")
    reasons = [*_explain_order(issue, inbox), *_explain_state(issue, now)]
    for rule in read_rules(inbox.get_list("rules"), priorities, now):
        if all(issue_filter.matches(issue) for issue_filter in rule.filters):
            reasons.append(("rule", rule.name, f"Rule {rule.number} matches it: {rule.actions}."))
    return [{"what": what, "value": value, "because": because} for what, value, because in reasons]


def _explain_order(issue: InboxIssue, inbox: ConfigSection) -> Iterator[Reason]:
    field = _get_score_field_label(inbox)
    if issue.sort_value is None:
        yield "score", _NO_VALUE, f"It has no value in {field}, so scored issues come before it."
    else:
        yield "score", format_score(issue.sort_value), f"Its value in {field}. Higher comes first."
    because = f"Rank {issue.priority_rank}. Between equal scores, the lower rank comes first."
    yield "priority", issue.priority or _NO_VALUE, because


def _get_score_field_label(inbox: ConfigSection) -> str:
    field = inbox.get_string("sort_by_field")
    for entry in inbox.get_list("custom_fields"):
        if isinstance(entry, dict) and entry.get("id") == field and entry.get("label"):
            return str(entry["label"])
    return field or "the field that scores issues"


def _explain_state(issue: InboxIssue, now: datetime) -> Iterator[Reason]:
    actor = f"by the rule {issue.ruled_by}" if issue.ruled_by else "manually"
    if issue.dismissed:
        yield "dismissed", "yes", f"Dismissed {actor}, so it is hidden."
    elif issue.pinned:
        yield "pinned", "yes", f"Pinned {actor}, so it comes first in any order."
    if (until := issue.snoozed_until) and issue.is_snoozed(now):
        yield "snoozed", f"{format_short_date(until)} {until:%H:%M}", "It is hidden until then."
    if issue.taken_at:
        yield "taken", format_short_date(issue.taken_at), "It has been made a task."
    if issue.gone_at:
        cause = _REMOVAL_CAUSES.get(issue.left_reason or "", "It left for an unknown reason")
        yield "gone", format_short_date(issue.gone_at), f"{cause}, so it is hidden."
    if issue.last_change and (changed_at := issue.changed_at):
        yield (
            "changed",
            issue.last_change,
            f"kasl saw this on {format_short_date(changed_at)} at {changed_at:%H:%M}.",
        )
