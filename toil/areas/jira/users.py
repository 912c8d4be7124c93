"""User lookup, and the handlers that assign and watch issues."""

import re

from toil.areas.atlassian.lookups import read_optional
from toil.areas.jira.api import JiraApi, Json
from toil.areas.jira.name_matching import build_match_error, is_name_match
from toil.extension import Call, Inputs, InvalidInputError, ToilError

_ACCOUNT_ID = re.compile(r"[0-9a-f]{24}|(\d+|qm:[0-9a-f-]{36}):[0-9a-f-]{36}")


def assign_issue(call: Call, inputs: Inputs) -> Json:
    """Assign the issue `inputs["key"]` to `inputs["assignee"]`."""
    jira = JiraApi(call)
    user = find_user(jira, inputs["assignee"])
    jira.assign_issue(inputs["key"], user[jira.user_id_key])
    return {"key": inputs["key"], "assignee": _get_display_name(jira, user)}


def add_watcher(call: Call, inputs: Inputs) -> Json:
    """Add `inputs["user"]`, by default the caller, to the issue's watchers."""
    jira = JiraApi(call)
    user = find_user(jira, inputs.get("user", "me"))
    jira.add_watcher(inputs["key"], user[jira.user_id_key])
    return {"key": inputs["key"], "watcher": _get_display_name(jira, user)}


def remove_watcher(call: Call, inputs: Inputs) -> Json:
    """Remove `inputs["user"]`, by default the caller, from the issue's watchers."""
    jira = JiraApi(call)
    user = find_user(jira, inputs.get("user", "me"))
    jira.remove_watcher(inputs["key"], user[jira.user_id_key])
    return {"key": inputs["key"], "removed": _get_display_name(jira, user)}


def require_user_search(permissions: Json) -> bool:
    """Return True, or raise AUTH if `permissions` denies user search.

    Without that permission, Cloud returns an empty list instead of an error.
    """
    if (permissions.get("USER_PICKER") or {}).get("havePermission") is False:
        raise ToilError(
            "AUTH",
            "Searching for users needs the permission Browse users and groups.",
            "Request the permission, or pass an account id where a user is needed.",
        )
    return True


def find_user(jira: JiraApi, name: str) -> Json:
    """Return the one active user whose id, e-mail address or display name is `name`.

    The name "me" is the authenticated user.
    """
    name = name.strip()
    if not name:
        raise InvalidInputError(
            "A user's name is empty.", "Pass 'me', an e-mail address, a name or an id."
        )
    if is_name_match(name, "me"):
        return jira.get_current_user()
    if jira.is_cloud and _ACCOUNT_ID.fullmatch(name):
        return {"accountId": name}
    candidates = [user for user in jira.search_users(name) or [] if user.get("active", True)]
    if not candidates and jira.is_cloud:
        require_user_search(read_optional(jira.get_user_search_permission) or {})
    matches = [user for user in candidates if user.get(jira.user_id_key) == name] or [
        user
        for user in candidates
        if is_name_match(
            name, user.get(jira.user_id_key), user.get("emailAddress"), user.get("displayName")
        )
    ]
    if not matches and _is_hidden_email_match(name, candidates):
        matches = candidates
    if len(matches) != 1:
        descriptions = (_describe_user(jira, user) for user in matches or candidates)
        raise build_match_error("user", name, len(matches), descriptions)
    return matches[0]


def _is_hidden_email_match(name: str, users: list[Json]) -> bool:
    """Return whether Cloud matched the only one of `users` by the hidden e-mail address `name`."""
    if len(users) != 1 or not re.fullmatch(r"[^@\s]+@[^@\s]+\.\w{2,}", name):
        return False
    [user] = users
    is_display_name_match = name.casefold() in (user.get("displayName") or "").casefold()
    return "accountId" in user and not user.get("emailAddress") and not is_display_name_match


def _get_display_name(jira: JiraApi, user: Json) -> str:
    return str(user.get("displayName") or user[jira.user_id_key])


def _describe_user(jira: JiraApi, user: Json) -> str:
    details = filter(None, [user.get("displayName"), user.get("emailAddress")])
    return f"{user.get(jira.user_id_key)} ({', '.join(details)})"
