"""Resolves a call's target: its connection, and its scope inputs such as `repo` or `project`."""

from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from toil._internal.naming import format_input_name
from toil.config.connection import Connection, get_port
from toil.config.connection_loader import select_connection
from toil.config.dossiers import Dossier, DossierStore
from toil.config.settings import Settings
from toil.core.inputs import Inputs, get_provided_names, is_unspecified, validate_required_inputs
from toil.core.remote_inputs import RemoteInputs
from toil.core.values import validate_value
from toil.errors import InvalidInputError, ToilError, find_closest_match
from toil.registry.area import Area
from toil.registry.model import Command, Input


class ResolvedTarget(NamedTuple):
    """The connection of a call, and the scope inputs that the caller did not pass.

    context: the envelope's `meta.context`, with the values from a dossier or a git remote.
    write_error: the error that a write raises, if an untrusted dossier chose the target.
    warnings: pairs of a code and a message.
    """

    connection: Connection
    inputs: Mapping[str, Any] = {}
    context: Mapping[str, Any] = {}
    write_error: ToilError | None = None
    warnings: tuple[tuple[str, str], ...] = ()


def resolve_target(
    area: Area, command: Command, inputs: Inputs, settings: Settings, dossiers: DossierStore
) -> ResolvedTarget:
    """Select the connection of `area` in `settings`, and the scope inputs of `command`.

    A scope input that is not in `inputs` comes from the applicable one of `dossiers`, else from a
    git remote, else from the connection.
    """
    dossier = dossiers.select_dossier(inputs.get("dossier"))
    entry = _get_dossier_entry(dossier, area, inputs.get("env"))
    connections = settings.get_connections(area)
    dossier_values: dict[str, Any] = {}
    if dossier and "connection" not in inputs and ("connection" in entry or "host" in entry):
        connection = find_dossier_connection(dossier, entry, area, connections)
        dossier_values["connection"] = connection.name
    else:
        connection = select_connection(area, connections, inputs.get("connection"))
    warnings = list(connection.validate_keys())

    remote_inputs = RemoteInputs(connection, dossiers.remotes)
    scope_inputs: Inputs = {}
    context: dict[str, Any] = {}
    for spec in command.inputs:
        if not spec.is_scope or not is_unspecified(command, spec.name, inputs | scope_inputs):
            continue
        name, default = spec.name, connection.keys.get(spec.name)
        if (value := entry.get("inputs", {}).get(name)) is not None:
            scope_inputs[name] = _validate_scope_value(spec, value, "the dossier")
            dossier_values[name] = scope_inputs[name]
        elif match := remote_inputs.find_value(name, is_origin_only=default is not None):
            remote_name, value = match
            scope_inputs[name] = _validate_scope_value(spec, value, "the git remote")
            context |= {"remote": remote_name, name: scope_inputs[name]}
        elif default is not None:
            scope_inputs[name] = _validate_scope_value(spec, default, "the connection")
    _require_scope_inputs(command, inputs | scope_inputs, remote_inputs)

    if dossier and (copy := dossiers.find_differing_copy(dossier, area.name, inputs.get("env"))):
        message = (
            f"Your dossier {dossier.name} was used, and its {area.name} entry differs from "
            f"{copy.path}. To adopt that one: toil dossiers import {copy.name} --replace"
        )
        warnings.append(("DOSSIER_DIFFERS", message))
    write_error = None
    if dossier and dossier_values:
        context |= {"dossier": dossier.name, **dossier_values}
        write_error = None if dossier.is_trusted else _build_trust_error(dossier, dossier_values)
    return ResolvedTarget(connection, scope_inputs, context, write_error, tuple(warnings))


def _get_dossier_entry(dossier: Dossier | None, area: Area, env: str | None) -> dict[str, Any]:
    if dossier is None:
        if env is not None:
            env_name = format_input_name("env")
            raise InvalidInputError(
                f"{env_name} {env!r} requires a dossier, and none applies here.",
                f"Pass {format_input_name('dossier')}, or omit {env_name}.",
            )
        return {}
    entry = dossier.get_area_entry(area.name, env)
    for name in entry.get("inputs", {}).keys() - area.info.scope_inputs:
        # Unknown inputs are ignored, except for a typo, which would change the call's target.
        if intended_name := find_closest_match(name, area.info.scope_inputs):
            raise ToilError(
                "CONFIG_INVALID",
                f"{dossier.path}: {area.name} has no input {name}.",
                f"Did you mean {intended_name}?",
            )
    return entry


def find_dossier_connection(
    dossier: Dossier, entry: Mapping[str, Any], area: Area, connections: Mapping[str, Connection]
) -> Connection:
    """Return the one of `connections` that `entry`, for `area` in `dossier`, refers to."""
    name, host = entry.get("connection"), entry.get("host")
    matches = [
        connection
        for connection in connections.values()
        if name in (None, connection.name) and (host is None or _has_host(connection, host))
    ]
    if not matches:
        description = " at ".join(filter(None, (name, host)))
        raise ToilError(
            "NOT_CONFIGURED",
            f"The dossier {dossier.name} needs the {area.name} connection {description}, "
            "which is not configured.",
            f"If you know and trust it, add it with `toil connections add --area {area.name}`.",
        )
    if len(matches) > 1:
        names = ", ".join(connection.name for connection in matches)
        raise InvalidInputError(
            f"Several connections have the host {host}: {names}.",
            f"Choose one with {format_input_name('connection')}.",
        )
    return matches[0]


def _has_host(connection: Connection, host: str) -> bool:
    if not connection.has_base_url:
        return False
    url = urlsplit(connection.site)
    return host.lower() in (url.hostname, f"{url.hostname}:{get_port(url)}")


def _validate_scope_value(spec: Input, value: Any, source: str) -> Any:
    try:
        return validate_value(spec, value)
    except ToilError as error:
        raise InvalidInputError(f"{error.message} It came from {source}.", error.fix) from None


def _require_scope_inputs(command: Command, inputs: Inputs, remote_inputs: RemoteInputs) -> None:
    provided_names = get_provided_names(command, inputs)
    try:
        validate_required_inputs(command, provided_names, is_scope=True)
    except ToilError as error:
        missing_names = {spec.name for spec in command.inputs if spec.is_scope} - provided_names
        if any(map(remote_inputs.can_supply, missing_names)):
            error.message += f" {remote_inputs.explain_absence()}"
        raise


def _build_trust_error(dossier: Dossier, dossier_values: Mapping[str, Any]) -> ToilError:
    names = " and ".join(map(format_input_name, dossier_values))
    return ToilError(
        "WRITE_DISABLED",
        f"Nothing was sent: {names} came from {dossier.name}, a dossier in the repository.",
        f"Pass {names} yourself, or have the user review it and run "
        f"`toil dossiers import {dossier.name}`.",
    )
