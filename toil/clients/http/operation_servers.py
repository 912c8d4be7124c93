"""Builds the URL of an operation for which the API document specifies a separate server."""

from urllib.parse import urlsplit

from toil.config.connection import Connection, get_origin
from toil.errors import ToilError
from toil.registry.model import OperationServer


def build_operation_url(connection: Connection, server: OperationServer, path: str) -> str:
    """Return the URL of `path` on `server`. Raise if the token of `connection` may not go there."""
    path_segments = path.split("/")[1 + server.prefix_segment_count :]
    return "/".join([_resolve_server_url(connection, server.url), *path_segments])


def _resolve_server_url(connection: Connection, server_url: str) -> str:
    service = connection.service
    default_origin = get_origin(service.base_url) if service.base_url else None
    origin = _parse_origin(server_url)
    if server_url.startswith("/") or (origin and origin in (default_origin, connection.origin)):
        return _get_root_url(connection) + urlsplit(server_url).path.rstrip("/")
    message = f"Nothing was sent: the operation is served by {server_url}"
    if origin is None:
        raise ToilError(
            "UNSUPPORTED",
            f"{message}, which is not a complete URL.",
            "Correct the operation's `servers` under `patches` in the area's overlay.",
        )
    if origin not in map(get_origin, service.origins):
        raise ToilError(
            "UNSUPPORTED",
            f"{message}, and the area's overlay does not list that origin.",
            "If it may receive the token, add it to the overlay's `origins` and build the area.",
        )
    # The token of a self-hosted or staging server must not reach the vendor's hosted service.
    if default_origin and default_origin != get_origin(connection.base_url):
        raise ToilError(
            "UNSUPPORTED",
            f"{message}, which belongs to {service.base_url}, but connection {connection.name} "
            f"has the baseUrl {connection.base_url}.",
            "Use a connection without baseUrl, or set the overlay's `baseUrl` to this server.",
        )
    if not connection.is_scheme_allowed(urlsplit(server_url)):
        raise ToilError(
            "CONFIG_INVALID",
            f"{message}, and unencrypted HTTP would expose the token.",
            "Set allowHttp on the connection.",
        )
    return server_url


def _parse_origin(url: str) -> str | None:
    """Return the origin of `url`, or None if it has no valid host or contains a placeholder."""
    try:
        return get_origin(url) if urlsplit(url).hostname and "{" not in url else None
    except ValueError:
        return None


def _get_root_url(connection: Connection) -> str:
    """Return the API URL of `connection` without the API's base path, but with a proxy's prefix."""
    service, url = connection.service, urlsplit(connection.api_url)
    base_path = urlsplit(service.base_url or "").path.rstrip("/") + service.api_prefix
    has_base_path = service.base_url and url.path.endswith(base_path)
    return f"{url.scheme}://{url.netloc}{url.path.removesuffix(base_path) if has_base_path else ''}"
