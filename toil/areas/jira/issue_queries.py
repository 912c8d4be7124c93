"""The handlers that get, search and list issues."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from toil.areas.jira import jql
from toil.areas.jira.api import JiraApi, Json
from toil.areas.jira.columns import DEFAULT_COLUMNS, ColumnSelection, build_issue_url
from toil.areas.jira.fields import EPIC_LINK_TYPE, SYSTEM_FIELDS, IssueField, parse_field
from toil.areas.jira.renderers import RENDERED_FIELDS, is_plain_text
from toil.areas.jira.response_values import simplify_field_value
from toil.areas.jira.rich_text import is_native_format
from toil.areas.jira.search_validation import attach_jql_validation, attach_project_validation
from toil.extension import Call, Inputs, Rows

# Comments, worklogs and attachments can be long, and have separate commands.
_DEFAULT_VIEW_FIELDS = ["*all", "-comment", "-worklog", "-attachment"]
_ALWAYS_INCLUDED = {*DEFAULT_COLUMNS, "reporter", "labels", "created", "links", "description"}
_NEVER_INCLUDED = {"creator", "project"}
_RESERVED_NAMES = {name.casefold() for name in ("key", "url", *SYSTEM_FIELDS)}
# Custom field types that store Jira's internal state.
_INTERNAL_CUSTOM_TYPES = {
    "gh-lexo-rank",
    "gh-global-rank",
    "devsummary",
    "devsummarycf",
    "timeinstatus",
}


def get_issue(call: Call, inputs: Inputs) -> Json:
    """Return the issue `inputs["key"]`, with the selected fields or else the default view."""
    jira, site = JiraApi(call), call.connection.site
    is_native = is_native_format(inputs.get("format"), jira.text_format)
    columns = ColumnSelection(jira, site, inputs["fields"]) if inputs.get("fields") else None
    if inputs.get("raw"):
        return jira.get_issue(inputs["key"], columns.field_ids if columns else ["*all"])
    if columns:
        return columns.build_row(
            jira.get_issue(inputs["key"], columns.field_ids, columns.expand), is_native=is_native
        )
    expand = jira.select_variant("names,schema", f"names,schema,{RENDERED_FIELDS}")
    return _build_default_view(
        jira.get_issue(inputs["key"], _DEFAULT_VIEW_FIELDS, expand), site, is_native
    )


def search_issues(call: Call, inputs: Inputs) -> Rows[Any]:
    """Return the issues that match `jql`, or `text` and `project`, in `inputs`."""
    jira, project = JiraApi(call), inputs.get("project")
    if "jql" in inputs:
        return _list_issues(call, inputs, jira, partial(jira.search_issues, inputs["jql"]))
    query = jql.build_search_query(project, inputs.get("text"))
    return _list_issues(
        call,
        inputs,
        jira,
        lambda ids, expand: attach_project_validation(
            jira, jira.search_issues(query, ids, expand), project
        ),
    )


def list_board_issues(call: Call, inputs: Inputs) -> Rows[Any]:
    """Return the issues of the board `inputs["board"]`, or of its backlog."""
    jira, backlog = JiraApi(call), inputs.get("backlog", False)
    fetch_issues = partial(
        jira.list_board_issues, inputs["board"], inputs.get("jql"), backlog=backlog
    )
    return _list_issues(call, inputs, jira, fetch_issues)


def list_sprint_issues(call: Call, inputs: Inputs) -> Rows[Any]:
    """Return the issues of the sprint `inputs["id"]`."""
    jira = JiraApi(call)
    return _list_issues(
        call, inputs, jira, partial(jira.list_sprint_issues, inputs["id"], inputs.get("jql"))
    )


def _list_issues(
    call: Call,
    inputs: Inputs,
    jira: JiraApi,
    fetch_issues: Callable[[list[str], str | None], Rows[Any]],
) -> Rows[Any]:
    """Return rows for the issues from `fetch_issues`, which receives field ids and `expand`."""
    columns = ColumnSelection(jira, call.connection.site, inputs.get("fields"))
    is_raw = inputs.get("raw")
    rows = fetch_issues(columns.field_ids, None if is_raw else columns.expand)
    rows = attach_jql_validation(jira, rows, inputs)
    return rows if is_raw else rows.then(lambda issues: list(map(columns.build_row, issues)))


def _build_default_view(issue: Json, site: str, is_native: bool) -> Json:
    values = dict(issue.get("fields") or {})
    names, schemas = issue.get("names") or {}, issue.get("schema") or {}
    custom_values: list[tuple[IssueField, Any]] = []

    def simplify_value(field: IssueField) -> Any:
        return simplify_field_value(
            field, values.get(field.id), is_native=is_native or is_plain_text(issue, field.id)
        )

    custom_ids = [
        field_id
        for field_id, value in values.items()
        if field_id.startswith("customfield_") and value is not None
    ]
    for field_id in custom_ids:
        field = parse_field(field_id, names.get(field_id), schemas.get(field_id))
        if field.custom_type == EPIC_LINK_TYPE:
            values["parent"] = values.get("parent") or values[field_id]
        elif field.custom_type not in _INTERNAL_CUSTOM_TYPES:
            value = simplify_value(field)
            if value not in (None, "", []):
                custom_values.append((field, value))

    view = {"key": issue.get("key"), "url": build_issue_url(site, issue.get("key"))}
    for name, field in SYSTEM_FIELDS.items():
        if name in _ALWAYS_INCLUDED:
            view[name] = simplify_value(field)
        elif field.id in values and name not in _NEVER_INCLUDED:
            value = simplify_value(field)
            if value:
                view[name] = value
    return view | _index_by_name(custom_values)


def _index_by_name(custom_values: list[tuple[IssueField, Any]]) -> dict[str, Any]:
    """Key `custom_values` by field name, or by field id where the name is not unique."""
    name_counts = Counter(
        [*_RESERVED_NAMES, *(field.name.casefold() for field, _ in custom_values)]
    )
    return {
        field.name if name_counts[field.name.casefold()] == 1 else field.id: value
        for field, value in custom_values
    }
