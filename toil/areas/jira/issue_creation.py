"""Builds the fields of new issues, and handles `issue create`."""

from functools import cache
from typing import Any

from toil.areas.atlassian.lookups import read_optional
from toil.areas.jira import screens
from toil.areas.jira.api import JiraApi, Json
from toil.areas.jira.columns import build_issue_url
from toil.areas.jira.field_builder import FieldsBuilder
from toil.areas.jira.name_matching import is_name_match
from toil.extension import Call, Inputs


class IssueBuilder:
    """Builds new issues, requesting each project's and issue type's metadata from `jira` once."""

    def __init__(self, jira: JiraApi) -> None:
        self._jira = jira
        self._fields_builder = FieldsBuilder(jira)
        self._get_types = cache(lambda key: read_optional(lambda: list(jira.list_issue_types(key))))
        self._get_screen = cache(
            lambda key, type_id: screens.read_create_screen(jira, key, type_id)
        )
        self._get_locale = cache(lambda: jira.get_current_user().get("locale") or "en")

    def build_fields(self, inputs: Inputs) -> dict[str, Any]:
        """Return the `fields` object for `inputs`, which are those of `issue create`."""
        project = inputs["project"]
        issue_type = self._resolve_type(project, inputs["type"])
        # A translated name is rejected, and one that several projects use is ambiguous.
        if issue_type:
            inputs = inputs | {"type": {"id": issue_type["id"]}}
        return self._fields_builder.build_create_fields(
            inputs,
            lambda: self._get_screen(project, issue_type["id"]) if issue_type else {},
            is_subtask=issue_type["subtask"]
            if issue_type
            else is_name_match(inputs["type"], "Sub-task", "Subtask"),
        )

    def _resolve_type(self, project: str, name: str) -> Json | None:
        """Return None if only Jira can resolve `name`."""
        types = self._get_types(project)
        if not types:
            return None
        if not screens.find_issue_types(types, name) and self._has_hidden_type_names():
            return None
        return {"subtask": False, **screens.select_issue_type(types, project, name)}

    def _has_hidden_type_names(self) -> bool:
        """Data Center lists only the translated names, and also accepts the original ones."""
        return not self._jira.is_cloud and not self._get_locale().startswith("en")


def create_issue(call: Call, inputs: Inputs) -> Json:
    """Create an issue from `inputs`, and return its key and URL."""
    jira = JiraApi(call)
    response = jira.create_issue(IssueBuilder(jira).build_fields(inputs))
    call.finish_writes()
    key = response["key"]
    return {"key": key, "url": build_issue_url(call.connection.site, key)}
