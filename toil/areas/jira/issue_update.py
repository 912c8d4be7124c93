"""The handler for `issue update`."""

from functools import cache
from typing import Any

from toil.areas.jira import screens
from toil.areas.jira.api import JiraApi, Json
from toil.areas.jira.columns import build_issue_url
from toil.areas.jira.field_builder import FieldsBuilder
from toil.areas.jira.fields import SYSTEM_FIELDS
from toil.areas.jira.request_values import split_items
from toil.extension import Call, Inputs, InvalidInputError


def update_issue(call: Call, inputs: Inputs) -> Json:
    """Apply the field and label changes in `inputs` to the issue `inputs["key"]`."""
    jira, key = JiraApi(call), inputs["key"]
    load_screen = cache(lambda: screens.read_edit_screen(jira, key))
    fields = FieldsBuilder(jira).build_update_fields(inputs, load_screen)
    label_edits = [
        {verb: label}
        for verb in ("add", "remove")
        for label in split_items(SYSTEM_FIELDS["labels"], inputs.get(f"{verb}Labels", []))
        if label.strip()
    ]
    if label_edits and "labels" in fields:
        raise InvalidInputError(
            "labels is specified more than once.", "Replace them, or add and remove some."
        )
    body: dict[str, Any] = {"fields": fields} if fields else {}
    if label_edits:
        body["update"] = {"labels": label_edits}
    if not body:
        raise InvalidInputError("No input changes the issue.", "Pass a field to change.")
    jira.update_issue(key, body)
    return {"key": key, "url": build_issue_url(call.connection.site, key)}
