"""The connection hook and the expression functions of Confluence's overlay."""

import re
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from toil import markup
from toil.areas.confluence.urls import build_cloud_url
from toil.extension import Connection, ToilError

if TYPE_CHECKING:
    from toil.areas.atlassian.gateway import ClientFactory


def prepare_connection(connection: Connection, connect: "ClientFactory") -> Connection:
    """Return `connection`, redirected to the API gateway if needed. `connect` creates a client."""
    from toil.areas.atlassian.gateway import apply_gateway_fallback
    from toil_generated.confluence.cloud.whoami import get_current_user

    return apply_gateway_fallback(
        connection,
        connect,
        "confluence",
        lambda client: require_authenticated_user(get_current_user(client)),
    )


def require_authenticated_user(user: Any) -> Any:
    """Return the display name of `user`, or raise AUTH if it is the anonymous user.

    A public site treats a request with an invalid token as anonymous.
    """
    if user and user.get("type") == "anonymous":
        message = "Confluence did not accept the token, and treated the request as anonymous."
        raise ToilError("AUTH", message, "Check the token and, on Cloud, the e-mail address.")
    return user and user.get("displayName")


def render_body(storage: str, format: str | None, names: dict[str, str] | None) -> str:
    """Return the XHTML `storage` in `format`. `names` maps mention targets to display names."""
    return storage if format == "storage" else markup.page_to_markdown(storage, names or {})


def normalize_excerpt(excerpt: str) -> str:
    """Remove the HTML escapes, highlight markers and line breaks from a search `excerpt`."""
    from html import unescape

    return " ".join(unescape(re.sub("@@@(end)?hl@@@", "", excerpt)).split())


def parse_space_key(link: str) -> str | None:
    """Return the space key in the page URL path `link`. Cloud's page objects have only the id."""
    match = re.match(r"/spaces/([^/]+)", link)
    return unquote(match[1]) if match else None


def format_mention(user_id: str, scheme: str, name: str | None) -> str:
    """Return the Markdown that mentions `user_id` as `name`. `scheme` is the type of the id."""
    label = " ".join(re.findall(r"[^\s\\`*_~<>&\[\]]+", name or "user"))
    return f"[@{label}]({scheme}:{user_id})"


FUNCTIONS = {
    "cloud_url": build_cloud_url,
    "mention": format_mention,
    "plain": normalize_excerpt,
    "shown": render_body,
    "signed_in": require_authenticated_user,
    "space_in": parse_space_key,
}
