"""Validates Cloud searches, where an unknown field or value matches nothing and is no error."""

import re
from functools import cache, partial
from typing import Any

from toil.areas.atlassian.lookups import read_optional
from toil.areas.jira.api import JiraApi
from toil.areas.jira.name_matching import is_name_match
from toil.extension import (
    Inputs,
    InvalidInputError,
    Rows,
    ToilError,
    format_command_name,
    verify_if_empty,
)
from toil_generated.jira.cloud import issue as cloud

# With these, a query can match issues although one of its clauses or values is invalid.
_ALTERNATIVES = re.compile(r"\bor\b|\|\||\bin\s*\(", re.IGNORECASE)
_UNKNOWN_VALUE = re.compile(r"does not exist for (the )?field")


def attach_jql_validation(jira: JiraApi, rows: Rows[Any], inputs: Inputs) -> Rows[Any]:
    """Return `rows`, validating `inputs["jql"]` if they are empty or may be incomplete."""
    if not jira.is_cloud or "jql" not in inputs:
        return rows
    validate_once = cache(partial(_validate_jql, jira, inputs["jql"]))

    def validate_matches(issues: list[Any]) -> list[Any]:
        validate_once(is_empty=False)
        return issues

    if "cursor" not in inputs and _ALTERNATIVES.search(inputs["jql"]):
        rows = rows.then(validate_matches)
    return verify_if_empty(rows, partial(validate_once, is_empty=True))


def attach_project_validation(jira: JiraApi, rows: Rows[Any], project: str | None) -> Rows[Any]:
    """Return `rows`, verifying that `project` exists if they are empty."""
    if not jira.is_cloud or project is None:
        return rows
    return verify_if_empty(rows, partial(_validate_project, jira, project))


def _validate_jql(jira: JiraApi, jql: str, *, is_empty: bool) -> None:
    try:
        response = cloud.parse_jql(jira.client, validation="strict", body={"queries": [jql]})
    except ToilError as error:
        _warn_unverified(jira, "The query", error)
        return
    errors = [text for query in response["queries"] for text in query.get("errors") or []]
    warnings = [text for query in response["queries"] for text in query.get("warnings") or []]
    message = " ".join(errors + warnings)
    if is_empty and _UNKNOWN_VALUE.search(message):
        fix = "Correct the value. One that the token may not see is also reported as missing."
        raise ToilError("NOT_FOUND", message, fix)
    if is_empty and errors:
        raise InvalidInputError(
            f"The JQL is invalid: {message}", "Correct it as the message describes."
        )
    if message:
        jira.warn("JQL_WARNING", message)


def _validate_project(jira: JiraApi, project: str) -> None:
    try:
        cloud.get_project(jira.client, project)
    except ToilError as error:
        if error.code != "NOT_FOUND":
            _warn_unverified(jira, f"The project {project}", error)
        elif not _is_project_name(jira, project):
            raise ToilError(
                "NOT_FOUND",
                f"There is no project {project}, or the token may not see it.",
                f"Find its key with {format_command_name('jira project list')}.",
            ) from None


def _is_project_name(jira: JiraApi, name: str) -> bool:
    """JQL also accepts a project's name."""
    projects = read_optional(lambda: list(cloud.search_projects(jira.client, query=name)))
    return any(is_name_match(name, project.get("name")) for project in projects or [])


def _warn_unverified(jira: JiraApi, subject: str, error: ToilError) -> None:
    if error.code == "CANCELLED":
        raise error
    message = f"{subject} could not be validated, and Jira ignores an unknown name in a search."
    jira.warn("UNVERIFIED", f"{message} {error.message}")
