"""Validate and merge a connection's `headers`, which are sent to an access gateway."""

import re
from collections.abc import Mapping
from typing import Any

from toil.errors import ToilError

_VALID_NAME = re.compile(r"[A-Za-z0-9!#$%&'*+.^_`|~-]+")
_SECRET_NAME = re.compile(
    r"(?i)(auth(orization)?|assertion|bypass|cookie|credentials?|jwt|key|password|secret|session"
    r"|signature|token)$"
)
# These frame or route the request, or would change its method after the write policy checked it.
_RESERVED_NAME = re.compile(
    r"(?i)accept|host|connection|(accept|content|transfer)-encoding|content-(length|type)"
    r"|x-http-method|x-(http-)?method-override"
)


class SecretValue(str):
    """A header value that is secret whatever the header's name is."""


def is_secret_header(name: str, value: str) -> bool:
    """Return whether the header `name` with `value` must be masked and stored as a secret."""
    return isinstance(value, SecretValue) or bool(_SECRET_NAME.search(name))


def validate_headers(headers: Any, connection_name: str) -> dict[str, str]:
    """Return `headers` if they are valid, else raise an error that names `connection_name`.

    Errors never include a value or a malformed name, either of which can contain a secret.
    """

    def build_error(problem: str, fix: str) -> ToilError:
        return ToilError("CONFIG_INVALID", f"Connection {connection_name}: {problem}", fix)

    if not isinstance(headers, dict):
        raise build_error("headers is not an object.", 'Write it as {"X-Name": "value"}.')
    for name, value in headers.items():
        if not _VALID_NAME.fullmatch(name):
            raise build_error("a header name is not valid.", "Use letters, digits and hyphens.")
        if _RESERVED_NAME.fullmatch(name):
            raise build_error(f"the header {name} cannot be set.", "Remove it.")
        if not (isinstance(value, str) and re.fullmatch(r"[!-~]([ -~]*[!-~])?", value)):
            raise build_error(
                f"the value of the header {name} is not valid.",
                "Use a non-empty string of printable ASCII with no space at either end.",
            )
    return headers


def merge_headers(base: Any, overrides: Mapping[str, str]) -> Any:
    """Return `base` updated with `overrides`, comparing names case-insensitively.

    A malformed `base` is returned unchanged, for `validate_headers` to reject.
    """
    if not isinstance(base or {}, dict):
        return base
    overridden_names = {name.lower() for name in overrides}
    retained = {
        name: value for name, value in (base or {}).items() if name.lower() not in overridden_names
    }
    return retained | dict(overrides)


def read_header_env_vars(prefix: str, env_vars: Mapping[str, str]) -> dict[str, str]:
    """Return the secret headers in `env_vars`: `<prefix>HEADER_X_API_KEY` sets `X-Api-Key`."""
    prefix += "HEADER_"
    return {
        env_var_name.removeprefix(prefix).replace("_", "-").title(): SecretValue(value)
        for env_var_name, value in env_vars.items()
        if env_var_name.startswith(prefix)
    }
