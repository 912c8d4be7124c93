"""The connection hook and the expression functions of Jira's overlay."""

from typing import TYPE_CHECKING, Any

from toil.areas.jira.api import Json
from toil.areas.jira.comments import is_internal_comment
from toil.areas.jira.fields import parse_field
from toil.areas.jira.response_values import get_label
from toil.areas.jira.rich_text import to_markdown, to_stored_text
from toil.areas.jira.timestamps import to_iso_timestamp, to_jira_timestamp
from toil.areas.jira.users import require_user_search
from toil.extension import Connection

if TYPE_CHECKING:
    from toil.areas.atlassian.gateway import ClientFactory


def prepare_connection(connection: Connection, connect: "ClientFactory") -> Connection:
    """Return `connection`, redirected to the API gateway if needed. `connect` creates a client."""
    from toil.areas.atlassian.gateway import apply_gateway_fallback
    from toil_generated.jira.cloud.whoami import get_current_user

    return apply_gateway_fallback(connection, connect, "jira", get_current_user)


def _format_field_type(schema: Json) -> str:
    field = parse_field(schema.get("system", ""), None, schema)
    if field.is_rich_text:
        return "markdown"
    return f"{field.type}[]" if field.is_list else field.type


def _list_options(allowed_values: list[Any]) -> list[Any]:
    """Return `allowed_values` in the syntax of the `field` input, such as EU>Oslo."""
    options: list[Any] = []
    for option in allowed_values:
        if isinstance(option, dict):
            name, children = get_label(option), option.get("children") or []
            options += [name, *(f"{name}>{get_label(child)}" for child in children)]
        else:
            options.append(option)
    return options


FUNCTIONS = {
    "adf": lambda text, format: to_stored_text(text, format, "adf"),
    "wiki": lambda text, format: to_stored_text(text, format, "wiki"),
    "markdown": to_markdown,
    "is_internal": is_internal_comment,
    "iso_time": to_iso_timestamp,
    "jira_time": to_jira_timestamp,
    "field_type": _format_field_type,
    "options": _list_options,
    "require_user_search": require_user_search,
}
