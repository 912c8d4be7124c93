"""Selects the proxy and the certificates with which a host is reached."""

import ipaddress
import ssl
import urllib.request
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from toil.clients.http import tls
from toil.config.connection import Connection, get_origin, get_port, is_loopback
from toil.config.credential_store import get_client_key


class TransportConfig(NamedTuple):
    """The `origin`, `proxy` and TLS settings that requests need to share a socket."""

    origin: str
    proxy: str | None
    ca_file: Path | None
    client_cert: Path | None
    client_key: str | None


def resolve_transport_config(url: str, connection: Connection) -> TransportConfig:
    """Return the configuration for `url`. Only the origin of `connection` gets its clientCert."""
    origin = get_origin(url)
    proxy = connection.proxy or _get_environment_proxy(url)
    client_cert = connection.get_path("clientCert") if origin == connection.origin else None
    client_key = get_client_key(connection) if client_cert else None
    return TransportConfig(origin, proxy, connection.get_path("caFile"), client_cert, client_key)


def _get_environment_proxy(url: str) -> str | None:
    parts = urlsplit(url)
    host = parts.hostname or ""
    if is_loopback(host):
        return None
    proxies = urllib.request.getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    if not proxy or urllib.request.proxy_bypass(f"{host}:{get_port(parts)}"):
        return None
    if any(_is_in_network(host, entry) for entry in proxies.get("no", "").split(",")):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def _is_in_network(host: str, entry: str) -> bool:
    """Match `host` to a NO_PROXY `entry` such as `fd00::/8` or `[::1]`, which urllib ignores."""
    try:
        return ipaddress.ip_address(host) in ipaddress.ip_network(entry.strip(" []"), strict=False)
    except ValueError:
        return False


def create_tls_context(config: TransportConfig) -> ssl.SSLContext:
    """Return the TLS context for one transport with `config`."""
    if not any((url or "").startswith("https:") for url in (config.origin, config.proxy)):
        # This context performs no handshake, so it does not need the trust store.
        return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    return tls.load_tls_context(config.ca_file, config.client_cert, config.client_key)
