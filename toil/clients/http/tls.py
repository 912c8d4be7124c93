"""Creates TLS contexts with the trusted certificates and the client certificate."""

import os
import ssl
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import lru_cache
from pathlib import Path

from toil.config.connection import Connection
from toil.errors import ToilError

_USES_OPENSSL_STORE = sys.platform == "linux" and bool(ssl.get_default_verify_paths().cafile)
# A longer key could fill the pipe through which it is loaded.
_MAX_KEY_BYTES = 8192
_load_lock = threading.Lock()


def load_tls_context(
    ca_file: Path | None, client_cert: Path | None, client_key: str | None
) -> ssl.SSLContext:
    """Return a context that trusts the system's store and `ca_file`, and presents `client_cert`.

    `client_key` is the PEM text of the certificate's key, if that file does not contain it.
    """
    # truststore reloads OpenSSL's store for each socket, and serializes the handshakes of one
    # context. So it is used only where OpenSSL's store is not the system's, and is never shared.
    if _USES_OPENSSL_STORE:
        with _load_lock:
            return _load_shared_context(ca_file, client_cert, client_key)
    import truststore

    return _load_certificate_files(
        truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT), ca_file, client_cert, client_key
    )


def preload_trust_store(connection: Connection) -> None:
    """Load the TLS context of `connection` on another thread, while the caller imports httpx."""

    def load_context() -> None:
        with suppress(ToilError):  # the request reports the same error
            load_tls_context(connection.get_path("caFile"), connection.get_path("clientCert"), None)

    if connection.keys.get("clientKey"):
        return  # only the request may open the credential store, which can prompt

    if _USES_OPENSSL_STORE and not (connection.get_string("baseUrl") or "").startswith("http:"):
        # Not a daemon thread: OpenSSL frees its state at exit, which would crash a running load.
        threading.Thread(target=load_context).start()


@lru_cache(maxsize=32)
def _load_shared_context(
    ca_file: Path | None, client_cert: Path | None, client_key: str | None
) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    _load_certificate_files(context, ca_file, client_cert, client_key)
    context.set_default_verify_paths()
    return context


def _load_certificate_files(
    context: ssl.SSLContext, ca_file: Path | None, client_cert: Path | None, client_key: str | None
) -> ssl.SSLContext:
    try:
        if ca_file:
            context.load_verify_locations(ca_file)
    except OSError as error:
        raise _build_certificate_error("caFile", ca_file, error, "certificates") from None
    try:
        if client_cert:
            with _open_key(client_key.encode()) if client_key else nullcontext() as key_path:
                # Without a password argument, OpenSSL would prompt on the terminal.
                context.load_cert_chain(client_cert, key_path, password="")
    except OSError as error:
        raise _build_certificate_error(
            "clientCert", client_cert, error, "a certificate and its key"
        ) from None
    return context


@contextmanager
def _open_key(key: bytes) -> Iterator[str]:
    """Yield a path from which `key` can be read once, because `ssl` loads keys only by path."""
    if len(key) > _MAX_KEY_BYTES:
        raise OSError(0, f"its key has over {_MAX_KEY_BYTES} bytes")
    if sys.platform == "win32":  # an anonymous pipe has no path there
        import tempfile

        with tempfile.TemporaryDirectory() as directory:
            key_path = Path(directory, "key.pem")
            key_path.write_bytes(key)
            yield str(key_path)
        return
    read_descriptor, write_descriptor = os.pipe()
    with os.fdopen(read_descriptor, "rb"):
        with os.fdopen(write_descriptor, "wb") as pipe:
            pipe.write(key)
        yield f"/dev/fd/{read_descriptor}"


def _build_certificate_error(
    key: str, path: Path | None, error: OSError, content: str
) -> ToilError:
    message = f"The {key} {path} cannot be used: {error.strerror}."
    return ToilError("CONFIG_INVALID", message, f"Use an unencrypted PEM file with {content}.")
