"""Resolves page URLs and space keys to the ids that the API requires."""

import re
from typing import Any

from toil.areas.confluence.urls import (
    ID_PATTERN,
    TitleReference,
    get_cloud_base_url,
    is_gateway_url,
    parse_page_url,
)
from toil.extension import Call, Rows, ToilError, format_command_name
from toil_generated.confluence.cloud import page as cloud
from toil_generated.confluence.server import page as server


def is_cloud(call: Call) -> bool:
    """Return whether the connection of `call` is to Confluence Cloud."""
    return call.connection.deployment == "cloud"


def resolve_page_id(call: Call, reference: str) -> str:
    """Return the page id for `reference`, an id or a URL. The URL is parsed, never requested."""
    reference = reference.strip().strip("<>")
    if re.fullmatch(ID_PATTERN, reference):
        return reference
    page = parse_page_url(reference, _get_base_url(call))
    return _find_page_id(call, page) if isinstance(page, TitleReference) else page


def _get_base_url(call: Call) -> str:
    site = call.connection.site
    if not is_cloud(call):
        return site
    if is_gateway_url(site):
        current_user: Any = cloud.get_current_user(call.client)
        site = current_user["_links"]["base"]
    return get_cloud_base_url(site)


def _find_page_id(call: Call, page: TitleReference) -> str:
    if page.title is not None:
        page_id = next(
            (match["id"] for match in fetch_space_pages(call, page.space, page.title)), None
        )
    elif is_cloud(call):
        page_id = get_cloud_space(call, page.space).get("homepageId")
    else:
        space = server.get_space(call.client, page.space, expand="homepage")
        page_id = (space.get("homepage") or {}).get("id")
    if page_id is None:
        description = "homepage" if page.title is None else f"page titled {page.title!r}"
        fix = f"It may have been renamed: try {format_command_name('confluence page search')}."
        raise ToilError("NOT_FOUND", f"The space {page.space} has no {description}.", fix)
    return str(page_id)


def fetch_space_pages(call: Call, space: str, title: str | None) -> Rows[Any]:
    """Return the current pages in the space with the key `space`, optionally only `title`."""
    if is_cloud(call):
        space_id = int(get_cloud_space(call, space)["id"])
        return cloud.get_pages_in_space(call.client, space_id, title=title, status=["current"])
    return server.get_content(
        call.client, space_key=space, title=title, type_="page", expand="ancestors,version"
    )


def get_cloud_space(call: Call, key: str) -> Any:
    """Return the Cloud space with `key`, or raise NOT_FOUND."""
    for space in cloud.get_spaces(call.client, keys=[key]).get("results", []):
        # A space whose key was changed has both keys.
        keys = (space.get("key"), space.get("currentActiveAlias"))
        if key.casefold() in (space_key.casefold() for space_key in keys if space_key):
            return space
    fix = f"Find its key with {format_command_name('confluence space list')}."
    raise ToilError("NOT_FOUND", f"There is no space with the key {key}.", fix)
