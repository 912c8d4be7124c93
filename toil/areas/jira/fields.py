"""Issue field definitions, and their lookup by display name or id."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import NamedTuple

from toil.areas.jira.api import JiraApi, Json
from toil.areas.jira.name_matching import build_match_error, is_name_match
from toil.extension import InvalidInputError, format_suggestion


class IssueField(NamedTuple):
    """A system or custom field.

    If `is_list` is set, `type` is the item type. `custom_type` is the last part of a custom field's
    type key, such as "textarea".
    """

    id: str
    name: str
    type: str = "any"
    is_list: bool = False
    custom_type: str = ""

    @property
    def is_rich_text(self) -> bool:
        """Whether the field stores ADF or wiki markup."""
        return self.id in ("description", "environment") or self.custom_type == "textarea"


def parse_field(field_id: str, name: str | None, schema: Json | None) -> IssueField:
    """Return the field with `field_id` and `name`, whose type Jira describes in `schema`."""
    schema = schema or {}
    is_list = schema.get("type") == "array"
    value_type = schema.get("items" if is_list else "type") or "any"
    return IssueField(
        field_id,
        name or field_id,
        value_type,
        is_list,
        (schema.get("custom") or "").rpartition(":")[2],
    )


# Every site has these fields, so resolving one needs no request.
SYSTEM_FIELDS = {
    field.name: field
    for field in (
        IssueField("summary", "summary", "string"),
        IssueField("status", "status", "status"),
        IssueField("issuetype", "type", "issuetype"),
        IssueField("priority", "priority", "priority"),
        IssueField("assignee", "assignee", "user"),
        IssueField("reporter", "reporter", "user"),
        IssueField("creator", "creator", "user"),
        IssueField("project", "project", "project"),
        IssueField("labels", "labels", "string", True),
        IssueField("created", "created", "datetime"),
        IssueField("updated", "updated", "datetime"),
        IssueField("resolution", "resolution", "resolution"),
        IssueField("resolutiondate", "resolved", "datetime"),
        IssueField("duedate", "due", "date"),
        IssueField("components", "components", "component", True),
        IssueField("fixVersions", "fixVersions", "version", True),
        IssueField("versions", "affectsVersions", "version", True),
        IssueField("timetracking", "estimate", "timetracking"),
        IssueField("security", "security", "securitylevel"),
        IssueField("parent", "parent", "issuelink"),
        IssueField("subtasks", "subtasks", "issuelink", True),
        IssueField("issuelinks", "links", "issuelinks", True),
        IssueField("environment", "environment", "string"),
        IssueField("description", "description", "string"),
    )
}
_SYSTEM_FIELDS_BY_NAME_OR_ID = {
    name.casefold(): field for field in SYSTEM_FIELDS.values() for name in (field.name, field.id)
}
EPIC_LINK_TYPE = "gh-epic-link"

# Returns the metadata of the fields that may be set, by id.
ScreenLoader = Callable[[], Mapping[str, Json]]


def get_system_field(name: str) -> IssueField | None:
    """Return the system field whose name or id is `name`, or None."""
    return _SYSTEM_FIELDS_BY_NAME_OR_ID.get(name.strip().casefold())


class FieldResolver:
    """Looks up fields by name. It requests the field list from `jira` lazily and at most once."""

    def __init__(self, jira: JiraApi) -> None:
        self._jira = jira

    @cached_property
    def _site_fields(self) -> list[IssueField]:
        definitions = self._jira.list_fields() or []
        return [
            parse_field(definition["id"], definition.get("name"), definition.get("schema"))
            for definition in definitions
        ]

    def has_field(self, name: str) -> bool:
        """Return whether the site has a field with the display name `name`."""
        return any(is_name_match(name, field.name) for field in self._site_fields)

    def find_fields(self, name: str) -> list[IssueField]:
        """Return all fields whose name or id is `name`, or raise INVALID_INPUT if there is none.

        Names are not unique, because each team-managed project defines separate fields.
        """
        if field := get_system_field(name):
            return [field]
        if matches := [
            field for field in self._site_fields if is_name_match(name, field.name, field.id)
        ]:
            return matches
        names = [*SYSTEM_FIELDS, *(field.name for field in self._site_fields)]
        raise InvalidInputError(
            f"There is no field {name}.", format_suggestion(name, dict.fromkeys(names))
        )

    def resolve_field(self, name: str, load_screen: ScreenLoader) -> IssueField:
        """Return the one field for `name`. `load_screen` is called only to disambiguate."""
        matches = self.find_fields(name)
        if len(matches) > 1:
            settable_ids = set(load_screen())
            matches = [field for field in matches if field.id in settable_ids] or matches
        if len(matches) > 1:
            candidates = (f"{field.id} ({field.type})" for field in matches)
            raise build_match_error("field", name, len(matches), candidates)
        return matches[0]

    def find_epic_link(self) -> IssueField | None:
        """Return Data Center's Epic Link field, or None. Cloud stores the epic in `parent`."""
        if self._jira.is_cloud:
            return None
        return next(
            (field for field in self._site_fields if field.custom_type == EPIC_LINK_TYPE), None
        )
