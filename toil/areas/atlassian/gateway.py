"""Supports scoped Cloud tokens, which only Atlassian's API gateway accepts."""

import json
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Literal
from urllib.parse import urlsplit

from toil.extension import Connection, ToilError

if TYPE_CHECKING:
    from toil.extension import HttpClient

GATEWAY_URL = "https://api.atlassian.com"

ClientFactory = Callable[[Connection], "HttpClient"]


def apply_gateway_fallback(
    connection: Connection,
    create_client: ClientFactory,
    product: Literal["jira", "confluence"],
    get_current_user: Callable[["HttpClient"], object],
) -> Connection:
    """Return `connection`, or a copy that uses the gateway if the site rejects its token.

    `create_client` builds the client for a connection, and `product` is part of the gateway URL.
    `get_current_user` must raise AUTH for a rejected token; it is called only on Cloud. The copy
    retains the base path, such as /wiki, and has the original URL in `site`.
    """
    if connection.deployment != "cloud" or connection.base_url.startswith(f"{GATEWAY_URL}/"):
        return connection
    site_error = _get_auth_error(create_client(connection), get_current_user)
    cloud_id = _fetch_cloud_id(create_client(connection)) if site_error else None
    if site_error is None or cloud_id is None:
        return connection
    gateway_url = f"{GATEWAY_URL}/ex/{product}/{cloud_id}{urlsplit(connection.base_url).path}"
    settings = {"baseUrl": gateway_url, "site": connection.site, "deployment": "cloud"}
    gateway_connection = connection.replace_keys({**connection.keys, **settings})
    gateway_error = _get_auth_error(create_client(gateway_connection), get_current_user)
    if gateway_error is None:
        return gateway_connection
    raise ToilError(
        "AUTH",
        f"The site rejected the token: {site_error.message} "
        f"The gateway for scoped tokens also rejected it: {gateway_error.message}",
        "Check the e-mail address and the token, and that a scoped token can read its user.",
        gateway_error.details,
    )


def _get_auth_error(
    client: "HttpClient", get_current_user: Callable[["HttpClient"], object]
) -> ToilError | None:
    try:
        get_current_user(client)
    except ToilError as error:
        if error.code != "AUTH":
            raise
        return error
    return None


def _fetch_cloud_id(client: "HttpClient") -> str | None:
    """Return None if the host is not a Cloud site, whose token must not be sent to the gateway."""
    try:
        cloud_id = json.loads(client.download_link("/_edge/tenant_info").read())["cloudId"]
    except ToilError as error:
        if error.transient or error.code == "CANCELLED":
            raise
        return None
    except (ValueError, LookupError, TypeError):
        return None
    return cloud_id if isinstance(cloud_id, str) and re.fullmatch(r"[\w-]+", cloud_id) else None
