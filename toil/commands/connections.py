"""The `connections` commands."""

from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any

from toil._internal.files import to_absolute_path
from toil._internal.naming import format_input_name, to_env_var_part
from toil.commands._credentials import authenticate_and_save, delete_secrets
from toil.commands._importing import (
    delete_certificates,
    read_imported_connection,
    save_certificates,
)
from toil.commands._probe import probe_connection
from toil.config.config_file import KEYRING_PREFIX, Config, update_config
from toil.config.connection import BOOLEAN_KEYS, PATH_KEYS, STRING_KEYS, Connection
from toil.config.credential_store import list_references
from toil.core.call import Call
from toil.core.inputs import Inputs
from toil.errors import InvalidInputError, ToilError, format_suggestion
from toil.registry.area import Area
from toil.registry.model import DEFAULT_DEPLOYMENT

_ADD_CONNECTION_FIX = "Run: toil connections add"


def add_connection(call: Call, inputs: Inputs) -> dict[str, Any]:
    """Create the connection `name`, by default named after `area`, after testing its token."""
    area = call.settings.areas.find_area(inputs["area"])
    if area is None or not area.info.services:
        raise InvalidInputError(
            f"Unknown area {inputs['area']}.",
            format_suggestion(inputs["area"], call.settings.areas.list_service_names()),
        )
    name = inputs.get("name", area.name)
    _validate_unused_name(call.settings.config, name)
    imported = read_imported_connection(area, inputs)
    keys = {**imported.keys, **_build_connection_keys(area, inputs)}
    if imported.client_key:
        keys["clientKey"] = imported.client_key
    is_first = not any(other.is_saved for other in call.settings.get_connections(area).values())

    def insert_entry(config: Config, entry: dict[str, Any]) -> None:
        _validate_unused_name(config, name)  # another process may have added it since
        config.setdefault("connections", {})[name] = entry

    try:
        with save_certificates(name, imported) as certificate_keys:
            row = authenticate_and_save(
                call,
                Connection(name, area, keys | certificate_keys, is_default=is_first),
                lambda entry: _update_config_file(call, lambda config: insert_entry(config, entry)),
                imported.token,
            )
    except ToilError as error:
        error.message = " ".join([_rewrite_error_for_flags(error).message, *imported.notes])
        raise error from None
    for note in imported.notes:
        call.warn("NOT_IMPORTED", note)
    if not is_first and area.name not in call.settings.config.get("defaults", {}):
        call.warn(
            "NO_DEFAULT",
            f"{area.name} now has several connections. Run: toil connections default <name>",
        )
    return row


def replace_token(call: Call, inputs: Inputs) -> dict[str, Any]:
    """`connections login`: test and store a new token for the connection `name`."""
    name = inputs["name"]
    old_entry = _get_saved_entry(call.settings.config, name)
    # Only the file's keys: an environment variable must not decide where a stored token is sent.
    connection = _get_connection(call, name).replace_keys(old_entry)

    def save_entry(entry: dict[str, Any]) -> None:
        changes = {key: value for key, value in entry.items() if old_entry.get(key) != value}
        _update_config_file(call, lambda config: _get_saved_entry(config, name).update(changes))

    row = authenticate_and_save(call, connection, save_entry)
    new_entry = _get_saved_entry(call.settings.reload_if_changed().config, name)
    delete_secrets(
        call, list_references(connection) - list_references(connection.replace_keys(new_entry))
    )
    if _get_connection(call, name).keys.get("token") != old_entry.get("token"):
        call.warn("OVERRIDDEN", "A TOIL_*_TOKEN environment variable overrides the stored token.")
    return row


def list_connections(call: Call, inputs: Inputs) -> list[dict[str, Any]]:
    """Return a row for each connection of `area`, or of all areas."""
    settings = call.settings
    if "area" in inputs:
        connections = settings.get_connections(settings.areas.get_area(inputs["area"])).values()
        return [_describe_connection(call, connection) for connection in connections]
    area_names = settings.areas.list_service_names()
    for name, entry in settings.config.get("connections", {}).items():
        if entry["area"] not in area_names:
            call.warn(
                "UNKNOWN_AREA",
                f"Connection {name} has the unknown area {entry['area']!r}. "
                f"{format_suggestion(entry['area'], area_names)}",
            )
    _warn_about_broken_areas(call)
    return [_describe_connection(call, connection) for connection in settings.list_connections()]


def _warn_about_broken_areas(call: Call) -> None:
    """Explain why `call` omits the connections of the areas that do not load."""
    for error in call.settings.areas.list_errors():
        call.warn("BROKEN_AREA", f"{error.message} {error.fix}")


def check_connections(call: Call, inputs: Inputs) -> Any:
    """`connections test`: test the connection `name`, or all connections."""
    if "name" in inputs:
        return probe_connection(call, _get_connection(call, inputs["name"]))
    _warn_about_broken_areas(call)
    rows, errors = [], []
    for connection in call.settings.list_connections():
        try:
            rows.append(probe_connection(call, connection))
        except ToilError as error:
            call.state.cancellation.raise_if_cancelled()
            errors.append(error)
            rows.append({"name": connection.name, "status": error.code, "message": error.message})
    if not rows:
        raise ToilError("NOT_CONFIGURED", "There is no connection.", _ADD_CONNECTION_FIX)
    if errors:
        raise ToilError(
            errors[0].code,
            errors[0].message,
            errors[0].fix,
            {**errors[0].details, "connections": rows},
        )
    return rows


def set_default_connection(call: Call, inputs: Inputs) -> dict[str, Any]:
    """Make the connection `name` the default of its area."""
    name = inputs["name"]

    def set_default(config: Config) -> None:
        area_name = _get_saved_entry(config, name)["area"]
        config.setdefault("defaults", {}).setdefault(area_name, {})["connection"] = name

    _update_config_file(call, set_default)
    return {"name": name, "isDefault": True}


def set_writes(call: Call, inputs: Inputs) -> dict[str, Any]:
    """Enable or disable writes on the connection `name`, according to `state`."""
    name, writes = inputs["name"], inputs["state"] == "on"
    _update_config_file(call, lambda config: _get_saved_entry(config, name).update(writes=writes))
    with suppress(ToilError):
        connections = call.settings.reload_if_changed().list_connections()
        if any(loaded.name == name and loaded.writes != writes for loaded in connections):
            call.warn("OVERRIDDEN", "A TOIL_*_WRITES environment variable overrides this setting.")
    return {"name": name, "writes": writes}


def remove_connection(call: Call, inputs: Inputs) -> dict[str, Any]:
    """Remove the connection `name` from the config file, and delete its stored secrets."""
    name = inputs["name"]
    entry = _get_saved_entry(call.settings.config, name)

    def remove_entry(config: Config) -> None:
        config.get("connections", {}).pop(name, None)
        for area_defaults in config.get("defaults", {}).values():
            if area_defaults.get("connection") == name:
                del area_defaults["connection"]

    _update_config_file(call, remove_entry)
    delete_secrets(call, list_references(Connection(name, call.area, entry)))
    delete_certificates(entry)
    return {"name": name, "removed": True}


def _build_connection_keys(area: Area, inputs: Inputs) -> dict[str, Any]:
    keys = {key: inputs[key] for key in (*STRING_KEYS, *BOOLEAN_KEYS) if key in inputs}
    for key in keys.keys() & PATH_KEYS:
        keys[key] = to_absolute_path(keys[key])
    valid_names = [*area.info.scope_inputs, *area.info.settings]
    for key, value in inputs.get("set", {}).items():
        if key not in valid_names:
            raise InvalidInputError(
                f"{area.name} has no setting {key}.", format_suggestion(key, valid_names)
            )
        keys[key] = value
    if "deployment" in keys and len(area.info.services) == 1:
        raise InvalidInputError(
            f"{area.name} has only one deployment.", f"Omit {format_input_name('deployment')}."
        )
    return {"writes": False} | keys


def _validate_unused_name(config: Config, name: str) -> None:
    # Names that differ only in case or punctuation would share their environment variables.
    for existing_name in config.get("connections", {}):
        if to_env_var_part(existing_name) == to_env_var_part(name):
            raise InvalidInputError(
                f"The connection {existing_name} exists.",
                "Choose another name, or replace its token: "
                f"toil connections login {existing_name}",
            )


def _rewrite_error_for_flags(error: ToilError) -> ToilError:
    """Make `error` refer to the flags of `connections add`, as there is no config entry yet."""
    if error.code == "AUTH" and "reason" not in error.details:
        error.fix = "Check the token, --base-url and --user, and add it again."
    elif error.code == "CONFIG_INVALID" and error.message.startswith("Connection "):
        error.code = "INVALID_INPUT"
    for key in ("baseUrl", "caFile", "clientCert", "allowHttp"):
        error.fix = error.fix.replace(key, format_input_name(key)).replace(" on the connection", "")
    return error


def _describe_connection(call: Call, connection: Connection) -> dict[str, Any]:
    row: dict[str, Any] = {
        "name": connection.name,
        "area": connection.area.name,
        "isDefault": connection.is_default,
    }
    try:
        token = connection.get_string("token")
        row["writes"] = connection.writes
        row["tokenFrom"] = token and ("store" if token.startswith(KEYRING_PREFIX) else "variable")
        row["baseUrl"] = connection.base_url if connection.has_base_url else None
        if connection.deployment != DEFAULT_DEPLOYMENT:
            row["deployment"] = connection.deployment
        if connection.headers:
            row["headers"] = list(connection.headers)
        for code, message in connection.validate_keys():
            call.warn(code, message)
    except ToilError as error:
        row["problem"] = error.message
    return row


def _update_config_file(call: Call, change: Callable[[Config], None]) -> None:
    _ = call.settings.config  # Loading rejects a file that must not be used, before it is written.
    update_config(call.settings.config_file, change)


def _get_connection(call: Call, name: str) -> Connection:
    connections = {connection.name: connection for connection in call.settings.list_connections()}
    if name not in connections:
        raise InvalidInputError(f"There is no connection {name}.", _suggest_name(name, connections))
    return connections[name]


def _get_saved_entry(config: Config, name: str) -> dict[str, Any]:
    entries: dict[str, dict[str, Any]] = config.get("connections", {})
    if name not in entries:
        raise InvalidInputError(
            f"The config file has no connection {name}.", _suggest_name(name, entries)
        )
    return entries[name]


def _suggest_name(name: str, valid_names: Collection[str]) -> str:
    return format_suggestion(name, valid_names) if valid_names else _ADD_CONNECTION_FIX
