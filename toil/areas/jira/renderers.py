"""Whether Data Center displays a multi-line field as plain text, and not as wiki markup.

The API does not expose that setting, so it is inferred from the HTML of a stored value. It is
configured for each project and issue type.
"""

import re

from toil.areas.atlassian.lookups import read_first_row, read_optional
from toil.areas.jira.api import JiraApi, Json
from toil.areas.jira.jql import quote_text

RENDERED_FIELDS = "renderedFields"
# The wiki renderer puts all text in block elements. The text renderer adds only links and breaks.
_BLOCK_ELEMENT = re.compile(r"<(p|div|[uod]l|h[1-6]|table|blockquote|pre|hr)\b", re.IGNORECASE)


def is_plain_text(issue: Json, field_id: str) -> bool:
    """Return whether `field_id` of `issue` uses the plain-text renderer.

    The issue must have been read with `RENDERED_FIELDS` expanded. An empty field returns False.
    """
    html = (issue.get(RENDERED_FIELDS) or {}).get(field_id)
    return isinstance(html, str) and bool(html.strip()) and not _BLOCK_ELEMENT.search(html)


def probe_plain_text(jira: JiraApi, project: str, issue_type: str, field_id: str) -> bool:
    """Return whether `field_id` uses the plain-text renderer for `project` and `issue_type`.

    This is inferred from any issue that has a value. If there is none, return False.
    """
    field = re.sub(r"customfield_(\d+)", r"cf[\1]", field_id)
    scope = f"project = {quote_text(project)} AND issuetype = {quote_text(issue_type)}"
    issues = jira.search_issues(f"{scope} AND {field} is not EMPTY", [field_id], RENDERED_FIELDS)
    issue = read_optional(lambda: read_first_row(issues))
    return issue is not None and is_plain_text(issue, field_id)
