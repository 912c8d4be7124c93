"""Hooks and overlay functions for Azure DevOps."""

import re
from urllib.parse import urlsplit

from toil.areas.ado import api_versions, bodies, work_item_patches, work_item_queries
from toil.extension import Connection, Remote, get_remote_path

# Matches the current and legacy URLs of the cloud service, over https and ssh. The groups are the
# organisation and the path below it.
_CLOUD_URL = re.compile(
    r"(?:dev\.azure\.com/|(?:ssh\.dev\.azure|vs-ssh\.visualstudio)\.com/v3/"
    r"|(?=[^./]+\.visualstudio\.com/))"
    r"([^./]+)(?:\.visualstudio\.com)?/(?:DefaultCollection/)?(.*)",
    re.IGNORECASE,
)


def remote_path(connection: Connection, remote: Remote) -> str | None:
    """Return the path of `remote` below the organisation or collection of `connection`.

    Return None if `remote` is in another organisation or collection.
    """
    url = urlsplit(connection.base_url)
    connection_match = _CLOUD_URL.match(f"{url.hostname}{url.path}/")
    if connection_match and (remote_match := _CLOUD_URL.match(str(remote))):
        is_same_organisation = connection_match[1].casefold() == remote_match[1].casefold()
        return remote_match[2] if is_same_organisation else None
    if remote.port is None:
        collection = re.match(f"{re.escape(url.path)}/(.*)", f"/{remote.path}", re.IGNORECASE)
        return collection[1] if collection and remote.host == url.hostname else None
    return get_remote_path(connection, remote)


select_fallback = api_versions.select_fallback

FUNCTIONS = {
    "build_patch": work_item_patches.build_patch,
    "read_body": bodies.read_body,
    "get_item_state": work_item_queries.get_item_state,
    "build_state_clause": work_item_queries.build_state_clause,
    "build_text_clause": work_item_queries.build_text_clause,
    "build_query": work_item_queries.build_query,
    "is_commit": lambda ref: bool(re.fullmatch("[0-9a-fA-F]{40}", ref)),
}
