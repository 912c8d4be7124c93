"""The hooks with which an area customizes connections, requests and responses."""

import importlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from toil.errors import ToilError
from toil.runtime import Client, Request

if TYPE_CHECKING:
    from toil.config.connection import Connection
    from toil.config.git import Remote

ClientFactory = Callable[["Connection"], Client]
RequestTransform = Callable[[Request[Any]], Request[Any]]


class ImportedConnection(NamedTuple):
    """The connection that another program's file describes.

    `keys` are saved in the config file, and `token` and `client_key` in the credential store. The
    certificates and the key are PEM text. `notes` are sentences about what was not imported.
    """

    keys: Mapping[str, str] = {}
    token: str = ""
    ca_certificates: str = ""
    client_certificate: str = ""
    client_key: str = ""
    notes: Sequence[str] = ()


class Hooks(NamedTuple):
    """The definitions in an area's `hooks` module. A hook that it does not define is None.

    `functions` is the module's `FUNCTIONS`. docs/extending.md specifies each hook.
    """

    functions: Mapping[str, Callable[..., Any]] = {}
    import_connection: Callable[[Path, str | None], ImportedConnection] | None = None
    prepare_connection: "Callable[[Connection, ClientFactory], Connection] | None" = None
    authenticate: "Callable[[Connection, str, Client, bool], str] | None" = None
    prepare_request: RequestTransform | None = None
    select_fallback: Callable[[ToilError], RequestTransform | None] | None = None
    redact: Callable[[Request[Any], Any], Any] | None = None
    skips_redaction: Callable[[Request[Any]], bool] | None = None
    remote_path: "Callable[[Connection, Remote], str | None] | None" = None


def load_hooks(module_name: str) -> Hooks:
    """Import the module `module_name` and return the hooks that it defines."""
    module = importlib.import_module(module_name)
    hooks: dict[str, Any] = {name: getattr(module, name, None) for name in Hooks._fields}
    hooks["functions"] = getattr(module, "FUNCTIONS", None) or {}
    return Hooks(**hooks)
