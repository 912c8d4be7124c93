"""Decides which redirects a request may follow."""

import re
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

import httpx

from toil.clients.auth import Credentials
from toil.clients.error_mapping import (
    build_auth_error,
    build_unknown_outcome_error,
    is_login_url,
    strip_query,
)
from toil.config.connection import Connection, get_origin
from toil.errors import ToilError

MAX_REDIRECTS = 10
REDIRECT_STATUSES = (301, 302, 303, 307, 308)


class RedirectState(NamedTuple):
    """The `method` and `url` of a request's next attempt, after `redirect_count` redirects.

    `is_same_origin` stays false once any redirect has left the connection's origin. `has_body` is
    false once a redirect has dropped the request body.
    """

    method: str
    url: str
    is_same_origin: bool = True
    has_body: bool = True
    redirect_count: int = 0


class FileRedirectError(ToilError):
    """A JSON read was redirected to another origin, which only a download may follow."""


def resolve_redirect(
    state: RedirectState,
    response: httpx.Response,
    connection: Connection,
    credentials: Credentials,
    *,
    is_write: bool,
    is_download: bool,
) -> RedirectState | None:
    """Return the state after `state` for the redirect `response`, or None if it confirms a write.

    Raises if the redirect may not be followed. A request may leave the origin of `connection` only
    if `is_download` and not `is_write`, and only for a URL that contains none of the `credentials`.
    """
    status = response.status_code
    try:
        url = urljoin(state.url, response.headers["location"])
        # The request may have started at the separate server of its operation.
        current_origin = get_origin(state.url) if state.is_same_origin else None
        is_same_origin = get_origin(url) in (connection.origin, current_origin)
    except (KeyError, ValueError):
        message = f"The {status} redirect has no valid Location header."
        raise ToilError("HTTP", message, "Check the baseUrl.", {"status": status}) from None
    display_url = credentials.redact_text(strip_query(url))
    moved_error = ToilError(
        "HTTP",
        f"The service redirected to {display_url}, which was not followed.",
        f"If it has moved, {'use its new name' if is_same_origin else 'change the baseUrl'}.",
        {"status": status},
    )
    login_error = build_auth_error(
        connection, f"The token was not accepted: the service redirected to {display_url}.", status
    )
    if state.redirect_count >= MAX_REDIRECTS:
        raise login_error if is_login_url(url, "") else moved_error
    if not is_same_origin and (is_write or not is_download):
        is_same_host = urlsplit(url).hostname == urlsplit(state.url).hostname
        has_moved = status in (301, 308) or (is_same_host and not is_login_url(url, state.url))
        error = moved_error if has_moved else login_error
        if not is_write and _may_be_stored_file(state.url, url, status):
            raise FileRedirectError(error.code, error.message, error.fix, error.details)
        raise error
    if not is_same_origin:
        contains_secret = credentials.redact_text(url) != url
        if contains_secret or not connection.is_scheme_allowed(urlsplit(url)):
            raise moved_error
    if is_write and status not in (307, 308):
        if is_login_url(url, state.url):
            raise login_error
        if status in (302, 303) and connection.service.redirect_confirms:
            return None
        raise moved_error if status == 301 else build_unknown_outcome_error(moved_error)
    next_state = state._replace(
        url=url,
        is_same_origin=state.is_same_origin and is_same_origin,
        redirect_count=state.redirect_count + 1,
    )
    if status in (302, 303) or not next_state.is_same_origin:
        return next_state._replace(
            method="HEAD" if state.method == "HEAD" else "GET", has_body=False
        )
    return next_state


def _may_be_stored_file(request_url: str, redirect_url: str, status: int) -> bool:
    """Return False for a login page, and for an API that has moved, which retains the path."""
    redirect_path = urlsplit(redirect_url).path
    if status in (301, 308) or redirect_path.endswith(urlsplit(request_url).path):
        return False
    has_file_extension = bool(re.search(r"\.\w+$", redirect_path))
    return has_file_extension or not is_login_url(redirect_url, request_url)
