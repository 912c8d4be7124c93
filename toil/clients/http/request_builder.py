"""Builds the `httpx.Request` for one attempt."""

from collections.abc import Mapping
from contextlib import ExitStack
from typing import Any, Literal

import httpx

from toil import __version__
from toil.clients import parameters
from toil.clients.auth import Credentials
from toil.clients.http.bodies import build_body_arguments
from toil.clients.http.redirects import RedirectState
from toil.registry.model import Service
from toil.runtime import Request

ResponseKind = Literal["json", "text", "file"]

USER_AGENT = f"toil/{__version__}"


def build_request(
    request: Request[Any],
    state: RedirectState,
    response_kind: ResponseKind,
    service: Service,
    credentials: Credentials,
    open_files: ExitStack,
) -> httpx.Request:
    """Return `request` with the method and URL of `state`, accepting a `response_kind` response.

    The body, the headers of `service` and `request`, and the `credentials` are sent only within
    the connection's origin. Files to upload are closed when `open_files` exits.
    """
    headers = [
        ("User-Agent", USER_AGENT),
        ("Accept", "application/json" if response_kind == "json" else "*/*"),
        ("Accept-Encoding", "identity" if response_kind == "file" else "gzip"),
    ]
    if not state.is_same_origin:
        return httpx.Request(state.method, state.url, headers=headers)
    if credentials.body and isinstance(request.body, Mapping | None):
        request = request._replace(body={**(request.body or {}), **credentials.body})
    content_type, body_arguments = (
        build_body_arguments(request, open_files) if state.has_body else (None, {})
    )
    if content_type:
        headers.append(("Content-Type", content_type))
    headers += service.headers.items()
    for name, value in request.headers.items():
        if value is not None and name.lower() not in ("host", "content-length"):
            style = request.styles.get(f"header.{name}", "simple")
            headers.append((name, parameters.encode_header(name, value, style)))
    credential_headers = credentials.get_headers(state.url)
    headers += credential_headers.items()
    if cookies := parameters.encode_cookies(request.cookies):
        all_cookies = filter(None, [cookies, credential_headers.get("Cookie")])
        headers.append(("Cookie", "; ".join(all_cookies)))
    # A later header replaces an earlier one of the same name.
    unique_headers = {name.lower(): (name.encode(), value.encode()) for name, value in headers}
    auth_query = parameters.encode_form(credentials.query, {}, "query")
    url = state.url if auth_query in state.url else parameters.append_query(state.url, auth_query)
    return httpx.Request(state.method, url, headers=list(unique_headers.values()), **body_arguments)
