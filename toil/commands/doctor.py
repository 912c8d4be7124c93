"""`doctor`: checks the configuration, the credential store and each connection."""

from collections.abc import Callable
from functools import partial
from typing import Any

from toil.clients.error_mapping import strip_query
from toil.clients.http import network
from toil.commands._probe import probe_connection
from toil.config import credential_store
from toil.config.connection import Connection, format_env_var_name, list_valid_keys
from toil.config.settings import Settings
from toil.core.call import Call
from toil.core.inputs import Inputs
from toil.errors import ToilError


def run_checks(call: Call, inputs: Inputs) -> list[dict[str, Any]]:
    """Return a row for each check. If any fails, raise its error with the rows as details."""
    rows: list[dict[str, Any]] = []
    errors: list[ToilError] = []
    connections: list[Connection] = []

    def run_check(name: str, action: Callable[[], str]) -> bool:
        try:
            rows.append({"check": name, "ok": True, "detail": action()})
        except ToilError as error:
            call.state.cancellation.raise_if_cancelled()
            errors.append(error)
            rows.append({"check": name, "ok": False, "detail": f"{error.message} {error.fix}"})
        return bool(rows[-1]["ok"])

    if run_check("config", partial(_check_config, call, connections)):
        run_check("areas", partial(_check_areas, call))
    run_check("credential store", partial(_check_credential_store, connections))
    for connection in connections:
        if not connection.has_base_url or run_check(
            f"{connection.name}: proxy and CA", partial(_check_transport, connection)
        ):
            run_check(
                f"{connection.name}: sign-in", partial(_check_authentication, call, connection)
            )
    if errors:
        raise ToilError(errors[0].code, errors[0].message, errors[0].fix, {"checks": rows})
    return rows


def _check_config(call: Call, connections: list[Connection]) -> str:
    """Validate the settings of `call`, and append its connections to `connections`."""
    settings = call.settings
    connections += settings.list_connections()
    for connection in connections:
        _ = connection.writes, connection.deployment, connection.headers  # these may raise
        for code, message in connection.validate_keys():
            call.warn(code, message)
    for variable in _find_unknown_variables(settings):
        call.warn("UNKNOWN_VARIABLE", f"toil does not use the environment variable {variable}.")
    suffix = "" if settings.has_config_file else " (none yet)"
    return f"{settings.config_file}{suffix}; requests time out after {settings.timeout:g}s"


def _find_unknown_variables(settings: Settings) -> list[str]:
    valid_names = {"TOIL_WORKSPACE", "TOIL_DOSSIER", "TOIL_AREA_PATHS", "TOIL_TIMEOUT"}
    header_prefixes: tuple[str, ...] = ()
    for connection in settings.list_connections():
        for owner in (connection.area.name, f"conn_{connection.name}"):
            valid_names.update(
                format_env_var_name(owner, key) for key in list_valid_keys(connection.area)
            )
            header_prefixes += (format_env_var_name(owner, "header_"),)
    return sorted(
        name
        for name in settings.env_vars.keys() - valid_names
        if "_TEST_" not in name and not name.startswith(header_prefixes)
    )


def _check_areas(call: Call) -> str:
    areas = call.settings.areas
    for entry in call.settings.config.get("connections", {}).values():
        areas.get_area(entry["area"])
    if errors := areas.list_errors():
        message = " ".join(error.message for error in errors)
        raise ToilError(errors[0].code, message, " ".join(error.fix for error in errors))
    return f"{len(areas.list_service_names())} loaded"


def _check_credential_store(connections: list[Connection]) -> str:
    try:
        return credential_store.probe_store_name()
    except ToilError as error:
        if any(map(credential_store.list_references, connections)):
            raise
        return f"No connection needs it. {error.message}"


def _check_transport(connection: Connection) -> str:
    transport = network.resolve_transport_config(connection.api_url, connection)
    network.create_tls_context(transport)
    route = f"through {strip_query(transport.proxy)}" if transport.proxy else "direct"
    return f"{route}; trusts the OS store" + (
        f" and {transport.ca_file}" if transport.ca_file else ""
    )


def _check_authentication(call: Call, connection: Connection) -> str:
    row = probe_connection(call, connection)
    if row.get("user"):
        return f"signed in as {row['user']}"
    return str(row.get("refusal", row["status"]))
