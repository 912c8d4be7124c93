"""Create and edit metadata: the issue types of a project, and the settable fields of an issue."""

from toil.areas.jira.api import JiraApi, Json
from toil.areas.jira.name_matching import build_match_error, is_name_match
from toil.extension import Call, Inputs, InvalidInputError, format_input_name


def list_settable_fields(call: Call, inputs: Inputs) -> list[Json]:
    """Return the settable fields for `key`, or for `project` and `type`, in `inputs`."""
    jira = JiraApi(call)
    if "key" in inputs:
        screen = read_edit_screen(jira, inputs["key"])
    elif project := inputs.get("project"):
        issue_type = select_issue_type(
            list(jira.list_issue_types(project)), project, inputs["type"]
        )
        screen = read_create_screen(jira, project, issue_type["id"])
    else:
        raise InvalidInputError(
            f"Missing {format_input_name('project')}.", f"Pass it with {format_input_name('type')}."
        )
    query = inputs.get("query", "").casefold()
    return [field for field in screen.values() if query in field.get("name", "").casefold()]


def read_edit_screen(jira: JiraApi, key: str) -> dict[str, Json]:
    """Return the metadata of the fields that can be set on the issue `key`, by field id."""
    fields = jira.get_edit_metadata(key).get("fields") or {}
    return {field_id: {**field, "fieldId": field_id} for field_id, field in fields.items()}


def read_create_screen(jira: JiraApi, project: str, type_id: str) -> dict[str, Json]:
    """Return the field metadata for a new issue of `type_id` in `project`, by field id."""
    return {field["fieldId"]: field for field in jira.get_create_metadata(project, type_id)}


def find_issue_types(types: list[Json], name: str) -> list[Json]:
    """Return the `types` that match `name` by display name, else by id, else by original name."""
    for key in ("name", "id", "untranslatedName"):
        if matches := [
            issue_type for issue_type in types if is_name_match(name, issue_type.get(key))
        ]:
            return matches
    return []


def select_issue_type(types: list[Json], project: str, name: str) -> Json:
    """Return the one of `types` in `project` that matches `name`, or raise INVALID_INPUT."""
    matches = find_issue_types(types, name)
    if len(matches) != 1:
        candidates = (issue_type["id" if matches else "name"] for issue_type in matches or types)
        raise build_match_error(f"issue type of {project}", name, len(matches), candidates)
    return matches[0]
