"""Locates kasl's data directory, and reads its config.json."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from toil.extension import Call, ToilError, expand_user_path, parse_json_object, read_text


def get_data_directory(call: Call) -> Path:
    """Return the `dataDir` of `call`, from the environment, the connection or the default."""
    connection = call.connection
    if directory := call.settings.env_vars.get(connection.get_env_var_name("dataDir"), "").strip():
        return expand_user_path(directory).absolute()
    return (connection.get_path("dataDir") or get_default_directory(sys.platform)).absolute()


def get_default_directory(platform: str) -> Path:
    """Return kasl's data directory on `platform`. On Linux, kasl ignores XDG_DATA_HOME."""
    if platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData/Local", "lacodda/kasl")
    parent = "Library/Application Support" if platform == "darwin" else ".local/share"
    return Path.home() / parent / "lacodda/kasl"


@dataclass(frozen=True)
class ConfigSection:
    """An object in kasl's config `file`. `prefix` is its dotted path, for error messages.

    A value is validated when it is read. A null value counts as absent.
    """

    file: Path
    values: dict[str, Any]
    prefix: str = ""

    def has_key(self, key: str) -> bool:
        """Return whether `key` has a value other than null."""
        return self.values.get(key) is not None

    def get_section(self, key: str) -> "ConfigSection":
        """Return the object at `key`, or an empty section."""
        return ConfigSection(
            self.file, self._get_value(key, {}, "an object", dict), f"{self.prefix}{key}."
        )

    def get_number(self, key: str, default: float) -> float:
        """Return the non-negative number at `key`, or `default`."""
        value: float = self._get_value(key, default, "a number", int, float)
        if not 0 <= value < 1e9:
            raise self._build_type_error(key, "a number of 0 or more")
        return value

    def get_string(self, key: str) -> str:
        """Return the stripped string at `key`, or an empty string."""
        return str(self._get_value(key, "", "a string", str)).strip()

    def get_boolean(self, key: str) -> bool:
        """Return the boolean at `key`, or False."""
        return bool(self._get_value(key, False, "true or false", bool))

    def get_list(self, key: str) -> list[Any]:
        """Return the list at `key`, or an empty list."""
        return list(self._get_value(key, [], "a list", list))

    def _get_value(self, key: str, default: Any, expected_type: str, *types: type) -> Any:
        value = self.values[key] if self.has_key(key) else default
        if type(value) not in types:
            raise self._build_type_error(key, expected_type)
        return value

    def _build_type_error(self, key: str, expected_type: str) -> ToilError:
        # The value is omitted, because it could contain a password.
        message = f"{self.file}: {self.prefix}{key} must be {expected_type}."
        return ToilError("CONFIG_INVALID", message, "Correct the setting, or remove it.")


def read_config(call: Call) -> ConfigSection:
    """Return the config in the data directory of `call`. It is empty if there is no file."""
    file = get_data_directory(call) / "config.json"
    if not os.path.exists(file):  # noqa: PTH110 - Path.exists raises without permission
        return ConfigSection(file, {})
    text = read_text(file, "CONFIG_INVALID")
    return ConfigSection(file, parse_json_object(text, str(file), "CONFIG_INVALID"))
