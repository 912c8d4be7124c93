"""The user's settings, loaded lazily from the config file and the environment."""

import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from toil._internal.durations import parse_duration
from toil._internal.files import expand_user_path, get_toil_home, get_working_directory
from toil.config import git
from toil.config.config_file import Config, read_config, validate_config
from toil.config.connection import Connection
from toil.config.connection_loader import filter_configured_areas, load_connections
from toil.errors import ToilError
from toil.registry.area import Area
from toil.registry.loader import AreaRegistry

DEFAULT_TIMEOUT_SECONDS = 120.0
# Windows rejects a socket timeout of more than 24 days.
_MAX_TIMEOUT_SECONDS = 24 * 86_400
DEFAULT_RESULT_CHARS = 24_000


class Settings:
    """The settings in `config_file`, or in the default file, overridden by `TOIL_*` variables."""

    def __init__(self, config_file: str | Path | None = None) -> None:
        self.config_option = config_file
        self.explicit_config_file = (
            expand_user_path(config_file).absolute() if config_file else None
        )
        self.env_vars = {
            name: value.strip()
            for name, value in os.environ.items()
            if name.startswith("TOIL_") and value.strip()
        }
        self.areas = AreaRegistry(self._list_area_roots)
        self._connections: dict[str, dict[str, Connection]] = {}
        self._loaded_signature: tuple[int, ...] | None = None

    @cached_property
    def config_file(self) -> Path:
        """The path of the config file, which need not exist."""
        return self.explicit_config_file or get_toil_home() / "config.json"

    @cached_property
    def dossier_directory(self) -> Path | None:
        """The directory of the user's dossiers, or None if they are disabled."""
        return get_toil_home() / "dossiers"

    @cached_property
    def audit_directory(self) -> Path:
        """The directory of the audit log."""
        return get_toil_home() / "audit"

    @cached_property
    def config(self) -> Config:
        """The validated content of the config file."""
        self._loaded_signature = self._read_file_signature()
        if self.explicit_config_file and git.is_tracked(self.config_file, get_working_directory()):
            raise ToilError(
                "CONFIG_INVALID",
                f"{self.config_file} is tracked by this repository, which must not configure toil.",
                "Review it, then copy it to a directory of your own, such as ~/.toil.",
            )
        return read_config(self.config_file)

    @property
    def has_config_file(self) -> bool:
        """Whether the config file exists."""
        return bool(self._read_file_signature())

    def reload_if_changed(self) -> "Settings":
        """Return new settings if the config file has changed since it was read, else `self`."""
        if self._loaded_signature is None or self._loaded_signature == self._read_file_signature():
            return self
        return Settings(self.explicit_config_file)

    def get_connections(self, area: Area) -> dict[str, Connection]:
        """Return the connections of `area` by name."""
        if area.name not in self._connections:
            self._connections[area.name] = load_connections(
                area, self.config, self.env_vars, base_directory=self.config_file.parent
            )
        return self._connections[area.name]

    def list_connected_areas(self) -> list[Area]:
        """Return the areas that have a connection, including an invalid one, and that load."""
        names = filter_configured_areas(self.config, self.env_vars, self.areas.list_service_names())
        return [area for area in self.areas.iter_usable_areas(names) if self._has_connection(area)]

    def _has_connection(self, area: Area) -> bool:
        try:
            return bool(self.get_connections(area))
        except ToilError:
            return True

    def list_connections(self) -> list[Connection]:
        """Return the connections of all areas."""
        return [
            connection
            for area in self.list_connected_areas()
            for connection in self.get_connections(area).values()
        ]

    @cached_property
    def timeout(self) -> float:
        """The timeout of one request, in seconds."""
        if "TOIL_TIMEOUT" not in self.env_vars:
            return DEFAULT_TIMEOUT_SECONDS
        if seconds := parse_duration(self.env_vars["TOIL_TIMEOUT"]):
            return min(seconds, _MAX_TIMEOUT_SECONDS)
        message = (
            f"TOIL_TIMEOUT must be a positive duration, not {self.env_vars['TOIL_TIMEOUT']!r}."
        )
        raise ToilError("CONFIG_INVALID", message, "Use a number and a unit, such as 30s or 5m.")

    @property
    def max_result_chars(self) -> int:
        """The maximum size of a result, in characters."""
        return int(self.config.get("maxResultChars", DEFAULT_RESULT_CHARS))

    def _list_area_roots(self) -> list[Path]:
        env_paths = self.env_vars.get("TOIL_AREA_PATHS", "").split(os.pathsep)
        config_paths = self.config.get("areaPaths", [])
        return [
            *(expand_user_path(path).absolute() for path in env_paths if path),
            *(self.config_file.parent / expand_user_path(path) for path in config_paths),
            get_toil_home(),
        ]

    def _read_file_signature(self) -> tuple[int, ...]:
        try:
            file_stat = self.config_file.stat()
        except OSError:
            return ()
        return file_stat.st_ino, file_stat.st_mtime_ns, file_stat.st_size


class MemorySettings(Settings):
    """Settings with only the `connections` that an embedding program passes.

    These can contain literal tokens. The config file, environment variables and the user's dossiers
    are ignored.
    """

    def __init__(self, connections: Mapping[str, Mapping[str, Any]]) -> None:
        super().__init__()
        self.env_vars = {}
        without_tokens = {name: {**entry, "token": None} for name, entry in connections.items()}
        validate_config({"connections": without_tokens}, "connections")
        self.config = {"connections": {name: dict(entry) for name, entry in connections.items()}}
        self.dossier_directory = None
