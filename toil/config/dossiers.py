"""Find, validate and select dossiers, the files that store a project's defaults."""

import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from toil._internal import files
from toil._internal.naming import format_input_name
from toil.config import git
from toil.config.settings import Settings
from toil.errors import InvalidInputError, ToilError, format_suggestion

DOSSIER_VERSION = 1
MAX_DOSSIER_BYTES = 1 << 20
DOSSIER_NAME_PATTERN = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}")

_DOSSIER_KEY_TYPES: dict[str, type | tuple[type, ...]] = {
    "$schema": str,
    "version": int,
    "name": str,
    "description": str,
    "notes": (str, list),
    "repos": list,
    "areas": dict,
    "environments": dict,
}
_AREA_KEY_TYPES: dict[str, type | tuple[type, ...]] = {
    "connection": str,
    "host": str,
    "inputs": dict,
    "notes": (str, list),
}


class Dossier:
    """The dossier file at `path`. `is_trusted` is false if it is in a repository."""

    def __init__(self, path: Path, is_trusted: bool) -> None:
        self.path = path
        self.is_trusted = is_trusted

    @property
    def name(self) -> str:
        """The file name without its extension."""
        return self.path.stem

    @cached_property
    def content(self) -> dict[str, Any]:
        """The validated JSON object in the file."""
        if not self.is_trusted and self.path.resolve() != self.path:
            raise self._build_config_error(
                "a repository's dossier must not be a symlink.", "Replace it with the file itself."
            )
        if not self.path.is_file() or self.path.stat().st_size > MAX_DOSSIER_BYTES:
            raise self._build_config_error(
                "a dossier must be a regular file of at most 1 MiB.", "Shorten or remove it."
            )
        text = files.read_text(self.path, "CONFIG_INVALID", is_json=True)
        content = files.parse_json_object(text, str(self.path), "CONFIG_INVALID")
        if content.get("version", DOSSIER_VERSION) != DOSSIER_VERSION:
            raise self._build_config_error(
                f"unknown version {content['version']!r}.", "Upgrade toil, or set it to 1."
            )
        self._validate_keys(content, _DOSSIER_KEY_TYPES, "the dossier")
        for environment, areas in get_areas_by_environment(content).items():
            key_path = f"environments.{environment}" if environment else "areas"
            self._validate_object(areas, key_path)
            for area, entry in areas.items():
                self._validate_keys(entry, _AREA_KEY_TYPES, f"{key_path}.{area}")
        return content

    def matches_remotes(self, remotes: git.Remotes) -> bool:
        """Return whether `repos` contains one of the primary `remotes`."""
        repos = (git.parse_remote(str(repo)) for repo in self.content.get("repos", []))
        expected_repos = {str(repo).lower() for repo in repos if repo}
        return bool(expected_repos) and any(
            str(location).lower() in expected_repos
            for name in remotes.primary_names
            for location in remotes.iter_locations(name)
        )

    def get_area_entry(self, area: str, environment: str | None) -> dict[str, Any]:
        """Return the entry for `area`, overridden by its entry in `environment` if one is named."""
        base: dict[str, Any] = self.content.get("areas", {}).get(area, {})
        if environment is None:
            return base
        environments = self.content.get("environments", {})
        if environment not in environments:
            raise InvalidInputError(
                f"The dossier {self.name} has no environment {environment}.",
                format_suggestion(environment, environments),
            )
        if area not in environments[environment]:
            raise InvalidInputError(
                f"The environment {environment} of {self.name} has no entry for {area}.",
                f"Add one, or omit {format_input_name('env')}.",
            )
        override = environments[environment][area]
        # `connection` and `host` select one connection, so both come from the same entry.
        entry = override if "connection" in override or "host" in override else base
        return {**entry, "inputs": {**base.get("inputs", {}), **override.get("inputs", {})}}

    def _validate_object(self, value: Any, key_path: str) -> None:
        if not isinstance(value, dict):
            raise self._build_config_error(f"{key_path} is not an object.", "Write it as {…}.")

    def _validate_keys(self, value: Any, key_types: dict[str, Any], key_path: str) -> None:
        self._validate_object(value, key_path)
        for key in value:
            if key not in key_types:
                raise self._build_config_error(
                    f"{key_path} has the unknown key {key}.", format_suggestion(key, key_types)
                )
            if not isinstance(value[key], key_types[key]):
                raise self._build_config_error(
                    f"{key} in {key_path} has the wrong type, {type(value[key]).__name__}.",
                    "Compare it with what `toil dossiers init` writes.",
                )

    def _build_config_error(self, problem: str, fix: str) -> ToilError:
        return ToilError("CONFIG_INVALID", f"{self.path}: {problem}", fix)


def get_areas_by_environment(content: dict[str, Any]) -> dict[str | None, Any]:
    """Return the area entries in `content` by environment. The key None has the base entries."""
    return {None: content.get("areas", {}), **content.get("environments", {})}


class DossierStore:
    """The user's dossiers, located by `settings`, and those in the repository of `workspace`."""

    def __init__(self, settings: Settings, workspace: Path | None) -> None:
        self.user_directory = settings.dossier_directory
        self._default_name = settings.env_vars.get("TOIL_DOSSIER")
        self._workspace = workspace
        self.remotes = git.Remotes(workspace)

    @cached_property
    def repository_directory(self) -> Path | None:
        """The repository's dossier directory, or None if there is none apart from the user's."""
        if self._workspace is None:
            return None
        root = git.find_repository_root(self._workspace) or self._workspace
        return None if root == Path.home().resolve() else root / ".toil" / "dossiers"

    @cached_property
    def user_dossiers(self) -> list[Dossier]:
        """The trusted dossiers in `user_directory`."""
        return _scan_directory(self.user_directory, is_trusted=True)

    @cached_property
    def repository_dossiers(self) -> list[Dossier]:
        """The untrusted dossiers in `repository_directory`."""
        return _scan_directory(self.repository_directory, is_trusted=False)

    def list_dossiers(self) -> list[Dossier]:
        """Return the user's dossiers, followed by the repository's."""
        return [*self.user_dossiers, *self.repository_dossiers]

    def select_dossier(self, name: str | None) -> Dossier | None:
        """Return the dossier that `name` or `TOIL_DOSSIER` names, or else the workspace's."""
        name = self._default_name if name is None else name
        if name is not None:
            return get_dossier_by_name(name, self.list_dossiers())
        matches = self._filter_by_remotes(self.user_dossiers)
        if not matches:
            matches = self.repository_dossiers
            if len(matches) > 1:
                matches = self._filter_by_remotes(matches) or matches
        if len(matches) > 1:
            raise InvalidInputError(
                f"Several dossiers apply here: {', '.join(dossier.name for dossier in matches)}.",
                f"Choose one with {format_input_name('dossier')} or TOIL_DOSSIER.",
            )
        return self._select_imported_copy(matches[0]) if matches else None

    def find_differing_copy(self, dossier: Dossier, area: str, env: str | None) -> Dossier | None:
        """Return the repository's copy of `dossier` if its entry for `area` in `env` differs.

        An invalid copy is ignored.
        """
        if not dossier.is_trusted:
            return None
        for copy in self.repository_dossiers:
            with suppress(ToilError):
                if copy.name == dossier.name and (
                    copy.get_area_entry(area, env) != dossier.get_area_entry(area, env)
                ):
                    return copy
        return None

    def _filter_by_remotes(self, dossiers: list[Dossier]) -> list[Dossier]:
        return [dossier for dossier in dossiers if dossier.matches_remotes(self.remotes)]

    def _select_imported_copy(self, dossier: Dossier) -> Dossier:
        # The repository's dossier is trusted only while it equals the user's imported copy.
        copies = (copy for copy in self.user_dossiers if copy.name == dossier.name)
        return next((copy for copy in copies if copy.content == dossier.content), dossier)


def get_dossier_by_name(name: str, dossiers: list[Dossier]) -> Dossier:
    """Return the first of `dossiers` whose file name, or else whose `name` key, is `name`."""
    for dossier in dossiers:
        if dossier.name == name:
            return dossier
    for dossier in dossiers:
        if dossier.content.get("name") == name:
            return dossier
    raise InvalidInputError(
        f"There is no dossier {name}.",
        format_suggestion(name, (dossier.name for dossier in dossiers)),
    )


def _scan_directory(directory: Path | None, *, is_trusted: bool) -> list[Dossier]:
    if directory is None or not directory.is_dir():
        return []
    return [Dossier(path, is_trusted) for path in sorted(directory.glob("[!.]*.json"))]
