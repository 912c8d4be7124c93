"""The handler for `issue transition`."""

import re
from typing import Any

from toil.areas.jira.api import JiraApi, Json
from toil.areas.jira.field_builder import FieldsBuilder
from toil.areas.jira.name_matching import build_match_error, is_name_match
from toil.areas.jira.rich_text import to_stored_text
from toil.extension import Call, Inputs, format_command_name

# For each alias: the allowed target categories, and a pattern for "<transition> > <target status>".
# The category alone is not enough: Cancelled is in "done", and Blocked is in "indeterminate".
_STATUS_ALIASES = {
    "start": (
        ("indeterminate",),
        r"^start( progress| work| development)? >|> (in progress|in development|doing|started)$",
    ),
    "review": (("indeterminate", "new"), r"> .*\breview\b"),
    "done": (("done",), r"\b(done|closed?|resolved?|completed?|finish(ed)?|fixed)\b"),
    "reopen": (("new", "indeterminate"), r"\bre-?open|> (open|to ?do)$"),
}
_NEGATIVE_OUTCOME = re.compile(
    r"\b(won.?t|not|cannot|can.t|cancel|reject|declin|duplicate|invalid|abandon|obsolete|fail|skip)"
)


def transition_issue(call: Call, inputs: Inputs) -> Json:
    """Apply the one transition that `inputs["to"]` matches, with any fields and comment."""
    jira, key = JiraApi(call), inputs["key"]
    transition = _select_transition(
        jira.get_transitions(key).get("transitions") or [], inputs["to"]
    )
    screen = transition.get("fields") or {}
    body: dict[str, Any] = {"transition": {"id": transition["id"]}}
    if fields := FieldsBuilder(jira).build_update_fields(inputs, lambda: screen):
        body["fields"] = fields
    comment = inputs.get("comment")
    comment = to_stored_text(comment, inputs.get("format"), jira.text_format) if comment else None
    # A transition with a screen may require the comment. One without a screen silently drops it.
    if comment and (screen or transition.get("hasScreen")):
        body["update"] = {"comment": [{"add": {"body": comment}}]}
    call.start_write_step("the transition")
    jira.transition_issue(key, body)
    if comment and "update" not in body:
        call.start_write_step(
            "the comment", f"Send it with {format_command_name('jira issue comment')}."
        )
        jira.add_comment(key, comment)
    return {"key": key, "status": _get_target_status(transition)}


def _select_transition(transitions: list[Json], requested: str) -> Json:
    name_matches = [
        option
        for option in transitions
        if is_name_match(requested, option.get("name"), option.get("id"))
    ]
    status_matches = [
        option for option in transitions if is_name_match(requested, _get_target_status(option))
    ]
    alias = requested.strip().lower()
    if alias in _STATUS_ALIASES:
        # "Won't do" may lead to Done as well.
        status_matches = [option for option in status_matches if not _is_negative_outcome(option)]
    common_matches = [option for option in name_matches if option in status_matches]
    matches = common_matches or [*name_matches, *status_matches]
    if not matches and alias in _STATUS_ALIASES:
        matches = [option for option in transitions if _is_alias_match(option, alias)]
    if len(matches) != 1:
        candidates = (
            f"{option.get('name')} (id {option.get('id')}, to {_get_target_status(option)})"
            for option in transitions
        )
        raise build_match_error("transition", requested, len(matches), candidates)
    return matches[0]


def _is_alias_match(transition: Json, alias: str) -> bool:
    categories, pattern = _STATUS_ALIASES[alias]
    category = ((transition.get("to") or {}).get("statusCategory") or {}).get("key")
    is_text_match = re.search(pattern, _format_match_text(transition)) is not None
    return category in categories and is_text_match and not _is_negative_outcome(transition)


def _is_negative_outcome(transition: Json) -> bool:
    return bool(_NEGATIVE_OUTCOME.search(_format_match_text(transition)))


def _format_match_text(transition: Json) -> str:
    return f"{transition.get('name')} > {_get_target_status(transition)}".lower()


def _get_target_status(transition: Json) -> str:
    return str((transition.get("to") or {}).get("name") or "")
