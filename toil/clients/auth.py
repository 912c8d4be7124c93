"""Adds a connection's token to requests, and removes secrets from responses."""

import copy
import re
from collections.abc import Mapping
from typing import Any, AnyStr

from toil.clients.redaction import REDACTION_MASK, Redactor, encode_base64
from toil.config.connection import Connection, get_origin
from toil.config.credential_store import resolve_headers
from toil.config.headers import is_secret_header, merge_headers
from toil.errors import ToilError
from toil.registry.model import Auth, Service
from toil.runtime import Request


class Credentials:
    """The `headers`, `query` parameters and `body` fields that authenticate a request.

    `secrets` and `public_text` configure the `Redactor`. `connection_headers` are the connection's
    additional headers, which are sent only to `origin`. `token` is for `add_token_parameters`.
    """

    def __init__(
        self,
        headers: dict[str, str] | None = None,
        query: dict[str, str] | None = None,
        secrets: tuple[str, ...] = (),
        public_text: str = "",
        *,
        connection_headers: dict[str, str] | None = None,
        origin: str | None = None,
        token: str | None = None,
    ) -> None:
        self.headers = headers or {}
        self.query = query or {}
        self.body: dict[str, str] = {}
        self.redactor = Redactor(secrets, public_text)
        self._connection_headers = connection_headers or {}
        self._origin = origin
        self._token = token

    def add_token_parameters(self, request: Request[Any], service: Service) -> "Credentials":
        """Return a copy with the token in each of `service.token_parameters` that `request` needs.

        A value that the caller passed is retained.
        """
        if not service.token_parameters or self._token is None:
            return self
        provided_values = {
            "header": {name.lower(): value for name, value in request.headers.items()},
            "query": request.query,
            "body": request.body if isinstance(request.body, Mapping) else {},
        }
        added: dict[str, dict[str, str]] = {location: {} for location in provided_values}
        for key, operation_keys in service.token_parameters.items():
            location, _, name = key.partition(".")
            is_missing = provided_values[location].get(name) is None
            if is_missing and request.operation_key in operation_keys:
                added[location][name] = self._token
        credentials = copy.copy(self)
        credentials.headers = added["header"] | self.headers
        credentials.query = added["query"] | self.query
        credentials.body = added["body"]
        return credentials

    def get_headers(self, url: str) -> dict[str, str]:
        """Return the headers for `url`, which a hook may have pointed at another origin."""
        if not self._connection_headers or get_origin(url) != self._origin:
            return self.headers
        headers: dict[str, str] = merge_headers(self._connection_headers, self.headers)
        all_items = [*self._connection_headers.items(), *self.headers.items()]
        if cookies := [value for name, value in all_items if name.lower() == "cookie"]:
            headers = merge_headers(headers, {"Cookie": "; ".join(cookies)})
        return headers

    def redact_text(self, text: AnyStr) -> AnyStr:
        """Return `text` with the secrets masked, for servers that echo them."""
        return self.redactor.redact_text(text)


def build_credentials(
    connection: Connection, token: str | None, stored_token: str | None
) -> Credentials:
    """Return the credentials that send `token` with the authentication scheme of `connection`.

    `stored_token` is only redacted. It differs from `token` if an area exchanges one for the other.
    """
    connection.validate_keys()
    headers: dict[str, str] = {}
    query: dict[str, str] = {}
    secrets = [stored_token or ""]
    if token is not None and connection.service.auth:
        auth = _select_auth_scheme(connection)
        secrets.append(token)
        if auth.location == "query":
            query[auth.name] = token
        elif auth.location == "cookie":
            headers["Cookie"] = f"{auth.name}={token}"
        elif auth.location == "header":
            prefix = f"{auth.prefix.strip()} " if auth.prefix[-1:].isalnum() else auth.prefix
            headers[auth.name] = prefix + token
        else:
            secrets.append(encode_base64(f"{_get_basic_user(connection, auth)}:{token}"))
            headers["Authorization"] = f"Basic {secrets[-1]}"
    connection_headers = resolve_headers(connection)
    for name, value in connection_headers.items():
        if name.lower() != "cookie" and name.lower() in map(str.lower, headers):
            message = f"Connection {connection.name}: the header {name} already carries the token."
            raise ToilError("CONFIG_INVALID", message, "Have the gateway read another header.")
        if is_secret_header(name, value):
            # Also mask the `abc` in `Bearer abc` and `session=abc`.
            parts = re.findall(r"(?:^|; ?)[\w.-]+[ =]([^;=][^;]*)", value)
            if name.lower() == "cookie" and len(parts) > 1:
                # A session cookie often comes with settings, such as `env=production`.
                parts = [part for part in parts if not re.fullmatch(r"[a-z]{1,15}", part)]
            secrets += [value, *parts]
    public_values = (
        connection.area.name,
        connection.get_string("user"),
        connection.get_string("baseUrl"),
    )
    return Credentials(
        headers,
        query,
        tuple(secrets),
        " ".join(filter(None, public_values)),
        connection_headers=connection_headers,
        origin=connection.origin if connection_headers and connection.has_base_url else None,
        token=token if connection.service.auth else None,
    )


def _get_basic_user(connection: Connection, auth: Auth) -> str:
    user = connection.get_string("user") or auth.user
    if user is None:
        raise ToilError(
            "NOT_CONFIGURED",
            f"Connection {connection.name} uses basic authentication, but has no user.",
            f"Set {connection.get_env_var_name('user')}, or pass --user to `toil connections add`.",
        )
    return user


def redact_body(connection: Connection, request: Request[Any], body: Any) -> Any:
    """Mask the secrets in `body`, the request or response body of `request` on `connection`.

    The overlay's `hide` key and the area's `redact` hook identify the secrets.
    """
    secret_fields = connection.service.secret_fields
    if secret_fields and request.path.startswith(secret_fields.path_prefix):
        is_exempt = secret_fields.except_deletes and request.effect == "delete"
        body = body if is_exempt else _mask_fields(body, secret_fields.fields)
    redact = connection.area.hooks.redact
    return redact(request, body) if redact else body


def _mask_fields(value: Any, names: list[str]) -> Any:
    if isinstance(value, list):
        return [_mask_fields(item, names) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        key: REDACTION_MASK if item and key in names else _mask_fields(item, names)
        for key, item in value.items()
    }


def _select_auth_scheme(connection: Connection) -> Auth:
    """Prefer basic authentication if `connection` has a user, and another scheme if not."""
    has_user = connection.get_string("user") is not None
    schemes = connection.service.auth
    return next((auth for auth in schemes if (auth.location == "basic") == has_user), schemes[0])
