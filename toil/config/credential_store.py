"""Read and store tokens and secret headers in the operating system's credential store."""

import hashlib
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from toil._internal.naming import to_env_var_part
from toil.config.config_file import KEYRING_PREFIX
from toil.config.connection import Connection
from toil.config.headers import SecretValue
from toil.errors import ToilError

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

T = TypeVar("T")

# Passed in place of a header's name, which cannot contain a space.
CLIENT_KEY = "client key"

_KEYRING_SERVICE = "toil"
_SHORT_TEST_VALUE = "length-test"
_KEYRING_TIMEOUT_SECONDS = 5
# Longer when stdin is a TTY, because the keyring may show an unlock prompt.
_INTERACTIVE_KEYRING_TIMEOUT_SECONDS = 30

# Naming the platform's backend avoids keyring's slow scan of every installed package.
_BACKENDS = {
    "darwin": "keyring.backends.macOS.Keyring",
    "win32": "keyring.backends.Windows.WinVaultKeyring",
}
_DEFAULT_BACKEND = "keyring.backends.SecretService.Keyring"

_token_cache: dict[str, str] = {}


def get_token(connection: Connection) -> str | None:
    """Return the token of `connection`, or None if it has none and its service needs none."""
    if token := connection.get_string("token"):
        is_stored = token.startswith(KEYRING_PREFIX)
        return _read_stored_secret(connection, token) if is_stored else normalize_token(token)
    if connection.service.needs_token and not connection.get_string("clientKey"):
        raise ToilError(
            "NOT_CONFIGURED",
            f"Connection {connection.name} has no token.",
            f"To provide one, {connection.login_hint}.",
        )
    return None


def get_client_key(connection: Connection) -> str | None:
    """Return the PEM text of the `clientKey` of `connection`, or None if it has none."""
    key = connection.get_string("clientKey")
    if key and key.startswith(KEYRING_PREFIX):
        return _read_stored_secret(connection, key, CLIENT_KEY)
    return key


def resolve_headers(connection: Connection) -> dict[str, str]:
    """Return the headers of `connection`, with each reference replaced by its stored value."""
    return {
        name: SecretValue(_read_stored_secret(connection, value, name))
        if value.startswith(KEYRING_PREFIX)
        else value
        for name, value in connection.headers.items()
    }


def list_references(connection: Connection) -> set[str]:
    """Return the references to the credential store that `connection` contains."""
    headers = connection.keys.get("headers")
    values = [
        connection.keys.get("token"),
        connection.keys.get("clientKey"),
        *(headers.values() if isinstance(headers, dict) else ()),
    ]
    return {str(value) for value in values if str(value).startswith(KEYRING_PREFIX)}


def get_secret_env_var_name(connection: Connection, header_name: str | None) -> str:
    """Return the variable name for `header_name` of `connection`, or for its token if None."""
    if header_name == CLIENT_KEY:
        return connection.get_env_var_name("clientKey")
    return connection.get_env_var_name(
        f"header_{to_env_var_part(header_name.upper())}" if header_name else "token"
    )


def _describe_secret(header_name: str | None) -> str:
    if header_name == CLIENT_KEY:
        return CLIENT_KEY
    return f"{header_name} header" if header_name else "token"


def normalize_token(text: str) -> str:
    """Return `text` without a byte-order mark or surrounding whitespace, if it is a valid token."""
    token = text.removeprefix("\ufeff").strip()
    if not token or not (token.isascii() and token.isprintable()):
        raise ToilError(
            "CONFIG_INVALID",
            "The token is empty, contains a line break, or is not printable ASCII.",
            "Copy it again.",
        )
    return token


def store_token(connection: Connection, token: str, header_name: str | None = None) -> str:
    """Store `token` for `connection`, and return the reference to save in the config file.

    With `header_name`, `token` is the value of that secret header.
    """
    account = f"{connection.name}.{os.urandom(4).hex()}.{_compute_binding(connection)}"

    def try_store(backend: "KeyringBackend") -> bool:
        if "plaintext" in type(backend).__name__.lower():
            raise RuntimeError("its backend would store the token in an unencrypted file")
        try:
            backend.set_password(_KEYRING_SERVICE, account, token)
        except Exception:
            # Backends have no distinct error for a length limit, so test with a short value.
            backend.set_password(_KEYRING_SERVICE, account, _SHORT_TEST_VALUE)
        stored_value = backend.get_password(_KEYRING_SERVICE, account)
        if stored_value != token:
            with suppress(Exception):
                backend.delete_password(_KEYRING_SERVICE, account)
        if stored_value is None:
            raise RuntimeError(f"it is locked, or discarded the {len(token)} characters")
        return stored_value == token

    env_var_name = get_secret_env_var_name(connection, header_name)
    if not _call_keyring(try_store, env_var_name):
        raise ToilError(
            "CREDENTIAL_STORE",
            f"The credential store has a length limit below the {len(token)} characters of this "
            f"{_describe_secret(header_name)}.",
            f"Put it in {env_var_name} instead, or create a shorter one.",
        )
    return KEYRING_PREFIX + account


def delete_token(reference: str) -> None:
    """Delete the stored secret that `reference` points to, if it exists."""
    account = reference.removeprefix(KEYRING_PREFIX)
    _token_cache.pop(account, None)

    def delete_if_present(backend: "KeyringBackend") -> None:
        if backend.get_password(_KEYRING_SERVICE, account) is not None:
            backend.delete_password(_KEYRING_SERVICE, account)

    _call_keyring(delete_if_present, "TOIL_<AREA>_TOKEN")


def read_external_secret(service: str, account: str, env_var_name: str) -> str | None:
    """Return the secret that another program stored under `service` and `account`.

    If the store fails, the error suggests setting the environment variable `env_var_name`.
    """
    return _call_keyring(lambda backend: backend.get_password(service, account), env_var_name)


def probe_store_name() -> str:
    """Verify that the credential store responds, and return its name."""

    def probe_backend(backend: "KeyringBackend") -> str:
        backend.get_password(_KEYRING_SERVICE, "probe")
        return str(backend.name)

    return _call_keyring(probe_backend, "TOIL_<AREA>_TOKEN")


def _compute_binding(connection: Connection, *, normalize: bool = True) -> str:
    """Return a hash of the destination of `connection`.

    It is part of the account name, so a secret saved for one destination is never sent to another.
    """
    origin = connection.origin if connection.has_base_url else None
    ca_file = connection.get_path("caFile")
    ca_path = os.path.normpath(ca_file) if ca_file and normalize else ca_file
    return hashlib.sha256(f"{origin}\n{connection.proxy}\n{ca_path}".encode()).hexdigest()[:32]


def _read_stored_secret(
    connection: Connection, reference: str, header_name: str | None = None
) -> str:
    account = reference.removeprefix(KEYRING_PREFIX)
    secret_name = _describe_secret(header_name)
    env_var_name = get_secret_env_var_name(connection, header_name)
    hint = connection.login_hint
    if header_name == CLIENT_KEY:
        hint = f"remove the connection and import it again, or set {env_var_name}"
    elif header_name:
        command = f"toil connections login {connection.name} --secret-header {header_name}"
        hint = f"run `{command}` or set {env_var_name}"
    # Version 0.1.0 bound a token to a caFile path that could contain `..`.
    bindings = (_compute_binding(connection, normalize=normalize) for normalize in (True, False))
    if account.rpartition(".")[2] not in bindings:
        raise ToilError(
            "CONFIG_INVALID",
            f"The {secret_name} of {connection.name} was stored for another baseUrl, proxy or "
            "caFile, so it was not sent.",
            f"Undo that change, in the file or a TOIL_* variable. Or {hint}.",
        )
    if account not in _token_cache:
        token = _call_keyring(
            lambda backend: backend.get_password(_KEYRING_SERVICE, account), env_var_name
        )
        if not token:
            raise ToilError(
                "CREDENTIAL_STORE",
                f"The credential store is locked, or has no {secret_name} for {connection.name}.",
                f"Unlock it. Or {hint}.",
            )
        _token_cache[account] = token
    return _token_cache[account]


def _call_keyring(action: Callable[["KeyringBackend"], T], env_var_name: str) -> T:
    """Call `action` with the keyring backend, on a separate thread because it can hang."""
    results: list[T] = []
    error_message = "it did not respond"

    def run_action() -> None:
        nonlocal error_message
        try:
            results.append(action(_load_backend()))
        except Exception as error:
            error_message = str(error).rstrip(".") or type(error).__name__

    thread = threading.Thread(target=run_action, daemon=True)
    thread.start()
    timeout = _INTERACTIVE_KEYRING_TIMEOUT_SECONDS if os.isatty(0) else _KEYRING_TIMEOUT_SECONDS
    thread.join(timeout)
    if results:
        return results[0]
    raise ToilError(
        "CREDENTIAL_STORE",
        f"The credential store failed: {error_message}.",
        f"Unlock or start the store, or put the token in {env_var_name}.",
    )


def _load_backend() -> "KeyringBackend":
    from keyring import core

    _restore_session_bus_address()
    configured_backend = core.load_env() or core.load_config()
    if not configured_backend and sys.platform not in _BACKENDS and not find_spec("secretstorage"):
        raise RuntimeError(f"it needs a package: {sys.executable} -m pip install secretstorage")
    return configured_backend or core.load_keyring(_BACKENDS.get(sys.platform, _DEFAULT_BACKEND))


def _restore_session_bus_address() -> None:
    # Some MCP clients clear the environment, including the D-Bus address of the Secret Service.
    if sys.platform == "linux" and "DBUS_SESSION_BUS_ADDRESS" not in os.environ:
        socket_path = Path(os.environ.get("XDG_RUNTIME_DIR", f"/run/user/{os.getuid()}"), "bus")
        if socket_path.exists():
            os.environ["DBUS_SESSION_BUS_ADDRESS"] = f"unix:path={socket_path}"
