"""HTTP clients and stored credentials for the servers that kasl's config specifies."""

import sys

from toil.areas.kasl.config import get_data_directory, get_default_directory
from toil.extension import (
    DEFAULT_DEPLOYMENT,
    Area,
    AreaInfo,
    Auth,
    Call,
    Connection,
    HttpClient,
    Service,
    ToilError,
    WritePolicy,
    read_external_secret,
)

BEARER = Auth("header", prefix="Bearer ")

_KEYRING_SERVICE = "lacodda.kasl"
_TIMEOUT_SECONDS = 15


def read_stored_secret(account: str) -> str | None:
    """Return the secret that kasl stored for `account` in the system keyring, if any."""
    # On Windows, the library that kasl uses joins the two names into one.
    service = f"{account}.{_KEYRING_SERVICE}" if sys.platform == "win32" else _KEYRING_SERVICE
    return read_external_secret(service, account, "kasl's credential store")


def require_default_directory(call: Call) -> None:
    """Raise unless the data directory of `call` is kasl's default.

    A config in any other directory could send kasl's stored secrets to an arbitrary host.
    """
    directory = get_data_directory(call)
    if directory.resolve() != get_default_directory(sys.platform).resolve():
        message = f"{directory} is not kasl's default directory, so its servers are not contacted."
        raise ToilError("CONFIG_INVALID", message, "To contact them, unset dataDir.")


def create_client(
    call: Call, url: str, token: str | None = None, auth: Auth = BEARER, ca_file: str = ""
) -> HttpClient:
    """Return a read-only client for `url` that sends `token` as `auth` and trusts `ca_file`.

    Like kasl, it does not use the proxy of the connection in `call`.
    """
    kasl_connection = call.connection
    info = AreaInfo("kasl", "", {DEFAULT_DEPLOYMENT: Service(auth=[auth], token_optional=True)}, [])
    keys = {
        "baseUrl": url,
        "token": token,
        "caFile": ca_file,
        "allowHttp": kasl_connection.get_boolean("allowHttp"),
    }
    connection = Connection(kasl_connection.name, Area(info), keys, kasl_connection.is_default)
    timeout = min(_TIMEOUT_SECONDS, call.settings.timeout)
    return HttpClient(WritePolicy(connection, "read"), call.state, timeout)
