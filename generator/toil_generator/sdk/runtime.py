"""Builds and sends an SDK's requests. This module is copied into every SDK, with its imports."""

import base64
import mimetypes
from collections.abc import Mapping
from contextlib import ExitStack
from typing import Any, NamedTuple

import httpx

from toil._internal.json_codec import to_text
from toil.clients import parameters
from toil.clients.http import bodies
from toil.errors import InvalidInputError
from toil.runtime import Request

MAX_REDIRECT_COUNT = 10


class AuthScheme(NamedTuple):
    """How a token is sent: as Basic credentials, or after `prefix` at `location` under `name`.

    `user` is the default Basic user name.
    """

    location: str
    name: str
    prefix: str
    user: str | None


class Defaults(NamedTuple):
    """The `headers` and `query` parameters that a client adds to every request."""

    headers: Mapping[str, str]
    query: Mapping[str, str]


class OperationServer(NamedTuple):
    """The `url` of an operation's own server, which can be a path on the client's origin.

    The first `prefix_segment_count` segments of the operation's path do not apply to it. Another
    origin receives requests only if it `is_listed` in the overlay, and if the client's base URL has
    the origin of the overlay's `default_url`, if there is one.
    """

    url: str
    prefix_segment_count: int
    is_listed: bool
    default_url: str


def add_token_parameters(
    request: Request[Any], token_parameters: Mapping[str, list[str]], token: str
) -> Request[Any]:
    """Return `request` with `token` in each of `token_parameters` that it needs and lacks."""
    for key, operation_keys in token_parameters.items():
        location, _, name = key.partition(".")
        attribute = "headers" if location == "header" else location
        values = getattr(request, attribute) or {}
        if request.operation_key in operation_keys and values.get(name) is None:
            changes: dict[str, Any] = {attribute: {**values, name: token}}
            request = request._replace(**changes)
    return request


def build_credentials(schemes: list[AuthScheme], token: str, user: str | None) -> Defaults:
    """Return what sends `token` in one of `schemes`: Basic if `user` is set, and another if not."""
    if not token or not (token.isascii() and token.isprintable()):
        raise ValueError("token must be a non-empty string of printable ASCII characters.")
    if not schemes:
        raise ValueError("This API has no authentication. Use Client, without a token.")
    matching = (scheme for scheme in schemes if (scheme.location == "basic") == (user is not None))
    scheme = next(matching, schemes[0])
    if scheme.location == "query":
        return Defaults({}, {scheme.name: token})
    if scheme.location == "cookie":
        return Defaults({"Cookie": f"{scheme.name}={token}"}, {})
    if scheme.location == "header":
        return Defaults({scheme.name: scheme.prefix + token}, {})
    user = scheme.user if user is None else user
    if user is None:
        raise ValueError("This API uses Basic authentication, so user is required.")
    encoded = base64.b64encode(f"{user}:{token}".encode()).decode()
    return Defaults({"Authorization": f"Basic {encoded}"}, {})


def build_http_request(
    session: httpx.Client | httpx.AsyncClient,
    request: Request[Any],
    defaults: Defaults,
    server: OperationServer | None,
) -> httpx.Request:
    """Return `request` for `server` or the base URL of `session`, completed with `defaults`.

    Raises `ValueError` for a path or header value that cannot be sent, or an untrusted `server`.
    """
    try:
        path = parameters.render_path(request)
        headers = httpx.Headers(defaults.headers, encoding="utf-8")
        for name, value in request.headers.items():
            if value is not None:
                style = request.styles.get(f"header.{name}", "simple")
                headers[name] = parameters.encode_header(name, value, style)
    except InvalidInputError as error:
        raise ValueError(error.message) from None
    if cookies := parameters.encode_cookies(request.cookies):
        headers["Cookie"] = "; ".join(filter(None, [cookies, headers.get("Cookie")]))
    provided_query = {name: value for name, value in request.query.items() if value is not None}
    query = parameters.encode_form({**defaults.query, **provided_query}, request.styles, "query")
    content_type, body_arguments = _build_body_arguments(request)
    if content_type:
        headers.setdefault("Content-Type", content_type)
    url = parameters.append_query(_build_url(session.base_url, server, path), query)
    if is_same_origin(httpx.URL(url), session.base_url):
        return session.build_request(request.method, url, headers=headers, **body_arguments)
    extensions = {"timeout": session.timeout.as_dict()}
    return httpx.Request(
        request.method, url, headers=headers, extensions=extensions, **body_arguments
    )


def is_same_origin(first: httpx.URL, second: httpx.URL) -> bool:
    """Return whether the URLs `first` and `second` have the same scheme, host and port."""
    return (first.scheme, first.netloc) == (second.scheme, second.netloc)


def _build_url(base_url: httpx.URL, server: OperationServer | None, path: str) -> str:
    if server is None:
        return str(base_url).rstrip("/") + path
    server_url = base_url.join(server.url)
    is_default_origin = is_same_origin(base_url.join(server.default_url), base_url)
    if not (is_same_origin(server_url, base_url) or (server.is_listed and is_default_origin)):
        raise ValueError(
            f"This operation is on {server.url}, which must not receive the requests of a "
            f"client for {base_url.host}. See `origins` in the overlay."
        )
    segments = path.split("/")[server.prefix_segment_count + 1 :]
    return "/".join([str(server_url).rstrip("/"), *segments])


def build_redirect(response: httpx.Response, origin_url: httpx.URL) -> httpx.Request | None:
    """Return the request that follows `response`, if that redirects a read.

    A request that leaves the origin of `origin_url` has no credentials, in any header.
    """
    redirect = response.next_request
    if redirect is None or response.request.method not in ("GET", "HEAD"):
        return None
    if is_same_origin(redirect.url, origin_url):
        return redirect
    return httpx.Request(redirect.method, redirect.url, extensions=redirect.extensions)


def _build_body_arguments(request: Request[Any]) -> tuple[str | None, dict[str, Any]]:
    """Encode the body of `request`, in which a file is a tuple of a name, a stream and a type."""
    body = request.body
    if isinstance(body, tuple):
        request = request._replace(body=body[1].read())
    elif isinstance(body, Mapping):
        items = [
            (name, item)
            for name, value in body.items()
            for item in (value if isinstance(value, list) else [value])
        ]
        if any(isinstance(item, tuple) for _, item in items):
            parts = [(name, _build_part(name, item)) for name, item in items if item is not None]
            return None, {"files": parts}
    return bodies.build_body_arguments(request, ExitStack())


def _build_part(field_name: str, value: Any) -> tuple[Any, ...]:
    if not isinstance(value, tuple):
        return None, to_text(value).encode(), bodies.JSON if isinstance(value, Mapping) else None
    file_name, stream, media_type = value
    file_name = file_name or field_name  # A server treats a part without a file name as text.
    return file_name, stream, media_type or mimetypes.guess_type(file_name)[0]
