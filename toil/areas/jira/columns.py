"""Resolves the `fields` input to columns, and converts an issue to a row."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from toil.areas.jira.api import JiraApi, Json
from toil.areas.jira.fields import FieldResolver, IssueField, get_system_field
from toil.areas.jira.name_matching import is_name_match
from toil.areas.jira.renderers import RENDERED_FIELDS, is_plain_text
from toil.areas.jira.response_values import simplify_field_value
from toil.extension import format_command_name

DEFAULT_COLUMNS = ["summary", "status", "type", "priority", "assignee", "updated"]


class ColumnSelection:
    """The columns for the field names in `names`, or the default columns. `site` builds links."""

    def __init__(self, jira: JiraApi, site: str, names: list[str] | None) -> None:
        field_resolver = FieldResolver(jira)
        self._jira = jira
        self._site = site
        self._has_url = False
        self._columns: dict[str, list[IssueField]] = {}
        for name in _split_field_names(names or DEFAULT_COLUMNS, field_resolver):
            if is_name_match(name, "url"):
                self._has_url = True
            elif not is_name_match(name, "key"):
                fields = field_resolver.find_fields(name)
                if fields[0].id == "parent" and (epic := field_resolver.find_epic_link()):
                    fields = [*fields, epic]
                self._columns[name if name == fields[0].id else fields[0].name] = fields

    @property
    def field_ids(self) -> list[str]:
        """The field ids to request. Never empty, because Jira would then return every field."""
        ids = [field.id for field in self._iterate_fields()]
        if "comment" in ids and not self._jira.is_cloud:
            ids.append("project")
        return list(dict.fromkeys(ids)) or ["key"]

    @property
    def expand(self) -> str | None:
        """The `expand` parameter that the selected fields need, if any."""
        has_text = any(field.is_rich_text for field in self._iterate_fields())
        return RENDERED_FIELDS if has_text and not self._jira.is_cloud else None

    def _iterate_fields(self) -> Iterator[IssueField]:
        return chain.from_iterable(self._columns.values())

    def build_row(self, issue: Json, *, is_native: bool = False) -> dict[str, Any]:
        """Return `issue` as a row. With `is_native`, rich text stays in the stored format."""
        values = self._complete_lists(issue)
        row = {"key": issue.get("key")}
        for name, fields in self._columns.items():
            nonempty_fields = [field for field in fields if values.get(field.id) not in (None, [])]
            values_by_id = {
                field.id: simplify_field_value(
                    field,
                    values.get(field.id),
                    is_native=is_native or is_plain_text(issue, field.id),
                )
                for field in nonempty_fields or fields[:1]
            }
            # If several fields with this name have a value, return them all, by field id.
            row[name] = values_by_id if len(values_by_id) > 1 else values_by_id.popitem()[1]
        return row | {"url": build_issue_url(self._site, row["key"])} if self._has_url else row

    def _complete_lists(self, issue: Json) -> Json:
        """Return the fields of `issue`. Jira embeds only one page of comments and worklogs."""
        values = dict(issue.get("fields") or {})
        if comments := values.get("comment"):
            # Data Center's embedded comments lack the property that marks an internal note.
            project_type = (values.get("project") or {}).get("projectTypeKey")
            lacks_properties = project_type == "service_desk" and not self._jira.is_cloud
            if _is_truncated(comments, "comments") or (lacks_properties and comments["comments"]):
                values["comment"] = {"comments": self._jira.list_comments(issue["key"])}
        if _is_truncated(values.get("worklog") or {}, "worklogs"):
            command = format_command_name("jira issue worklogs")
            self._jira.warn("INCOMPLETE", f"Jira omitted some worklogs. Read them with {command}.")
        return values


def _is_truncated(page: Json, rows_key: str) -> bool:
    return bool(page.get("total", 0) > len(page.get(rows_key) or []))


def build_issue_url(site: str, key: str | None) -> str:
    """Return the browser URL of the issue `key` on `site`."""
    return f"{site}/browse/{key}"


def _split_field_names(names: list[str], field_resolver: FieldResolver) -> Iterator[str]:
    """Split each of `names` at its commas, unless it is the name of one field."""
    for name in names:
        parts = [part.strip() for part in name.split(",") if part.strip()]
        needs_no_lookup = len(parts) < 2 or all(
            get_system_field(part) or is_name_match(part, "key", "url") for part in parts
        )
        is_single_field = not needs_no_lookup and field_resolver.has_field(name)
        yield from [name] if is_single_field else parts
