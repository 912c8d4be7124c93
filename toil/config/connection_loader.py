"""Load an area's connections from the config file and `TOIL_*` environment variables."""

import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from toil._internal.files import parse_json_object, to_absolute_path
from toil._internal.naming import format_input_name, to_env_var_part
from toil.config.config_file import Config
from toil.config.connection import BOOLEAN_KEYS, PATH_KEYS, Connection, list_valid_keys
from toil.config.guard_keys import match_guard_key
from toil.config.headers import merge_headers, read_header_env_vars
from toil.errors import InvalidInputError, ToilError, format_suggestion
from toil.registry.area import Area

_CONNECTION_PREFIX = "TOIL_CONN_"
_BOOLEAN_VALUES = {"true": True, "1": True, "false": False, "0": False}


def load_connections(
    area: Area, config: Config, env_vars: Mapping[str, str], base_directory: Path
) -> dict[str, Connection]:
    """Return the connections of `area` by name, with `env_vars` overriding `config`.

    Relative paths in `config` are resolved against `base_directory`.
    """
    keys = [key for key in list_valid_keys(area) if key != "area"]
    entries = {
        name: dict(entry)
        for name, entry in _collect_entries(config, env_vars).items()
        if _is_entry_for_area(name, entry, area)
    }
    default_name = config.get("defaults", {}).get(area.name, {}).get("connection")
    if default_name is not None and str(default_name) not in entries:
        raise ToilError(
            "CONFIG_INVALID",
            f"The default connection of {area.name}, {default_name}, does not exist.",
            "Correct `defaults` in the config file.",
        )
    if default_name is None and len(entries) == 1:
        [default_name] = entries
    area_prefix = f"TOIL_{to_env_var_part(area.name)}_"
    overrides = _read_env_keys(area_prefix, keys, env_vars)
    # If several connections exist and none is the default, a token without a baseUrl must not
    # create another one, which would send the token to the vendor's cloud.
    if overrides and (default_name or not entries or "baseUrl" in overrides):
        default_name = default_name or area.name
        _apply_overrides(entries.setdefault(default_name, {"area": area.name}), overrides)
    for name, entry in entries.items():
        prefix = f"{_CONNECTION_PREFIX}{to_env_var_part(name)}_"
        _apply_overrides(entry, _read_env_keys(prefix, keys, env_vars))
        for guard_prefix in (area_prefix, prefix):
            entry.update(_read_guard_env_vars(guard_prefix, keys, env_vars))
    return {
        name: Connection(
            name,
            area,
            entry,
            is_default=name == default_name,
            base_directory=base_directory,
            is_saved=name in config.get("connections", {}),
        )
        for name, entry in entries.items()
    }


def _is_entry_for_area(name: str, entry: Mapping[str, Any], area: Area) -> bool:
    """Raise for a misspelled area such as `Jira`: skipping it would select another connection."""
    if entry["area"] == area.name:
        return True
    normalized = unicodedata.normalize("NFKC", entry["area"]).casefold().strip(" .")
    if re.sub("[ _]", "-", normalized) == area.name:
        raise ToilError(
            "CONFIG_INVALID",
            f"Connection {name} has the unknown area {entry['area']!r}.",
            f"Write it as {area.name!r}.",
        )
    return False


def _apply_overrides(entry: dict[str, Any], overrides: Mapping[str, Any]) -> None:
    for key, value in overrides.items():
        entry[key] = merge_headers(entry.get(key), value) if key == "headers" else value


def _read_guard_env_vars(
    prefix: str, keys: list[str], env_vars: Mapping[str, str]
) -> dict[str, str]:
    """Return the variables that resemble a guard key, for `Connection.validate_keys` to reject."""
    suffixes = {name.removeprefix(prefix) for name in env_vars if name.startswith(prefix)}
    return {
        prefix + suffix: env_vars[prefix + suffix]
        for suffix in suffixes.difference(map(to_env_var_part, keys))
        if not suffix.startswith("HEADER_") and match_guard_key(suffix)
    }


def filter_configured_areas(
    config: Config, env_vars: Mapping[str, str], names: list[str]
) -> list[str]:
    """Return the area `names` that `config` or `env_vars` mention, without loading any area."""
    declared_areas = {entry["area"] for entry in _collect_entries(config, env_vars).values()}
    return [
        name
        for name in names
        if name in declared_areas
        or any(
            env_var_name.startswith(f"TOIL_{to_env_var_part(name)}_") for env_var_name in env_vars
        )
    ]


def select_connection(
    area: Area, connections: Mapping[str, Connection], name: str | None
) -> Connection:
    """Return the one of `connections` called `name`, or the default of `area` if `name` is None."""
    if name is not None:
        if name in connections:
            return connections[name]
        fix = format_suggestion(name, connections) if connections else format_connect_hint(area)
        raise InvalidInputError(f"{area.name} has no connection named {name}.", fix)
    for connection in connections.values():
        if connection.is_default:
            return connection
    if connections:
        raise InvalidInputError(
            f"{area.name} has several connections: {', '.join(connections)}.",
            f"Choose one with {format_input_name('connection')}, "
            "or run: toil connections default <name>",
        )
    if not any(service.needs_token for service in area.info.services.values()):
        return Connection(area.name, area, {"area": area.name}, is_default=True)
    raise ToilError("NOT_CONFIGURED", f"{area.name} has no connection.", format_connect_hint(area))


def format_connect_hint(area: Area) -> str:
    """Return the instruction for creating a connection for `area`."""
    prefix = f"TOIL_{to_env_var_part(area.name)}"
    command = f"toil connections add {area.name} --area {area.name}"
    if any(service.base_url or service.is_stdio_server for service in area.info.services.values()):
        return f"Run `{command}`, or set {prefix}_TOKEN."
    return f"Run `{command} --base-url <url>`, or set {prefix}_BASE_URL and {prefix}_TOKEN."


def _collect_entries(config: Config, env_vars: Mapping[str, str]) -> dict[str, dict[str, Any]]:
    """Return the entries of `config`, and those that `TOIL_CONN_<NAME>_AREA` variables declare."""
    entries: dict[str, dict[str, Any]] = dict(config.get("connections", {}))
    names_by_env_part = {to_env_var_part(name): name for name in entries}
    for env_var_name, area in env_vars.items():
        if env_var_name.startswith(_CONNECTION_PREFIX) and env_var_name.endswith("_AREA"):
            env_part = env_var_name.removeprefix(_CONNECTION_PREFIX).removesuffix("_AREA")
            name = names_by_env_part.get(env_part, env_part.lower().replace("_", "-"))
            # Replace the entry, so that another area's code never receives its stored token.
            if entries.get(name, {}).get("area") != area:
                entries[name] = {"area": area}
    return entries


def read_env_headers(connection: Connection, env_vars: Mapping[str, str]) -> dict[str, str]:
    """Return the headers that `env_vars` set on `connection`."""
    prefixes = (
        connection.get_env_var_name(""),
        f"{_CONNECTION_PREFIX}{to_env_var_part(connection.name)}_",
    )
    headers: dict[str, str] = {}
    for prefix in prefixes:
        headers = merge_headers(
            headers, _read_env_keys(prefix, ["headers"], env_vars).get("headers", {})
        )
    return headers


def _read_env_keys(prefix: str, keys: list[str], env_vars: Mapping[str, str]) -> dict[str, Any]:
    """Return the parsed value of each of `keys` that has a variable starting with `prefix`."""
    values: dict[str, Any] = {}
    for key in keys:
        env_var_name = prefix + to_env_var_part(key)
        if env_var_name in env_vars:
            values[key] = _parse_env_value(key, env_var_name, env_vars[env_var_name])
    if secret_headers := read_header_env_vars(prefix, env_vars):
        values["headers"] = merge_headers(values.get("headers"), secret_headers)
    return values


def _parse_env_value(key: str, env_var_name: str, text: str) -> Any:
    if key in BOOLEAN_KEYS:
        if text.lower() not in _BOOLEAN_VALUES:
            raise ToilError(
                "CONFIG_INVALID",
                f"{env_var_name} must be a boolean, not {text!r}.",
                "Set it to true or false.",
            )
        return _BOOLEAN_VALUES[text.lower()]
    if key == "headers":
        return parse_json_object(text, env_var_name, "CONFIG_INVALID")
    return to_absolute_path(text) if key in PATH_KEYS else text
