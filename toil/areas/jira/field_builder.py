"""Converts a command's inputs to the `fields` of a create, update or transition request."""

from collections import Counter
from functools import cache, partial
from typing import Any

from toil import markup
from toil.areas.atlassian.lookups import read_optional
from toil.areas.jira.api import JiraApi, Json
from toil.areas.jira.fields import SYSTEM_FIELDS, FieldResolver, IssueField, ScreenLoader
from toil.areas.jira.name_matching import is_name_match
from toil.areas.jira.renderers import RENDERED_FIELDS, is_plain_text, probe_plain_text
from toil.areas.jira.request_values import encode_field_value, is_empty_value
from toil.areas.jira.rich_text import is_native_format, to_stored_text
from toil.areas.jira.users import find_user
from toil.extension import (
    Inputs,
    InvalidInputError,
    ToilError,
    format_command_name,
    format_input_name,
)

# Fields that cannot be set in `fields`, and the `issue` command that changes each.
_ACTIONS_BY_FIELD_ID = {
    "status": "transition",
    "issuelinks": "link",
    "comment": "comment",
    "attachment": "attach",
    "worklog": "log-work",
    "subtasks": "create",
}
# Jira may silently ignore a value for these.
_READ_ONLY_FIELD_IDS = ("created", "creator", "updated", "resolutiondate")
_MANDATORY_FIELD_IDS = ("summary", "issuetype", "project")
# Omitting one of these would create an issue elsewhere, or one that more users can see.
_TARGET_FIELD_IDS = (*_MANDATORY_FIELD_IDS, "parent", "security")
# Jira shows these fields' values translated, and accepts only the original name or the id.
_TRANSLATED_FIELD_IDS = ("issuetype", "priority", "resolution")
_BUILT_IN_PRIORITIES = "Highest High Medium Low Lowest Blocker Critical Major Minor Trivial".split()

FieldValues = list[tuple[IssueField, Any]]


class FieldsBuilder:
    """Builds `fields` objects, caching the field list and user lookups of `jira` between issues."""

    def __init__(self, jira: JiraApi) -> None:
        self._jira = jira
        self._field_resolver = FieldResolver(jira)
        self._resolve_user = cache(
            lambda name: {jira.user_id_key: find_user(jira, name)[jira.user_id_key]}
        )
        self._probe_plain_text = cache(partial(probe_plain_text, jira))

    def build_create_fields(
        self, inputs: Inputs, load_screen: ScreenLoader, *, is_subtask: bool
    ) -> dict[str, Any]:
        """Return the `fields` of a new issue for `inputs`, omitting empty values.

        `load_screen` returns the create metadata. Unless `is_subtask` is set, a parent is an epic.
        """
        values = []
        for field, value in self._resolve_values(inputs, load_screen):
            if not is_empty_value(field, value):
                values.append((field if is_subtask else self._resolve_epic_link(field), value))
            elif field.id in _TARGET_FIELD_IDS:
                raise InvalidInputError(f"{field.name} is empty.", "Pass a value, or omit it.")
        _reject_duplicates([field for field, _ in values])
        fields = self._build_values(values, load_screen)
        return fields | self._build_texts(values, inputs, {"fields": fields})

    def build_update_fields(self, inputs: Inputs, load_screen: ScreenLoader) -> dict[str, Any]:
        """Return the `fields` that apply `inputs` to the issue `inputs["key"]`.

        `load_screen` returns the edit or transition metadata.
        """
        key = inputs["key"]
        values = self._resolve_values(inputs, load_screen)
        cleared = [self._resolve_field(name, load_screen) for name in inputs.get("clear", [])]
        _validate_update(values, cleared)
        if any(field.id == "parent" for field in [*dict(values), *cleared]):
            self._validate_parent_change(key)
        values = [(self._resolve_epic_link(field), value) for field, value in values]
        cleared = [self._resolve_epic_link(field) for field in cleared]
        _reject_duplicates([*(field for field, _ in values), *cleared])
        fields = self._build_values(values, load_screen)
        text_ids = [field.id for field, _ in values if field.is_rich_text]
        checked_ids = [
            field.id for field in cleared if field.is_rich_text and not inputs.get("allowLoss")
        ]
        if text_ids or checked_ids:
            issue = self._read_texts(key, [*text_ids, *checked_ids])
            fields |= self._build_texts(values, inputs, issue)
            self._reject_cleared_content(issue, checked_ids)
        for field in cleared:
            fields[field.id] = [] if field.is_list and field.custom_type != "gh-sprint" else None
        return fields

    def _resolve_values(self, inputs: Inputs, load_screen: ScreenLoader) -> FieldValues:
        pairs = [(name, value) for name, value in inputs.items() if name in SYSTEM_FIELDS]
        pairs += inputs.get("field", {}).items()
        return [(self._resolve_field(name, load_screen), value) for name, value in pairs]

    def _resolve_field(self, name: str, load_screen: ScreenLoader) -> IssueField:
        field = self._field_resolver.resolve_field(name, load_screen)
        if action := _ACTIONS_BY_FIELD_ID.get(field.id):
            fix = f"Use {format_command_name(f'jira issue {action}')}."
            raise InvalidInputError(f"{field.name} cannot be set as a field.", fix)
        if field.id in _READ_ONLY_FIELD_IDS:
            raise InvalidInputError(f"{field.name} is read-only.", "Omit it.")
        return field

    def _resolve_epic_link(self, field: IssueField) -> IssueField:
        epic_link = self._field_resolver.find_epic_link() if field.id == "parent" else None
        return epic_link or field

    def _validate_parent_change(self, key: str) -> None:
        """Data Center can change only an issue's epic, and may ignore `parent` with a 204."""
        if self._jira.is_cloud:
            return
        issue_type = (
            self._jira.get_issue(key, ["issuetype"]).get("fields", {}).get("issuetype") or {}
        )
        if issue_type.get("subtask") or not self._field_resolver.find_epic_link():
            message = f"Data Center's API cannot change the parent of {key}."
            raise ToilError("UNSUPPORTED", message, "Move the issue in a browser.")

    def _build_values(self, values: FieldValues, load_screen: ScreenLoader) -> dict[str, Any]:
        return {
            field.id: encode_field_value(
                field, _resolve_translated_name(field, value, load_screen), self._resolve_user
            )
            for field, value in values
            if not field.is_rich_text
        }

    def _read_texts(self, key: str, field_ids: list[str]) -> Json:
        if self._jira.is_cloud:
            return self._jira.get_issue(key, field_ids)
        return self._jira.get_issue(key, [*field_ids, "project", "issuetype"], RENDERED_FIELDS)

    def _reject_cleared_content(self, issue: Json, field_ids: list[str]) -> None:
        for field_id in field_ids:
            old_text = (issue.get("fields") or {}).get(field_id)
            if old_text and not is_plain_text(issue, field_id):
                markup.reject_losses(old_text, None, self._jira.text_format)

    def _build_texts(self, values: FieldValues, inputs: Inputs, issue: Json) -> dict[str, Any]:
        return {
            field.id: self._build_text(field.id, text, inputs, issue)
            for field, text in values
            if field.is_rich_text
        }

    def _build_text(self, field_id: str, text: Any, inputs: Inputs, issue: Json) -> Any:
        """Convert `text` for `field_id`. `issue` has the old text, project and issue type."""
        fields, input_format = issue.get("fields") or {}, inputs.get("format")
        # Rejects the other deployment's format, even for a plain-text field.
        is_native_format(input_format, self._jira.text_format)
        if isinstance(text, str) and is_plain_text(issue, field_id):
            return text
        old_text, allow_loss = fields.get(field_id), inputs.get("allowLoss", False)
        new_text = to_stored_text(
            text, input_format, self._jira.text_format, old_text, allow_loss=allow_loss
        )
        project, issue_type = fields.get("project"), fields.get("issuetype")
        if self._jira.is_cloud or old_text or new_text == text or not (project and issue_type):
            return new_text
        type_reference = issue_type.get("id") or issue_type["name"]
        uses_plain_text = self._probe_plain_text(project["key"], type_reference, field_id)
        return text if uses_plain_text else new_text


def _validate_update(values: FieldValues, cleared: list[IssueField]) -> None:
    for field, value in values:
        if field.id == "project":
            fix = f"On Cloud, use {format_command_name('jira issue move')}."
            raise InvalidInputError("An issue's project cannot be set as a field.", fix)
        if is_empty_value(field, value):
            fix = "Pass a value, or omit it."
            if field.id not in _MANDATORY_FIELD_IDS:
                fix += f" To empty it, pass it to {format_input_name('clear')} of an issue update."
            raise InvalidInputError(f"{field.name} is empty.", fix)
    for field in cleared:
        if field.id in _MANDATORY_FIELD_IDS:
            raise InvalidInputError(
                f"{field.name} cannot be emptied.", f"Remove it from {format_input_name('clear')}."
            )


def _resolve_translated_name(field: IssueField, value: Any, load_screen: ScreenLoader) -> Any:
    """Return the id of the allowed value whose name is `value`, or else `value`."""
    if field.id not in _TRANSLATED_FIELD_IDS or not isinstance(value, str):
        return value
    if field.id == "priority" and value in _BUILT_IN_PRIORITIES:
        return value
    metadata = (read_optional(load_screen) or {}).get(field.id) or {}
    options = metadata.get("allowedValues") or []
    ids = [option["id"] for option in options if is_name_match(value, option.get("name"))]
    return {"id": ids[0]} if len(ids) == 1 else value


def _reject_duplicates(fields: list[IssueField]) -> None:
    counts = Counter(field.id for field in fields)
    for field in fields:
        if counts[field.id] > 1:
            raise InvalidInputError(
                f"{field.name} is specified more than once.", "Specify it once."
            )
