"""Look up areas and commands by name, loading only the areas that are requested."""

import importlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from importlib.machinery import PathFinder
from pathlib import Path

import toil_generated
from toil._internal.naming import CORE_AREAS, format_command_name, to_tool_name
from toil.areas import HAND_WRITTEN_AREAS
from toil.errors import InvalidInputError, ToilError, find_closest_match, format_suggestion
from toil.registry.area import Area, GeneratedArea
from toil.registry.model import AreaInfo, Command

_builtin_areas: dict[str, Area] = {}


def _to_area_name(package: str) -> str:
    return package.replace("_", "-")


@cache
def list_bundled_area_names() -> list[str]:
    """Return the names of the service areas that are distributed with toil."""
    import pkgutil

    generated = pkgutil.iter_modules(toil_generated.__path__[:1])
    return sorted([*(_to_area_name(package.name) for package in generated), *HAND_WRITTEN_AREAS])


def _find_bundled_directory(name: str) -> Path | None:
    """Locate the area `name` through the import system, which also works inside toil.pyz."""
    if "_" in name or not to_tool_name(name).isidentifier():
        return None
    spec = PathFinder.find_spec(to_tool_name(name), toil_generated.__path__[:1])
    return Path(spec.origin).parent if spec and spec.origin else None


def _get_builtin_area(name: str) -> Area | None:
    if name not in _builtin_areas and (area := _load_builtin_area(name)):
        _builtin_areas.setdefault(name, area)
    return _builtin_areas.get(name)


def _load_builtin_area(name: str) -> Area | None:
    if name in CORE_AREAS:
        from toil.registry.builtin import CORE_COMMANDS, CORE_SUMMARIES

        commands = [command for command in CORE_COMMANDS if command.name.split()[0] == name]
        return Area(AreaInfo(name, CORE_SUMMARIES[name], {}, []), commands) if commands else None
    if name in HAND_WRITTEN_AREAS:
        area: Area = importlib.import_module(f"toil.areas.{name}.registry").AREA
        return area
    directory = _find_bundled_directory(name)
    return GeneratedArea(directory) if directory else None


class AreaRegistry:
    """The core and bundled areas, installed area packages, and the areas in `get_roots()`."""

    def __init__(self, get_roots: Callable[[], Sequence[Path]]) -> None:
        self._get_roots = get_roots
        self._user_areas: dict[str, Area] = {}

    @cached_property
    def _user_area_directories(self) -> dict[str, Path]:
        directories: dict[str, Path] = {}
        reserved_names = {*CORE_AREAS, *list_bundled_area_names()}
        for root in self._get_roots():
            for entry in sorted(root.glob("generated/toil_generated/[a-z]*/area.json")):
                if (name := _to_area_name(entry.parent.name)) not in reserved_names:
                    directories.setdefault(name, entry.parent)
        return directories

    @cached_property
    def _area_packages(self) -> dict[str, list[Path]]:
        # Imported here, because a call of a bundled area never searches for packages.
        from toil.registry import packages

        return packages.find_area_packages()

    def list_service_names(self) -> list[str]:
        """Return the names of the bundled, installed and user areas, sorted."""
        package_names = self._area_packages.keys() - set(CORE_AREAS)
        return sorted({*list_bundled_area_names(), *self._user_area_directories, *package_names})

    def list_names(self) -> list[str]:
        """Return the names of all areas, with the core areas last."""
        from toil.registry.builtin import CORE_SUMMARIES

        return [*self.list_service_names(), *CORE_SUMMARIES]

    def find_area(self, name: str) -> Area | None:
        """Return the area `name`, or None if it does not exist."""
        if area := self._user_areas.get(name) or _get_builtin_area(name):
            return area
        if name in self._area_packages:
            return self._user_areas.setdefault(name, self._load_package(name))
        if name not in self._user_area_directories:
            return None
        return self._user_areas.setdefault(name, GeneratedArea(self._user_area_directories[name]))

    def _load_package(self, name: str) -> Area:
        from toil.registry import packages

        directories = self._area_packages[name]
        root_directory = self._user_area_directories.get(name)
        if root_directory or len(directories) > 1:
            raise packages.build_clash_error(name, directories, root_directory)
        return packages.InstalledArea(name, directories[0])

    def get_area(self, name: str) -> Area:
        """Return the area `name`, or raise `InvalidInputError` if it does not exist."""
        if area := self.find_area(name):
            return area
        raise InvalidInputError(f"Unknown area {name}.", format_suggestion(name, self.list_names()))

    def iter_usable_areas(self, names: Iterable[str]) -> Iterator[Area]:
        """Yield each area of `names` that loads. `list_errors` explains the others."""
        for name in names:
            with suppress(ToilError):
                yield self._get_validated_area(name)

    def __iter__(self) -> Iterator[Area]:
        """Yield every area that loads."""
        return self.iter_usable_areas(self.list_names())

    def list_errors(self) -> list[ToilError]:
        """Return the error of each area that does not load, or that toil's own hides."""
        from toil.registry import packages

        errors = [
            packages.build_reserved_name_error(name, directories[0])
            for name, directories in self._area_packages.items()
            if name in (*CORE_AREAS, *list_bundled_area_names())
        ]
        for name in self.list_service_names():
            try:
                self._get_validated_area(name)
            except ToilError as error:
                errors.append(error)
        return errors

    def _get_validated_area(self, name: str) -> Area:
        area = self.get_area(name)
        area.validate_files()
        return area

    def resolve_command(self, name: str) -> tuple[Area, Command]:
        """Return the area and the command for `name`, a command name or a tool name."""
        tool_name = to_tool_name(" ".join(name.removeprefix("toil ").split()))
        segments = tool_name.split("_")
        searched_areas: list[Area] = []
        load_errors: list[ToilError] = []
        # An area's name can have several segments, as in `sonatype_iq_report_get`.
        for length in range(1, min(len(segments), 6) + 1):
            try:
                area = self.find_area("-".join(segments[:length]))
            except ToilError as error:
                # A broken area must not hide another whose name starts with the same segments.
                load_errors.append(error)
                continue
            if area:
                if command_name := area.command_names_by_tool.get(tool_name):
                    return area, area.get_command(command_name)
                searched_areas.append(area)
        if load_errors:
            raise load_errors[-1]
        names_by_tool = dict(
            item for area in searched_areas or self for item in area.command_names_by_tool.items()
        )
        match = find_closest_match(tool_name, names_by_tool)
        raise InvalidInputError(
            f"Unknown command {name}.",
            f"Did you mean {format_command_name(names_by_tool[match])}?"
            if match
            else "Choose from the listed commands, or search with find.",
        )
