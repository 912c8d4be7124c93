"""A connection: validated access to its keys, and the URLs derived from them."""

import ipaddress
from collections.abc import Mapping
from fnmatch import fnmatch
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

from toil._internal.files import expand_user_path
from toil._internal.naming import to_env_var_part
from toil.config.config_file import KEYRING_PREFIX
from toil.config.guard_keys import reject_guard_keys
from toil.config.headers import validate_headers
from toil.errors import ToilError, find_closest_match
from toil.registry.area import Area
from toil.registry.model import Service

STRING_KEYS = (
    "area",
    "baseUrl",
    "deployment",
    "user",
    "token",
    "caFile",
    "clientCert",
    "clientKey",
    "proxy",
    "site",
)
BOOLEAN_KEYS = ("writes", "allowHttp")
PATH_KEYS = ("caFile", "clientCert")


def list_valid_keys(area: Area) -> list[str]:
    """Return the keys that a connection of `area` can have."""
    return [*STRING_KEYS, *BOOLEAN_KEYS, "headers", *area.info.scope_inputs, *area.info.settings]


def format_env_var_name(owner: str, key: str) -> str:
    """Return `TOIL_<OWNER>_<KEY>`, where `owner` is an area name or `conn_<name>`."""
    return f"TOIL_{to_env_var_part(owner)}_{to_env_var_part(key)}"


@lru_cache(maxsize=64)
def is_loopback(host: str) -> bool:
    """Return whether `host` is `localhost` or a loopback IP address."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def get_port(url: SplitResult) -> int:
    """Return the port of `url`, or the default port of its scheme."""
    return url.port or (443 if url.scheme == "https" else 80)


def get_origin(url: str) -> str:
    """Return the origin of `url` as `scheme://host:port`."""
    parsed_url = urlsplit(url)
    return f"{parsed_url.scheme}://{parsed_url.hostname}:{get_port(parsed_url)}"


class Connection:
    """The settings with which `area` reaches one server.

    `keys` are named as in the config file, and relative paths in them are resolved against
    `base_directory`. `is_default` marks the area's default connection. `is_saved` is false for a
    connection that only environment variables define.
    """

    def __init__(
        self,
        name: str,
        area: Area,
        keys: Mapping[str, Any],
        is_default: bool = False,
        base_directory: Path = Path(),
        is_saved: bool = False,
    ) -> None:
        self.name = name
        self.area = area
        self.keys = keys
        self.is_default = is_default
        self.base_directory = base_directory
        self.is_saved = is_saved

    def replace_keys(self, keys: Mapping[str, Any]) -> "Connection":
        """Return a copy of the connection that has `keys` instead of the current keys."""
        return Connection(
            self.name, self.area, keys, self.is_default, self.base_directory, self.is_saved
        )

    def validate_keys(self) -> list[tuple[str, str]]:
        """Return a warning code and message for each unknown key. Raise if one is a guard key."""
        valid_keys = list_valid_keys(self.area)
        unknown_keys = [key for key in self.keys if key not in valid_keys]
        reject_guard_keys(self.name, unknown_keys)
        warnings = []
        for key in unknown_keys:
            match = find_closest_match(key, valid_keys)
            hint = f" Did you mean {match}?" if match else ""
            message = f"Connection {self.name} has the unknown key {key}.{hint}"
            warnings.append(("UNKNOWN_KEY", message))
        return warnings

    @cached_property
    def headers(self) -> dict[str, str]:
        """The extra request headers. A value can be a reference to the credential store."""
        headers = self.keys.get("headers")
        return {} if headers is None else validate_headers(headers, self.name)

    def get_env_var_name(self, key: str) -> str:
        """Return the name of the environment variable that sets `key`."""
        owner = self.area.name if self.is_default else f"conn_{self.name}"
        return format_env_var_name(owner, key)

    @property
    def login_hint(self) -> str:
        """The instruction for setting a new token, as a clause for an error's `fix`.

        It omits `connections login` if an environment variable would override the stored token.
        """
        env_var_hint = f"set {self.get_env_var_name('token')}"
        is_stored = str(self.keys.get("token") or KEYRING_PREFIX).startswith(KEYRING_PREFIX)
        combined_hint = f"run `toil connections login {self.name}` or {env_var_hint}"
        return combined_hint if self.is_saved and is_stored else env_var_hint

    def get_string(self, key: str) -> str | None:
        """Return the stripped string value of `key`, or None if it is missing or blank."""
        value = self.keys.get(key)
        if value is not None and not isinstance(value, str):
            raise self._build_config_error(
                f"{key} must be a string, not {type(value).__name__}.", "Put it in quotes."
            )
        return (value or "").strip() or None

    def get_boolean(self, key: str) -> bool:
        """Return the boolean value of `key`, which defaults to false."""
        value = self.keys.get(key) or False
        if not isinstance(value, bool):
            raise self._build_config_error(
                f"{key} must be a boolean, not {value!r}.", "Use true or false, without quotes."
            )
        return value

    def get_path(self, key: str) -> Path | None:
        """Return the value of `key` as a path resolved against `base_directory`, or None."""
        value = self.get_string(key)
        return self.base_directory / expand_user_path(value) if value else None

    @property
    def writes(self) -> bool:
        """Whether the connection permits writes."""
        return self.get_boolean("writes")

    @cached_property
    def deployment(self) -> str:
        """The deployment's name: the `deployment` key, or else inferred from `baseUrl`."""
        services = self.area.info.services
        deployment = self.get_string("deployment")
        if len(services) == 1:
            return next(iter(services))
        if deployment is None:
            base_url = self.get_string("baseUrl")
            host = self._parse_url("baseUrl", base_url).hostname if base_url else None
            if host is None or any(fnmatch(host, pattern) for pattern in services["cloud"].hosts):
                return "cloud"
            return "server"
        if deployment not in services:
            raise self._build_config_error(
                f"unknown deployment {deployment}.", f"Use {' or '.join(services)}."
            )
        return deployment

    @cached_property
    def service(self) -> Service:
        """The registry entry for the connection's deployment."""
        return self.area.info.services[self.deployment]

    @property
    def has_base_url(self) -> bool:
        """Whether the connection or its service specifies a base URL."""
        return bool(self.get_string("baseUrl") or self.service.base_url)

    @cached_property
    def _parsed_base_url(self) -> SplitResult:
        url_text = self.get_string("baseUrl") or self.service.base_url
        if url_text is None:
            raise ToilError(
                "NOT_CONFIGURED",
                f"Connection {self.name} has no baseUrl.",
                f"Set {self.get_env_var_name('baseUrl')}, or baseUrl in the config file.",
            )
        url = self._parse_url("baseUrl", url_text)
        if url.username is not None or url.query or url.fragment:
            raise self._build_config_error(
                "baseUrl has a user, password, query or fragment.",
                "Use only the scheme, host, port and path.",
            )
        if not self.is_scheme_allowed(url):
            raise self._build_config_error(
                f"baseUrl uses unencrypted HTTP to {url.hostname}, which would expose the token.",
                "Use https, or set allowHttp on the connection.",
            )
        return url

    def is_scheme_allowed(self, url: SplitResult) -> bool:
        """Return whether `url` uses HTTPS, or HTTP to loopback or with `allowHttp` set."""
        if url.scheme == "http":
            return is_loopback(url.hostname or "") or self.get_boolean("allowHttp")
        return url.scheme == "https"

    @cached_property
    def base_url(self) -> str:
        """The URL of the service's web interface, without the API prefix."""
        url = self._parsed_base_url
        path = url.path.rstrip("/").removesuffix(self.service.api_prefix)
        return f"{url.scheme}://{url.netloc}{path}"

    @cached_property
    def site(self) -> str:
        """The base URL for links in results. It differs from `base_url` behind an API gateway."""
        return self.get_string("site") or self.base_url

    @cached_property
    def api_url(self) -> str:
        """The URL to which an operation's path is appended."""
        host = self._parsed_base_url.netloc.lower()
        if patterns := [pattern for pattern in self.service.api_urls if fnmatch(host, pattern)]:
            return self.service.api_urls[max(patterns, key=len)]
        return self.base_url + self.service.api_prefix

    @cached_property
    def origin(self) -> str:
        """The origin of `api_url`. Credentials go only to it and to the overlay's `origins`."""
        return get_origin(self.api_url)

    @cached_property
    def proxy(self) -> str | None:
        """The validated `proxy` URL, or None."""
        url_text = self.get_string("proxy")
        if url_text:
            self._parse_url("proxy", url_text)
        return url_text

    def _parse_url(self, key: str, url_text: str) -> SplitResult:
        try:
            url = urlsplit(url_text)
            if url.scheme in ("http", "https") and url.hostname and get_port(url):
                return url
        except ValueError:
            pass
        # The message omits the value, which can contain a password.
        raise self._build_config_error(
            f"{key} is not a valid HTTP or HTTPS URL.", "Write it as https://host/path."
        )

    def _build_config_error(self, problem: str, fix: str) -> ToilError:
        return ToilError("CONFIG_INVALID", f"Connection {self.name}: {problem}", fix)
